import { type AsyncOptions, abortError, COMPLETE } from "../base/progress.js";
import { coreCount } from "./cores.js";
import { sharesMemory } from "./host.js";
import type { Batch, Executor, FitJob, Work } from "./job.js";
import { WorkerBatch } from "./worker-batch.js";

/** The longest that short tasks on the calling thread keep the event loop waiting. */
const SLICE_MILLISECONDS = 10;

/** Runs tasks on the pool of workers. */
export class PoolExecutor implements Executor {
  readonly #threads: number;
  readonly #signal: AbortSignal | null;
  #resumed = performance.now();

  constructor({ threads, signal }: AsyncOptions) {
    this.#threads = threads ?? coreCount();
    this.#signal = signal ?? null;
  }

  /** Does all of `steps`. What comes before their first batch is done before this returns. */
  async complete<Result>(steps: Work<Result>): Promise<Result> {
    this.#checkSignal();
    let next = steps.next();
    while (!next.done) {
      try {
        await this.run(next.value);
      } catch (error) {
        next = steps.throw(error);
        continue;
      }
      this.#checkSignal();
      next = steps.next();
    }
    return next.value;
  }

  async run(batch: Batch): Promise<void> {
    const { job, count, hasParallelTasks } = batch;
    if (!("steps" in job)) {
      const input = sharesMemory() ? batch.input : (job.portable?.(batch.input) ?? batch.input);
      return new WorkerBatch(batch, input, this.#threads, this.#signal).done;
    }
    const leavesThreadsIdle = hasParallelTasks && 2 * count <= this.#threads;
    const message = leavesThreadsIdle ? undefined : job.codec.pack(batch.input);
    if (message === undefined) return this.runFromHere(job, batch);
    return new WorkerBatch(batch, message, this.#threads, this.#signal).done;
  }

  /** Takes the tasks in turn on this thread. The batches that they yield still go to workers. */
  protected async runFromHere(
    job: FitJob<unknown, unknown>,
    { input, count, task, take }: Batch,
  ): Promise<void> {
    for (let index = 0; index < count; index++) {
      if (index === 0 || performance.now() - this.#resumed >= SLICE_MILLISECONDS) {
        await new Promise((resolve) => setTimeout(resolve));
        this.#resumed = performance.now();
      }
      if (take(await this.complete(job.steps(input, task(index), false)), index) === false) return;
    }
  }

  #checkSignal(): void {
    if (this.#signal?.aborted) throw abortError(this.#signal);
  }
}

export function runAsync<Result>(steps: Work<Result>, options: AsyncOptions): Promise<Result> {
  return options.executor?.[COMPLETE](steps, options) ?? new PoolExecutor(options).complete(steps);
}
