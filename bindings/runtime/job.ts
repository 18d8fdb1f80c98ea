// Work that can run on this thread or on workers, with the same result.

import type { Modules } from "./module.js";
import type { Workspace } from "./workspace.js";

/**
 * `load` and `seat` reserve memory, so they run on the thread that owns it: the caller where memory is shared,
 * and otherwise each worker, on its own copy of the input. `run` reserves nothing.
 */
export interface Job<Input = never, Task = never, Result = unknown> {
  /** How a worker finds this job. */
  readonly name: string;
  /** Compiles, on the calling thread, any more of the core that the workers will need. */
  prepare?(): unknown;
  /** Puts what all the threads read into linear memory, and returns its addresses. */
  load(input: Input, space: Workspace): number[];
  /** Reserves one thread's scratch, and returns the addresses and numbers that `run` needs. */
  seat(loaded: number[], space: Workspace): number[];
  /** Does one task. It may give up, with any result, once `isStopped` says so. */
  run(seat: number[], task: Task, isStopped: () => boolean): Result;
  /** Set when each task builds on the one before, so that one thread, the leader, does them all. */
  readonly isSequential?: boolean;
  /** How other threads that share the leader's memory help it. `assist` returns once `disband` has been called. */
  readonly team?: { assist(loaded: number[]): void; disband(loaded: number[]): void };
  /** The buffers of a task or a result that may be moved to the other thread instead of copied. */
  movable?(message: Task | Result): ArrayBuffer[];
}

export type Request =
  | { modules: Modules; memory: WebAssembly.Memory | undefined }
  | { job: string; input: unknown }
  | { job: string; task: unknown; seat: number[] | undefined; stop: Int32Array | undefined }
  | { job: string; task: null; assist: number[] }
  | { release: true };

/** One for each request that has a task. */
export type Reply = { result: unknown } | { code: string | undefined; message: string };

/** What Node's `worker_threads` module is when there is one. Importing it would break browser bundles. */
export function nodeThreads(): typeof import("node:worker_threads") | undefined {
  return globalThis.process?.getBuiltinModule?.("node:worker_threads");
}
