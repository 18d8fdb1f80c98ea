import {
  crossValScore,
  DecisionTreeClassifier,
  LinearRegression,
  LogisticRegression,
  loadModel,
  Pipeline,
  rocAucScore,
  SegmentedClassifier,
  SegmentedRegressor,
  StandardScaler,
  StratifiedKFold,
  saveModel,
  Table,
} from "coppice";
import { loadTitanic } from "coppice/datasets";
import { expect, test } from "vitest";
import { expectClose, expectError } from "../support/expect.js";
import { seeded, times } from "../support/random.js";

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The dose helps below the age of 50 and harms above it. */
function reversal(seed, rowCount = 400) {
  const random = seeded(seed);
  const age = times(rowCount, () => 5 + 10 * random.below(10));
  const dose = times(rowCount, random.normal);
  const effect = age.map((years, row) => (years < 50 ? -3 - dose[row] : 3 + 2 * dose[row]));
  return { X: Table.from({ age, dose }), effect, y: effect.map((e) => Number(e + 3 * random.normal() > 0)) };
}

test("a regressor finds each segment's own line", () => {
  const { X, effect } = reversal(1);
  const model = new SegmentedRegressor({ by: "age", nBins: 2 }).fit(X, effect);
  expect(model.segments.map(({ label }) => label)).toEqual(["<= 50", "> 50"]);
  expectClose(
    model.segments.flatMap(({ estimator }) => [...estimator.coef, estimator.intercept]),
    [0, -1, -3, 0, 2, 3],
  );
  expectClose(
    model.predict([
      { dose: 1, age: 90 },
      { dose: 1, age: 20 },
    ]),
    [5, -4],
  );
  expectClose(model.heldOut.score, 1);
  expect(model.heldOut.pooledScore).toBeLessThan(0.8);
});

test("a classifier's probabilities are those of models fitted on each segment's rows and weights", () => {
  const { X, y } = reversal(2);
  const weights = y.map((_, row) => row % 4);
  const estimator = new LogisticRegression({ C: 0.5 });
  const model = new SegmentedClassifier({ by: "age", nBins: 3, estimator }).fit(X, y, {
    sampleWeight: weights,
  });
  const bins = model.binner.transform(X);
  const probabilities = model.predictProba(X).forClass(1);
  for (const bin of times(3)) {
    const rows = times(400).filter((row) => bins[row] === bin);
    const pick = (values) => rows.map((row) => values[row]);
    const own = estimator.clone().fit(X.take(rows), pick(y), { sampleWeight: pick(weights) });
    expectClose(pick(probabilities), own.predictProba(X.take(rows)).forClass(1));
  }
  expect(estimator.isFitted).toBe(false);
});

test("held-out scores equal a plain cross-validation that learns the cuts again in each fold", () => {
  const { X, y } = reversal(3, 300);
  const cv = new StratifiedKFold({ nSplits: 3, randomState: 7 });
  const model = new SegmentedClassifier({ by: "dose", nBins: 2, minBinShare: 0.3, cv }).fit(X, y);
  const bins = model.binner.transform(X);
  const results = cv.split(X, y).map(({ train, test }) => {
    const labels = (rows) => Array.from(rows, (row) => y[row]);
    const segmented = model.clone({ cv: null }).fit(X.take(train), labels(train));
    const pooled = new LogisticRegression({ standardize: true }).fit(X.take(train), labels(train));
    const first = test.filter((row) => bins[row] === 0);
    const auc = (each, rows) => rocAucScore(labels(rows), each.predictProba(X.take(rows)).forClass(1));
    return {
      size: first.length,
      first: [segmented, pooled].map((each) => auc(each, first)),
      all: [segmented, pooled].map((each) => auc(each, test)),
    };
  });
  const [{ score, pooledScore }] = model.segments;
  const meanSize = mean(results.map(({ size }) => size));
  expectClose(
    [score, pooledScore],
    [0, 1].map((i) => mean(results.map(({ size, first }) => size * first[i])) / meanSize),
  );
  expectClose(
    [model.heldOut.score, model.heldOut.pooledScore],
    [0, 1].map((i) => mean(results.map(({ all }) => all[i]))),
  );
});

test("on pure noise the held-out AUC is chance, although the cuts fit the training rows", () => {
  const models = times(8, (seed) => {
    const random = seeded(seed);
    const [X, y] = [times(200, () => [random.next()]), times(200, () => random.below(2))];
    const model = new SegmentedClassifier({ by: 0, nBins: 12, minBinShare: 0.02 }).fit(X, y);
    return [model.heldOut.score, rocAucScore(y, model.predictProba(X))];
  });
  expectClose(mean(models.map(([heldOut]) => heldOut)), 0.5, 0.04);
  expect(mean(models.map(([, training]) => training))).toBeGreaterThan(0.65);
});

test("with groups, a row's twin is never in the fold that it is scored by", () => {
  const random = seeded(4);
  const people = times(150, () => ({ row: [random.next(), random.next()], label: random.below(2) }));
  const groups = times(600, (row) => row % 150);
  const [X, y] = [groups.map((id) => people[id].row), groups.map((id) => people[id].label)];
  const model = new SegmentedClassifier({ by: 0, nBins: 2, estimator: new DecisionTreeClassifier() });
  expect(model.fit(X, y).heldOut.score).toBeGreaterThan(0.95);
  expect(model.fit(X, y, { groups }).heldOut.score).toBeLessThan(0.65);
});

test("a segment of one class predicts it, short of certainty, and has no AUC", () => {
  const x = times(60);
  const y = x.map((value) => (value >= 40 && value % 4 !== 3 ? "ill" : "well"));
  const fitted = new SegmentedClassifier({ by: "x", nBins: 2 }).fit({ x }, y);
  const model = loadModel(saveModel(fitted), SegmentedClassifier);
  expect(model.segments[0]).toMatchObject({ count: 40, estimator: null, score: null, pooledScore: null });
  expect(model.segments[1].score).toBeTypeOf("number");
  expectClose(model.predictProba({ x: [3] }).row(0), [0.25 / 41, 40.75 / 41]);
  expect(model.predict({ x: [3, 50] })).toEqual(["well", "ill"]);
});

test("a segment that lacks some classes gives them no probability", () => {
  const x = times(80);
  const y = x.map((value) => (value < 40 ? "ac" : "bd")[value % 2]);
  const model = new SegmentedClassifier({ by: "x", nBins: 2 }).fit(
    { x, odd: x.map((value) => value % 2) },
    y,
  );
  const rows = { x: [10, 11, 70, 71], odd: [0, 1, 0, 1] };
  expect(model.predict(rows)).toEqual([..."acbd"]);
  expect(model.predictProba(rows).toArray()[1].map(Math.sign)).toEqual([1, 0, 1, 0]);
});

test("a class of one row, which some fold must lack, does not stop the fit", () => {
  const model = new SegmentedClassifier({ by: 0 }).fit(
    times(20, (row) => [row]),
    times(20, (row) => row === 7),
  );
  expect(model.heldOut).toEqual({ score: null, pooledScore: null });
});

test("Titanic fits as it comes, by a column with missing values or by text, and saves whole", () => {
  const { X, y } = loadTitanic();
  for (const [by, last] of [
    ["Age", "(missing)"],
    ["Sex", "female"],
  ]) {
    const model = new SegmentedClassifier({ by, nBins: 2, cv: 3 }).fit(X, y);
    expect(model.segments.at(-1).label).toBe(last);
    expect(model.heldOut.score).toBeGreaterThan(0.8);
    const loaded = loadModel(JSON.parse(JSON.stringify(model)), SegmentedClassifier);
    model.segments[0].estimator.fit([[0], [1]], [0, 1]);
    expect(loaded.predictProba(X).data).toEqual(model.predictProba(X).data);
    expect(loaded.heldOut).toEqual(model.heldOut);
  }
});

test("a missing value in the segmenting column that fit never saw goes to the pooled model", () => {
  const { X, effect } = reversal(5);
  const model = new SegmentedRegressor({ by: "age", nBins: 2, cv: null }).fit(X, effect);
  const rows = [{ age: null, dose: 1 }];
  expect(model.predict(rows)).toEqual(
    new LinearRegression({ missing: "impute" }).fit(X, effect).predict(rows),
  );
  expect(model.predict([]).length).toBe(0);
});

test("a few missing values in the segmenting column get the pooled model, not one fitted on them alone", () => {
  const { X, y } = loadTitanic();
  const fitted = new SegmentedClassifier({ by: "Embarked", nBins: 2, cv: null }).fit(X, y);
  const model = loadModel(saveModel(fitted), SegmentedClassifier);
  const withMissing = X.take([61, 829]);
  expect(model.segments[2]).toMatchObject({ isMissing: true, count: 2 });
  expect(model.predictProba(withMissing).data).toEqual(model.pooledEstimator.predictProba(withMissing).data);
});

test("a segment's model may be a pipeline, and the whole may be cross-validated with groups", () => {
  const { X, y } = reversal(7);
  const estimator = new Pipeline({ scale: new StandardScaler(), model: new LogisticRegression() });
  const model = new SegmentedClassifier({ by: "age", nBins: 2, estimator, cv: 2 });
  const scores = crossValScore(model, X, y, {
    cv: 2,
    scoring: "roc_auc",
    groups: y.map((_, row) => row % 40),
  });
  expect(mean(Array.from(scores))).toBeGreaterThan(0.8);
  const loaded = loadModel(saveModel(model.fit(X, y)), SegmentedClassifier);
  expect(loaded.predictProba(X).data).toEqual(model.predictProba(X).data);
});

test("errors name the option, the segment or the row of the whole table", () => {
  const { X, y, effect } = reversal(6);
  expectError(() => new SegmentedClassifier({}), "INVALID_OPTION", "by must be");
  expectError(
    () => new SegmentedClassifier({ by: 0, estimator: new LinearRegression() }),
    "INVALID_OPTION",
    "classification",
  );
  expectError(() => new SegmentedClassifier({ by: "Age" }).fit(X, y), "UNKNOWN_COLUMN", "option by");
  expectError(
    () => new SegmentedRegressor({ by: 0, scoring: "roc_auc" }).fit(X, effect),
    "INVALID_OPTION",
    "scoring",
  );

  const strict = new SegmentedRegressor({ by: 0, nBins: 2, estimator: new LinearRegression() }).fit(
    X,
    effect,
  );
  expectError(() => strict.predict({ age: [5, 5, 95], dose: [0, 0, null] }), "INVALID_CELL", "row 2");

  const unpenalised = new SegmentedClassifier({
    by: 0,
    nBins: 2,
    estimator: new LogisticRegression({ penalty: null }),
  });
  const separable = y.map((label, row) => (X.numbers(0)[row] < 50 ? Number(X.numbers(1)[row] > 1) : label));
  expectError(() => unpenalised.fit(X, separable), "NO_OPTIMUM", "In the segment age <= 50");
});

test("a segment of one class is as certain for a count of rows as for the rows", () => {
  const model = new SegmentedClassifier({ by: "x", nBins: 2, cv: null });
  model.fit({ x: [1, 2, 2] }, ["a", "a", "b"], { sampleWeight: [99, 21, 80] });
  // 99 rows of "a", and one more that is 40% "b".
  expectClose(
    loadModel(saveModel(model))
      .predictProba([{ x: 1 }])
      .row(0),
    [0.996, 0.004],
  );
});
