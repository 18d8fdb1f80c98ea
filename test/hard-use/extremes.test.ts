import { Decimal, makeData, makeVector } from "apache-arrow";
import {
  calibrationCurve,
  crossValScore,
  DecisionTreeClassifier,
  DecisionTreeRegressor,
  GridSearchCV,
  HistGradientBoostingRegressor,
  KFold,
  LinearRegression,
  meanAbsoluteError,
  RandomForestClassifier,
  StandardScaler,
  shapValues,
  Table,
  TreeBinner,
} from "coppice";
import { plotBins, plotCalibration } from "coppice/plot";
import { describe, expect, test } from "vitest";
import { expectClose, expectError } from "../support/expect";
import { asRows, times } from "../support/random";

test("an Arrow vector of decimals is its scaled numbers, as a target, as weights and as a column", () => {
  const data = Uint32Array.of(150, 0, 0, 0, 1225, 0, 0, 0);
  const prices = makeVector(makeData({ type: new Decimal(2, 10, 128), length: 2, data }));
  const tree = new DecisionTreeRegressor().fit([[1], [2]], prices, { sampleWeight: prices });
  expect([...tree.predict([[1], [2]])]).toEqual([1.5, 12.25]);
  expect(tree.tree.weightedNNodeSamples[0]).toBe(13.75);
  expect([...Table.from({ prices }).numbers("prices")]).toEqual([1.5, 12.25]);
});

describe("an iterable is read no further than the limits", () => {
  function endless(item, extras = {}) {
    const step = { value: item, done: false };
    const list = { taken: 0, ...extras, [Symbol.iterator]: () => ({ next: () => ++list.taken && step }) };
    return list;
  }

  test.each([
    ["values", 1, (list) => meanAbsoluteError(list, [1]), 5_000_001],
    ["wide rows", new Float64Array(100_000), (list) => Table.from(list), 2001],
    [
      "one of many columns",
      1,
      (list) => Table.from(Object.fromEntries(times(1000, (j) => [`c${j}`, list]))),
      200_001,
    ],
  ])("of %s", (_, item, use, taken) => {
    const list = endless(item);
    expectError(() => use(list), "LIMIT_EXCEEDED");
    expect(list.taken).toBe(taken);
  });

  test("and one that knows its length is refused at once", () => {
    const list = endless(1, { length: 1e9 });
    expectError(() => meanAbsoluteError(list, [1]), "LIMIT_EXCEEDED", "1,000,000,000 rows");
    expect(list.taken).toBe(1);
  });
});

test.each([0.1, 1, 10])(
  "Poisson boosting at the rate %d does not overshoot a rare, large count",
  (learningRate) => {
    const X = asRows(times(20_000, (row) => Number(row < 20)));
    const y = X.map(([isRare]) => (isRare ? 1e5 : 1));
    const model = new HistGradientBoostingRegressor({
      loss: "poisson",
      l2Regularization: 0,
      learningRate,
      earlyStopping: false,
      maxIter: 3,
    });
    expectClose(model.fit(X, y).predict([[1]]), [1e5], 1e-3);
  },
);

test("an option that contains itself is refused", () => {
  const paramGrid = {};
  paramGrid.estimator = paramGrid;
  const estimator = new DecisionTreeRegressor();
  expectError(
    () => new GridSearchCV({ estimator, paramGrid }),
    "INVALID_OPTION",
    "paramGrid contains itself",
  );
});

test("a scaler refuses a cell that it would make infinite", () => {
  const scaler = new StandardScaler().fit([[0], [1e-10]]);
  expectError(() => scaler.transform([[0], [1e300]]), "INVALID_CELL", "row 1", "overflows");
});

test("SHAP values that would overflow are refused", () => {
  const line = new LinearRegression().fit([[0], [1], [2]], [0, 1, 2]);
  expectError(() => shapValues(line, [[1.7e308]], { background: [[-1.7e308]] }), "INVALID_INPUT", "overflow");
  expectError(
    () => shapValues(line, [[0]], { background: [[1.7e308], [1.7e308]] }),
    "INVALID_INPUT",
    "overflow",
  );
  expectClose(shapValues(line, [[1.7e308], [1.7e308]]).values.data, [1.7e308, 1.7e308]);
});

test.each([{}, { ccpAlpha: 0.02 }, { classWeight: "balanced_subsample" }])(
  "a forest's probabilities add up to 1 under the smallest weights, with %o",
  (options) => {
    const X = asRows(times(300, (row) => Math.sin(row * row)));
    const y = times(300, (row) => Math.min(row % 20, 2));
    const forest = new RandomForestClassifier({
      nEstimators: 5,
      maxDepth: 4,
      classWeight: "balanced",
      ...options,
    });
    const sampleWeight = times(300, (row) => 5e-324 * (1 + (row % 3)));
    const shares = forest.fit(X, y, { sampleWeight }).predictProba(X).toArray();
    expectClose(
      shares.map(([a, b, c]) => a + b + c),
      times(300, () => 1),
    );
  },
);

test("a tree has no categories for a node that it does not have", () => {
  const { tree } = new DecisionTreeRegressor().fit([["a"], ["b"]], [1, 2]);
  for (const node of [3, -1, "0"])
    expectError(() => tree.categoriesLeft(node), "INVALID_OPTION", "from 0 to 2");
});

test("a plot refuses a list with holes", () => {
  const curve = calibrationCurve([0, 1], [0.2, 0.8]);
  expectError(() => plotCalibration({ ...curve, counts: Object.assign(new Array(2), [1]) }), "INVALID_INPUT");
});

test("an axis can span the smallest numbers", () => {
  expect(plotBins(new TreeBinner().fit([1, 2, 3], [1e-310, 2e-310, 4e-310]))).toMatch(/^<svg(?!.*NaN)/s);
});

test("a part of many numbered classes is not taken for a continuous target", () => {
  const y = times(600, (row) => row % 200);
  const scores = crossValScore(new DecisionTreeClassifier(), asRows(y), y, {
    cv: new KFold({ nSplits: 2, shuffle: false }),
  });
  expect([...scores]).toEqual([1, 1]);
});
