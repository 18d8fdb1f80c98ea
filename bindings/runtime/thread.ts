// One worker, the same to its user in Node and in browsers.

import { CoppiceError, type ErrorCode } from "../base/errors.js";
import { isOnPage, nodeThreads, sharesMemory } from "./host.js";
import { type ArenaRequest, REFUSED, type Report, type Request } from "./messages.js";
import { modules } from "./module.js";
import { inThisRealm } from "./realm.js";
import { MOST_PAGES, runtime } from "./runtime.js";
import { Workspace } from "./workspace.js";

interface Handle {
  postMessage(message: Request, transfer: ArrayBuffer[]): void;
  terminate(): unknown;
  ref?(): void;
  unref?(): void;
}

const BLOCKED = "If the page has a content security policy, add blob: to its worker-src directive.";

const scriptUrls = new Map<string, string>();

export class Thread {
  readonly sharesMemory = sharesMemory();
  isAlive = true;
  /** The time at which its script had run, or it had failed. */
  readonly started: Promise<number>;
  #onStarted: (time: number) => void = () => {};
  /** The shared memory that the worker has asked for since it woke. */
  readonly #arenas = new Workspace();
  readonly #handle: Handle;
  /** A worker answers its tasks in order. */
  readonly #awaited: { resolve(result: unknown): void; reject(error: CoppiceError): void }[] = [];

  /** `ceiling` is that of the worker's own memory, in pages, if it cannot share this thread's. */
  constructor(
    readonly script: string,
    readonly ceiling = MOST_PAGES,
  ) {
    this.started = new Promise((resolve) => {
      this.#onStarted = resolve;
    });
    try {
      this.#handle = this.#spawn();
    } catch (cause) {
      throw new CoppiceError("WORKER_FAILED", `A worker could not start (${cause}). ${adviceOn(cause)}`, {
        cause,
      });
    }
  }

  /** Brings the worker up to date with what this thread has compiled. Only a busy worker keeps Node running. */
  wake(): void {
    const { memory } = runtime();
    this.send({ modules, memory: this.sharesMemory ? memory : this.ceiling });
    this.#handle.ref?.();
  }

  /** For a worker that has answered all its tasks, or exited. */
  rest(): void {
    this.send({ release: true });
    this.#arenas.release();
    this.#handle.unref?.();
  }

  send(request: Request, movable: ArrayBuffer[] = []): void {
    if (this.isAlive) this.#handle.postMessage(request, movable);
  }

  /** Settles only once the worker has answered or exited, so its scratch is then free to reuse. */
  ask(request: Request, movable?: ArrayBuffer[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.send(request, movable);
      this.#awaited.push({ resolve, reject });
      if (!this.isAlive) this.#fail("it has exited.");
    });
  }

  /** For a worker whose answers are no longer wanted. One that shares the memory is left to finish with it. */
  abandon(): void {
    if (this.sharesMemory) this.#handle.unref?.();
    else this.end();
  }

  /** For a worker that is idle, or has a memory of its own. */
  end(): void {
    this.#handle.terminate();
    this.#fail("it was ended.");
  }

  #spawn(): Handle {
    const threads = nodeThreads();
    if (threads) {
      let reason = "it exited.";
      // Inherited flags such as --input-type=module would change how the script is read.
      return new threads.Worker(this.script, { eval: true, execArgv: [] })
        .on("message", (report: object) =>
          this.#receive((report instanceof Object ? report : inThisRealm(report)) as Report),
        )
        .on("error", (error) => {
          reason = error.message;
        })
        .on("exit", () => this.#fail(reason));
    }
    const url =
      scriptUrls.get(this.script) ??
      URL.createObjectURL(new Blob([this.script], { type: "text/javascript" }));
    scriptUrls.set(this.script, url);
    const worker = new Worker(url);
    worker.onmessage = ({ data }) => this.#receive(data);
    worker.onerror = (event) => {
      event.preventDefault();
      worker.terminate();
      this.#fail(event.message ?? `it could not load. ${BLOCKED}`);
    };
    return worker;
  }

  #receive(report: Report): void {
    if ("startedAt" in report) this.#onStarted(report.startedAt);
    else if ("reserve" in report) this.#grant(report);
    else if ("result" in report) this.#awaited.shift()?.resolve(report.result);
    else
      this.#awaited
        .shift()
        ?.reject(new CoppiceError((report.code as ErrorCode) ?? "WORKER_FAILED", report.message));
  }

  #grant({ reserve, answer }: ArenaRequest): void {
    let address = REFUSED;
    try {
      address = this.#arenas.reserve(reserve);
    } catch {
      // The worker raises the error, in the task that needed the memory.
    }
    Atomics.store(answer, 0, address);
    Atomics.notify(answer, 0);
  }

  #fail(reason: string): void {
    this.isAlive = false;
    this.#onStarted(Date.now());
    const error = new CoppiceError("WORKER_FAILED", `A worker stopped before it finished: ${reason}`);
    for (const { reject } of this.#awaited.splice(0)) reject(error);
  }
}

/** What to do about the error that kept a worker from starting. */
function adviceOn(cause: unknown): string {
  if (isOnPage()) return BLOCKED;
  const isDenied = (cause as { code?: string }).code === "ERR_ACCESS_DENIED";
  return `${isDenied ? "Start Node with --allow-worker, or" : "If this host has no workers,"} use fit in place of fitAsync, and so on.`;
}
