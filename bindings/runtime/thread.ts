// One worker, the same to its user in Node and in browsers.

import { CoppiceError, type ErrorCode } from "../base/errors.js";
import { WORKER_SOURCE } from "../generated/worker-source.js";
import { nodeThreads, type Reply, type Request } from "./job.js";
import { modules } from "./module.js";
import { runtime } from "./runtime.js";

interface Handle {
  postMessage(message: Request, transfer: ArrayBuffer[]): void;
  terminate(): unknown;
  ref?(): void;
  unref?(): void;
}

const BLOCKED = "If the page has a content security policy, add blob: to its worker-src directive.";

let scriptUrl: string | undefined;

/** A page that is not cross-origin isolated may use a shared memory but not send it. */
export function sharesMemory(): boolean {
  return globalThis.crossOriginIsolated !== false;
}

export class Thread {
  readonly sharesMemory = sharesMemory();
  isAlive = true;
  readonly #handle: Handle;
  /** A worker answers its tasks in order. */
  readonly #awaited: { resolve(result: unknown): void; reject(error: CoppiceError): void }[] = [];

  constructor() {
    try {
      this.#handle = this.#spawn();
    } catch (cause) {
      throw new CoppiceError("WORKER_FAILED", `A worker could not start (${cause}). ${BLOCKED}`, { cause });
    }
  }

  /** Brings the worker up to date with what this thread has compiled. Only a busy worker keeps Node running. */
  wake(): void {
    const { memory } = runtime();
    this.send({ modules, memory: this.sharesMemory ? memory : undefined });
    this.#handle.ref?.();
  }

  rest(): void {
    this.#handle.unref?.();
  }

  send(request: Request, movable: ArrayBuffer[] = []): void {
    if (this.isAlive) this.#handle.postMessage(request, movable);
  }

  /** Settles only once the worker has answered or exited, so its scratch is then free to reuse. */
  ask(request: Request, movable: ArrayBuffer[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.send(request, movable);
      this.#awaited.push({ resolve, reject });
      if (!this.isAlive) this.#fail("it has exited.");
    });
  }

  /** Ends a worker that has a memory of its own. */
  end(): void {
    this.#handle.terminate();
    this.#fail("it was ended.");
  }

  #spawn(): Handle {
    const threads = nodeThreads();
    if (threads) {
      let reason = "it exited.";
      // Inherited flags such as --input-type=module would change how the script is read.
      return new threads.Worker(WORKER_SOURCE, { eval: true, execArgv: [] })
        .on("message", (reply: Reply) => this.#receive(reply))
        .on("error", (error) => {
          reason = error.message;
        })
        .on("exit", () => this.#fail(reason));
    }
    scriptUrl ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
    const worker = new Worker(scriptUrl);
    worker.onmessage = ({ data }) => this.#receive(data);
    worker.onerror = (event) => {
      event.preventDefault();
      worker.terminate();
      this.#fail(event.message ?? `it could not load. ${BLOCKED}`);
    };
    return worker;
  }

  #receive(reply: Reply): void {
    const waiter = this.#awaited.shift();
    if ("result" in reply) waiter?.resolve(reply.result);
    else waiter?.reject(new CoppiceError((reply.code as ErrorCode) ?? "WORKER_FAILED", reply.message));
  }

  #fail(reason: string): void {
    this.isAlive = false;
    const error = new CoppiceError("WORKER_FAILED", `A worker stopped before it finished: ${reason}`);
    for (const { reject } of this.#awaited.splice(0)) reject(error);
  }
}
