// A worker's side of the pool.

import { CoppiceError } from "../base/errors.js";
import { nodeThreads } from "./host.js";
import type { KernelJob } from "./job.js";
import type { Report, Request } from "./messages.js";
import { modules } from "./module.js";
import { runtime } from "./runtime.js";
import { Workspace } from "./workspace.js";

export const port = (nodeThreads()?.parentPort ?? globalThis) as unknown as {
  postMessage(report: Report, movable?: ArrayBuffer[]): void;
  onmessage(event: MessageEvent<Request>): void;
};

/** What a worker needs of a job. */
export type ServedJob = Omit<KernelJob, "script" | "portable">;

/** `onRelease` is called when a batch has finished with the worker. */
export function serve(jobs: readonly ServedJob[], onRelease?: () => void): void {
  const space = new Workspace();
  let ownScratch: unknown;
  /** An error answers all the batch's tasks that follow it, because set-up has no reply of its own. */
  let failure: unknown;

  function handle(request: Request): void {
    if ("modules" in request) {
      Object.assign(modules, request.modules);
      runtime(request.memory);
    } else if ("release" in request) {
      space.release();
      ownScratch = failure = undefined;
      onRelease?.();
    } else {
      const job = jobs.find(({ name }) => name === request.job) as ServedJob;
      if ("input" in request) {
        ownScratch = job.setUp(job.load(request.input as never, space), space);
        return;
      }
      if (failure) throw failure;
      // Another thread may have grown the memory; this brings the buffer up to date.
      runtime().memory.grow(0);
      if ("assist" in request) {
        port.postMessage({ result: job.helpers?.assist(request.assist) });
        return;
      }
      const { scratch = ownScratch, task, stop } = request;
      const result = job.run(scratch, task as never, () => stop !== undefined && Atomics.load(stop, 0) !== 0);
      port.postMessage({ result }, job.movable?.(result) ?? []);
    }
  }

  port.onmessage = ({ data: request }) => {
    try {
      handle(request);
    } catch (error) {
      failure = error;
      const code = error instanceof CoppiceError ? error.code : undefined;
      if ("task" in request || "assist" in request)
        port.postMessage({ code, message: (error as Error).message });
    }
  };
  port.postMessage({ startedAt: Date.now() });
}
