import {
  GroupKFold,
  KFold,
  loadModel,
  StratifiedGroupKFold,
  StratifiedKFold,
  saveModel,
  trainTestSplit,
} from "coppice";
import { describe, expect, test } from "vitest";
import expected from "../fixtures/metrics.json";
import { expectError } from "../support/expect.js";
import { asRows, times } from "../support/random.js";

const X = asRows(times(100));
const y = times(100, (row) => (row < 20 ? "rare" : "common"));
const groups = times(100, (row) => row >> 2);
const rareIn = (rows) => rows.filter((row) => y[row] === "rare").length;
const testRows = (folds) => folds.map((fold) => [...fold.test]);

describe("trainTestSplit", () => {
  test("shuffles, keeps rows with their targets and keeps the type of y", () => {
    const { XTrain, XTest, yTrain, yTest, testRows } = trainTestSplit(X, Float64Array.from(times(100)));
    expect(XTrain.column(0)).toEqual(yTrain);
    expect(XTest.column(0)).toEqual(yTest);
    expect([...testRows]).toEqual([...yTest]);
    expect(yTest).toHaveLength(25);
    expect([...yTrain, ...yTest]).not.toEqual(times(100));
    expect([...yTrain, ...yTest].sort((a, b) => a - b)).toEqual(times(100));
    expect(trainTestSplit(X, new Set(times(100))).yTest).toEqual([...yTest]);
    expect(trainTestSplit(X, times(100), { randomState: 1 }).yTest).not.toEqual([...yTest]);
  });

  test("takes counts and shares, and can keep the order", () => {
    expect(trainTestSplit(X, y, { testSize: 0.101 }).yTest).toHaveLength(11);
    expect(trainTestSplit(X, y, { trainSize: 0.9 }).yTest).toHaveLength(10);
    expect(trainTestSplit(X, times(100), { trainSize: 3, testSize: 2, shuffle: false })).toMatchObject({
      yTrain: [0, 1, 2],
      yTest: [3, 4],
    });
  });

  test("stratifies by y or by other labels", () => {
    for (const randomState of times(5)) {
      const byTarget = trainTestSplit(X, y, { stratify: true, randomState });
      expect([rareIn(byTarget.trainRows), rareIn(byTarget.testRows)]).toEqual([15, 5]);
      const byOther = trainTestSplit(X, times(100), {
        stratify: y,
        trainSize: 50,
        testSize: 11,
        randomState,
      });
      expect([rareIn(byOther.trainRows), rareIn(byOther.testRows), byOther.yTest.length]).toEqual([
        10, 2, 11,
      ]);
    }
  });

  test("refuses sizes that do not fit", () => {
    expectError(() => trainTestSplit(X, y, { testSize: 100 }), "TOO_FEW_ROWS", "0 to train");
    expectError(() => trainTestSplit(X, y, { testSize: 0.6, trainSize: 0.6 }), "TOO_FEW_ROWS");
    expectError(() => trainTestSplit(X, y, { testSize: 1.5 }), "INVALID_OPTION", "testSize");
    expectError(() => trainTestSplit(X, y.slice(1)), "SHAPE_MISMATCH");
  });
});

describe("folds", () => {
  test.each([
    [KFold, null],
    [StratifiedKFold, null],
    [GroupKFold, groups],
    [StratifiedGroupKFold, groups],
  ])("%o tests each row once, follows its seed and saves", (Folds, groupLabels) => {
    const split = (folds) => folds.split(X, y, groupLabels);
    const folds = split(new Folds({ randomState: 3 }));
    expect(
      testRows(folds)
        .flat()
        .sort((a, b) => a - b),
    ).toEqual(times(100));
    for (const { train, test } of folds) {
      expect(test).toHaveLength(20);
      expect([...train, ...test].sort((a, b) => a - b)).toEqual(times(100));
    }
    expect(split(new Folds())).not.toEqual(folds);
    expect(split(loadModel(saveModel(new Folds({ randomState: 3 })), Folds))).toEqual(folds);
  });

  test("without shuffling they are scikit-learn's", () => {
    const folds = new KFold({ nSplits: 3, shuffle: false }).split(X.slice(0, 7));
    expect(testRows(folds)).toEqual([
      [0, 1, 2],
      [3, 4],
      [5, 6],
    ]);
    const labels = expected.four.y;
    const stratified = new StratifiedKFold({ nSplits: 3, shuffle: false }).split(asRows(labels), labels);
    expect(testRows(stratified)).toEqual(expected.stratifiedFolds);
  });

  test("stratified folds share out the rare class", () => {
    expect(testRows(new StratifiedKFold().split(X, y)).map(rareIn)).toEqual([4, 4, 4, 4, 4]);
    expect(testRows(new StratifiedGroupKFold().split(X, y, groups)).map(rareIn)).toEqual([4, 4, 4, 4, 4]);
  });

  test("a group is never on both sides", () => {
    const uneven = times(100, (row) => Math.floor(Math.sqrt(row)));
    for (const Folds of [GroupKFold, StratifiedGroupKFold]) {
      for (const { train, test } of new Folds().split(X, y, uneven)) {
        const tested = new Set(test.map((row) => uneven[row]));
        expect(tested.size).toBeGreaterThan(0);
        expect(train.some((row) => tested.has(uneven[row]))).toBe(false);
      }
    }
  });

  test("groups are never ignored, and too few rows or groups are named", () => {
    expectError(() => new KFold().split(X, y, groups), "INVALID_OPTION", "GroupKFold");
    expectError(() => new GroupKFold().split(X, y), "INVALID_OPTION", "needs groups");
    expectError(() => new GroupKFold().split(X, y, y), "TOO_FEW_ROWS", "5 folds of 2 groups");
    expectError(() => new KFold().split(X.slice(0, 3)), "TOO_FEW_ROWS", "3 rows");
    expectError(() => new StratifiedKFold().split(X), "INVALID_TARGET", "y must be");
  });
});
