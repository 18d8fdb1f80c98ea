// The target, in the form that binning works on.

import { CoppiceError } from "../../base/errors.js";
import type { Resolved } from "../../base/options.js";
import { checkSpellings, findClass, type Label, readClasses } from "../../data/labels.js";
import { readNumbers } from "../../data/numbers.js";
import { type Relations, readRelations } from "../../data/relations.js";
import { readTarget } from "../../data/rows.js";
import { outputCountOf, targetKindOf } from "../../data/target.js";
import { evidentTask, inferTask, mayBeCodes, type Task } from "../../data/task.js";
import type { Problem } from "../../engine/problem.js";
import { asksForTrend, type BinningOptions } from "./options.js";

export interface Coding {
  /** Empty for regression. */
  readonly classes: readonly Label[];
  /** The position in `classes` of the class whose share is reported as the mean. */
  readonly positive: number;
}

export interface Outcome extends Coding {
  /** With one channel, the number to average: `y`, or 1 for the positive class. With more, each row's class. */
  readonly values: Float64Array;
  readonly weights: Float64Array | null;
  /** For the folds that choose the count of bins. */
  readonly relations: Relations;
}

/** How many means describe a bin: one, unless there are more than two classes. */
export function channelsOf({ classes }: Coding): number {
  return outputCountOf(classes.length);
}

export function readOutcome(
  { source: { rowCount }, y, weights, groups, time, task: settled }: Problem,
  options: Resolved<BinningOptions> & { readonly output?: string },
): Outcome {
  const { posLabel } = options;
  const cells = readTarget(y, rowCount);
  const relations = readRelations({ groups, time }, rowCount);
  if (taskOf(cells, options, settled) === "regression") {
    if (posLabel === null)
      return { classes: [], positive: 0, values: readNumbers(cells), weights, relations };
    throw new CoppiceError(
      "INVALID_OPTION",
      'posLabel names a class, but y is read as numbers. Drop posLabel, or set task: "classification".',
    );
  }
  const { classes, indices } = readClasses(cells, rowCount);
  if (settled === null) checkSpellings(classes, indices);
  const isMulticlass = targetKindOf(classes.length) === "multiclass";
  const positive = posLabel === null ? classes.length - 1 : findClass(classes, posLabel);
  const values = new Float64Array(isMulticlass ? indices : indices.map((k) => Number(k === positive)));
  return { classes, positive, values, weights, relations };
}

function taskOf(
  y: ArrayLike<unknown>,
  options: Resolved<BinningOptions> & { readonly output?: string },
  settled: Task | null,
): Task {
  const { task, posLabel, output } = options;
  if (task !== null) return task;
  // An option that suits only one reading of `y` goes before the workflow's task, and leaves no doubt.
  const hasOwnReading = posLabel !== null || asksForTrend(options) || output === "woe";
  if (settled !== null && !hasOwnReading) return settled;
  if (posLabel !== null && (settled === "classification" || mayBeCodes(y))) return "classification";
  // As a class, a `y` of all zeros would have a mean of 1.
  if (typeof y[0] === "number" && Array.prototype.every.call(y, (value) => value === y[0]))
    return "regression";
  return hasOwnReading ? evidentTask(y) : inferTask(y);
}
