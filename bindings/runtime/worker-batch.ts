// One batch on the pool's workers. A failure or an abort rejects at once, while the batch's memory is freed only when
// every worker has answered or exited.

import { abortError } from "../base/progress.js";
import { coreCount } from "./cores.js";
import { isOutOfMemory } from "./heap.js";
import { sharesMemory } from "./host.js";
import type { Batch, KernelJob } from "./job.js";
import { type Claim, enqueue, raiseCeiling, shouldYield } from "./pool.js";
import { TaskRanges } from "./task-ranges.js";
import type { Thread } from "./thread.js";
import { Workspace } from "./workspace.js";

export class WorkerBatch implements Claim {
  readonly done: Promise<void>;
  readonly limit: number;
  readonly script: string;
  held = 0;

  readonly #batch: Batch;
  /** The input as it is sent to a worker that loads it itself. */
  readonly #message: unknown;
  /** Set if this thread loads the input for all the workers. */
  readonly #sharedJob: KernelJob<unknown, unknown> | undefined;
  readonly #isSequential: boolean;
  readonly #ranges: TaskRanges | undefined;
  readonly #space = new Workspace();
  readonly #threads = new Set<Thread>();
  readonly #stop = sharesMemory() ? new Int32Array(new SharedArrayBuffer(4)) : undefined;
  /** The scratch of workers that have left, for those that come. */
  readonly #spareScratch: unknown[] = [];
  /** Tasks that a worker's own memory was too small for. They are sent again, in order, to workers with more. */
  readonly #returned: number[] = [];
  #loaded: unknown;
  #hasLeader = false;
  /** How many more workers may join that need scratch of their own, or that help a leader. */
  #vacancies: number;
  /** How many tasks have been dealt out for the first time. */
  #dealt = 0;
  #taken = 0;
  #isOver = false;
  #settle: (error?: { cause: unknown }) => void = () => {};

  constructor(batch: Batch, message: unknown, threads: number, signal: AbortSignal | null) {
    const { job, count } = batch;
    const kernelJob = "steps" in job ? undefined : job;
    this.#batch = batch;
    this.#message = message;
    this.#sharedJob = sharesMemory() ? kernelJob : undefined;
    this.#isSequential = kernelJob?.isSequential ?? false;
    this.#ranges = batch.hasLocality ? new TaskRanges(count) : undefined;
    this.script = job.script;
    // A helper spins while it waits, so more of them than cores gain nothing.
    this.limit = Math.min(threads, this.#sharedJob?.helpers ? coreCount() : this.#isSequential ? 1 : count);
    this.#vacancies = this.limit;
    this.done = new Promise((resolve, reject) => {
      if (signal?.aborted) throw abortError(signal);
      const abort = (): void => this.#fail(abortError(signal as AbortSignal));
      this.#settle = (error) => {
        signal?.removeEventListener("abort", abort);
        if (error) reject(error.cause);
        else resolve();
      };
      job.prepare?.();
      signal?.addEventListener("abort", abort);
      enqueue(this);
    });
  }

  get isOver(): boolean {
    return this.#isOver;
  }

  get wantsWorker(): boolean {
    const hasRoom = !this.#sharedJob || this.#vacancies > 0 || this.#spareScratch.length > 0;
    return !this.#isOver && this.#unsent > 0 && this.held < this.limit && hasRoom;
  }

  async work(acquire: () => Thread): Promise<void> {
    let thread: Thread | undefined;
    try {
      thread = acquire();
      this.#threads.add(thread);
      if (this.#isSequential && this.#hasLeader) await this.#assist(thread);
      else await this.#doTasks(thread);
    } catch (error) {
      this.#fail(error);
    }
    this.#threads.delete(thread as Thread);
  }

  /** Success waits for the last worker, so that the next batch finds the workers idle and the memory free. */
  onReturned(): void {
    if (!this.#isOver || this.held > 0) return;
    this.#space.release();
    this.#settle();
  }

  get #unsent(): number {
    return this.#batch.count - this.#dealt + this.#returned.length;
  }

  async #assist(thread: Thread): Promise<void> {
    const assist = this.#reserve(() => this.#sharedJob?.helpers?.setUp(this.#loaded, this.#space) as number);
    if (assist !== null) await thread.ask({ job: this.#batch.job.name, assist });
  }

  async #doTasks(thread: Thread): Promise<void> {
    const scratch = this.#scratchFor(thread);
    if (scratch === null) return;
    this.#hasLeader = true;
    const since = performance.now();
    // A sequence whose state is in one worker's own memory cannot move to another.
    const mayLeave = !this.#isSequential || this.#sharedJob !== undefined;
    const stays = (): boolean => !(mayLeave && shouldYield(this, since));
    // A second task in the queue hides the round trip. The last few go one at a time, to end together.
    const queues = [0, this.#isSequential ? 0 : 2 * this.limit].map((spared) =>
      this.#feed(thread, scratch, spared, stays).catch((error) => this.#fail(error)),
    );
    await Promise.all(queues);
    this.#hasLeader = false;
    if (this.#sharedJob) this.#spareScratch.push(scratch);
  }

  /** `undefined` if the worker makes its own, and `null` if there is no memory for one more. */
  #scratchFor(thread: Thread): unknown {
    const job = this.#sharedJob;
    if (!job) return thread.send({ job: this.#batch.job.name, input: this.#message });
    if (this.#spareScratch.length > 0) return this.#spareScratch.pop();
    this.#loaded ??= job.load(this.#message, this.#space);
    return this.#reserve(() => job.setUp(this.#loaded, this.#space));
  }

  /** Fills a vacancy with the scratch that `setUp` makes. `null` if there is no memory for one more. */
  #reserve<Scratch>(setUp: () => Scratch): Scratch | null {
    try {
      const scratch = setUp();
      this.#vacancies--;
      return scratch;
    } catch (error) {
      if (!isOutOfMemory(error) || this.#vacancies === this.limit) throw error;
      this.#vacancies = 0;
      return null;
    }
  }

  /** Keeps one task with the worker until no more than `spared` are left to send. */
  async #feed(thread: Thread, scratch: unknown, spared: number, stays: () => boolean): Promise<void> {
    const { job, count, task: taskAt, take } = this.#batch;
    for (
      let isFirst = true;
      !this.#isOver && this.#unsent > spared && (isFirst || stays());
      isFirst = false
    ) {
      const index = this.#returned.shift() ?? this.#deal(thread);
      const task = taskAt(index);
      // A task that is moved cannot be sent again. An answer shows that the worker had room for its scratch.
      const mayMove = !("steps" in job) && (thread.sharesMemory || !isFirst);
      let result: unknown;
      try {
        result = await thread.ask(
          { job: job.name, task, scratch, stop: this.#stop },
          mayMove ? job.movable?.(task) : [],
        );
      } catch (error) {
        if (!isOutOfMemory(error) || !raiseCeiling(thread)) throw error;
        this.#returned.push(index);
        return;
      }
      if (this.#isOver) return;
      const goesOn = take("steps" in job ? job.codec.unpack(result) : result, index) !== false;
      if (!goesOn || ++this.#taken === count) this.#finish();
    }
  }

  #deal(thread: Thread): number {
    const index = this.#dealt++;
    return this.#ranges?.nextFor(thread) ?? index;
  }

  #finish(): void {
    this.#isOver = true;
    if (this.#stop) Atomics.store(this.#stop, 0, 1);
    if (this.#loaded !== undefined) this.#sharedJob?.helpers?.stop(this.#loaded);
  }

  #fail(cause: unknown): void {
    if (this.#isOver) return;
    this.#finish();
    this.#settle({ cause });
    this.onReturned();
    for (const thread of this.#threads) thread.abandon();
  }
}
