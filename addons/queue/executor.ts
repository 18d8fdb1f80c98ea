import { CoppiceError } from "../../bindings/base/errors.js";
import { type OptionRules, resolveOptions } from "../../bindings/base/options.js";
import { type AsyncOptions, COMPLETE, type RemoteExecutor } from "../../bindings/base/progress.js";
import { wholeNumber } from "../../bindings/base/rules.js";
import type { Work } from "../../bindings/runtime/job.js";
import { Address, URL_RULE } from "./address.js";
import { QueueCall } from "./caller/call.js";
import { Connection } from "./caller/connection.js";
import type { QueueKind } from "./protocol.js";

export interface QueueOptions {
  /** The address of Redis: `redis://[[user]:password@]host[:port][/database]`, or `rediss://` for TLS. */
  url: string;
  /**
   * In milliseconds, how long a call waits for a worker or for Redis to come back, and how long its data outlives a
   * crash of this process. Default 15,000.
   */
  timeout?: number;
}

/** The `executor` option that spreads a call over the workers of a queue. Any number of calls may share it. */
export interface QueueExecutor extends RemoteExecutor {
  /** Aborts the calls that are running, waits until their data has left Redis, and refuses later calls. */
  close(): Promise<void>;
}

const RULES: OptionRules<QueueOptions> = { url: URL_RULE, timeout: [wholeNumber(1_000), 15_000] };

/**
 * An executor for `fitAsync`, `crossValScoreAsync` and the like, whose tasks go through Redis to the workers of
 * `startWorker`. The results are those of one thread, to the bit. It holds a connection only during a call.
 *
 * @example await forest.fitAsync(X, y, { executor: queueExecutor({ url: "redis://queue.example.com" }) });
 */
export function queueExecutor(options: QueueOptions): QueueExecutor {
  const { url, timeout } = resolveOptions("queueExecutor", RULES, options);
  return new RedisExecutor(new Address("queueExecutor", url), timeout);
}

/** @internal */
export class RedisExecutor implements QueueExecutor {
  readonly #calls = new Map<AbortController, Promise<unknown>>();
  #isClosed = false;

  constructor(
    private readonly address: Address,
    private readonly timeout: number,
  ) {}

  [COMPLETE]<Result>(steps: Work<Result>, options: AsyncOptions): Promise<Result> {
    return this.withCall("tables", options, (call) => call.complete(steps));
  }

  /** It calls `work` before it returns, so a fit still copies its inputs at once. */
  async withCall<Result>(
    kind: QueueKind,
    options: AsyncOptions,
    work: (call: QueueCall) => Promise<Result>,
  ): Promise<Result> {
    if (this.#isClosed)
      throw new CoppiceError("INVALID_OPTION", "This executor is closed. Make another with queueExecutor.");
    const stop = new AbortController();
    const forward = (): void => stop.abort(options.signal?.reason);
    if (options.signal?.aborted) forward();
    options.signal?.addEventListener("abort", forward);
    const connection = new Connection(this.address, this.timeout, stop.signal);
    const done = work(new QueueCall(connection, kind, options)).finally(() => {
      options.signal?.removeEventListener("abort", forward);
      return connection.close();
    });
    this.#calls.set(stop, done);
    return done.finally(() => this.#calls.delete(stop));
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const stop of this.#calls.keys()) stop.abort(new Error("The executor was closed."));
    await Promise.allSettled(this.#calls.values());
  }
}
