// Compares a segmented model with the pooled one, on rows that neither they nor the cuts were learned from.

import { sum } from "../../base/arrays.js";
import { CoppiceError } from "../../base/errors.js";
import type { Run } from "../../base/progress.js";
import type { Label } from "../../data/labels.js";
import { takeRows } from "../../data/list.js";
import { rowsByIndex } from "../../data/rows.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import type { Predictor, Scoring } from "../../metrics/scoring.js";
import type { Estimator } from "../../models/base/estimator.js";
import { fitJob, runTasks } from "../../models/base/fit-jobs.js";
import { withState } from "../../models/base/model.js";
import type { FoldRows } from "../../models/folds/cv.js";
import type { Work } from "../../runtime/job.js";
import { scoreOn } from "../validation/scores.js";
import { fitSegmentModels, type Segmenting } from "./segment-models.js";

/** Cross-validated scores on the same rows. Both are `null` with `cv: null`, or if no fold could score them. */
export interface HeldOutScores {
  /** The segmented model's. */
  score: number | null;
  /** The score of a single model that was fitted on all segments together. */
  pooledScore: number | null;
}

export interface HeldOutInput {
  /** Unfitted. A fold's models are put into a clone, so that a scoring function gets the class that it expects. */
  readonly model: Estimator;
  readonly segmenting: Segmenting;
  readonly problem: EncodedProblem;
  readonly folds: readonly FoldRows[];
  /** Each row's segment in the final model. */
  readonly segments: Int32Array;
  readonly segmentCount: number;
  readonly scoring: Scoring | null;
}

/** A fold's scores on some rows, with those rows' weight. */
type Scored = { own: number; pooled: number; weight: number } | null;

/** A task is a fold. It gives the scores on each segment, and then on all its rows. */
export const HELD_OUT_JOB = /* @__PURE__ */ fitJob(
  "held out",
  function* (input: HeldOutInput, index, run): Work<Scored[]> {
    const { model, segmenting, problem, segments, segmentCount, scoring } = input;
    const { train, test } = input.folds[index];
    const training = problem.take(train);
    if (!canFit(training, segmenting.options.posLabel)) return [];
    const fitted = yield* fitSegmentModels(training, segmenting, run);
    const segmented = withState(model.clone(), { ...fitted, classes: fitted.binning.classes, scores: [] });
    const inSegments = rowsByIndex(takeRows(segments, test), segmentCount);
    const results: Scored[] = [];
    for (const rows of [...inSegments, inSegments.flat()]) {
      results.push(
        rows.length > 0
          ? yield* scoreBoth(segmented, fitted.pooled, problem.take(takeRows(test, rows)), scoring)
          : null,
      );
    }
    return results;
  },
);

/**
 * The scores of each of the final segments, then of all rows. Each fold learns its own cuts, and the final ones
 * only say under which segment a held-out row is reported. A fold counts by the weight of the rows it scores.
 */
export function* scoreHeldOut(input: HeldOutInput, run: Run): Work<HeldOutScores[]> {
  const folds = yield* runTasks(HELD_OUT_JOB, input, input.folds.length, { onDone: () => run.advance() });
  return Array.from({ length: input.segmentCount + 1 }, (_, index) => {
    const scored = folds.flatMap((fold) => fold[index] ?? []);
    const total = sum(scored.map(({ weight }) => weight));
    const mean = (side: "own" | "pooled"): number | null =>
      total > 0 ? sum(scored.map((each) => each.weight * each[side])) / total : null;
    return { score: mean("own"), pooledScore: mean("pooled") };
  });
}

/** A fold may lack the few rows of a rare class. */
function canFit({ target: { kind, classes } }: EncodedProblem, posLabel: Label | null): boolean {
  return kind === "regression" || (classes.length > 1 && (posLabel === null || classes.includes(posLabel)));
}

/** Some rows have no score: an AUC, for one, needs two classes. */
function* scoreBoth(
  segmented: Predictor,
  pooled: Predictor,
  rows: EncodedProblem,
  scoring: Scoring | null,
): Work<Scored> {
  const weight = rows.weights ? sum(rows.weights) : rows.rowCount;
  try {
    return {
      own: yield* scoreOn(segmented, rows, scoring),
      pooled: yield* scoreOn(pooled, rows, scoring),
      weight,
    };
  } catch (error) {
    if (error instanceof CoppiceError && error.code === "INVALID_TARGET") return null;
    throw error;
  }
}
