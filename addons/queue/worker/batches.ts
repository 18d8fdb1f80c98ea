// The batches that a worker has had tasks of, for as long as they are open in Redis.

import { setMaxListeners } from "node:events";
import { GROW_JOB, type GrowInput } from "../../../bindings/engine/grow-job.js";
import { CLASSES } from "../../../bindings/load-model.js";
import { pack, unpack } from "../../../bindings/models/base/codec.js";
import { REMOTE_JOBS } from "../checks/jobs.js";
import { demand } from "../checks/rules.js";
import { FILE_JOBS } from "../files/jobs.js";
import type { FileHost } from "../files/reading.js";
import { aManifest } from "../protocol.js";
import type { Store } from "../store.js";
import { BatchGone, InputCache } from "./input-cache.js";
import { type Runner, Threads } from "./threads.js";

interface OpenBatch {
  readonly stop: AbortController;
  readonly fieldNames: string[];
  runner?: Promise<Runner>;
  runningCount: number;
}

export class Batches {
  readonly #open = new Map<string, OpenBatch>();
  readonly #threads = new Threads();
  readonly #cache: InputCache;

  /** `files` is `undefined` if the worker reads none. */
  constructor(
    private readonly store: Store,
    private readonly files: Omit<FileHost, "signal"> | undefined,
  ) {
    this.#cache = new InputCache(store);
  }

  /** Each task's result as a message, and the time that they took once the input was loaded. */
  async run(id: string, tasks: readonly number[]): Promise<{ results: unknown[]; milliseconds: number }> {
    const batch = this.#open.get(id) ?? { stop: new AbortController(), fieldNames: [], runningCount: 0 };
    const { signal } = batch.stop;
    setMaxListeners(0, signal);
    this.#open.set(id, batch);
    batch.runningCount++;
    try {
      batch.runner ??= this.#prepare(id, batch).catch((error) => {
        batch.runner = undefined;
        throw error;
      });
      const runner = await batch.runner;
      const start = performance.now();
      const results: unknown[] = [];
      for (const task of tasks) if (!signal.aborted) results.push(await runner.run(task, signal));
      signal.throwIfAborted();
      return { results, milliseconds: performance.now() - start };
    } catch (error) {
      throw signal.aborted ? new BatchGone() : error;
    } finally {
      batch.runningCount--;
      await release(batch);
    }
  }

  /** Stops the tasks of the batches that have been closed, and frees their memory. */
  async sweep(): Promise<void> {
    const check = async (id: string): Promise<void> => {
      if (!(await this.store.isOpen(id))) await this.#close(id);
    };
    await Promise.all(Array.from(this.#open.keys(), check));
    this.#cache.trim(new Set([...this.#open.values()].flatMap(({ fieldNames }) => fieldNames)));
  }

  /** Stops every task. */
  async closeAll(): Promise<void> {
    await Promise.all(Array.from(this.#open.keys(), (id) => this.#close(id)));
    await this.#threads.end();
  }

  async #close(id: string): Promise<void> {
    const batch = this.#open.get(id);
    this.#open.delete(id);
    batch?.stop.abort();
    if (batch) await release(batch);
  }

  async #prepare(id: string, batch: OpenBatch): Promise<Runner> {
    const text = await this.store.manifest(id);
    if (text === null) throw new BatchGone();
    const manifest: unknown = JSON.parse(text);
    demand(aManifest.accepts(manifest), "its manifest");
    const load = this.#loaderOf(manifest.job);
    batch.fieldNames.push(...Object.values(manifest.input).map(({ name }) => name));
    // The batch before this one has most likely just closed, and its memory is needed now.
    await this.sweep();
    const fields = Object.entries(manifest.input).map(async ([key, stored]) => [
      key,
      await this.#cache.get(id, stored),
    ]);
    const message = { record: Object.fromEntries(await Promise.all(fields)) };
    return load(unpack(message, CLASSES), message);
  }

  /** How to check and load the input of the job of this name. */
  #loaderOf(name: string): (input: unknown, message: unknown) => Runner {
    const { files } = this;
    const fileJob = FILE_JOBS.find((job) => job.name === name);
    if (files && fileJob) {
      return (input) => {
        fileJob.check(input as never);
        const run: Runner["run"] = async (task, signal) =>
          pack(await fileJob.run(input as never, task, { ...files, signal }));
        return { run, release() {} };
      };
    }
    const remote = REMOTE_JOBS.get(name);
    demand(remote !== undefined, "the name of its job");
    return (input, message) => {
      remote.check(input);
      return remote.job === GROW_JOB
        ? this.#threads.trees(input as GrowInput)
        : this.#threads.fits(name, message);
    };
  }
}

/** Frees a batch that is closed, once its last task has ended. */
async function release({ stop, runner, runningCount }: OpenBatch): Promise<void> {
  if (stop.signal.aborted && runningCount === 0) (await runner)?.release();
}
