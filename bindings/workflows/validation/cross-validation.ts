import { sum } from "../../base/arrays.js";
import { check, type OptionRules, type Resolved, resolveOptions } from "../../base/options.js";
import { ASYNC_RULES, type AsyncOptions, Run } from "../../base/progress.js";
import type { Target } from "../../data/labels.js";
import type { TableInput } from "../../data/table.js";
import { EncodedProblem } from "../../engine/encoded-problem.js";
import { readProblem } from "../../engine/problem.js";
import { type Scoring, scoringOption } from "../../metrics/scoring.js";
import type { Estimator } from "../../models/base/estimator.js";
import { GROUPED_FIT_RULES, type GroupedFitOptions } from "../../models/base/fit-options.js";
import { CV, type Cv, foldsOf } from "../../models/folds/cv.js";
import { runHere } from "../../runtime/inline-executor.js";
import type { Work } from "../../runtime/job.js";
import { runAsync } from "../../runtime/pool-executor.js";
import { scoreCandidates } from "./candidates.js";
import { type AnyEstimator, anEstimator, taskOf } from "./parts.js";

export interface CrossValOptions<E extends AnyEstimator = Estimator> extends GroupedFitOptions {
  /**
   * A number of folds, a splitter or a list of folds. A number respects `groups` and `time`, and stratifies classes.
   * Default 5.
   */
  cv?: Cv;
  /** By default accuracy for a classifier and R² for a regressor. */
  scoring?: Scoring<E> | null;
}

/**
 * Fits a clone of `model` on all folds but one and scores it on that one, for each fold. `sampleWeight` counts in both.
 *
 * @example crossValScore(new RandomForestClassifier(), X, y, { scoring: "roc_auc" }); // five scores
 */
export function crossValScore<E extends AnyEstimator>(
  model: E,
  X: TableInput,
  y: Target,
  options?: CrossValOptions<E>,
): Float64Array {
  return runScores(model, X, y, resolveOptions("crossValScore", rules<E>(), options), new Run(true), runHere);
}

/** `crossValScore` without blocking, with the same result. It copies its inputs before it returns. */
export async function crossValScoreAsync<E extends AnyEstimator>(
  model: E,
  X: TableInput,
  y: Target,
  options?: CrossValOptions<E> & AsyncOptions,
): Promise<Float64Array> {
  const resolved = resolveOptions<CrossValOptions<E> & AsyncOptions>(
    "crossValScoreAsync",
    { ...rules<E>(), ...ASYNC_RULES },
    options,
  );
  return runScores(model, X, y, resolved, new Run(false, resolved.onProgress), (steps) =>
    runAsync(steps, resolved),
  );
}

/** The mean of some scores, and their mean squared distance from it. */
export function meanAndVariance(scores: ArrayLike<number>): { mean: number; variance: number } {
  const values = Array.from(scores);
  const mean = sum(values) / values.length;
  return {
    mean,
    variance: values.reduce((sum, score) => sum + (score - mean) * (score - mean), 0) / values.length,
  };
}

function rules<E extends AnyEstimator>(): OptionRules<CrossValOptions<E>> {
  return { cv: CV, scoring: scoringOption<E>(), ...GROUPED_FIT_RULES };
}

function runScores<E extends AnyEstimator, Result>(
  model: E,
  X: TableInput,
  y: Target,
  options: Resolved<CrossValOptions<E>>,
  run: Run,
  complete: (steps: Work<Float64Array>) => Result,
): Result {
  check("crossValScore", "model", anEstimator(), model);
  return readProblem(X, y, options, (given) => {
    const problem = EncodedProblem.from(given, taskOf(model, null));
    const folds = foldsOf(problem, options.cv);
    run.expect(folds.length);
    return complete(scoreCandidates([model], problem, folds, options.scoring, run));
  });
}
