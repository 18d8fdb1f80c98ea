// Chooses the probability from which a row is called positive, on out-of-fold probabilities. A task scores one fold.

import { allRows, countWhile, sum } from "../../base/arrays.js";
import type { Label } from "../../data/labels.js";
import { takeRows } from "../../data/list.js";
import type { Table } from "../../data/table.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import { type Predictor, type Scoring, scoreModel } from "../../metrics/scoring.js";
import { countByThreshold } from "../../metrics/thresholds.js";
import { plainJob, runTask, runTasks } from "../../models/base/fit-jobs.js";
import { labelsAt, type ThresholdChoice } from "../../predictor/decisions/threshold.js";
import type { Work } from "../../runtime/job.js";
import type { TestedClasses } from "./wrapper.js";

/** What each error costs, in any one unit. A right answer costs nothing. */
export interface Costs {
  falsePositive: number;
  falseNegative: number;
}

/** The tested rows, fold after fold. */
export interface ThresholdSearch extends TestedClasses {
  /** Each row's probability of the class at `positive`. */
  readonly scores: Float64Array;
  readonly positive: number;
  readonly starts: readonly number[];
  readonly costs: Costs | null;
  readonly scoring: Scoring;
  /** The same rows, where `scoring` is a function, which may read their cells. */
  readonly problem: EncodedProblem | null;
}

/** Candidates lie at most this far apart in true plus false positive rate, so a class of 256 rows has them all. */
const RATE_STEP = 1 / 256;

/**
 * The thresholds to try, ascending. Each is midway between two scores; the first takes every row, and the last none.
 */
export const THRESHOLDS_JOB = /* @__PURE__ */ plainJob("thresholds", (search: ThresholdSearch) => {
  const { scores, indices, positive, weights } = search;
  const { thresholds, truePositives, falsePositives } = countByThreshold(scores, indices, positive, weights);
  const last = thresholds.length - 1;
  const rateAt = (i: number): number =>
    truePositives[i] / truePositives[last] + falsePositives[i] / falsePositives[last];
  const between = (lower: number, upper: number): number => {
    const middle = (lower + upper) / 2;
    return middle > lower ? middle : upper;
  };
  const candidates = [between(thresholds[0], Math.max(1, thresholds[0] + Number.EPSILON))];
  for (let i = 0, reached = 0; i < last; i++) {
    if (rateAt(i + 1) - reached < RATE_STEP && rateAt(i) - reached < RATE_STEP) continue;
    candidates.push(between(thresholds[i + 1], thresholds[i]));
    reached = rateAt(i);
  }
  return Float64Array.from([...candidates, 0]).reverse();
});

export const THRESHOLD_SCORES_JOB = /* @__PURE__ */ plainJob(
  "threshold scores",
  ({ search, candidates }: { search: ThresholdSearch; candidates: Float64Array }, fold) => {
    const rows = allRows(search.starts[fold + 1]).slice(search.starts[fold]);
    return candidates.map(search.problem ? byRows(search, search.problem, rows) : byCounts(search, rows));
  },
);

function fixedPredictor(labels: readonly Label[]): Predictor {
  return { task: "classification", predict: () => labels };
}

function byRows(
  { scores, classes, positive, scoring }: ThresholdSearch,
  problem: EncodedProblem,
  rows: Int32Array,
): (threshold: number) => number {
  const { X, y, weights } = problem.take(rows);
  const own = takeRows(scores, rows);
  return (threshold) =>
    scoreModel(scoring, fixedPredictor(labelsAt(threshold, own, classes, positive)), X, y, weights);
}

/** A named metric needs only the four cells of the confusion matrix, which it gets as four weighted rows. */
function byCounts(search: ThresholdSearch, rows: Int32Array): (threshold: number) => number {
  const { scores, indices, weights, classes, positive, costs, scoring } = search;
  const { thresholds, truePositives, falsePositives } = countByThreshold(
    takeRows(scores, rows),
    takeRows(indices, rows),
    positive,
    takeRows(weights, rows),
  );
  const [positives, negatives] = [truePositives, falsePositives].map((sums) => sums[sums.length - 1]);
  const [yes, no] = [classes[positive], classes[1 - positive]];
  return (threshold) => {
    const at = countWhile(thresholds.length, (i) => thresholds[i] >= threshold) - 1;
    const [truePositive, falsePositive] = [truePositives[at] ?? 0, falsePositives[at] ?? 0];
    const cells = Float64Array.of(
      truePositive,
      positives - truePositive,
      falsePositive,
      negatives - falsePositive,
    );
    const shares = cells.map((cell) => cell / (positives + negatives));
    // Subtracting from 0 never gives -0.
    if (costs) return 0 - shares[1] * costs.falseNegative - shares[2] * costs.falsePositive;
    return scoreModel(
      scoring,
      fixedPredictor([yes, no, yes, no]),
      null as unknown as Table,
      [yes, yes, no, no],
      shares,
    );
  };
}

/** The candidate with the best mean score over the folds, and the mean score of each fold at the others' choice. */
export function* chooseThreshold(search: ThresholdSearch): Work<ThresholdChoice> {
  const { starts, weights } = search;
  const candidates = yield* runTask(THRESHOLDS_JOB, search);
  const scores = yield* runTasks(THRESHOLD_SCORES_JOB, { search, candidates }, starts.length - 1);
  const total = sum(weights);
  const shares = scores.map((_, fold) => sum(weights.subarray(starts[fold], starts[fold + 1])) / total);
  const means = candidates.map((_, i) => sum(scores.map((own, fold) => shares[fold] * own[i])));
  const unbiased = scores.map((own, fold) => {
    const others = means.map((mean, i) => mean - shares[fold] * own[i]);
    return shares[fold] * own[firstBest(others)];
  });
  return { threshold: candidates[firstBest(means)], score: scores.length > 1 ? sum(unbiased) : null };
}

/** Scores within a part in 10¹² tie, so that rounding errors never decide. */
function firstBest(scores: Float64Array): number {
  const best = Math.max(...scores);
  return scores.findIndex((score) => score >= best - 1e-12 * Math.abs(best));
}
