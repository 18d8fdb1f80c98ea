import { allRows, sum } from "../../base/arrays.js";
import { CoppiceError } from "../../base/errors.js";
import { type OptionRules, RANDOM_STATE, resolveOptions } from "../../base/options.js";
import { Random } from "../../base/random.js";
import { aBoolean, anyOf, aShare, orNull, rule, wholeNumber } from "../../base/rules.js";
import { counted } from "../../base/text.js";
import { classTotals, readClasses, type Target } from "../../data/labels.js";
import { type Taken, takeRows } from "../../data/list.js";
import type { RowOf } from "../../data/record-types.js";
import { readTarget } from "../../data/rows.js";
import { Table, type TableInput } from "../../data/table.js";

export interface SplitOptions {
  /** A count of rows, or a share between 0 and 1. By default what `trainSize` leaves, or else 0.25. */
  testSize?: number | null;
  /** A count of rows, or a share between 0 and 1. By default what `testSize` leaves. */
  trainSize?: number | null;
  /** `true` keeps the class shares of `y` in both parts; a list of labels keeps theirs. Default `false`. */
  stratify?: boolean | Target;
  /** With `false`, the first rows train and the next ones test. Default `true`. */
  shuffle?: boolean;
  /** Default 0. */
  randomState?: number;
}

export interface Split<Y, Row extends object = object> {
  XTrain: Table<Row>;
  XTest: Table<Row>;
  yTrain: Taken<Y>;
  yTest: Taken<Y>;
  /** Where each training row was in `X`, for splitting weights or groups the same way. */
  trainRows: number[];
  testRows: number[];
}

const aSize = orNull(anyOf(aShare, wholeNumber(1)));

const RULES: OptionRules<SplitOptions> = {
  testSize: [aSize, null],
  trainSize: [aSize, null],
  stratify: [
    anyOf(
      aBoolean,
      rule<Target>("one label per row", (value) => typeof value === "object" && value !== null),
    ),
    false,
  ],
  shuffle: [aBoolean, true],
  randomState: RANDOM_STATE,
};

/**
 * Sets some rows aside for testing.
 *
 * @example const { XTrain, XTest, yTrain, yTest } = trainTestSplit(X, y, { testSize: 0.2, stratify: true });
 */
export function trainTestSplit<Y extends Target, X extends TableInput = TableInput>(
  X: X,
  y: Y,
  options?: SplitOptions,
): Split<Y, RowOf<X>>;
export function trainTestSplit<Y extends Target>(X: TableInput, y: Y, options?: SplitOptions): Split<Y> {
  const { testSize, trainSize, stratify, shuffle, randomState } = resolveOptions(
    "trainTestSplit",
    RULES,
    options,
  );
  const table = Table.from(X);
  const targets = readTarget(y, table.rowCount);
  const [trainCount, testCount] = partSizes(table.rowCount, trainSize, testSize);
  const order = allRows(table.rowCount);
  if (shuffle) new Random(randomState, "trainTestSplit").shuffle(order);
  let trainRows: Int32Array = order.slice(0, trainCount);
  let testRows: Int32Array = order.slice(trainCount, trainCount + testCount);
  if (stratify !== false) {
    const strata = stratify === true ? targets : readTarget(stratify, table.rowCount, "stratify");
    const { classes, indices } = readClasses(strata, table.rowCount);
    const totals = classTotals(indices, classes.length, null);
    const trainQuotas = apportion(trainCount, totals);
    const spare = totals.map((total, k) => total - trainQuotas[k]);
    const testQuotas = apportion(testCount, spare);
    const isTrain = new Uint8Array(table.rowCount);
    for (const row of order) isTrain[row] = Number(trainQuotas[indices[row]]-- > 0);
    trainRows = order.filter((row) => isTrain[row]);
    testRows = order.filter((row) => !isTrain[row] && testQuotas[indices[row]]-- > 0);
  }
  return {
    XTrain: table.take(trainRows),
    XTest: table.take(testRows),
    yTrain: takeRows(targets, trainRows) as Taken<Y>,
    yTest: takeRows(targets, testRows) as Taken<Y>,
    trainRows: Array.from(trainRows),
    testRows: Array.from(testRows),
  };
}

function partSizes(rowCount: number, trainSize: number | null, testSize: number | null): [number, number] {
  const count = (size: number, round: (rows: number) => number): number =>
    size < 1 ? round(size * rowCount) : size;
  const given = trainSize === null ? null : count(trainSize, Math.floor);
  const test = testSize === null && given !== null ? rowCount - given : count(testSize ?? 0.25, Math.ceil);
  const train = given ?? rowCount - test;
  if (train > 0 && test > 0 && train + test <= rowCount) return [train, test];
  throw new CoppiceError(
    "TOO_FEW_ROWS",
    `trainTestSplit cannot split ${counted(rowCount, "row")} into ${Math.max(train, 0)} to train and ` +
      `${Math.max(test, 0)} to test. Each part needs at least one: change testSize or trainSize.`,
  );
}

/** Shares out `count` rows in proportion to `totals`, by largest remainder. */
function apportion(count: number, totals: Float64Array): Float64Array {
  const all = sum(totals);
  const quotas = totals.map((total) => Math.floor((total * count) / all));
  const remainder = (k: number): number => (totals[k] * count) % all;
  const left = quotas.reduce((rest, quota) => rest - quota, count);
  const neediest = [...totals.keys()].sort((a, b) => remainder(b) - remainder(a));
  for (const k of neediest.slice(0, left)) quotas[k]++;
  return quotas;
}
