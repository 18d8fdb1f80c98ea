// One call's connection to Redis, which outlasts a restart of the server.

import { setTimeout as sleep } from "node:timers/promises";
import type { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { CoppiceError } from "../../../bindings/base/errors.js";
import { abortError } from "../../../bindings/base/progress.js";
import type { Address } from "../address.js";
import { connect, createClient, isRefusal, type Libraries, loadLibraries, unavailable } from "../connect.js";
import { QUEUES, type QueueKind, type Ticket } from "../protocol.js";
import { PREFIX, Store } from "../store.js";

const RETRY_MILLISECONDS = 200;
/** How long an aborted call may take to clear its keys. Past that they are left to expire. */
const GRACE_MILLISECONDS = 1_000;

/** One unbroken connection. Redis may have lost any data between two of them. */
export class Session {
  readonly store: Store;
  readonly #queues: Partial<Record<QueueKind, Queue<Ticket>>> = {};

  constructor(
    private readonly libraries: Libraries,
    readonly redis: Redis,
  ) {
    this.store = new Store(redis);
  }

  queue(kind: QueueKind): Queue<Ticket> {
    // BullMQ's check of Redis's version can print a warning, and Coppice prints nothing.
    const options = { connection: this.redis, prefix: PREFIX, skipVersionCheck: true, skipMetasUpdate: true };
    this.#queues[kind] ??= new this.libraries.bullmq.Queue<Ticket>(QUEUES[kind], options).on(
      "error",
      () => {},
    );
    return this.#queues[kind];
  }
}

export class Connection {
  #session: Session | undefined;
  #hasConnected = false;
  #grace: NodeJS.Timeout | undefined;
  readonly #onAbort = (): void => {
    this.#grace = setTimeout(() => this.#session?.redis.disconnect(), GRACE_MILLISECONDS);
  };

  constructor(
    readonly address: Address,
    readonly timeout: number,
    readonly signal: AbortSignal,
  ) {
    signal.addEventListener("abort", this.#onAbort);
  }

  /** Runs `work`, and again on a new session if the connection breaks. A first connection is tried only once. */
  async use<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    const libraries = await loadLibraries();
    for (let deadline: number | undefined; ; await sleep(RETRY_MILLISECONDS)) {
      this.#checkSignal();
      try {
        return await work(this.#session ?? (await this.#open(libraries)));
      } catch (error) {
        if (error instanceof CoppiceError) throw error;
        this.#checkSignal();
        if (isRefusal(error) || !this.#hasConnected) throw unavailable(this.address, error);
        this.#drop();
        deadline ??= performance.now() + this.timeout;
        if (performance.now() < deadline) continue;
        const advice = "Start it again, or raise the executor's timeout to wait for longer.";
        throw this.address.failure(`has been out of reach for ${this.timeout / 1000} s`, error, advice);
      }
    }
  }

  /** Runs `work` if there is a connection, and ignores its failure. It is for renewing and deleting keys. */
  async attempt(work: (session: Session) => Promise<unknown>): Promise<void> {
    if (this.#session?.redis.status === "ready") await work(this.#session).catch(() => {});
  }

  async close(): Promise<void> {
    await this.attempt(({ store }) => store.deleteIdleQueues());
    this.signal.removeEventListener("abort", this.#onAbort);
    clearTimeout(this.#grace);
    this.#drop();
  }

  async #open(libraries: Libraries): Promise<Session> {
    const failsAtOnce = { retryStrategy: () => null, enableOfflineQueue: false };
    const session = new Session(libraries, createClient(libraries, this.address, this.timeout, failsAtOnce));
    this.#session = session;
    await connect(session.redis);
    this.#hasConnected = true;
    return session;
  }

  #drop(): void {
    this.#session?.redis.disconnect();
    this.#session = undefined;
  }

  #checkSignal(): void {
    if (this.signal.aborted) throw abortError(this.signal);
  }
}
