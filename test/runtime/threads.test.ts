import {
  AdaBoostClassifier,
  DecisionTreeRegressor,
  ExtraTreesRegressor,
  HistGradientBoostingClassifier,
  HistGradientBoostingRegressor,
  RandomForestClassifier,
  saveModel,
} from "coppice";
import { describe, expect, test } from "vitest";
import { runInNewProcess } from "../support/process";
import { times } from "../support/random";
import { randomTable } from "../support/tables";

const columns = [
  "continuous",
  "withMissing",
  "text",
  "sparse",
  "few",
  "ties",
  "binary",
  "clustered",
  "continuous",
  "withMissing",
];
const classes = randomTable(1, { rowCount: 5000, columns, classCount: 3, weights: "spread" });
const numbers = randomTable(2, { rowCount: 5000, columns, weights: "counts" });
const sameBytes = (a, b) => Buffer.from(saveModel(a)).equals(saveModel(b));

test.each([
  new DecisionTreeRegressor(),
  new RandomForestClassifier({ nEstimators: 9, oobScore: true }),
  new ExtraTreesRegressor({ nEstimators: 5 }),
  new HistGradientBoostingClassifier({ maxIter: 15 }),
  new HistGradientBoostingRegressor({ earlyStopping: true, learningRate: 0.5 }),
  new AdaBoostClassifier({ nEstimators: 10 }),
])("$kind is the same to the bit on any number of threads", async (model) => {
  const { X, y, w } = model.task === "regression" ? numbers : classes;
  const expected = model.clone().fit(X, y, { sampleWeight: w });
  for (const threads of [1, 2, 5]) {
    expect(sameBytes(await model.clone().fitAsync(X, y, { sampleWeight: w, threads }), expected)).toBe(true);
  }
});

test("progress counts the trees, in order", async () => {
  const reports = [];
  await new RandomForestClassifier({ nEstimators: 6 }).fitAsync(classes.X, classes.y, {
    onProgress: (each) => reports.push(each),
  });
  expect(reports).toEqual(times(6, (i) => ({ done: i + 1, total: 6 })));
});

test("the inputs may be changed as soon as the call returns", async () => {
  const X = { data: Float64Array.from(times(600, (i) => Math.sin(i))), shape: [200, 3] };
  const y = Float64Array.from(times(200));
  const sampleWeight = y.map((value) => 1 + (value % 3));
  const expected = new DecisionTreeRegressor().fit(X, y, { sampleWeight });
  const pending = new DecisionTreeRegressor().fitAsync(X, y, { sampleWeight });
  for (const array of [X.data, y, sampleWeight]) array.fill(1);
  expect(sameBytes(await pending, expected)).toBe(true);
});

test("concurrent fits, with fits and predictions on this thread in between, all end correctly", async () => {
  const models = times(6, (randomState) =>
    randomState % 3
      ? new RandomForestClassifier({ nEstimators: 6, randomState })
      : new HistGradientBoostingClassifier({ maxIter: 6 }),
  );
  const expected = models.map((model) => model.clone().fit(classes.X, classes.y));
  const predictions = expected[1].predictProba(classes.X).data;
  const meanwhile = () => {
    expect(
      Buffer.from(expected[1].predictProba(classes.X).data.buffer).equals(Buffer.from(predictions.buffer)),
    ).toBe(true);
    new DecisionTreeRegressor({ maxDepth: 3 }).fit(numbers.X, numbers.y);
  };
  await Promise.all(models.map((model) => model.fitAsync(classes.X, classes.y, { onProgress: meanwhile })));
  expect(models.map((model, i) => sameBytes(model, expected[i]))).toEqual(models.map(() => true));
});

describe.each([RandomForestClassifier, HistGradientBoostingClassifier])("a stopped fit of %o", (Model) => {
  test("leaves the model as it was, and the next fit works", async () => {
    const model = new Model().fit([[1], [2]], ["a", "b"]);
    const controller = new AbortController();
    let reports = 0;
    const onProgress = () => ++reports === 2 && controller.abort("enough");
    const pending = model.fitAsync(classes.X, classes.y, { signal: controller.signal, onProgress });
    await expect(pending).rejects.toMatchObject({ code: "ABORTED", cause: "enough" });
    await expect(model.fitAsync(classes.X, classes.y, { signal: controller.signal })).rejects.toMatchObject({
      code: "ABORTED",
    });
    await expect(model.fitAsync([[1]], [1, 2])).rejects.toMatchObject({ code: "SHAPE_MISMATCH" });
    const fault = new Error("in a callback");
    await expect(
      model.fitAsync(classes.X, classes.y, {
        onProgress: () => {
          throw fault;
        },
      }),
    ).rejects.toBe(fault);
    expect([model.classes, reports]).toEqual([["a", "b"], 2]);
    expect((await model.fitAsync([[1], [2]], [3, 4])).classes).toEqual([3, 4]);
  });
});

describe.each([
  ["shared memory", ""],
  ["copied columns", "globalThis.crossOriginIsolated = false;"],
])("in a new process, with %s", (_, prelude) => {
  const run = (body) =>
    runInNewProcess(`${prelude}
      const c = await import("coppice");
      const X = { data: new Float64Array(60000).map((_, i) => Math.sin(i * i)), shape: [6000, 10] };
      const y = Array.from({ length: 6000 }, (_, row) => X.data[10 * row] + X.data[10 * row + 1] ** 2);
      const matches = async (model) =>
        Buffer.from(c.saveModel(await model.fitAsync(X, y, { threads: 2 }))).equals(c.saveModel(model.clone().fit(X, y)));
      const models = [new c.RandomForestRegressor({ nEstimators: 8 }), new c.HistGradientBoostingRegressor({ maxIter: 20 })];
      ${body}`);

  test("workers give the same models, print nothing and let Node exit", async () => {
    expect(await run("for (const model of models) console.log(await matches(model));")).toBe("true\ntrue");
  });

  // This tree is 400,000 deep and would take many minutes, so the process exits in time only if growth really stops.
  test("an abort stops one huge tree", async () => {
    const printed = await run(`
      const data = new Float64Array(400000).map((_, i) => i);
      const tree = new c.DecisionTreeClassifier();
      await tree.fitAsync({ data, shape: [400000, 1] }, data.map((i) => i % 2), { signal: AbortSignal.timeout(700) }).catch((error) => console.log(error.code));
      console.log(await matches(models[0]));`);
    expect(printed).toBe("ABORTED\ntrue");
  });

  test("a worker that dies fails its fit alone", async () => {
    const printed = await run(`
      const alive = new Set();
      process.on("worker", (worker) => alive.add(worker.on("exit", () => alive.delete(worker))));
      for (const model of models) for (const victim of [0, -1]) {
        const long = model.clone(model.kind.startsWith("Random") ? { nEstimators: 3000 } : { maxIter: 50000 });
        let ended;
        // Without shared memory one worker boosts alone, and there is no telling which.
        const victims = () => (globalThis.crossOriginIsolated === false ? [...alive] : [[...alive].at(victim)]);
        const onProgress = ({ done }) => {
          if (done === 5) ended = Promise.all(victims().map((worker) => worker.terminate()));
        };
        await long.fitAsync(X, y, { threads: 2, onProgress }).catch((error) => console.log(error.code, long.isFitted));
        // An idle worker does not keep the process alive while it ends.
        const timer = setInterval(() => {}, 1000);
        await ended;
        clearInterval(timer);
        console.log(await matches(model));
      }`);
    expect(printed).toBe(times(4, () => "WORKER_FAILED false\ntrue").join("\n"));
  });
});

// A worker's own memory starts with a ceiling of 256 MiB. The histograms of 100 leaves on 2,000 columns need more.
test.each([
  ["rounds of boosting", "boosting.clone({ maxIter: 2, maxLeafNodes: 100 })"],
  ["whole fits", "new c.GridSearchCV({ estimator: boosting, paramGrid: { maxLeafNodes: [2, 100] }, cv: 2 })"],
])("a worker whose own memory is too small for %s hands its tasks to one with more", async (_, model) => {
  const printed = await runInNewProcess(`globalThis.crossOriginIsolated = false;
    const c = await import("coppice");
    const { prototype } = (await import("node:worker_threads")).Worker;
    const [post, mebibytes] = [prototype.postMessage, new Set()];
    prototype.postMessage = function (message, moved) {
      if (message.memory) mebibytes.add(message.memory / 16);
      post.call(this, message, moved);
    };
    const y = Array.from({ length: 600 }, (_, row) => row % 300);
    const X = y.map((value) => Array(2000).fill(value));
    const boosting = new c.HistGradientBoostingRegressor({ maxIter: 1, minSamplesLeaf: 1 });
    const model = await ${model}.fitAsync(X, y, { threads: 2 });
    console.log([...mebibytes].join(), Buffer.from(c.saveModel(model)).equals(c.saveModel(model.clone().fit(X, y))));`);
  expect(printed).toBe("256,1024 true");
});
