// One batch on the queue. Each task is one of BullMQ's jobs, and BullMQ hands a failed or stalled one to another worker.
//
// What BullMQ cannot make up for is Redis losing its data. The caller still has it all, so at each review it sends again
// any task that is neither in the queue nor answered. That one rule also covers a broken connection and a lapsed lease.

import { randomUUID } from "node:crypto";
import { CoppiceError, type ErrorCode } from "../../../bindings/base/errors.js";
import { fromPieces, hashOf, type Plan, QUEUES, type Reply, toPieces } from "../protocol.js";
import type { Link, Session } from "./link.js";
import type { Workforce } from "./workforce.js";

/** How often the batch is reviewed, which is also how long an abort may wait to be seen. */
const REVIEW_MILLISECONDS = 250;
/** A second task per thread hides the round trip. More would only keep other callers' tasks waiting. */
const TASKS_PER_THREAD = 2;
/** How often one task may be lost. */
const MAX_LOSSES = 10;
const JOB_OPTIONS = { attempts: 3, removeOnComplete: true, removeOnFail: true, stackTraceLimit: 0 };

export interface RemoteTasks {
  readonly job: string;
  /** What the codec made of each field of the input. */
  readonly input: Readonly<Record<string, unknown>>;
  readonly count: number;
  task(index: number): number;
  /** Returning `false` ends the batch early. */
  take(message: unknown, index: number): unknown;
}

export class RemoteBatch {
  readonly #id = randomUUID();
  readonly #plan: Plan;
  readonly #fields: readonly { key: string; name: string; pieces: Buffer[] }[];
  /** The tasks that were sent and are not answered, with how often each was lost. */
  readonly #pending = new Map<number, number>();
  #sentCount = 0;
  #reviewedAt = 0;
  /** The session in which the whole input was sent. */
  #supplied: Session | undefined;

  constructor(
    private readonly link: Link,
    private readonly workforce: Workforce,
    private readonly tasks: RemoteTasks,
  ) {
    this.#fields = Object.entries(tasks.input).map(([key, message]) => {
      const pieces = toPieces(message);
      return { key, name: hashOf(pieces), pieces };
    });
    const input = this.#fields.map(({ key, name, pieces }) => [key, { name, pieceCount: pieces.length }]);
    this.#plan = { job: tasks.job, input: Object.fromEntries(input) };
  }

  async run(): Promise<void> {
    const { link, tasks } = this;
    const renewal = setInterval(() => link.attempt((session) => this.#renew(session)), link.timeout / 4);
    try {
      while (this.#sentCount < tasks.count || this.#pending.size > 0) {
        for (const [index, pieces] of await link.use((session) => this.#step(session))) {
          if (link.signal.aborted) break;
          // A worker that was taken for dead may answer after all.
          if (this.#pending.delete(index) && tasks.take(fromPieces(pieces), index) === false) return;
        }
      }
    } finally {
      clearInterval(renewal);
      await link.attempt((session) => this.#clear(session));
    }
  }

  /** Fills the queue, and returns the results that have come. */
  async #step(session: Session): Promise<Map<number, Buffer[]>> {
    if (session !== this.#supplied || performance.now() - this.#reviewedAt >= REVIEW_MILLISECONDS)
      return this.#review(session);
    const room = TASKS_PER_THREAD * this.workforce.capacity - this.#pending.size;
    const length = Math.min(room, this.tasks.count - this.#sentCount);
    await this.#send(
      session,
      Array.from({ length }, () => this.#sentCount++),
    );
    return this.#collect(session, await session.store.takeReplies(this.#id, REVIEW_MILLISECONDS));
  }

  async #review(session: Session): Promise<Map<number, Buffer[]>> {
    const { store } = session;
    await this.workforce.count(session);
    // This write also shows a Redis that is too full for the workers to answer.
    if ((await store.open(this.#id, this.#plan, this.link.timeout)) || session !== this.#supplied) {
      for (const { name, pieces } of this.#fields) await store.put(this.#id, name, pieces, this.link.signal);
      this.#supplied = session;
    }
    // A worker replies before its job leaves the queue, so the queue is read first.
    const queued = new Set(await session.queue(this.workforce.kind).getRanges(["wait", "active"], 0, -1));
    const results = await this.#collect(session, await store.takeReplies(this.#id));
    const isLost = (index: number): boolean => !results.has(index) && !queued.has(this.#jobId(index));
    await this.#send(session, [...this.#pending.keys()].filter(isLost));
    this.#reviewedAt = performance.now();
    return results;
  }

  async #send(session: Session, indices: readonly number[]): Promise<void> {
    if (indices.length === 0) return;
    const jobs = indices.map((index) => {
      const losses = (this.#pending.get(index) ?? -1) + 1;
      if (losses > MAX_LOSSES) {
        throw new CoppiceError(
          "QUEUE_UNAVAILABLE",
          `${this.link.address} lost a task ${losses} times. Set its maxmemory-policy to noeviction, and give it enough memory.`,
        );
      }
      this.#pending.set(index, losses);
      const data = { batch: this.#id, index, task: this.tasks.task(index) };
      return { name: this.tasks.job, data, opts: { ...JOB_OPTIONS, jobId: this.#jobId(index) } };
    });
    await session.queue(this.workforce.kind).addBulk(jobs);
    await this.#renew(session, indices);
  }

  async #collect({ store }: Session, replies: readonly Reply[]): Promise<Map<number, Buffer[]>> {
    const results = new Map<number, Buffer[]>();
    const fetch = async (reply: Reply): Promise<void> => {
      if ("code" in reply) throw new CoppiceError(reply.code as ErrorCode, reply.message);
      const pieces = await store.get(this.#id, reply.result);
      if (pieces) results.set(reply.index, pieces);
      await store.remove(this.#id, reply.result);
    };
    await Promise.all(replies.map(fetch));
    return results;
  }

  #renew({ store }: Session, indices: readonly number[] = [...this.#pending.keys()]): Promise<void> {
    const jobIds = indices.map((index) => this.#jobId(index));
    return store.renew(this.#id, QUEUES[this.workforce.kind], jobIds, this.link.timeout);
  }

  /** A job that a worker holds cannot be removed. The worker ends it when it sees the batch closed. */
  async #clear(session: Session): Promise<void> {
    await session.store.close(this.#id);
    const queue = session.queue(this.workforce.kind);
    await Promise.all(Array.from(this.#pending.keys(), (index) => queue.remove(this.#jobId(index))));
    await session.store.limitQueues();
  }

  /** BullMQ ignores a job whose id it still knows, so each sending has its own. */
  #jobId(index: number): string {
    return `${this.#id}-${index}-${this.#pending.get(index)}`;
  }
}
