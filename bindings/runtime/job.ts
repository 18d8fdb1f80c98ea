// Long work is written once, as a generator that yields batches of independent tasks. An executor runs each batch,
// on the calling thread, on workers or on a queue, with the same result.

import type { Workspace } from "./workspace.js";

/** Work that yields its batches. When it resumes, the batch is done, or its error is thrown there. */
export type Work<Result> = Generator<Batch, Result, void>;

export interface Executor {
  run(batch: Batch): void | Promise<void>;
}

export interface Batch<Input = unknown, Task = unknown, Result = unknown> {
  readonly job: KernelJob<Input, Task, Result> | FitJob<Input, Task, Result>;
  /** What all the tasks read. */
  readonly input: Input;
  readonly count: number;
  /** Makes task `index` when a thread is ready for it. */
  task(index: number): Task;
  /** Takes a result, in any order. Returning `false` ends the batch early. */
  take(result: Result, index: number): unknown;
  /** Whether each task yields batches that can use many threads, as the fit of a forest does. */
  readonly hasParallelTasks?: boolean;
  /** Whether a thread saves work by doing consecutive tasks, as candidates on one fold share its encoding. */
  readonly hasLocality?: boolean;
}

interface NamedJob {
  /** How a worker finds this job. */
  readonly name: string;
  /** The smallest of the workers' scripts that has it. Each script has all the jobs of the shorter ones. */
  readonly script: string;
  /** Compiles, on the calling thread, any more of the core that the workers will need. */
  prepare?(): unknown;
}

/**
 * Tasks that only call kernels, such as growing a tree. `load` and `setUp` reserve memory, so they run on the caller
 * where memory is shared, and otherwise on each worker. They return plain data. `run` reserves nothing.
 */
export interface KernelJob<Input = never, Task = never, Result = unknown, Loaded = unknown, Scratch = unknown>
  extends NamedJob {
  /** Puts what all the threads read into linear memory. */
  load(input: Input, space: Workspace): Loaded;
  /** Reserves one thread's scratch. */
  setUp(loaded: Loaded, space: Workspace): Scratch;
  /** Does one task. It may give up, with any result, once `isStopped` says so. */
  run(scratch: Scratch, task: Task, isStopped: () => boolean): Result;
  /** Set when each task builds on the one before, so that one thread at a time, the leader, does them. */
  readonly isSequential?: boolean;
  /** How other threads that share the leader's memory help it. `assist` returns at the latest once `stop` is called. */
  readonly helpers?: {
    setUp(loaded: Loaded, space: Workspace): number;
    assist(scratch: number): void;
    stop(loaded: Loaded): void;
  };
  /** The input as plain data, for a worker that loads it itself. */
  portable?(input: Input): Input;
  /** The buffers of a task or a result that may be moved to the other thread instead of copied. */
  movable?(message: Task | Result): ArrayBuffer[];
}

/** Tasks that work with whole models and tables, and may yield batches of their own. */
export interface FitJob<Input = never, Task = never, Result = unknown> extends NamedJob {
  /** `isInline` says that the batches it yields will run on its own thread. */
  steps(input: Input, task: Task, isInline: boolean): Work<Result>;
  readonly codec: Codec;
}

/** Turns models and tables into messages and back. */
export interface Codec {
  /** `undefined` if `value` holds a user's code, which must stay on the calling thread. */
  pack(value: unknown): unknown;
  unpack(message: unknown): unknown;
}

/** Yields one batch, with its types checked. */
export function* runBatch<Input, Task, Result>(batch: Batch<Input, Task, Result>): Work<void> {
  if (batch.count > 0) yield batch as Batch;
}
