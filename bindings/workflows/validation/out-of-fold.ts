// Predicts each fold's test rows by a model that was fitted on its training rows. A task is one fold.

import { concatenate } from "../../base/arrays.js";
import { CoppiceError } from "../../base/errors.js";
import type { Run } from "../../base/progress.js";
import { show, showList } from "../../base/text.js";
import type { Label } from "../../data/labels.js";
import { checkLength, toList } from "../../data/list.js";
import { Probabilities } from "../../data/matrix.js";
import { withClasses } from "../../data/matrix-rows.js";
import { readNumbers } from "../../data/numbers.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import { positionsIn } from "../../metrics/labels.js";
import { probabilitiesOf } from "../../metrics/scoring.js";
import { ensembleSizeOf } from "../../models/base/ensemble-size.js";
import { isEstimator } from "../../models/base/estimator.js";
import { callOnWorker, fitJob, runTasks } from "../../models/base/fit-jobs.js";
import type { FoldRows } from "../../models/folds/cv.js";
import type { Work } from "../../runtime/job.js";
import { type AnyEstimator, cloneOf } from "./parts.js";
import { fitOn, inFold } from "./steps.js";

export type PredictMethod = "predict" | "predict_proba";

/** The predictions for the test rows of every fold, fold after fold. */
export interface OutOfFold {
  /** Positions in the problem. Under some folds, a row is here twice or not at all. */
  readonly rows: Int32Array;
  /** For each of `rows`: a number, a position in the problem's classes, or a probability of each of them. */
  readonly values: Float64Array;
  /** Where each fold starts in `rows`, and then where the last ends. */
  readonly starts: readonly number[];
}

interface OutOfFoldInput {
  readonly model: AnyEstimator;
  readonly problem: EncodedProblem;
  readonly folds: readonly FoldRows[];
  readonly method: PredictMethod;
}

export const OUT_OF_FOLD_JOB = /* @__PURE__ */ fitJob("out of fold", (input: OutOfFoldInput, fold, run) =>
  inFold(fold, input.folds.length, predictFold(input, input.folds[fold], run)),
);

function* predictFold(
  { model, problem, method }: OutOfFoldInput,
  { train, test }: FoldRows,
  run: Run,
): Work<Float64Array> {
  const fitted = yield* fitOn(cloneOf(model), problem.take(train), run);
  const { X } = problem.take(test);
  const { classes } = problem.target;
  if (method === "predict_proba") {
    // Called here, the user's own estimator is told if it lacks the method.
    const given = isEstimator(fitted)
      ? yield* callOnWorker(fitted, "predictProba", X)
      : probabilitiesOf(fitted, X);
    return alignedProbabilities(given, classes, X.rowCount);
  }
  const predicted = yield* callOnWorker(fitted, "predict", X);
  if (problem.task === "regression") return readNumbers(predicted, X.rowCount, "predict's result");
  const labels = Array.from(toList(predicted, "predict's result", "INVALID_TARGET")) as Label[];
  checkLength("predict's result", labels.length, X.rowCount);
  return Float64Array.from(knownPositions(classes, labels));
}

/** Progress counts one fit for each fold. */
export function* predictOutOfFold(input: OutOfFoldInput, run: Run): Work<OutOfFold> {
  const { model, folds } = input;
  const results = yield* runTasks(OUT_OF_FOLD_JOB, input, folds.length, {
    onDone: () => run.advance(),
    hasParallelTasks: ensembleSizeOf(model)?.isParallel,
  });
  const starts = [0];
  for (const { test } of folds) starts.push(starts[starts.length - 1] + test.length);
  return { rows: concatenate(folds.map(({ test }) => test)), values: concatenate(results), starts };
}

/** What `predictProba` gave, checked, with a column for each of `classes`. A class that the model never saw gets 0. */
export function alignedProbabilities(
  given: unknown,
  classes: readonly Label[],
  rowCount?: number,
): Float64Array {
  if (!(given instanceof Probabilities) || given.shape[0] !== (rowCount ?? given.shape[0])) {
    throw new CoppiceError(
      "INVALID_OPTION",
      `predictProba must give Probabilities with a row for each row of X, but gave ${show(given)}.`,
    );
  }
  // A mean of probabilities may pass 1 by a rounding error.
  const invalid = given.data.find((value) => !(value >= 0 && value <= 1 + 1e-9));
  if (invalid !== undefined)
    throw new CoppiceError("INVALID_OPTION", `predictProba gave ${invalid}. Probabilities lie from 0 to 1.`);
  knownPositions(classes, given.classes);
  return withClasses(given, classes).data;
}

function knownPositions(classes: readonly Label[], labels: readonly Label[]): number[] {
  const positions = positionsIn(classes, labels);
  if (!positions.includes(-1)) return positions;
  throw new CoppiceError(
    "INVALID_TARGET",
    `The estimator predicted ${show(labels[positions.indexOf(-1)])}, but the classes are ${showList(classes)}.`,
  );
}
