import { randomUUID } from "node:crypto";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type { Job, Worker } from "bullmq";
import type { Redis } from "ioredis";
import { CoppiceError, type ErrorCode } from "../../../bindings/base/errors.js";
import { type OptionRules, type Resolved, resolveOptions } from "../../../bindings/base/options.js";
import { ASYNC_RULES } from "../../../bindings/base/progress.js";
import { aFunction, aString, orNull, wholeNumber } from "../../../bindings/base/rules.js";
import { coreCount } from "../../../bindings/runtime/cores.js";
import { Address, URL_RULE } from "../address.js";
import { type BullMq, connect, createClient, loadLibraries, unavailable } from "../connect.js";
import { type Locate, under } from "../files/locate.js";
import { discardPieces, toPieces } from "../pieces.js";
import { aTicket, type Outcome, OWN_VERSION, QUEUES, type WorkerInfo } from "../protocol.js";
import { PREFIX, Store } from "../store.js";
import { Batches } from "./batches.js";
import { BatchGone } from "./input-cache.js";

export interface WorkerOptions {
  /** The address of Redis: `redis://[[user]:password@]host[:port][/database]`, or `rediss://` for TLS. */
  url: string;
  /** How many tasks it does at once. By default, one per core. */
  threads?: number | null;
  /** The folder under which `fitFiles` may read. Relative paths start there. Default `null`: it reads no file. */
  folder?: string | null;
  /** In milliseconds, how long it may be silent before other workers take its tasks. Default 10,000. */
  lockDuration?: number;
  /** Told when a task fails here, and once each time that Redis is lost. The worker goes on. */
  onError?: ((error: CoppiceError) => void) | null;
}

export interface QueueWorker {
  /** Hands its running tasks back to the queue, and disconnects. */
  close(): Promise<void>;
}

const RULES: OptionRules<WorkerOptions> = {
  url: URL_RULE,
  threads: ASYNC_RULES.threads,
  folder: [orNull(aString), null],
  lockDuration: [wholeNumber(1_000), 10_000],
  onError: [orNull(aFunction()), null],
};

/** How often a worker says that it is there, and looks for stalled jobs and aborted batches. */
const HEARTBEAT_MILLISECONDS = 250;
const RECONNECT_MILLISECONDS = 500;
/** Longer than the 5 s for which BullMQ asks Redis to wait for a job. */
const SOCKET_MILLISECONDS = 15_000;
/** How long a closing worker waits for each of its last requests to Redis. */
const CLOSE_MILLISECONDS = 2_000;
/** A task may lose this many workers. If it loses one more it fails, as it is probably the cause. */
const MAX_STALLS = 2;
/** Failures that may be this worker's own. Any other would happen again, and goes straight to the caller. */
const RETRIED: readonly ErrorCode[] = ["WORKER_FAILED", "OUT_OF_MEMORY"];

/**
 * Makes this process a worker for `queueExecutor`, until `close`. It rejects if Redis cannot be reached now. If Redis is
 * lost later, the worker waits for it.
 *
 * @example const worker = await startWorker({ url: "redis://queue.example.com", folder: "/data" });
 */
export async function startWorker(options: WorkerOptions): Promise<QueueWorker> {
  const resolved = resolveOptions("startWorker", RULES, options);
  const address = new Address("startWorker", resolved.url);
  const locate = resolved.folder === null ? undefined : await under(resolved.folder);
  const libraries = await loadLibraries();
  // BullMQ requires that a worker's commands wait for a connection for ever.
  const persistent = { maxRetriesPerRequest: null, retryStrategy: () => RECONNECT_MILLISECONDS };
  const redis = createClient(libraries, address, SOCKET_MILLISECONDS, persistent);
  const worker = new RedisWorker(libraries.bullmq, redis, address, resolved, locate);
  await worker.start();
  let closed: Promise<void> | undefined;
  return { close: () => (closed ??= worker.close()) };
}

class RedisWorker {
  readonly #store: Store;
  readonly #batches: Batches;
  readonly #info: WorkerInfo;
  readonly #consumers: Worker[] = [];
  readonly #jobs = new Set<Promise<unknown>>();
  #heartbeat: NodeJS.Timeout | undefined;
  #isClosing = false;

  constructor(
    private readonly bullmq: BullMq,
    private readonly redis: Redis,
    private readonly address: Address,
    private readonly options: Resolved<WorkerOptions>,
    locate: Locate | undefined,
  ) {
    this.#store = new Store(redis);
    const threads = options.threads ?? coreCount();
    this.#batches = new Batches(this.#store, locate && { locate, threads });
    this.#info = { id: randomUUID(), version: OWN_VERSION, threads, readsFiles: locate !== undefined };
  }

  async start(): Promise<void> {
    try {
      await connect(this.redis);
      await this.#beat();
    } catch (error) {
      this.redis.disconnect();
      throw unavailable(this.address, error);
    }
    const onLost = (): void => {
      this.#report(this.address.failure("was lost", new Error("the connection closed"), "Waiting for it."));
      this.redis.once("ready", () => this.redis.once("close", onLost));
    };
    this.redis.once("close", onLost);
    this.#consume(QUEUES.tables, this.#info.threads);
    // Files are parsed on this thread, so a second such task would only be kept from other workers.
    if (this.#info.readsFiles) this.#consume(QUEUES.files, 1);
    this.#keepBeating();
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    clearTimeout(this.#heartbeat);
    await Promise.all(this.#consumers.map((consumer) => consumer.pause(true)));
    await this.#batches.closeAll();
    await withCloseTimeout(Promise.all([this.#store.unregister(this.#info), Promise.allSettled(this.#jobs)]));
    await Promise.all(this.#consumers.map((consumer) => consumer.close(true)));
    await withCloseTimeout(this.#store.setQueueExpiry().then(() => this.#store.deleteIdleQueues()));
    this.redis.disconnect();
  }

  #consume(queue: string, concurrency: number): void {
    const { lockDuration } = this.options;
    const process = (job: Job, token?: string): Promise<void> => {
      const done = this.#process(job, token).finally(() => this.#jobs.delete(done));
      this.#jobs.add(done);
      return done;
    };
    const consumer = new this.bullmq.Worker(queue, process, {
      connection: this.redis,
      prefix: PREFIX,
      concurrency,
      lockDuration,
      lockRenewTime: lockDuration / 4,
      stalledInterval: Math.round(lockDuration / 4),
      maxStalledCount: MAX_STALLS,
      // The heartbeat calls this check, and Redis lets one call through per `stalledInterval`.
      skipStalledCheck: true,
      // A job that expired while it was in a list has lost its own options.
      removeOnComplete: { count: 0 },
      removeOnFail: { count: 0 },
      skipVersionCheck: true,
    });
    // These are lost locks and connections, from which BullMQ and the callers recover.
    consumer.on("error", () => {});
    consumer.on("failed", (job, error) => {
      if (job?.finishedOn) this.#replyFailure(job, error).catch(() => {});
    });
    this.#consumers.push(consumer);
  }

  async #process(job: Job, token?: string): Promise<void> {
    const ticket: unknown = job.data;
    // Its caller has crashed, and the job has expired.
    if (!aTicket.accepts(ticket)) return;
    const { batch, index, tasks } = ticket;
    this.#store.setQueueExpiry().catch(() => {});
    let outcome: Outcome;
    try {
      if (this.#isClosing) throw new BatchGone();
      const { results, milliseconds } = await this.#batches.run(batch, tasks);
      const pieces = toPieces(results, true);
      outcome = { result: { name: randomUUID(), pieceCount: pieces.length }, milliseconds };
      await this.#store.put(batch, outcome.result.name, pieces);
      discardPieces(pieces);
    } catch (error) {
      if (error instanceof BatchGone) return this.#isClosing ? this.#handBack(job, token) : undefined;
      const known = error instanceof CoppiceError ? error : new CoppiceError("WORKER_FAILED", String(error));
      this.#report(known);
      if (RETRIED.includes(known.code)) throw known;
      outcome = { code: known.code, message: known.message };
    }
    await this.#store.reply(batch, { index, ...outcome });
  }

  /** Returns the job to the queue, without using up one of its attempts. */
  async #handBack(job: Job, token?: string): Promise<never> {
    await job.moveToWait(token);
    throw new this.bullmq.WaitingError();
  }

  /** For a job that BullMQ will not try again. */
  async #replyFailure({ data, stalledCounter }: Job, error: Error): Promise<void> {
    if (!aTicket.accepts(data)) return;
    const message =
      stalledCounter > MAX_STALLS
        ? `${stalledCounter} workers died or fell silent while they had one task. They may lack the memory for it, or need a longer lockDuration.`
        : `A task failed each time that it was tried: ${error.message}`;
    const code = error instanceof CoppiceError ? error.code : "WORKER_FAILED";
    await this.#store.reply(data.batch, { index: data.index, code, message });
  }

  async #beat(): Promise<void> {
    const store = this.#store;
    await Promise.all([
      store.register(this.#info, this.options.lockDuration),
      ...this.#consumers.map((consumer) => consumer.getBackend().moveStalledJobsToWait()),
      // The check for stalled jobs makes keys with no expiry. This follows at once, so a crash can hardly come between.
      setImmediate().then(() => store.setQueueExpiry()),
      this.#batches.sweep(),
    ]);
  }

  #keepBeating(): void {
    if (this.#isClosing) return;
    const next = (): void => this.#keepBeating();
    this.#heartbeat = setTimeout(() => this.#beat().then(next, next), HEARTBEAT_MILLISECONDS);
  }

  #report(error: CoppiceError): void {
    if (!this.#isClosing) this.options.onError?.(error);
  }
}

/** A worker closes whether or not Redis answers. What it leaves there expires. */
async function withCloseTimeout(work: Promise<unknown>): Promise<void> {
  const timer = new AbortController();
  await Promise.race([work, sleep(CLOSE_MILLISECONDS, null, timer)].map((each) => each.catch(() => {})));
  timer.abort();
}
