// The `cv` option, and the folds that it makes of a problem.

import { CoppiceError } from "../../base/errors.js";
import { anyOf, isPlainObject, rule, wholeNumber } from "../../base/rules.js";
import { counted, show } from "../../base/text.js";
import { isList, takeRows } from "../../data/list.js";
import type { Relations } from "../../data/relations.js";
import type { Task } from "../../data/task.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import { Folds } from "./folds.js";
import { GroupKFold, KFold, StratifiedGroupKFold, StratifiedKFold } from "./k-fold.js";
import { TimeSeriesSplit } from "./time-series-split.js";

/** A number of folds, a splitter such as `KFold`, or a list of `{ train, test }` with row positions in `X`. */
export type Cv =
  number | Folds | readonly { readonly train: ArrayLike<number>; readonly test: ArrayLike<number> }[];

/** A fold's rows, as they go to other threads. */
export interface FoldRows {
  readonly train: Int32Array;
  readonly test: Int32Array;
}

const isFold = (value: unknown): boolean => isPlainObject(value) && isList(value.train) && isList(value.test);

export const CV = [
  anyOf(
    wholeNumber(2),
    rule<Exclude<Cv, number>>(
      "folds such as new KFold(), or a list of { train, test }",
      (value) =>
        value instanceof Folds ||
        (Array.isArray(value) && value.length > 0 && Array.from(value).every(isFold)),
    ),
  ),
  5,
] as const;

export function foldCountOf(cv: Cv): number {
  return typeof cv === "number" ? cv : cv instanceof Folds ? cv.options.nSplits : cv.length;
}

/** The folds that a count stands for: in order of time, or shuffled, stratified for classes and keeping groups together. */
export function foldsFor(
  nSplits: number,
  task: Task,
  randomState: number,
  { groups, time }: Partial<Relations> = {},
): Folds {
  if (time) return new TimeSeriesSplit({ nSplits });
  const [plain, grouped] =
    task === "classification" ? [StratifiedKFold, StratifiedGroupKFold] : [KFold, GroupKFold];
  return new (groups ? grouped : plain)({ nSplits, randomState });
}

export function foldsOf(problem: EncodedProblem, cv: Cv, randomState = 0): FoldRows[] {
  const { task, X, y, groups, time } = problem;
  if (typeof cv !== "number" && !(cv instanceof Folds))
    return cv.map((fold, index) => listedFold(problem, fold, index));
  const folds = typeof cv === "number" ? foldsFor(cv, task, randomState, problem) : cv;
  return folds
    .split(X, y, groups, time)
    .map(({ train, test }) => ({ train: Int32Array.from(train), test: Int32Array.from(test) }));
}

function listedFold(
  { positions, groups, time }: EncodedProblem,
  fold: Record<keyof FoldRows, ArrayLike<number>>,
  index: number,
): FoldRows {
  const refuse = (fault: string): CoppiceError =>
    new CoppiceError("INVALID_OPTION", `cv: fold ${index + 1} ${fault}`);
  if (!positions)
    throw refuse(
      "counts the rows of all of X, but this model is fitted on other rows. Give it a count of folds.",
    );
  const [train, test] = [fold.train, fold.test].map((rows) => {
    const own = new Int32Array(rows.length);
    let count = 0;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      if (!(Number.isInteger(row) && row >= 0 && row < positions.length)) {
        throw refuse(
          `has the row ${show(row)}, but X has ${counted(positions.length, "row")}, counted from 0.`,
        );
      }
      if (positions[row] >= 0) own[count++] = positions[row];
    }
    if (count === 0) throw refuse("has no rows on one side.");
    return own.subarray(0, count);
  });
  const isFitted = new Uint8Array(positions.length);
  for (let i = 0; i < fold.train.length; i++) isFitted[fold.train[i]] = 1;
  const shared = Array.from(fold.test).find((row) => isFitted[row]);
  if (shared !== undefined) throw refuse(`has row ${shared} on both sides, so its score would mean nothing.`);
  const fittedGroups = groups && new Set(takeRows(groups, train));
  if (fittedGroups && test.some((row) => fittedGroups.has(groups[row])))
    throw refuse("has a group on both sides. Mend the folds, or drop groups.");
  const latest = time && takeRows(time, train).reduce((a, b) => Math.max(a, b));
  if (time && test.some((row) => time[row] <= (latest as number)))
    throw refuse("tests a row that is no later than one it fits on. Mend the folds, or drop time.");
  return { train, test };
}
