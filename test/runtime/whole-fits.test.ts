import * as coppice from "coppice";
import { describe, expect, test } from "vitest";
import { plain } from "../contract/observe";
import { SUBJECTS, sample, subject } from "../contract/subjects";
import { runInNewProcess } from "../support/process";
import { randomTable } from "../support/tables";

test.each(SUBJECTS.filter(({ make }) => "predict" in make()))(
  "$title predicts the same on workers, from a copy",
  async ({ fitted, data }) => {
    const [model, { X }] = [fitted(), data({ seed: 3 })];
    const methods = model.task === "regression" ? ["predict"] : ["predict", "predictProba"];
    const expected = methods.map((method) => plain(model[method](X)));
    const pending = methods.map((method) => model[`${method}Async`](X));
    X.reverse();
    expect((await Promise.all(pending)).map(plain)).toEqual(expected);
    expect(plain(await model.predictAsync([]))).toEqual([]);
  },
);

test.each(SUBJECTS.filter(({ make }) => "predict" in make()))(
  "$title takes and refuses the same input on workers",
  async ({ fitted, data }) => {
    const [model, { X }] = [fitted(), data({ rowCount: 6 })];
    const withExtras = X.map((row, i) => ({ ...row, owner: { id: i }, note: i ? String(i / 2) : "#REF!" }));
    const withoutKey = X.map(({ rooms, ...rest }, i) => (i ? { ...rest, rooms } : rest));
    const outcome = async (predict) => {
      try {
        return plain(await predict());
      } catch (error) {
        return error.message;
      }
    };
    expect(plain(await model.predictAsync(withExtras))).toEqual(plain(model.predict(X)));
    expect(await outcome(() => model.predictAsync(withoutKey))).toEqual(
      await outcome(() => model.predict(withoutKey)),
    );
  },
);

test("the async forms follow a subclass's own predictions, once", async () => {
  const { X, y } = sample("numbers");
  const doubled = (Base) =>
    class extends Base {
      predict(rows) {
        return super.predict(rows).map((value) => 2 * value);
      }
    };
  class Both extends doubled(coppice.DecisionTreeRegressor) {
    async predictAsync(rows) {
      return (await super.predictAsync(rows)).map((value) => 2 * value);
    }
  }
  const tree = new (doubled(coppice.DecisionTreeRegressor))();
  const pipelines = [coppice.Pipeline, doubled(coppice.Pipeline)].map((Model) => new Model({ tree }));
  for (const model of [tree, new Both(), ...pipelines])
    expect(await model.fit(X, y).predictAsync(X)).toEqual(model.predict(X));

  class Reversed extends coppice.DecisionTreeClassifier {
    predictProba(rows) {
      return super.predictProba(rows.toReversed());
    }
  }
  const reversed = new Reversed().fit(X, sample("two").y);
  expect(await reversed.predictProbaAsync(X)).toEqual(reversed.predictProba(X));
  expect(await reversed.predictAsync(X)).toEqual(reversed.predict(X));
});

test("a selector inside a search needs only its kept columns on workers too", async () => {
  const { X, y } = sample("two");
  const estimator = subject("FeatureSelector").make();
  const search = new coppice.GridSearchCV({ estimator, paramGrid: { nFeatures: [1] }, cv: 2 }).fit(X, y);
  expect(await search.predictAsync(search.bestEstimator.transform(X))).toEqual(search.predict(X));
});

describe.each([0, 2, 4])("with %i classes", (classCount) => {
  const { X, y, w } = randomTable(1, {
    rowCount: 3000,
    columns: ["continuous", "withMissing", "text"],
    classCount,
    weights: "spread",
  });
  const Forest = classCount ? coppice.RandomForestClassifier : coppice.RandomForestRegressor;
  const model = new Forest({ nEstimators: 400, maxDepth: 3, maxSamples: 100 }).fit(X, y);

  test("a large prediction is shared out in blocks", async () => {
    const reports = [];
    const predicted = await model.predictAsync(X, { onProgress: (report) => reports.push(report) });
    expect(predicted).toEqual(model.predict(X));
    expect(reports.at(-1)).toEqual({ done: reports.length, total: reports.length });
    expect(reports.length).toBeGreaterThan(1);
  });

  test("SHAP values and permutation importances are the same on workers", async () => {
    const rows = X.slice(0, 70);
    for (const background of [null, X.slice(100, 103)]) {
      const options = { class: model.classes?.[0], background };
      expect(plain(await coppice.shapValuesAsync(model, rows, options))).toEqual(
        plain(coppice.shapValues(model, rows, options)),
      );
    }
    const given = [model, rows, y.slice(0, 70), { nRepeats: 2, sampleWeight: w.slice(0, 70) }];
    expect(await coppice.permutationImportanceAsync(...given)).toEqual(
      coppice.permutationImportance(...given),
    );
  });
});

describe.each([
  ["shared memory", ""],
  ["copies", "globalThis.crossOriginIsolated = false;"],
])("in a new process, with %s", (_, prelude) => {
  const run = (body) =>
    runInNewProcess(`${prelude}
      const c = await import("coppice");
      const X = { data: new Float64Array(40000).map((_, i) => Math.sin(i * i)), shape: [4000, 10] };
      const y = Array.from({ length: 4000 }, (_, row) => X.data[10 * row] + X.data[10 * row + 1] ** 2);
      const matches = async (model, options) =>
        Buffer.from(c.saveModel(await model.fitAsync(X, y, options))).equals(c.saveModel(model.clone().fit(X, y)));
      const forest = new c.RandomForestRegressor({ nEstimators: 3, maxDepth: 6, oobScore: true });
      const search = (nEstimators) => new c.GridSearchCV({ estimator: forest.clone({ oobScore: false }), paramGrid: { nEstimators, maxDepth: [5, 6] }, cv: 3 });
      ${body}`);

  test("whole fits give the same models, after fits of trees alone and on any number of threads", async () => {
    const printed = await run(`
      console.log(await matches(forest), (await forest.predictAsync(X))[5] === forest.predict(X)[5]);
      for (const threads of [1, 2, 16]) console.log(await matches(search([2, 3]), { threads }));
      console.log(await matches(new c.FeatureSelector({ ranker: forest, cv: 2, maxSteps: 3 })));`);
    expect(printed).toBe("true true\ntrue\ntrue\ntrue\ntrue");
  });

  // The large fits would take many minutes, so each small one ends only if it is given a turn.
  test("small fits end while large ones hold every worker, and an abort stops those", async () => {
    const printed = await run(`
      const controller = new AbortController();
      const { signal } = controller;
      const large = [search([1e5]), new c.HistGradientBoostingRegressor({ maxIter: 1e6, maxLeafNodes: 2 })];
      for (let i = 0; i < 8; i++) large.push(forest.clone({ nEstimators: 1e5, oobScore: false, maxDepth: 2 }));
      const ended = large.map((model) => model.fitAsync(X, y, { signal, threads: 2 }).catch((error) => error.code));
      console.log(await matches(forest), await matches(new c.LinearRegression()), large.some((model) => model.isFitted));
      controller.abort();
      console.log([...new Set(await Promise.all(ended))].join(), await matches(forest));`);
    expect(printed).toBe("true true false\nABORTED true");
  });

  test("a worker that dies in a whole fit fails that fit alone", async () => {
    const printed = await run(`
      process.once("worker", (worker) => setTimeout(() => worker.terminate(), 500));
      await search([1e5]).fitAsync(X, y, { threads: 2 }).catch((error) => console.log(error.code));
      console.log(await matches(search([2])));`);
    expect(printed).toBe("WORKER_FAILED\ntrue");
  });
});

test("workers give their arenas back", async () => {
  const printed = await runInNewProcess(`
    const c = await import("coppice");
    const { Workspace } = await import("./dist/bindings/runtime/workspace.js");
    const X = Array.from({ length: 300 }, (_, row) => [Math.sin(row), row]);
    const y = X.map(([x]) => x);
    for (let i = 0; i < 20; i++) await c.crossValScoreAsync(new c.DecisionTreeRegressor(), X, y);
    console.log(new Workspace().reserve(2 ** 32 - 2 ** 20) > 0);`);
  expect(printed).toBe("true");
});

test("a container's CPU quota limits the workers", async () => {
  const workersUnder = (quota) =>
    runInNewProcess(`
      const fs = process.getBuiltinModule("node:fs");
      const { readFileSync } = fs;
      fs.readFileSync = (path, ...rest) => (path === "/sys/fs/cgroup/cpu.max" ? "${quota} 100000\\n" : readFileSync(path, ...rest));
      Object.defineProperty(globalThis, "navigator", { value: { hardwareConcurrency: 64 } });
      const { coreCount } = await import("./dist/bindings/runtime/cores.js");
      console.log(coreCount());`);
  expect(await Promise.all(["50000", "250000"].map(workersUnder))).toEqual(["1", "3"]);
});
