// `coppice worker`: does the tasks of a queue until it is told to stop.

import { once } from "node:events";
import { setFlagsFromString } from "node:v8";
import { type Command, Option } from "commander";
import { aValue, withExamples } from "../flags.js";
import type { Terminal } from "../terminal.js";

interface Flags {
  readonly redis: string;
  readonly threads?: number;
  readonly folder?: string;
  readonly lockDuration?: number;
}

/**
 * V8 counts new buffers as growth of the heap, so it would run a full collection for every few megabytes that pass
 * through Redis. This lets the heap grow fourfold first, which is the most that V8 chooses by itself. It applies to the
 * whole process, so `startWorker` does not set it.
 */
const FEWER_COLLECTIONS = "--heap-growing-percent=300";

export function addWorker(program: Command, terminal: Terminal): void {
  const redis = new Option(
    "--redis <url>",
    "where Redis is; the variable keeps a password out of the list of processes",
  );
  const command = program
    .command("worker")
    .summary("do the tasks that other machines send through Redis")
    .description(
      "Does the tasks of fits that other machines send through Redis. It needs the packages bullmq and ioredis. " +
        "Ctrl-C hands its running tasks back to the queue.",
    )
    .addOption(redis.env("COPPICE_REDIS_URL").makeOptionMandatory())
    .option("--threads <count>", "how many tasks to do at once (default: one per core)", aValue)
    .option("--folder <path>", "the folder under which fitFiles may read (default: none)")
    .option(
      "--lock-duration <ms>",
      "how long it may be silent before others take its tasks (default: 10000)",
      aValue,
    );
  withExamples(
    command,
    "coppice worker --redis redis://127.0.0.1:6379",
    "COPPICE_REDIS_URL=rediss://:password@queue.example.com coppice worker --folder /data",
  ).action(async ({ redis: url, threads, folder, lockDuration }: Flags) => {
    setFlagsFromString(FEWER_COLLECTIONS);
    const { startWorker } = await import("../../queue/index.js");
    const onError = ({ message }: Error): void => terminal.warn(message);
    const worker = await startWorker({ url, threads, folder, lockDuration, onError });
    await terminal.interruptible((signal) => {
      terminal.note(`Waiting for tasks from ${new URL(url).host}.`);
      return once(signal, "abort");
    });
    await worker.close();
  });
}
