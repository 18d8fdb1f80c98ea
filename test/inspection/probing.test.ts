import {
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  LinearRegression,
  partialDependence,
  permutationImportance,
  RandomForestClassifier,
  RandomForestRegressor,
} from "coppice";
import { readCsv } from "coppice/csv";
import { expect, test } from "vitest";
import { readProblem } from "../../bindings/engine/problem";
import { oobPermutationImportance } from "../../bindings/inspection/oob-importance";
import { expectClose, expectError } from "../support/expect";
import { seeded, times } from "../support/random";

test("shuffling ranks a useful binary column above noise, which impurity prefers", () => {
  const random = seeded(1);
  const y = times(1000, () => random.below(2));
  const X = y.map((label) => ({ useful: random.next() < 0.75 ? label : 1 - label, noise: random.next() }));
  const forest = new RandomForestClassifier().fit(X.slice(0, 500), y.slice(0, 500));
  const { features, importancesMean } = permutationImportance(forest, X.slice(500), y.slice(500));
  expect(features).toEqual(["useful", "noise"]);
  for (const [useful, noise] of [
    importancesMean,
    readProblem(X.slice(0, 500), y.slice(0, 500), {}, (problem) => oobPermutationImportance(forest, problem)),
  ]) {
    expect(useful).toBeGreaterThan(0.08);
    expect(Math.abs(noise)).toBeLessThan(0.04);
  }
  expect(forest.featureImportances[1]).toBeGreaterThan(0.65);
});

test("shuffling a line's column costs twice its share of the variance", () => {
  const random = seeded(2);
  const X = times(4000, () => [random.normal(), random.normal(), random.normal()]);
  const y = X.map(([a, b]) => 2 * a + b);
  const { importancesMean, importancesStd, importances } = permutationImportance(
    new LinearRegression().fit(X, y),
    X,
    y,
    { nRepeats: 8 },
  );
  expectClose(importancesMean, [8 / 5, 2 / 5, 0], 0.04);
  expect(importances.shape).toEqual([3, 8]);
  expect(importancesStd[0]).toBeGreaterThan(0);
  const forest = new RandomForestRegressor({ nEstimators: 10 }).fit(X, y);
  expectClose(
    readProblem(X, y, {}, (problem) => oobPermutationImportance(forest, problem)),
    [8 / 5, 2 / 5, 0],
    0.06,
  );
});

test("the partial dependence of a line is that line", () => {
  const X = { a: times(201), b: times(201, (i) => i % 3) };
  const model = new LinearRegression().fit(
    X,
    X.a.map((a, i) => 2 * a + 10 * X.b[i]),
  );
  const single = partialDependence(model, X, "a", { gridResolution: 3, kind: "both" });
  // scikit-learn's grid for this column.
  expectClose(single.gridValues[0], [9.46, 100, 190.54]);
  expectClose(single.average, [28.92, 210, 391.08]);
  expectClose(single.individual.row(2), [38.92, 220, 401.08]);
  const whole = partialDependence(model, X, "a", { gridResolution: 3, percentiles: [0, 1] });
  expectClose(whole.gridValues[0], [0, 100, 200]);
  const pair = partialDependence(model, X, ["b", "a"], { customValues: { a: [0, 1] } });
  expectClose(pair.average, [0, 2, 10, 12, 20, 22]);
});

test("a text column's dependence is a probability per category", () => {
  const X = { port: [..."CCQQSS"], age: [1, 2, 1, 2, 1, 2] };
  const model = new DecisionTreeClassifier().fit(X, [..."aabbac"]);
  const { gridValues, average } = partialDependence(model, X, "port", { class: "a" });
  expect([gridValues[0], [...average]]).toEqual([[..."CQS"], [1, 0, 0.5]]);
  expectError(() => partialDependence(model, X, "port"), "INVALID_OPTION", "class");
  expectError(() => partialDependence(model, X, "prt", { class: "a" }), "UNKNOWN_COLUMN");
});

test.each([
  ["durations", ["1:30", "2:30", "3:30"], { durations: "h:mm" }, ["3:30", "1:30"]],
  ["dates", ["01/03/2024", "02/03/2024", "25/03/2024"], {}, ["25/03/2024", "01/03/2024"]],
  ["units", ["1 kg", "2 kg", "3 kg"], {}, ["3 kg", 1]],
  ["a number that means missing", ["1", "2", "-999"], { missing: ["-999"] }, [-999, 1]],
])("custom values are read as the model reads its column: %s", (_, cells, options, x) => {
  const X = readCsv(["x", ...cells].join("\n"), options);
  const model = new DecisionTreeRegressor().fit(X, [10, 20, 30]);
  for (const method of ["auto", "brute"])
    expectClose(partialDependence(model, X, "x", { customValues: { x }, method }).average, [30, 10]);
  const invalid = { customValues: { x: ["soon"] } };
  expectError(() => partialDependence(model, X, "x", invalid), "INVALID_CELL", "In customValues");
});

test("a subclass is explained by what it predicts, and not by its trees alone", () => {
  class Adjusted extends DecisionTreeRegressor {
    predict(table) {
      return super.predict(table).map((value, row) => value + table.numbers("b")[row]);
    }
  }
  const X = { a: times(20), b: times(20, (row) => row % 2) };
  const model = new Adjusted({ maxDepth: 1 }).fit(X, X.a);
  expectClose(partialDependence(model, X, "b").average, [9.5, 10.5]);
  const truth = X.a.map((a, row) => (a < 10 ? 4.5 : 14.5) + X.b[row]);
  expect(permutationImportance(model, X, truth).importancesMean[1]).toBeGreaterThan(0);
});
