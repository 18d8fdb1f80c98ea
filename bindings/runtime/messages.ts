// What the calling thread and a worker say to each other.

import type { Modules } from "./module.js";

export type Request =
  | { modules: Modules; memory: WebAssembly.Memory | number }
  | { job: string; input: unknown }
  | { job: string; task: unknown; scratch: unknown; stop: Int32Array | undefined }
  | { job: string; assist: number }
  | { release: true };

/** One for each `task` or `assist`. */
export type Reply = { result: unknown } | { code: string | undefined; message: string };

/** Asks for bytes of the shared memory. The worker waits until `answer[0]` is their address, or `REFUSED`. */
export interface ArenaRequest {
  reserve: number;
  answer: Int32Array;
}

export const REFUSED = 1;

export type Report = Reply | ArenaRequest | { startedAt: number };
