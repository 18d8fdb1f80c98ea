// A worker's side of the pool.

import { CoppiceError } from "../base/errors.js";
import { type Job, nodeThreads, type Reply, type Request } from "./job.js";
import { modules } from "./module.js";
import { runtime } from "./runtime.js";
import { Workspace } from "./workspace.js";

export function serve(jobs: readonly Job[]): void {
  const port = (nodeThreads()?.parentPort ?? globalThis) as unknown as MessagePort;
  const space = new Workspace();
  let ownSeat: number[] = [];
  /** Set-up has no reply of its own, so its error answers the tasks that follow. */
  let setupError: unknown;

  function handle(request: Request): void {
    if ("modules" in request) {
      Object.assign(modules, request.modules);
      runtime(request.memory);
    } else if ("release" in request) {
      space.release();
      setupError = undefined;
    } else {
      const job = jobs.find(({ name }) => name === request.job) as Job;
      if ("input" in request) {
        ownSeat = job.seat(job.load(request.input as never, space), space);
        return;
      }
      if (setupError) throw setupError;
      // Another thread may have grown the memory; this brings the buffer up to date.
      runtime().memory.grow(0);
      if ("assist" in request) {
        port.postMessage({ result: job.team?.assist(request.assist) } satisfies Reply);
        return;
      }
      const { seat = ownSeat, task, stop } = request;
      const result = job.run(seat, task as never, () => stop !== undefined && Atomics.load(stop, 0) !== 0);
      port.postMessage({ result } satisfies Reply, job.movable?.(result) ?? []);
    }
  }

  port.onmessage = ({ data: request }: MessageEvent<Request>) => {
    try {
      handle(request);
    } catch (error) {
      setupError = error;
      const code = error instanceof CoppiceError ? error.code : undefined;
      if ("task" in request) port.postMessage({ code, message: (error as Error).message } satisfies Reply);
    }
  };
}
