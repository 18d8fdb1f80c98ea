import {
  crossValScore,
  crossValScoreAsync,
  DecisionTreeClassifier,
  GridSearchCV,
  KFold,
  LinearRegression,
  LogisticRegression,
  loadModel,
  Pipeline,
  RandomForestClassifier,
  rocAucScore,
  SegmentedClassifier,
  SimpleImputer,
  SMOTE,
  StandardScaler,
  StratifiedKFold,
  saveModel,
  trainTestSplit,
} from "coppice";
import { loadBreastCancer, loadTitanic } from "coppice/datasets";
import { describe, expect, test } from "vitest";
import { normalRows } from "../linear/support.js";
import { expectClose, expectError } from "../support/expect.js";
import { asRows, times } from "../support/random.js";

const { X, y } = loadBreastCancer();
const inOrder = new StratifiedKFold({ shuffle: false });
const scaledLogistic = new Pipeline({ scale: new StandardScaler(), model: new LogisticRegression() });
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

describe("Pipeline", () => {
  test("equals its steps done one by one, and resamples in fit only", () => {
    const titanic = loadTitanic();
    const steps = {
      fill: new SimpleImputer(),
      smote: new SMOTE(),
      skipped: null,
      model: new LogisticRegression(),
    };
    const pipeline = loadModel(saveModel(new Pipeline(steps).fit(titanic.X, titanic.y)), Pipeline);
    const filled = new SimpleImputer().fitTransform(titanic.X);
    const resampled = new SMOTE().fitResample(filled, titanic.y);
    const model = new LogisticRegression().fit(resampled.X, resampled.y);
    expect(pipeline.predictProba(titanic.X)).toEqual(model.predictProba(filled));
    expect(pipeline.namedSteps.model.coef).toEqual(model.coef);
    expect([pipeline.classes, pipeline.featureNamesIn]).toEqual([[0, 1], titanic.X.names]);
    expect(steps.model.isFitted).toBe(false);
  });

  test("refitting a step that it handed out does not change it", () => {
    const pipeline = scaledLogistic.clone().fit(X, y);
    const before = pipeline.predict(X);
    pipeline.namedSteps.scale.fit([[1]]);
    expect(pipeline.predict(X)).toEqual(before);
  });

  test("a clone changes steps by name", () => {
    const { options } = scaledLogistic.clone({ model: { C: 5 }, scale: null });
    expect([options.model.options.C, options.scale]).toEqual([5, null]);
    expectError(() => scaledLogistic.clone({ C: 5 }), "INVALID_OPTION", 'no step "C"', "scale, model");
  });

  test("steps out of place are errors", () => {
    const model = new LinearRegression();
    expectError(
      () => new Pipeline({ model, scale: new StandardScaler() }),
      "INVALID_OPTION",
      "model must be",
    );
    expectError(() => new Pipeline({ scale: new StandardScaler() }), "INVALID_OPTION", "an estimator");
    expectError(() => new Pipeline([model]), "INVALID_OPTION", "object of steps");
    expectError(() => new Pipeline({ 1: model }), "INVALID_OPTION", "not numbers");
    expectError(() => new Pipeline({ model }).fit(X, y).predictProba(X), "UNSUPPORTED", "predicts numbers");
  });

  test("nothing after a sampler may score itself, or be given weights", () => {
    const smote = new SMOTE();
    const forest = new RandomForestClassifier({ oobScore: true });
    const search = new GridSearchCV({ estimator: new LogisticRegression(), paramGrid: { C: [1] } });
    expectError(() => new Pipeline({ smote, forest }), "INVALID_OPTION", "oobScore", "crossValScore");
    expectError(() => new Pipeline({ smote, inner: new Pipeline({ forest }) }), "INVALID_OPTION", "oobScore");
    expectError(() => new Pipeline({ smote, search }), "INVALID_OPTION", "Search over a Pipeline");
    const segments = new SegmentedClassifier({ by: 0 });
    expectError(() => new Pipeline({ smote, segments }), "INVALID_OPTION", "cv: null");
    const pipeline = new Pipeline({ smote, model: new LogisticRegression() });
    expectError(() => pipeline.fit(X, y, { sampleWeight: y.map(() => 2) }), "UNSUPPORTED", "sampleWeight");
  });

  test("oversampling inside the folds scores noise at chance, where doing it first looks nearly perfect", () => {
    const labels = times(400, (row) => Number(row < 40));
    const forest = new RandomForestClassifier({ nEstimators: 30 });
    const [honest, leaked] = [[], []];
    for (const seed of times(8)) {
      const noise = normalRows(400, 10, seed);
      const pipeline = new Pipeline({ smote: new SMOTE(), forest });
      honest.push(...crossValScore(pipeline, noise, labels, { scoring: "roc_auc", cv: 3 }));
      const resampled = new SMOTE().fitResample(noise, labels);
      const { XTrain, XTest, yTrain, yTest } = trainTestSplit(resampled.X, resampled.y);
      leaked.push(rocAucScore(yTest, forest.fit(XTrain, yTrain).predictProba(XTest)));
    }
    expect(Math.abs(mean(honest) - 0.5)).toBeLessThan(0.05);
    expect(mean(leaked)).toBeGreaterThan(0.95);
  });
});

describe("crossValScore", () => {
  test("gives scikit-learn's scores on the same folds", () => {
    expectClose(
      crossValScore(scaledLogistic, X, y, { cv: inOrder, scoring: "roc_auc" }),
      [0.99475925319, 0.99672453325, 0.99702380952, 0.98776455026, 0.99966465459],
    );
  });

  test("shuffles sorted rows unless told not to", () => {
    const [rows, sorted] = [asRows(times(50)), times(50, (row) => Math.floor(row / 10))];
    const tree = new DecisionTreeClassifier();
    expect(mean(crossValScore(tree, rows, sorted))).toBeGreaterThan(0.8);
    expect(mean(crossValScore(tree, rows, sorted, { cv: new KFold({ shuffle: false }) }))).toBe(0);
  });

  test("groups keep copies of a row from scoring each other, in nested searches too", () => {
    const groups = times(300, (row) => row % 100);
    const noise = normalRows(100, 3);
    const [rows, labels] = [groups.map((group) => noise[group]), groups.map((group) => group % 2)];
    const tree = new DecisionTreeClassifier();
    expect(mean(crossValScore(tree, rows, labels))).toBeGreaterThan(0.9);
    expect(mean(crossValScore(tree, rows, labels, { groups }))).toBeLessThan(0.65);
    const nested = new Pipeline({ search: new GridSearchCV({ estimator: tree, paramGrid: {} }) });
    const scoring = (pipeline) => pipeline.namedSteps.search.bestScore;
    expect(mean(crossValScore(nested, rows, labels, { groups, scoring }))).toBeLessThan(0.65);
  });

  test("a row of weight 0 is absent", () => {
    const rows = times(569).filter((row) => row % 3 > 0);
    const options = { scoring: "neg_log_loss" };
    expectClose(
      crossValScore(scaledLogistic, X, y, {
        ...options,
        sampleWeight: times(569, (row) => Math.sign(row % 3)),
      }),
      crossValScore(
        scaledLogistic,
        X.take(rows),
        rows.map((row) => y[row]),
        options,
      ),
    );
  });

  test("an error says which fold it comes from", () => {
    const titanic = loadTitanic();
    const run = (labels) => () => crossValScore(new LogisticRegression(), titanic.X, labels);
    expectError(run(titanic.y), "INVALID_CELL", "In fold 1 of 5, counting only its own rows", '"Age"');
    expectError(run(titanic.y.with(700, null)), "INVALID_TARGET", /^y has null at row 700/);
    expectError(() => crossValScore(new SMOTE(), X, y), "INVALID_OPTION", "an estimator");
    expectError(() => crossValScore(scaledLogistic, X, y, { scoring: "auc" }), "INVALID_OPTION", '"roc_auc"');
  });
});

describe("GridSearchCV", () => {
  const options = { estimator: scaledLogistic, cv: inOrder, scoring: "neg_log_loss" };
  const search = new GridSearchCV({ ...options, paramGrid: { model: { C: [0.01, 1, 100] } } });

  test("picks scikit-learn's best, refits it on all rows and saves", () => {
    const fitted = loadModel(saveModel(search.clone().fit(X, y)), GridSearchCV);
    expectClose(
      fitted.cvResults.flatMap((each) => [each.meanTestScore, each.stdTestScore]),
      [-0.18007725302, 0.017393415652, -0.081150461325, 0.016194198886, -0.22263650417, 0.13800274538],
      1e-8,
    );
    expect(fitted.cvResults.map((each) => each.rankTestScore)).toEqual([2, 1, 3]);
    expect(fitted.bestParams).toEqual({ model: { C: 1 } });
    expect(fitted.bestScore).toBe(fitted.cvResults[1].meanTestScore);
    expect(fitted.predictProba(X)).toEqual(scaledLogistic.clone().fit(X, y).predictProba(X));
    expectClose(fitted.score(X, y), -0.053391857502, 1e-8);
  });

  test("tries every combination of each grid, whole steps included, and ties go to the first", () => {
    const tree = new DecisionTreeClassifier();
    const paramGrid = [{ scale: [null, new StandardScaler()], model: { C: [1, 2] } }, { model: [tree] }];
    const fitted = new GridSearchCV({ estimator: scaledLogistic, paramGrid, cv: 2, scoring: () => 1 }).fit(
      X,
      y,
    );
    expect(
      fitted.cvResults.map(({ params }) => [params.scale?.kind, params.model.C ?? params.model.kind]),
    ).toEqual([
      [undefined, 1],
      [undefined, 2],
      ["StandardScaler", 1],
      ["StandardScaler", 2],
      [undefined, tree.kind],
    ]);
    expect([fitted.bestIndex, fitted.cvResults[4].rankTestScore]).toEqual([0, 1]);
  });

  test("a bad grid is refused before any fit", () => {
    const run = (paramGrid) => () => search.clone({ paramGrid }).fit(X, y);
    expectError(run({ model: { C: 1 } }), "INVALID_OPTION", "paramGrid");
    expectError(run({ model: { C: [1, -1] } }), "INVALID_OPTION", /^LogisticRegression: C/);
    expectError(run({ model: [new LinearRegression()] }), "INVALID_OPTION", "mixes");
    expectError(run({ a: times(999), b: times(999), c: times(999) }), "LIMIT_EXCEEDED", "candidates");
  });

  test("fitAsync gives the same result, counts its fits and has copied its input", async () => {
    const [progress, labels] = [[], [...y]];
    const pending = search.clone().fitAsync(X, labels, { onProgress: (each) => progress.push(each) });
    labels.fill(0);
    expect(saveModel(await pending)).toEqual(saveModel(search.clone().fit(X, y)));
    expect(progress).toEqual(times(16, (i) => ({ done: i + 1, total: 16 })));
  });

  test("an abort stops after the current fit and leaves the search unfitted", async () => {
    const [controller, aborted] = [new AbortController(), search.clone()];
    let fits = 0;
    const onProgress = () => ++fits === 3 && controller.abort();
    await expect(aborted.fitAsync(X, y, { signal: controller.signal, onProgress })).rejects.toMatchObject({
      code: "ABORTED",
    });
    expect([fits, aborted.isFitted]).toEqual([3, false]);
  });
});

test("crossValScoreAsync lets timers run, and gives the same scores with forests on workers", async () => {
  const forest = new RandomForestClassifier({ nEstimators: 5 });
  expect(await crossValScoreAsync(forest, X, y, { threads: 2 })).toEqual(crossValScore(forest, X, y));
  const controller = new AbortController();
  setTimeout(() => controller.abort());
  const pending = crossValScoreAsync(scaledLogistic, X, y, { signal: controller.signal });
  await expect(pending).rejects.toMatchObject({ code: "ABORTED" });
});
