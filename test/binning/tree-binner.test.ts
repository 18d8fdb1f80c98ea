import { loadModel, saveModel, TreeBinner } from "coppice";
import { loadBreastCancer, loadTitanic } from "coppice/datasets";
import { describe, expect, test } from "vitest";
import { expectError } from "../support/expect.js";
import { times } from "../support/random.js";
import { field, learn, STEPS } from "./support.js";

describe("transform", () => {
  test("a value on a cut goes below it, one outside the range to an end, and an unforeseen missing value to no bin", () => {
    const binner = learn({ nBins: 3 }, ...STEPS);
    const x = [-100, 4.5, 4.6, 1000, Number.NaN];
    expect(Array.from(binner.transform(x))).toEqual([0, 0, 1, 2, -1]);
    expect(binner.transform(x, { output: "label" })).toEqual([
      "<= 4.5",
      "<= 4.5",
      "(4.5, 6.5]",
      "> 6.5",
      "(missing)",
    ]);
    expect(binner.transform([]).length).toBe(0);
  });

  test("missing values seen in fit have a bin of their own, beyond nBins", () => {
    const binner = learn({ nBins: 2 }, [1, 2, 8, 9, null, ""], [0, 0, 3, 3, 7, 8]);
    expect(binner.bins).toMatchObject([
      { label: "<= 5", lower: 1, upper: 5, count: 2, mean: 0, isMissing: false },
      { label: "> 5", lower: 5, upper: 9, count: 2, mean: 3, isMissing: false },
      { label: "(missing)", lower: Number.NaN, upper: Number.NaN, count: 2, mean: 7.5, isMissing: true },
    ]);
    expect(Array.from(binner.transform([undefined, 9]))).toEqual([2, 1]);
  });

  test("a variable that is all missing leaves an empty bin with the overall mean", () => {
    const binner = loadModel(saveModel(learn({ nBins: "auto" }, [null, null, null], [1, 2, 6])), TreeBinner);
    expect(binner.bins).toMatchObject([
      { count: 0, mean: 3 },
      { count: 3, mean: 3, isMissing: true },
    ]);
    expect(Array.from(binner.transform([5, null]))).toEqual([0, 1]);
  });

  test("an unseen category joins the pool of rare ones, or else the heaviest bin", () => {
    const few = learn({ task: "regression" }, ["a", "b", "b", "b", "c", null], [0, 1, 1, 1, 2, 3]);
    expect(few.transform(["new", null], { output: "label" })).toEqual(["b", "(missing)"]);
    const names = times(100, (row) => (row < 60 ? "common" : `name ${row}`));
    const many = learn(
      {},
      names,
      times(100, (row) => (row < 60 ? 0 : row)),
    );
    expect(field(many, "label")).toEqual(["common", "(other)"]);
    expect(Array.from(many.transform(["new", "name 70"]))).toEqual([1, 1]);
  });

  test("a named variable is found in a wider table", () => {
    const { X, y } = loadTitanic();
    const binner = learn({}, X.select("Age"), y);
    expect([binner.featureName, learn({}, X.column("Age"), y).featureName]).toEqual(["Age", null]);
    expect(binner.transform(X)).toEqual(binner.transform(X.column("Age")));
    expect(binner.transform(X.toRecords())).toEqual(
      binner.transform(new Float64Array(X.numbers("Age")).values()),
    );
  });

  test("numeric codes are grouped when marked categorical", () => {
    const binner = learn({ categorical: true, nBins: 2 }, [1, 2, 3, 1, 2, 3], [1, 0, 1, 1, 0, 1]);
    expect(binner.transform([3, 2], { output: "label" })).toEqual(["1, 3", "2"]);
  });
});

test("the task is the option's, or else follows from y", () => {
  const task = (y, options = {}) => learn(options, [1, 2, 3], y).task;
  expect([task([..."abc"]), task([true, true, true]), task([3, 7, 3])]).toEqual(
    times(3, () => "classification"),
  );
  expect([task([2, 3, 4]), task([0, 1, 0], { task: "regression" })]).toEqual(["regression", "regression"]);
  expect(task([1, 2, 3], { task: "classification" })).toBe("classification");
  expect(learn({}, [1, 2, 3], [0, 0, 0]).bins[0].mean).toBe(0);
});

test("a saved binner is the same binner, and edits to what it returns do not reach it", () => {
  const { X, y } = loadTitanic();
  for (const name of ["Age", "Embarked", "Cabin"]) {
    const binner = learn({ monotonic: "auto" }, X.select(name), y);
    const loaded = loadModel(JSON.parse(JSON.stringify(binner)), TreeBinner);
    binner.cuts.fill(0);
    binner.bins[0].shares.fill(0);
    for (const key of ["bins", "edges", "profile", "trend", "informationValue", "featureName", "classes"]) {
      expect(loaded[key]).toEqual(binner[key]);
    }
    expect(loaded.transform(X)).toEqual(binner.transform(X));
  }
});

test("bad input is refused with its cause, and leaves a fitted binner as it was", () => {
  const { X, y } = loadBreastCancer();
  const binner = learn({ nBins: 3 }, ...STEPS);
  expectError(() => binner.fit(X, y), "SHAPE_MISMATCH", "30 columns", "TreeDiscretizer");
  expectError(() => binner.fit([], []), "TOO_FEW_ROWS");
  expectError(() => binner.fit(7, [1]), "INVALID_INPUT", "x must be");
  expectError(() => binner.fit([1, 2], [1]), "SHAPE_MISMATCH");
  expectError(() => binner.fit([1, 2], [1, null]), "INVALID_TARGET", "row 1");
  expectError(() => binner.fit([1, 1 / 0], [1, 2]), "INVALID_CELL", "row 1");
  expectError(() => binner.fit([1, 2], [1, 2], { sampleWeight: [0, 0] }), "INVALID_WEIGHT");
  expectError(() => binner.transform(["abc"]), "INVALID_CELL", "abc");
  expectError(() => learn({ monotonic: "auto" }, [1, 2, 3], [..."abc"]), "INVALID_OPTION", "3 classes");
  expectError(() => learn({ posLabel: 1 }, ...STEPS), "INVALID_OPTION", "posLabel");
  expectError(
    () => learn({ method: "optimal", nBins: 500 }, X.column(3), X.column(4)),
    "LIMIT_EXCEEDED",
    "nBins",
  );
  expectError(() => new TreeBinner().cuts, "NOT_FITTED");
  expect(Array.from(binner.cuts)).toEqual([4.5, 6.5]);
});
