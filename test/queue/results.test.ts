import {
  AutoBoostClassifier,
  AutoBoostRegressor,
  CalibratedClassifierCV,
  crossValScore,
  crossValScoreAsync,
  DecisionTreeClassifier,
  ExtraTreesRegressor,
  FeatureSelector,
  GridSearchCV,
  HistGradientBoostingClassifier,
  LogisticRegression,
  Pipeline,
  permutationImportance,
  permutationImportanceAsync,
  RandomForestClassifier,
  RandomForestRegressor,
  SMOTE,
  shapValues,
  shapValuesAsync,
} from "coppice";
import { loadTitanic } from "coppice/datasets";
import { expect, test } from "vitest";
import { expectRejection } from "../support/expect";
import { COLUMNS, randomTable } from "../support/tables";
import { cluster, digest } from "./support";

const titanic = loadTitanic();
const columns = Object.keys(COLUMNS);
const numbers = randomTable(2, { rowCount: 400, columns, weights: "counts" });
const classes = randomTable(3, { rowCount: 400, columns, classCount: 4, weights: "spread" });
const forest = new RandomForestClassifier({ nEstimators: 6 });

/** How many jobs the workers have been given. BullMQ counts them in a key of its own. */
async function ticketCount({ redis }) {
  const [key] = await redis.keys("*-tables:id");
  return key ? Number(await redis.get(key)) : 0;
}

test("every kind of fit gives the bytes of one thread, from two worker processes, and leaves nothing", async () => {
  const queue = await cluster();
  const workers = await Promise.all([queue.workerProcess(), queue.workerProcess({ threads: 2 })]);
  const executor = queue.executor();
  const steps = { smote: new SMOTE(), forest };
  const paramGrid = { maxLeafNodes: [4, 8], maxIter: [5, 10] };
  const groups = classes.y.map((_, row) => row % 40);
  const fits = [
    [new RandomForestClassifier({ nEstimators: 20, oobScore: true, classWeight: "balanced" }), titanic],
    [forest.clone({ classWeight: "balanced_subsample", criterion: "entropy", firstTree: 9 }), classes],
    [forest.clone({ classWeight: { 0: 0 }, maxSamples: 0.5 }), classes],
    [new ExtraTreesRegressor({ nEstimators: 6, criterion: "poisson" }), numbers],
    [new RandomForestRegressor({ nEstimators: 6, criterion: "absolute_error" }), numbers],
    [new DecisionTreeClassifier({ monotonicCst: { Fare: 1 } }), titanic],
    [new AutoBoostClassifier(), titanic],
    [new AutoBoostClassifier({ classWeight: { 1: 0 } }), classes, { groups }],
    [
      new AutoBoostRegressor({ loss: "quantile", quantile: 0.8 }),
      numbers,
      { validation: { X: classes.X, y: classes.y } },
    ],
    [
      new GridSearchCV({ estimator: new HistGradientBoostingClassifier(), paramGrid }),
      classes,
      { time: groups },
    ],
    [
      new GridSearchCV({ estimator: new Pipeline(steps), paramGrid: { forest: { maxDepth: [2, 5] } } }),
      titanic,
    ],
    [new FeatureSelector({ ranker: forest, cv: 3 }), titanic],
    [new FeatureSelector({ search: "forward", nFeatures: 2, cv: 2 }), numbers],
    [new CalibratedClassifierCV({ estimator: new LogisticRegression({ missing: "impute" }) }), titanic],
  ];
  for (const [model, { X, y, w }, given] of fits) {
    const options = { sampleWeight: w, ...given };
    const before = await ticketCount(queue);
    const fitted = await model.clone().fitAsync(X, y, { ...options, executor });
    expect(digest(fitted), model.kind).toBe(digest(model.clone().fit(X, y, options)));
    expect(await ticketCount(queue), model.kind).toBeGreaterThan(before);
  }
  await expect.poll(queue.workKeys).toEqual([]);
  for (const { child } of workers) child.kill("SIGTERM");
  expect(await Promise.all(workers.map(({ exited }) => exited))).toEqual(workers.map(() => [0, null]));
  expect(await queue.redis.keys("*")).toEqual([]);
});

test("scores, importances and SHAP values are those of one thread, also from calls that run at once", async () => {
  const queue = await cluster();
  await queue.worker({ threads: 2 });
  const executor = queue.executor();
  const { X, y } = titanic;
  const fitted = forest.clone().fit(X, y);
  const [scores, importances, shap] = await Promise.all([
    crossValScoreAsync(forest, X, y, { executor, scoring: "roc_auc" }),
    permutationImportanceAsync(fitted, X, y, { executor }),
    shapValuesAsync(fitted, X, { executor }),
  ]);
  expect(scores).toEqual(crossValScore(forest, X, y, { scoring: "roc_auc" }));
  expect(importances).toEqual(permutationImportance(fitted, X, y));
  expect(shap.values).toEqual(shapValues(fitted, X).values);
  expect(await ticketCount(queue)).toBeGreaterThan(5 + 2 + 2);
});

test("a user's scorer and estimator run on the caller, and the trees of a forest still go to workers", async () => {
  const queue = await cluster();
  await queue.worker();
  const executor = queue.executor();
  const { X, y } = titanic;
  let calls = 0;
  const scoring = (model, X, y) => {
    calls++;
    return model.score(X, y);
  };
  expect(await crossValScoreAsync(forest, X, y, { executor, scoring })).toEqual(crossValScore(forest, X, y));
  const sent = await ticketCount(queue);
  expect(calls).toBe(5);
  expect(sent).toBeGreaterThan(2 * 5);
  const own = {
    task: "classification",
    clone: () => ({ ...own }),
    fit() {},
    predict: (X) => Array(X.rowCount).fill(y[0]),
  };
  expect(await crossValScoreAsync(own, X, y, { executor })).toEqual(crossValScore(own, X, y));
  expect(await ticketCount(queue)).toBe(sent);
});

test("progress counts every tree once, and the inputs are copied before the call returns", async () => {
  const queue = await cluster();
  await queue.worker({ threads: 2 });
  const [X, y] = [structuredClone(numbers.X), [...numbers.y]];
  const seen = [];
  const model = new RandomForestRegressor({ nEstimators: 12 });
  const fit = model.fitAsync(X, y, { executor: queue.executor(), onProgress: (step) => seen.push(step) });
  y.fill(0);
  X[0].fill(0);
  expect(digest(await fit)).toBe(digest(model.clone().fit(numbers.X, numbers.y)));
  expect(seen).toEqual(seen.map((_, i) => ({ done: i + 1, total: 12 })));
  expect(seen).toHaveLength(12);
});

test("short tasks share a job", async () => {
  const queue = await cluster();
  await queue.worker();
  const model = new RandomForestRegressor({ nEstimators: 1000, maxDepth: 1 });
  await model.fitAsync(numbers.X, numbers.y, { executor: queue.executor() });
  expect(digest(model)).toBe(digest(model.clone().fit(numbers.X, numbers.y)));
  expect(await ticketCount(queue)).toBeLessThan(250);
});

test("an error in a task reaches the caller as it would from one thread, and the worker goes on", async () => {
  const queue = await cluster();
  await queue.worker();
  const executor = queue.executor();
  const { X, y } = titanic;
  const bad = forest.clone({ categorical: ["Nowhere"] });
  await expectRejection(crossValScoreAsync(bad, X, y, { executor }), "UNKNOWN_COLUMN", /In fold 1.*Nowhere/);
  const thrown = new Error("mine");
  const onProgress = () => {
    throw thrown;
  };
  await expect(forest.clone().fitAsync(X, y, { executor, onProgress })).rejects.toBe(thrown);
  expect(await crossValScoreAsync(forest, X, y, { executor })).toEqual(crossValScore(forest, X, y));
  await expect.poll(queue.workKeys).toEqual([]);
});

test("a table is fetched once for many fits, and it and a tree may exceed Redis's limit on a value", async () => {
  const queue = await cluster("--proto-max-bulk-len", "1mb");
  await queue.worker({ threads: 2 });
  const executor = queue.executor();
  const long = randomTable(1, { rowCount: 30_000, columns: ["continuous", "withMissing", "text", "ties"] });
  const X = long.X.map((row) => [...row, ...Array.from({ length: 10 }, (_, j) => Math.sin(j + row[0]))]);
  const sentBy = async (options) => {
    const sent = async () => Number(/total_net_output_bytes:(\d+)/.exec(await queue.redis.info("stats"))[1]);
    const before = await sent();
    const model = await new RandomForestRegressor({ maxFeatures: 2, ...options }).fitAsync(X, long.y, {
      executor,
    });
    expect(digest(model)).toBe(digest(model.clone().fit(X, long.y)));
    return (await sent()) - before;
  };
  // Eleven columns of distinct values, each with 8 bytes of value and 2 of code per row, and then the rest.
  const tableBytes = 11 * 10 * X.length;
  const first = await sentBy({ nEstimators: 8, maxDepth: 2 });
  expect(first).toBeGreaterThan(tableBytes);
  expect(first).toBeLessThan(1.5 * tableBytes);
  expect(await sentBy({ nEstimators: 8, maxDepth: 3, randomState: 1 })).toBeLessThan(0.1 * tableBytes);
  expect(await sentBy({ nEstimators: 1, bootstrap: false })).toBeGreaterThan(2 ** 20);
});
