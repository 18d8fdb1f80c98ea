import {
  crossValScore,
  crossValScoreAsync,
  DecisionTreeRegressor,
  FeatureSelector,
  GridSearchCV,
  KFold,
  LinearRegression,
  Pipeline,
  Probabilities,
  SegmentedClassifier,
  SegmentedRegressor,
  StandardScaler,
  saveModel,
  Table,
} from "coppice";
import { expect, test } from "vitest";
import { expectClose, expectError } from "../support/expect";
import { times } from "../support/random";

/** Predicts `factor` times the weighted mean. */
class Mean {
  task = "regression";
  constructor(options = {}) {
    this.options = { factor: 1, ...options };
  }
  clone(overrides) {
    return new Mean({ ...this.options, ...overrides });
  }
  fit(X, y, { sampleWeight }) {
    expect(X).toBeInstanceOf(Table);
    const weights = sampleWeight ?? y.map(() => 1);
    this.mean =
      y.reduce((sum, value, row) => sum + value * weights[row], 0) / weights.reduce((a, b) => a + b);
  }
  predict(X) {
    return new Float64Array(X.rowCount).fill(this.options.factor * this.mean);
  }
}

const squares = () => ({
  clone: squares,
  fit() {},
  transform: (X) => ({ squared: X.numbers("x").map((x) => x * x) }),
});

const threshold = () => ({
  task: "classification",
  clone: threshold,
  fit() {},
  predict: (X) => Array.from(X.numbers("x"), (x) => (x > 5 ? "high" : "low")),
  predictProba: (X) =>
    new Probabilities(Float64Array.from([...X.numbers("x")].flatMap((x) => [x / 12, 1 - x / 12])), [
      "high",
      "low",
    ]),
});

const X = times(12, (x) => ({ x }));
const y = X.map(({ x }) => x * x);
const cv = new KFold({ nSplits: 2, shuffle: false });
const scoring = "neg_mean_absolute_error";

test("an estimator of one's own is cross-validated, with weights, and the same without blocking", async () => {
  // The halves' means are 55 / 6 and 451 / 6, and every row of one half is on one side of the other's.
  expectClose(crossValScore(new Mean(), X, y, { cv, scoring }), [-66, -66]);
  const options = { cv, scoring, sampleWeight: y.map((_, row) => Number(row % 6 === 0) + 1e-12) };
  expectClose(crossValScore(new Mean(), X, y, options), [-36, -36]);
  expect(await crossValScoreAsync(new Mean(), X, y, options)).toEqual(
    crossValScore(new Mean(), X, y, options),
  );
});

test("a search passes its options to clone, and predicts through the best", async () => {
  const search = new GridSearchCV({ estimator: new Mean(), paramGrid: { factor: [-1, 1, 30] } });
  await search.fitAsync(X, y);
  expect([search.bestParams, search.bestEstimator.options]).toEqual([{ factor: 1 }, { factor: 1 }]);
  expectClose(search.predict([{ x: 1 }]), [506 / 12]);
  expectClose(await search.predictAsync([[1]]), [506 / 12]);
  expectError(() => saveModel(search), "UNSUPPORTED", "cannot be saved");
});

test("a step of one's own feeds the steps after it, wherever it stands", async () => {
  const line = new LinearRegression();
  expectClose(new Pipeline({ squares: squares(), line }).fit(X, y).predict([[20]]), [400]);
  const later = new Pipeline({ scale: new StandardScaler({ withMean: false }), squares: squares(), line });
  expectClose((await later.fitAsync(X, y)).predict([{ x: 20 }]), [400]);
  expectClose(crossValScore(later, X, y, { cv }), [1, 1]);
  const dropping = () => ({ clone: dropping, fit() {}, transform: (rows) => rows.take([0]) });
  expectError(() => new Pipeline({ drop: dropping(), line }).fit(X, y), "SHAPE_MISMATCH", "1 row for 12");
});

test("a classifier of one's own needs no classes, and predictProba only for scores that use it", () => {
  const labels = X.map(({ x }) => (x > 5 ? "high" : "low"));
  const pipeline = new Pipeline({ own: threshold() }).fit(X, labels);
  expect([pipeline.classes, pipeline.predict([{ x: 9 }]), pipeline.score(X, labels)]).toEqual([
    ["high", "low"],
    ["high"],
    1,
  ]);
  expectClose(crossValScore(threshold(), X, labels, { cv: 2, scoring: "roc_auc" }), [1, 1]);
  const blind = () => ({ ...threshold(), clone: blind, predictProba: undefined });
  expectError(
    () => crossValScore(blind(), X, labels, { cv: 2, scoring: "roc_auc" }),
    "UNSUPPORTED",
    "predictProba",
  );
});

test("selectors and segmented models take one too", () => {
  const selector = new FeatureSelector({ estimator: new Mean(), ranker: new Mean(), cv: 2 }).fit(X, y);
  expectClose(selector.predict([{ x: 0 }]), [506 / 12]);
  const steps = X.map(({ x }) => (x > 5 ? 10.5 : 0.5));
  expectClose(
    new SegmentedRegressor({ by: "x", nBins: 2, estimator: new Mean(), cv: 2 })
      .fit(X, steps)
      .predict([[0], [11]]),
    [0.5, 10.5],
  );
});

test("a segmented model refuses results of one that do not match the rows or the classes", () => {
  const short = () => ({ task: "regression", clone: short, fit() {}, predict: () => Float64Array.of(1) });
  const regressor = new SegmentedRegressor({ by: "x", nBins: 2, estimator: short(), cv: null }).fit(X, y);
  expectError(() => regressor.predict(X), "SHAPE_MISMATCH", "predict's result has 1 value");
  const labels = X.map(({ x }) => (x % 2 ? "high" : "middle"));
  const classifier = new SegmentedClassifier({ by: "x", cuts: [5], estimator: threshold(), cv: null });
  expectError(() => classifier.fit(X, labels).predictProba(X), "INVALID_TARGET", '"low"');
});

test("a subclass keeps its own code on workers", async () => {
  class Doubled extends DecisionTreeRegressor {
    predict(rows) {
      return super.predict(rows).map((value) => 2 * value);
    }
  }
  const expected = crossValScore(new Doubled(), X, y, { cv, scoring });
  expect(expected).not.toEqual(crossValScore(new DecisionTreeRegressor(), X, y, { cv, scoring }));
  expect(await crossValScoreAsync(new Doubled(), X, y, { cv, scoring })).toEqual(expected);
});

test("mistakes in one are named", () => {
  const same = { ...threshold(), clone: () => same };
  expectError(() => crossValScore(same, X, y.map(String), { cv: 2 }), "INVALID_OPTION", "clone");
  const waiting = () => ({ ...threshold(), clone: waiting, async fit() {} });
  expectError(() => crossValScore(waiting(), X, y.map(String), { cv: 2 }), "INVALID_OPTION", "async");
  expectError(
    () => crossValScore({ ...threshold(), task: "ranking" }, X, y),
    "INVALID_OPTION",
    "task, clone, fit and predict",
  );
});
