// How well `fitAsync` shares the machine: with the event loop, with other fits, and when asked for too many threads.
//
//   COPPICE_DATA=path/to/data npm run bench -- pauses

import { setTimeout as sleep } from "node:timers/promises";
import * as coppice from "coppice";
import { loadBreastCancer } from "coppice/datasets";
import { type Problem, readProblem } from "./accuracy/problems.js";
import { fail, figure, progress, publish, ratio } from "./report.js";

const LONGEST_PAUSE = 100;
const LONGEST_SMALL_FIT = 200;
const MOST_SLOWDOWN = 1.5;
/** How long a large fit has run when the small one starts. */
const HEAD_START = 500;
const ROUNDS = 3;

type Fit = (options?: coppice.AsyncOptions) => Promise<unknown>;

interface Learner {
  fitAsync(X: coppice.Table, y: coppice.Target, options?: coppice.AsyncOptions): Promise<unknown>;
}

/** A fit of each kind of model. Classifiers learn the income, and regressors the hours of work. */
function fitsOn({ X, y }: Problem): Record<string, Fit> {
  const on =
    (model: Learner, table = X, target: coppice.Target = y): Fit =>
    (options) =>
      model.fitAsync(table, target, options);
  const onHours = (model: Learner): Fit => on(model, X.drop("hours_per_week"), X.numbers("hours_per_week"));
  const tree = new coppice.DecisionTreeClassifier();
  const forest = new coppice.RandomForestClassifier({ nEstimators: 20 });
  const boosting = new coppice.HistGradientBoostingClassifier();
  return {
    DecisionTreeClassifier: on(tree),
    DecisionTreeRegressor: onHours(new coppice.DecisionTreeRegressor()),
    RandomForestClassifier: on(new coppice.RandomForestClassifier()),
    "RandomForestClassifier, oobScore": on(new coppice.RandomForestClassifier({ oobScore: true })),
    RandomForestRegressor: onHours(new coppice.RandomForestRegressor()),
    ExtraTreesClassifier: on(new coppice.ExtraTreesClassifier()),
    ExtraTreesRegressor: onHours(new coppice.ExtraTreesRegressor()),
    HistGradientBoostingClassifier: on(boosting),
    HistGradientBoostingRegressor: onHours(new coppice.HistGradientBoostingRegressor()),
    AdaBoostClassifier: on(new coppice.AdaBoostClassifier()),
    AutoBoostClassifier: on(new coppice.AutoBoostClassifier()),
    AutoBoostRegressor: onHours(new coppice.AutoBoostRegressor()),
    LogisticRegression: on(new coppice.LogisticRegression({ missing: "impute" })),
    LinearRegression: onHours(new coppice.LinearRegression({ missing: "impute" })),
    TreeBinner: on(new coppice.TreeBinner(), X.select("fnlwgt")),
    TreeDiscretizer: on(new coppice.TreeDiscretizer()),
    SimpleImputer: on(new coppice.SimpleImputer()),
    StandardScaler: on(new coppice.StandardScaler()),
    SegmentedClassifier: on(new coppice.SegmentedClassifier({ by: "age" })),
    SegmentedRegressor: onHours(new coppice.SegmentedRegressor({ by: "age" })),
    FeatureSelector: on(new coppice.FeatureSelector()),
    Scorecard: on(new coppice.Scorecard()),
    "Pipeline with SMOTE": on(new coppice.Pipeline({ sampler: new coppice.SMOTE(), forest })),
    "Pipeline with ADASYN": on(new coppice.Pipeline({ sampler: new coppice.ADASYN(), forest })),
    GridSearchCV: on(new coppice.GridSearchCV({ estimator: tree, paramGrid: { maxDepth: [4, 8, null] } })),
    RandomizedSearchCV: on(
      new coppice.RandomizedSearchCV({
        estimator: boosting,
        paramDistributions: { learningRate: { logUniform: [0.1, 0.3] } },
        nIter: 2,
      }),
    ),
    CalibratedClassifierCV: on(new coppice.CalibratedClassifierCV({ estimator: forest })),
    TunedThresholdClassifierCV: on(new coppice.TunedThresholdClassifierCV({ estimator: forest })),
    ConformalRegressor: onHours(
      new coppice.ConformalRegressor({ estimator: new coppice.RandomForestRegressor({ nEstimators: 20 }) }),
    ),
  };
}

async function timeOf(call: Fit): Promise<number> {
  const start = performance.now();
  await call();
  return performance.now() - start;
}

/** The fit's time, and the longest that a timer of 1 ms waited, from the call to the result. */
async function watch(call: Fit): Promise<{ time: number; pause: number }> {
  let [last, pause] = [performance.now(), 0];
  const tick = (): void => {
    const now = performance.now();
    [last, pause] = [now, Math.max(pause, now - last)];
  };
  const timer = setInterval(tick, 1);
  const time = await timeOf(call).finally(() => clearInterval(timer));
  tick();
  return { time, pause };
}

async function longestPauses(fits: Record<string, Fit>): Promise<void> {
  const results: { name: string; time: number; pause: number }[] = [];
  for (const [name, fit] of Object.entries(fits)) {
    progress(name);
    const { time, pause } = await watch(fit);
    if (pause > LONGEST_PAUSE) fail(`${name} holds the event loop for over ${LONGEST_PAUSE} ms.`);
    results.push({ name, time, pause });
  }
  const header = ["", "Whole fit", "Longest pause"];
  const rows = results
    .sort((a, b) => b.pause - a.pause)
    .map(({ name, time, pause }) => [name, figure(time), figure(pause)]);
  publish("Every fit's pause", header, rows);
  publish("Pauses", header, rows.slice(0, 5));
}

async function smallBehindLarge({ X, y }: Problem): Promise<void> {
  const cancer = loadBreastCancer();
  const small: Fit = () => new coppice.RandomForestClassifier().fitAsync(cancer.X, cancer.y);
  const larges: Record<string, Learner> = {
    "a forest": new coppice.RandomForestClassifier({ nEstimators: 2000 }),
    boosting: new coppice.HistGradientBoostingClassifier({ maxIter: 10_000, earlyStopping: false }),
    "feature selection": new coppice.FeatureSelector(),
  };
  const rows = [["Alone", figure(await timeOf(small))]];
  for (const [name, large] of Object.entries(larges)) {
    progress(`a small fit behind ${name}`);
    const controller = new AbortController();
    const outcome = large.fitAsync(X, y, { signal: controller.signal }).then(
      () => null,
      (error: coppice.CoppiceError) => error.code,
    );
    await sleep(HEAD_START);
    const time = await timeOf(small);
    controller.abort();
    if ((await outcome) !== "ABORTED") fail(`The large fit, ${name}, did not outlast the small one.`);
    if (time > LONGEST_SMALL_FIT) fail(`A small fit behind ${name} takes over ${LONGEST_SMALL_FIT} ms.`);
    rows.push([`Behind ${name}`, figure(time)]);
  }
  publish("A small fit", ["", "Time"], rows);
}

async function tooManyThreads(call: Fit): Promise<void> {
  let [few, many] = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
  for (let round = 0; round < ROUNDS; round++) {
    few = Math.min(few, await timeOf(() => call({ threads: 2 })));
    many = Math.min(many, await timeOf(() => call({ threads: 64 })));
  }
  if (many > MOST_SLOWDOWN * few) fail(`Boosting takes over ${MOST_SLOWDOWN}× as long with 64 threads.`);
  publish(
    "Too many threads",
    ["", "2 threads", "64 threads"],
    [["Boosting", figure(few), `${figure(many)} (${ratio(many / few)} as long)`]],
  );
}

export async function pauses(): Promise<void> {
  if (!process.env.COPPICE_DATA) {
    console.log("COPPICE_DATA is not set, so the pauses are left out.");
    return;
  }
  const adult = readProblem("adult.csv.gz");
  const fits = fitsOn(adult);
  await longestPauses(fits);
  await tooManyThreads(fits.HistGradientBoostingClassifier);
  await smallBehindLarge(adult);
}
