import {
  crossValScore,
  LogisticRegression,
  loadModel,
  Pipeline,
  saveModel,
  TreeBinner,
  TreeDiscretizer,
} from "coppice";
import { loadTitanic } from "coppice/datasets";
import { expect, test } from "vitest";
import { hasNames } from "../../bindings/data/table.js";
import { expectClose, expectError } from "../support/expect.js";
import { seeded, times } from "../support/random.js";

const { X, y } = loadTitanic();

test.each(["index", "label", "woe"])("each column's %s is what a binner of its own gives", (output) => {
  const options = { nBins: 3, minBinShare: 0.05, monotonic: "auto" };
  const sampleWeight = y.map((_, row) => row % 3);
  const discretizer = new TreeDiscretizer({ ...options, output }).fit(X, y, { sampleWeight });
  const binned = loadModel(saveModel(discretizer), TreeDiscretizer).transform(X);
  expect(binned.names).toEqual(X.names);
  const { binners } = discretizer;
  for (const name of X.names) {
    const binner = new TreeBinner(options).fit(X.select(name), y, { sampleWeight });
    expect(Array.from(binned.column(name))).toEqual(Array.from(binner.transform(X, { output })));
    expect(binners[name].bins).toEqual(binner.bins);
  }
});

test("columns that are not chosen pass through, as copies", () => {
  const data = { a: Float64Array.of(1, 2, 3, 4), b: Float64Array.of(5, 6, 7, 8), c: [..."wxyz"] };
  const discretizer = new TreeDiscretizer({ columns: ["a"] }).fit(data, [0, 0, 1, 1]);
  const binned = discretizer.transform(data);
  data.b.fill(0);
  expect(binned.toRecords()[2]).toEqual({ a: 1, b: 7, c: "y" });
  expect(Object.keys(discretizer.binners)).toEqual(["a"]);
});

test("a missing value that fit never saw is no bin's", () => {
  const cell = (output) =>
    new TreeDiscretizer({ output })
      .fit([[1], [2], [3]], [0, 0, 1])
      .transform([[null]])
      .toRecords()[0].x0;
  expect(["index", "label", "woe"].map(cell)).toEqual([null, "(missing)", 0]);
});

test("unnamed rows stay unnamed, and codes are grouped when marked", () => {
  const rows = [[1], [2], [3]];
  const binned = new TreeDiscretizer({ categorical: [0], output: "label" })
    .fit(rows, [0, 1, 0])
    .transform(rows);
  expect([hasNames(binned), binned.column(0)]).toEqual([false, ["1, 3", "2", "1, 3"]]);
});

test("refitting one of its binners leaves it as it was", () => {
  const discretizer = new TreeDiscretizer({ columns: ["Fare"] }).fit(X, y);
  const before = saveModel(discretizer);
  discretizer.binners.Fare.fit([1, 2], [0, 1]);
  expect(saveModel(discretizer)).toEqual(before);
});

test("in a pipeline, bins of noise score as chance, where bins learned beforehand flatter it", () => {
  const random = seeded(1);
  const [noise, labels] = [times(300, () => times(20, random.next)), times(300, () => random.below(2))];
  const auc = (model, rows) =>
    crossValScore(model, rows, labels, { scoring: "roc_auc" }).reduce((sum, score) => sum + score / 5, 0);
  const [bins, model] = [new TreeDiscretizer({ output: "woe" }), new LogisticRegression()];
  expectClose(auc(new Pipeline({ bins, model }), noise), 0.5, 0.1);
  expect(auc(model, bins.fit(noise, labels).transform(noise))).toBeGreaterThan(0.7);
});

test("unknown columns, and weights of evidence without two classes, are refused at fit", () => {
  expectError(() => new TreeDiscretizer({ columns: ["age"] }).fit(X, y), "UNKNOWN_COLUMN", '"Age"');
  expectError(
    () => new TreeDiscretizer({ output: "woe" }).fit(X, X.column("Fare")),
    "INVALID_OPTION",
    "two classes",
  );
});

test("byColumn changes some of a column's options, and its binner has them", async () => {
  const byColumn = {
    Age: { cuts: Float64Array.of(12, 60) },
    Fare: { nBins: 2, specialValues: [0] },
    Pclass: { categorical: true },
  };
  const options = { nBins: 3, minBinShare: 0.1 };
  const discretizer = await new TreeDiscretizer({ ...options, byColumn }).fitAsync(X, y);
  const { binners } = loadModel(saveModel(discretizer), TreeDiscretizer);
  for (const name of ["Age", "Fare", "Pclass", "SibSp"]) {
    const alone = new TreeBinner({ ...options, ...byColumn[name] }).fit(X.select(name), y);
    expect([binners[name].options, binners[name].bins]).toEqual([alone.options, alone.bins]);
  }
});

test("shared special values reach the columns that can hold them", () => {
  const data = { n: [-9, 1, 2], text: ["?!", "a", "b"], code: [-9, 1, 2], flag: [true, false, true] };
  const { binners } = new TreeDiscretizer({ specialValues: [-9, "?!"], categorical: ["code"] }).fit(
    data,
    [0, 1, 0],
  );
  const specials = Object.values(binners).map(({ bins }) =>
    bins.flatMap(({ specialValues }) => specialValues),
  );
  expect(specials).toEqual([[-9], ["?!"], ["-9"], []]);
});

test("mistakes in byColumn name their column", () => {
  const make = (byColumn, more = {}) => new TreeDiscretizer({ byColumn, ...more });
  expectError(() => make({ Age: { nbins: 3 } }), "INVALID_OPTION", '"Age"', '"nBins"');
  expectError(() => make({ Age: { monotonic: "up" } }), "INVALID_OPTION", '"Age"', '"peak"');
  expectError(() => make({ age: {} }).fit(X, y), "UNKNOWN_COLUMN", '"Age"', "byColumn");
  expectError(() => make({ Age: {} }, { columns: ["Fare"] }).fit(X, y), "INVALID_OPTION", "leaves it out");
});
