import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { RandomForestRegressor, saveModel } from "coppice";
import { queueExecutor, startWorker } from "coppice/queue";
import { Redis } from "ioredis";
import { onTestFinished } from "vitest";
import { RedisServer } from "../../scripts/redis";
import { randomTable } from "../support/tables";

/** A Redis of the test's own, and ways to put callers and workers on it. All end with the test. */
export async function cluster(...flags) {
  const server = await RedisServer.start(...flags);
  const { url } = server;
  const password = flags.includes("--requirepass") ? flags[flags.indexOf("--requirepass") + 1] : undefined;
  const redis = new Redis(url, { password, retryStrategy: () => 50, maxRetriesPerRequest: null });
  redis.on("error", () => {});
  const closers = [];
  onTestFinished(async () => {
    await Promise.all(closers.map((close) => close()));
    redis.disconnect();
    await server.stop();
  });
  const owned = (each) => {
    closers.push(() => each.close());
    return each;
  };
  const run = (source) => {
    const child = spawn(process.execPath, ["--input-type=module", "--eval", source], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    const exited = once(child, "exit");
    const kill = () => child.kill("SIGKILL") && exited;
    closers.push(kill);
    return { child, exited, kill, printed: once(child.stdout, "data") };
  };
  return {
    server,
    url,
    redis,
    run,
    executor: (options = {}) => owned(queueExecutor({ url, ...options })),
    worker: async (options = {}) => owned(await startWorker({ url, threads: 1, ...options })),
    /** A worker in a process of its own, from the built package. It closes on SIGTERM. */
    async workerProcess(options = {}) {
      const worker = run(`
        import { startWorker } from "coppice/queue";
        const worker = await startWorker(${JSON.stringify({ url, threads: 1, lockDuration: 2000, ...options })});
        process.once("SIGTERM", () => worker.close());
        console.log("ready");`);
      await worker.printed;
      return worker;
    },
    /** The keys of batches and of BullMQ's jobs, and its lists of jobs. */
    async workKeys() {
      const ofIdleQueue = /:(workers|meta|id|events|marker|stalled|stalled-check)$/;
      return (await redis.keys("*")).filter((key) => !ofIdleQueue.test(key));
    },
  };
}

export function digest(model) {
  return createHash("sha256").update(saveModel(model)).digest("hex");
}

export const LONG = randomTable(1, {
  rowCount: 20_000,
  columns: ["continuous", "withMissing", "text", "ties"],
});

let known: string;

/** A fit that lasts long enough for something to happen during it, and the digest that one thread gives. */
export function longFit() {
  const forest = new RandomForestRegressor({ nEstimators: 40 });
  known ??= digest(forest.clone().fit(LONG.X, LONG.y));
  return { forest, expected: known };
}

/** Calls `action` once, when so many steps are done. */
export function atStep(step, action) {
  return ({ done }) => done === step && action();
}
