import { readFileSync } from "node:fs";
import * as coppice from "coppice";
import { partialDependence } from "coppice";
import { fromOnnx, toOnnx } from "coppice/onnx";
import { expect, test } from "vitest";
import { isOnePassFaster } from "../../bindings/inspection/tree-dependence";
import { stateOf } from "../../bindings/models/base/model";
import { expectClose, expectError } from "../support/expect";
import { asRows, times } from "../support/random";
import { randomTable } from "../support/tables";

const columns = ["withMissing", "text", "continuous", "few"];
const tableOf = (classCount) => randomTable(7, { rowCount: 250, columns, classCount, weights: "spread" });
const recursion = { method: "recursion" };

test.each([
  [coppice.RandomForestRegressor, { nEstimators: 4 }, 0],
  [coppice.RandomForestClassifier, { nEstimators: 4 }, 2],
  [coppice.ExtraTreesClassifier, { nEstimators: 4 }, 4],
  [coppice.HistGradientBoostingRegressor, { maxIter: 8, loss: "poisson" }, 0],
  [coppice.HistGradientBoostingClassifier, { maxIter: 8 }, 2],
  [coppice.HistGradientBoostingClassifier, { maxIter: 4 }, 3],
  [coppice.AdaBoostClassifier, { nEstimators: 6 }, 3],
])("shared work gives what predicting every point gives, for model %#", (Model, options, classCount) => {
  const { X, y, w } = tableOf(classCount);
  const model = new Model(options).fit(X, y);
  // A pair of axes this long takes one pass under any link.
  const axis = (...cells) => times(12, (i) => cells[i % cells.length]);
  const customValues = {
    x0: axis(0.3, null, -1, 0.3, 5),
    x1: axis("c", "unseen", null, "a"),
    x2: axis(-1, 0.2, 0.7),
    x3: axis(2.5, 0.5, 3),
  };
  for (const features of ["x0", "x1", "x2", ["x1", "x0"], ["x2", "x3"]]) {
    for (const extra of [
      {},
      { customValues, kind: "both", class: model.classes?.[1] },
      { customValues, sampleWeight: w },
    ]) {
      const given = { gridResolution: 7, class: model.classes?.[0], ...extra };
      const [shared, brute] = ["auto", "brute"].map((method) =>
        partialDependence(model, X, features, { ...given, method }),
      );
      expectClose(shared.average, brute.average, 1e-12);
      expectClose(shared.individual?.data ?? [], brute.individual?.data ?? [], 1e-12);
    }
  }
});

test("rows in several blocks count alike", () => {
  const X = times(700, (i) => times(800, (j) => (j < 3 ? Math.sin(i * (j + 1)) : 0)));
  const model = new coppice.DecisionTreeRegressor().fit(
    X,
    X.map(([a, b, c]) => a * b + c),
  );
  for (const kind of ["average", "both"]) {
    const customValues = { x0: [-0.5, 0.5], x3: times(24) };
    const options = { customValues, kind, sampleWeight: times(700, (i) => i + 1) };
    const brute = partialDependence(model, X, [0, 3], { ...options, method: "brute" });
    expectClose(partialDependence(model, X, [0, 3], options).average, brute.average, 1e-12);
  }
});

test("a pass that takes one row at a time is chosen only for many points on columns that few splits test", () => {
  const X = times(200, (i) => [i, 0]);
  const y = times(200, (i) => Number(i % 50 < 25));
  const model = new coppice.HistGradientBoostingClassifier({ maxIter: 5, maxDepth: 2 }).fit(X, y);
  const takesOnePass = (...counts) => {
    const grid = counts.flatMap((count, feature) =>
      count ? { feature, cells: new Float64Array(count) } : [],
    );
    return isOnePassFaster(stateOf(model).ensemble, grid, false);
  };
  expect([takesOnePass(100), takesOnePass(0, 5)]).toEqual([false, false]);
  expect([takesOnePass(0, 100), takesOnePass(12, 12)]).toEqual([true, true]);
});

test("recursion agrees with scikit-learn, and includes the baseline that it leaves out of boosting", () => {
  const { X, y, tree, boosting } = JSON.parse(readFileSync("test/fixtures/dependence.json", "utf8"));
  const mean = y.reduce((sum, value) => sum + value) / y.length;
  const boostingOptions = {
    maxIter: 5,
    maxLeafNodes: 6,
    minSamplesLeaf: 20,
    l2Regularization: 0,
    earlyStopping: false,
  };
  for (const [model, expected, baseline] of [
    [new coppice.DecisionTreeRegressor({ maxDepth: 4, minSamplesLeaf: 10 }), tree, 0],
    [new coppice.HistGradientBoostingRegressor(boostingOptions), boosting, mean],
  ]) {
    model.fit(X, y);
    [[0], [2, 1]].forEach((features, i) => {
      const { average } = partialDependence(model, X, features, recursion);
      expectClose(
        average,
        expected[i].map((value) => value + baseline),
        1e-6,
      );
    });
  }
});

test.each([2, 3])(
  "on a model's only column, recursion gives a forest's probability and boosting's raw score, of %i classes",
  (classCount) => {
    const x = times(12);
    const [X, y] = [asRows(times(240, (i) => i % 12)), times(240, (i) => ((i % 12) + (i % 5)) % classCount)];
    const forest = new coppice.RandomForestClassifier({ nEstimators: 3 }).fit(X, y);
    const booster = new coppice.HistGradientBoostingClassifier({ maxIter: 3 }).fit(X, y);
    const scores = booster.decisionFunction(asRows(x));
    for (const k of times(classCount)) {
      const curveOf = (model) => partialDependence(model, X, 0, { ...recursion, class: k }).average;
      expectClose(curveOf(forest), forest.predictProba(asRows(x)).column(k));
      expectClose(
        curveOf(booster),
        classCount > 2 ? scores.column(k) : (scores.data ?? scores).map((score) => (k ? score : -score)),
      );
    }
  },
);

test("recursion refuses what it cannot do, and names the method that can", () => {
  const [X, y] = [asRows(times(9)), times(9)];
  const tree = new coppice.DecisionTreeRegressor().fit(X, y);
  const imported = fromOnnx(toOnnx(tree));
  for (const [model, options, reason] of [
    [new coppice.LinearRegression().fit(X, y), {}, "tree model"],
    [imported, {}, "row counts"],
    [tree, { kind: "both" }, "both"],
    [tree, { sampleWeight: times(9, () => 2) }, "sampleWeight"],
  ]) {
    expectError(
      () => partialDependence(model, X, 0, { ...recursion, ...options }),
      "INVALID_OPTION",
      reason,
      "auto",
    );
  }
  expect([...partialDependence(imported, X, 0).average]).toEqual(y.map((value) => expect.closeTo(value)));
});
