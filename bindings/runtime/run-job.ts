import { CoppiceError } from "../base/errors.js";
import { type AsyncOptions, abortError } from "../base/progress.js";
import type { Job } from "./job.js";
import { coreCount, withThread } from "./pool.js";
import { sharesMemory, type Thread } from "./thread.js";
import { Workspace } from "./workspace.js";

export interface Tasks<Task, Result> {
  readonly count: number;
  /** Makes task `index` when a worker is ready for it. */
  make(index: number): Task;
  /** Takes a result, in any order. Returning `false` ends the job early. */
  take(result: Result, index: number): unknown;
}

/** Runs a job's tasks on the calling thread. */
export function runJob<Input, Task, Result>(
  job: Job<Input, Task, Result>,
  input: Input,
  tasks: Tasks<Task, Result>,
): void {
  const space = new Workspace();
  try {
    const seat = job.seat(job.load(input, space), space);
    for (let index = 0; index < tasks.count; index++) {
      const result = job.run(seat, tasks.make(index), () => false);
      if (tasks.take(result, index) === false) break;
    }
  } finally {
    space.release();
  }
}

/**
 * Runs a job's tasks on workers. A failure or an abort rejects at once, while the job's memory is freed only
 * when every worker has answered or exited.
 */
export function runJobAsync<Input, Task, Result>(
  job: Job<Input, Task, Result>,
  input: Input,
  tasks: Tasks<Task, Result>,
  { threads, signal }: AsyncOptions,
): Promise<void> {
  // A helper spins while it waits, so a team gains nothing from more threads than cores.
  const mostUseful = job.team && sharesMemory() ? coreCount() : job.isSequential ? 1 : tasks.count;
  const laneCount = Math.min(threads ?? coreCount(), mostUseful);
  const space = new Workspace();
  const unshared = new Set<Thread>();
  let stop: Int32Array | undefined;
  let loaded: number[] | undefined;
  let seated = 0;
  let sent = 0;
  let taken = 0;
  let isOver = false;

  return new Promise((resolve, reject) => {
    function finish(settle: () => void): void {
      isOver = true;
      if (stop) Atomics.store(stop, 0, 1);
      if (loaded) job.team?.disband(loaded);
      signal?.removeEventListener("abort", abort);
      settle();
    }

    function fail(error: unknown): void {
      if (isOver) return;
      finish(() => reject(error));
      for (const thread of unshared) thread.end();
    }

    function abort(): void {
      fail(abortError(signal as AbortSignal));
    }

    /** Returns the worker's seat, `undefined` if it makes its own, or `null` if there is no room for one more. */
    function seatFor(thread: Thread): number[] | undefined | null {
      if (!thread.sharesMemory) {
        unshared.add(thread);
        thread.send({ job: job.name, input });
        return undefined;
      }
      stop ??= new Int32Array(new SharedArrayBuffer(4));
      loaded ??= job.load(input, space);
      try {
        const seat = job.seat(loaded, space);
        seated++;
        return seat;
      } catch (error) {
        if (seated > 0 && error instanceof CoppiceError && error.code === "OUT_OF_MEMORY") return null;
        throw error;
      }
    }

    /** Keeps one task with the worker until no more than `spared` are left to send. */
    async function feed(thread: Thread, seat: number[] | undefined, spared: number): Promise<void> {
      while (!isOver && tasks.count - sent > spared) {
        const index = sent++;
        const task = tasks.make(index);
        const result = await thread.ask({ job: job.name, task, seat, stop }, job.movable?.(task) ?? []);
        if (isOver) return;
        if (tasks.take(result as Result, index) === false || ++taken === tasks.count) finish(resolve);
      }
    }

    async function lane(thread: Thread): Promise<void> {
      if (job.team && loaded) {
        await thread.ask({ job: job.name, task: null, assist: loaded }, []);
        return;
      }
      const seat = seatFor(thread);
      if (seat === null) return;
      // A second task in the queue hides the round trip. The last few go one at a time, to end together.
      await Promise.all(
        [0, job.isSequential ? 0 : 2 * laneCount].map((spared) => feed(thread, seat, spared).catch(fail)),
      );
      unshared.delete(thread);
      thread.send({ release: true });
    }

    if (signal?.aborted) return abort();
    job.prepare?.();
    signal?.addEventListener("abort", abort);
    const isWanted = (): boolean => !isOver && sent < tasks.count;
    const lanes = Array.from({ length: laneCount }, () => withThread(laneCount, isWanted, lane).catch(fail));
    void Promise.all(lanes).then(() => space.release());
  });
}
