// Lends out workers. They start when first needed and then stay for the next job.

import { runtime } from "./runtime.js";
import { Thread } from "./thread.js";

const idle: Thread[] = [];
const waiting: (() => void)[] = [];
let lent = 0;

export function coreCount(): number {
  return (
    globalThis.navigator?.hardwareConcurrency ??
    globalThis.process?.getBuiltinModule?.("node:os").availableParallelism() ??
    1
  );
}

/**
 * Runs `work` on a worker of its own, as soon as fewer than `threads` or the number of cores are busy.
 * If by then it is no longer `isWanted`, it is skipped.
 */
export async function withThread(
  threads: number,
  isWanted: () => boolean,
  work: (thread: Thread) => Promise<void>,
): Promise<void> {
  while (lent >= Math.max(threads, coreCount())) await new Promise<void>((wake) => waiting.push(wake));
  if (!isWanted()) return;
  // Where the core cannot start, no worker must be left to keep the process alive.
  runtime();
  let thread = idle.pop();
  while (thread && !thread.isAlive) thread = idle.pop();
  thread ??= new Thread();
  thread.wake();
  lent++;
  try {
    await work(thread);
  } finally {
    lent--;
    thread.rest();
    idle.push(thread);
    for (const wake of waiting.splice(0)) wake();
  }
}
