import { setTimeout as sleep } from "node:timers/promises";
import { inspect } from "node:util";
import { crossValScoreAsync, HistGradientBoostingRegressor, RandomForestRegressor } from "coppice";
import { queueExecutor, startWorker } from "coppice/queue";
import { describe, expect, test } from "vitest";
import { OWN_VERSION } from "../../addons/queue/protocol";
import { Store } from "../../addons/queue/store";
import { expectError, expectRejection } from "../support/expect";
import { atStep, cluster, digest, LONG, longFit } from "./support";

const { X, y } = LONG;
const smallFit = (executor) =>
  new RandomForestRegressor({ nEstimators: 2 }).fitAsync([[1], [2]], [1, 2], { executor });

/** The names of BullMQ's events so far. */
async function eventsOf({ redis }) {
  const [key] = await redis.keys("*-tables:events");
  return (await redis.xrange(key, "-", "+")).map(([, fields]) => fields[1]);
}

/** Waits until so many tasks are with workers. */
function untilActive({ redis }, count) {
  const activeCount = async () => redis.llen((await redis.keys("*-tables:active"))[0] ?? "none");
  return expect.poll(activeCount, { interval: 5 }).toBe(count);
}

describe("a fit gives the same model", () => {
  test("when one of two workers is killed, as BullMQ gives its task to the other", async () => {
    const queue = await cluster();
    const [victim] = await Promise.all([queue.workerProcess({ threads: 2 }), queue.workerProcess()]);
    const { forest, expected } = longFit();
    await forest.fitAsync(X, y, { executor: queue.executor(), onProgress: atStep(10, victim.kill) });
    expect(digest(forest)).toBe(expected);
    expect(await eventsOf(queue)).toContain("stalled");
    await expect.poll(queue.workKeys).toEqual([]);
  });

  test("when a worker freezes, and wakes to finish a task that another has done", async () => {
    const queue = await cluster();
    const [{ child }] = await Promise.all([queue.workerProcess({ threads: 2 }), queue.workerProcess()]);
    const { forest, expected } = longFit();
    const onProgress = ({ done }) => child.kill(done < 10 || done >= 39 ? "SIGCONT" : "SIGSTOP");
    await forest.fitAsync(X, y, { executor: queue.executor(), onProgress });
    expect(digest(forest)).toBe(expected);
    await expect.poll(queue.workKeys).toEqual([]);
  });

  test("when its only worker closes and another starts, with no wait for a lock", async () => {
    const queue = await cluster();
    const first = await queue.worker({ lockDuration: 600_000 });
    const { forest, expected } = longFit();
    const onProgress = atStep(10, () => first.close().then(() => queue.worker()));
    expect(digest(await forest.fitAsync(X, y, { executor: queue.executor(), onProgress }))).toBe(expected);
  });

  test("when Redis is killed and comes back empty", async () => {
    const queue = await cluster();
    const told = [];
    await Promise.all([
      queue.workerProcess(),
      queue.worker({ onError: ({ message }) => told.push(message) }),
    ]);
    const { forest, expected } = longFit();
    const restart = async () => {
      await queue.server.stop();
      await sleep(1200);
      await queue.server.resume();
    };
    await forest.fitAsync(X, y, { executor: queue.executor(), onProgress: atStep(10, restart) });
    expect(digest(forest)).toBe(expected);
    expect(told).toEqual([expect.stringMatching(/^Redis at 127.0.0.1:\d+ was lost/)]);
    await expect.poll(queue.workKeys).toEqual([]);
  });

  test("when the caller's own thread is blocked until its keys have expired", async () => {
    const queue = await cluster();
    await queue.workerProcess();
    const { forest, expected } = longFit();
    const block = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3000);
    await forest.fitAsync(X, y, {
      executor: queue.executor({ timeout: 2000 }),
      onProgress: atStep(10, block),
    });
    expect(digest(forest)).toBe(expected);
  });

  test("when the first worker starts after the call", async () => {
    const queue = await cluster();
    const [model] = await Promise.all([smallFit(queue.executor()), sleep(500).then(() => queue.worker())]);
    expect(model.estimators).toHaveLength(2);
  });
});

describe("nothing stays in Redis", () => {
  test("after an abort, which leaves the model as it was", async () => {
    const queue = await cluster();
    await queue.workerProcess();
    const { forest } = longFit();
    const stop = new AbortController();
    const options = {
      executor: queue.executor(),
      signal: stop.signal,
      onProgress: atStep(3, () => stop.abort("why")),
    };
    expect((await expectRejection(forest.fitAsync(X, y, options), "ABORTED")).cause).toBe("why");
    expect(forest.isFitted).toBe(false);
    expect(await queue.redis.keys("*:batch:*")).toEqual([]);
    await expect.poll(queue.workKeys).toEqual([]);
    await expectRejection(forest.fitAsync(X, y, options), "ABORTED");
  });

  test("after the executor is closed, and a task that would take an hour stops", async () => {
    const queue = await cluster();
    await queue.workerProcess();
    const executor = queue.executor();
    const endless = new HistGradientBoostingRegressor({ maxIter: 1_000_000, earlyStopping: false });
    const rejection = expectRejection(crossValScoreAsync(endless, X, y, { executor }), "ABORTED");
    await untilActive(queue, 1);
    await sleep(500);
    await executor.close();
    await rejection;
    await expect.poll(queue.workKeys).toEqual([]);
    await expectRejection(smallFit(executor), "INVALID_OPTION", "closed");
    expect((await smallFit(queue.executor())).isFitted).toBe(true);
  });

  const endlessCall = (url) => `
    import { crossValScoreAsync, HistGradientBoostingRegressor } from "coppice";
    import { queueExecutor } from "coppice/queue";
    const X = Array.from({ length: 20000 }, (_, i) => [Math.sin(i)]);
    const model = new HistGradientBoostingRegressor({ maxIter: 1000000, earlyStopping: false });
    await crossValScoreAsync(model, X, X.flat(), { executor: queueExecutor({ url: "${url}", timeout: 2000 }) });`;

  test("after a crash of the caller, and the worker is free for the next", async () => {
    const queue = await cluster();
    const worker = await queue.worker({ lockDuration: 2000 });
    const caller = queue.run(endlessCall(queue.url));
    await untilActive(queue, 1);
    await caller.kill();
    expect(await queue.workKeys()).not.toEqual([]);
    await expect.poll(queue.workKeys).toEqual([]);
    expect((await smallFit(queue.executor())).isFitted).toBe(true);
    await worker.close();
    expect(await queue.redis.keys("*")).toEqual([]);
  });

  test("after a crash of the caller and of every worker, as every key expires", async () => {
    const queue = await cluster();
    const [worker, caller] = [await queue.workerProcess(), queue.run(endlessCall(queue.url))];
    await untilActive(queue, 1);
    await sleep(1000);
    await Promise.all([caller.kill(), worker.kill()]);
    const keys = await queue.redis.keys("*");
    const lives = await Promise.all(keys.map((key) => queue.redis.pttl(key)));
    expect(keys.join()).toMatch(":batch:");
    expect(keys.filter((_, i) => lives[i] === -1 || lives[i] > 60_000)).toEqual([]);
  });
});

describe("a call fails with its cause", () => {
  test("if Redis is not there, and so does a worker", async () => {
    const queue = await cluster();
    await queue.server.stop();
    const message = `Redis at 127.0.0.1:${queue.server.port} cannot be reached (connect ECONNREFUSED`;
    await expectRejection(smallFit(queue.executor({ timeout: 600_000 })), "QUEUE_UNAVAILABLE", message);
    await expectRejection(queue.worker(), "QUEUE_UNAVAILABLE", message);
  });

  test.each([
    ["is killed", "SIGKILL"],
    ["freezes", "SIGSTOP"],
  ])("if Redis %s for good, and a worker can still close", async (_, signal) => {
    const queue = await cluster();
    const worker = await queue.workerProcess();
    const onProgress = atStep(3, () => process.kill(queue.server.pid, signal));
    const fit = longFit().forest.fitAsync(X, y, { executor: queue.executor({ timeout: 2000 }), onProgress });
    await expectRejection(fit, "QUEUE_UNAVAILABLE", "out of reach for 2 s");
    worker.child.kill("SIGTERM");
    expect(await worker.exited).toEqual([0, null]);
  });

  test("if it is aborted while Redis is frozen", async () => {
    const queue = await cluster();
    await queue.worker();
    const stop = new AbortController();
    const onProgress = atStep(3, () => {
      process.kill(queue.server.pid, "SIGSTOP");
      setTimeout(() => stop.abort(), 100);
    });
    const options = { executor: queue.executor({ timeout: 600_000 }), signal: stop.signal, onProgress };
    await expectRejection(longFit().forest.fitAsync(X, y, options), "ABORTED");
  });

  test("if there is no worker, or the last one dies", async () => {
    const queue = await cluster();
    const executor = queue.executor({ timeout: 2000 });
    await expectRejection(smallFit(executor), "QUEUE_UNAVAILABLE", "no worker for 2 s", "coppice worker");
    expect(await queue.redis.keys("*")).toEqual([]);
    const { kill } = await queue.workerProcess();
    const fit = longFit().forest.fitAsync(X, y, { executor, onProgress: atStep(3, kill) });
    await expectRejection(fit, "QUEUE_UNAVAILABLE", "no worker for 2 s");
    expect(await queue.redis.keys("*")).toEqual([]);
  });

  test("if the only workers have another version, and succeeds once one has its own", async () => {
    const queue = await cluster();
    await new Store(queue.redis).register({ id: "old", version: "0.0.9+abc", threads: 8 }, 600_000);
    const executor = queue.executor({ timeout: 1000 });
    await expectRejection(smallFit(executor), "QUEUE_UNAVAILABLE", "0.0.9+abc", OWN_VERSION);
    await queue.worker();
    expect((await smallFit(queue.executor())).isFitted).toBe(true);
  });

  test("if each worker that takes a task dies", async () => {
    const queue = await cluster();
    const endless = new HistGradientBoostingRegressor({ maxIter: 1_000_000, earlyStopping: false });
    const cv = [{ train: Array.from(y.keys()).slice(1), test: [0] }];
    const call = crossValScoreAsync(endless, X, y, { cv, executor: queue.executor({ timeout: 60_000 }) });
    const rejection = expectRejection(call, "WORKER_FAILED", "3 workers died");
    for (let deaths = 0; deaths < 3; deaths++) {
      const lockCount = async () => (await queue.redis.keys("*:lock")).length;
      await expect.poll(lockCount).toBe(0);
      const worker = await queue.workerProcess();
      await expect.poll(lockCount).toBe(1);
      await worker.kill();
    }
    await queue.worker({ lockDuration: 2000 });
    await rejection;
  });

  test("if Redis has no room for the table", async () => {
    const queue = await cluster();
    await queue.worker();
    const used = Number(/used_memory:(\d+)/.exec(await queue.redis.info("memory"))[1]);
    await queue.redis.config("SET", "maxmemory", used + 300_000);
    const fit = longFit().forest.fitAsync(X, y, { executor: queue.executor() });
    await expectRejection(fit, "QUEUE_UNAVAILABLE", "maxmemory");
    expect(await queue.redis.keys("*:batch:*")).toEqual([]);
  });
});

describe("a password", () => {
  const password = "s3cret/#@ word";
  const urlWith = ({ url }, text, rest = "") => url.replace("//", `//:${text}@`) + rest;
  const everythingIn = (value) => inspect(value, { depth: null, showHidden: true });

  test("and a database are used", async () => {
    const queue = await cluster("--requirepass", password);
    const url = urlWith(queue, encodeURIComponent(password), "/3");
    await queue.worker({ url });
    expect((await smallFit(queue.executor({ url }))).isFitted).toBe(true);
    expect((await queue.redis.info("keyspace")).match(/db\d+/g)).toEqual(["db3"]);
  });

  test("shows in no error", async () => {
    const queue = await cluster("--requirepass", "another");
    const url = urlWith(queue, "s3cret");
    const later = async (action) => action();
    const errors = [
      await expectRejection(smallFit(queue.executor({ url })), "QUEUE_UNAVAILABLE", "WRONGPASS"),
      await expectRejection(queue.worker({ url }), "QUEUE_UNAVAILABLE", "WRONGPASS"),
      await expectRejection(smallFit(queue.executor()), "QUEUE_UNAVAILABLE", "NOAUTH"),
      await expectRejection(
        queue.worker({ url: urlWith(queue, password) }),
        "INVALID_OPTION",
        "encodeURIComponent",
      ),
      await expectRejection(
        later(() => queueExecutor(url)),
        "INVALID_OPTION",
      ),
      await expectRejection(smallFit(url), "INVALID_OPTION", "queueExecutor"),
    ];
    expect(everythingIn([errors, queue.executor({ url })])).not.toMatch("s3cret");
  });

  test("that is right does not hide a database that Redis lacks", async () => {
    const queue = await cluster("--requirepass", "right");
    const url = urlWith(queue, "right", "/99");
    await expectRejection(queue.worker({ url }), "QUEUE_UNAVAILABLE", "DB index");
    await expectRejection(smallFit(queue.executor({ url })), "QUEUE_UNAVAILABLE", "DB index");
  });
});

test("there is no default URL", async () => {
  expectError(() => queueExecutor(), "INVALID_OPTION", "url must be");
  expectError(() => queueExecutor({ url: "" }), "INVALID_OPTION", "url must be");
  expectError(() => queueExecutor({ url: "redis://" }), "INVALID_OPTION", "url must be");
  await expectRejection(startWorker({}), "INVALID_OPTION", "url must be");
});
