import type { Fault } from "../shared/fault.js";
import { keyOf } from "../shared/requests.js";
import type { Activity, AnswerOf, CallName, RequestOf } from "../worker/calls.js";
import type { WorkerQueue } from "./worker-queue.js";

export type Status =
  | { readonly is: "idle" | "cancelled" | "done" }
  | { readonly is: "running"; readonly activity: Activity }
  | { readonly is: "failed"; readonly fault: Fault };

/** An answer, with the request that it belongs to. */
export interface Result<Name extends CallName> {
  readonly request: RequestOf<Name>;
  readonly answer: AnswerOf<Name>;
}

/** One kind of call. A new one replaces the one that runs, and the last result stands until there is another. */
export class Job<Name extends CallName> {
  /** That of the latest call, which `status` is about. */
  request: RequestOf<Name> | null = null;
  status: Status = { is: "idle" };
  result: Result<Name> | null = null;
  #running: AbortController | undefined;

  constructor(
    private readonly name: Name,
    private readonly worker: WorkerQueue,
    private readonly onChange: () => void,
  ) {}

  get isRunning(): boolean {
    return this.status.is === "running";
  }

  get fault(): Fault | null {
    return this.status.is === "failed" ? this.status.fault : null;
  }

  /** Makes the call, unless it is the latest one. */
  ensure(request: RequestOf<Name>): void {
    if (keyOf(request) !== keyOf(this.request)) void this.start(request);
  }

  /** Gives the answer, or `null` if the call fails, is cancelled or is replaced. */
  async start(request: RequestOf<Name>): Promise<AnswerOf<Name> | null> {
    this.#running?.abort();
    this.#running = new AbortController();
    const { signal } = this.#running;
    const onActivity = (activity: Activity): void => {
      if (!signal.aborted) this.#set({ is: "running", activity });
    };
    this.request = request;
    const ending = await this.worker.call(this.name, request, signal, onActivity);
    if (!ending || signal.aborted) return null;
    if ("fault" in ending) {
      this.#set({ is: "failed", fault: ending.fault });
      return null;
    }
    this.result = { request, answer: ending.answer };
    this.#set({ is: "done" });
    return ending.answer;
  }

  cancel(): void {
    this.#running?.abort();
    this.#set({ is: "cancelled" });
  }

  /** Forgets the latest call, and keeps the result. */
  stop(): void {
    if (this.request === null) return;
    this.#running?.abort();
    this.request = null;
    this.#set({ is: "idle" });
  }

  clear(): void {
    this.result = null;
    this.stop();
  }

  #set(status: Status): void {
    this.status = status;
    this.onChange();
  }
}
