// One batch on the queue. Its tasks are grouped into tickets. Each ticket is one of BullMQ's jobs, so BullMQ hands a
// failed or stalled one to another worker.
//
// BullMQ cannot recover from Redis losing its data. The caller still has it all, so it regularly reviews the batch, and
// resends any ticket that is neither queued nor answered. That also covers a broken connection and an expired key.

import { randomUUID } from "node:crypto";
import { CoppiceError, type ErrorCode } from "../../../bindings/base/errors.js";
import { abortError } from "../../../bindings/base/progress.js";
import { discardPieces, fromPieces, hashOf, toPieces } from "../pieces.js";
import { type Manifest, QUEUES, type Reply } from "../protocol.js";
import type { AvailableWorkers } from "./available-workers.js";
import type { Connection, Session } from "./connection.js";

/** How often the batch is reviewed, which is also how long an abort may wait to be seen. */
const REVIEW_MILLISECONDS = 250;
/** A second ticket per thread hides the round trip. More would only keep other callers' tickets waiting. */
const TICKETS_PER_THREAD = 2;
/** A ticket costs a few milliseconds, so short tasks share one, up to this much work. */
const TICKET_MILLISECONDS = 250;
const MAX_TICKET_TASKS = 1_000;
/** How many times Redis may lose one ticket before the call fails. */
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

interface Pending {
  readonly tasks: readonly number[];
  sendings: number;
}

export class RemoteBatch {
  readonly #id = randomUUID();
  readonly #manifest: Manifest;
  readonly #fields: readonly { key: string; name: string; pieces: Buffer[] }[];
  /** The tickets that were sent and are not answered, by the position of their first task. */
  readonly #pending = new Map<number, Pending>();
  #sentCount = 0;
  /** The tasks that have been answered, and the time that they took. */
  readonly #done = { count: 0, milliseconds: 0 };
  #reviewedAt = 0;
  /** The session in which the whole input was sent. */
  #inputSentIn: Session | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly workers: AvailableWorkers,
    private readonly tasks: RemoteTasks,
  ) {
    this.#fields = Object.entries(tasks.input).map(([key, message]) => {
      const pieces = toPieces(message);
      return { key, name: hashOf(pieces), pieces };
    });
    const input = this.#fields.map(({ key, name, pieces }) => [key, { name, pieceCount: pieces.length }]);
    this.#manifest = { job: tasks.job, input: Object.fromEntries(input) };
  }

  async run(): Promise<void> {
    const { connection, tasks } = this;
    const renewal = setInterval(
      () => connection.attempt((session) => this.#renew(session)),
      connection.timeout / 4,
    );
    try {
      while (this.#sentCount < tasks.count || this.#pending.size > 0) {
        for (const [index, pieces] of await connection.use((session) => this.#step(session))) {
          // A worker that was taken for dead may answer after all.
          if (!this.#pending.delete(index)) continue;
          const results = fromPieces(pieces) as unknown[];
          discardPieces(pieces);
          for (const [i, result] of results.entries()) {
            if (connection.signal.aborted) throw abortError(connection.signal);
            if (tasks.take(result, index + i) === false) return;
          }
        }
      }
    } finally {
      clearInterval(renewal);
      await connection.attempt((session) => this.#clear(session));
    }
  }

  /** Fills the queue, and returns the results that have come. */
  async #step(session: Session): Promise<Map<number, Buffer[]>> {
    if (session !== this.#inputSentIn || performance.now() - this.#reviewedAt >= REVIEW_MILLISECONDS)
      return this.#review(session);
    await this.#send(session, this.#newTickets());
    return this.#collect(session, await session.store.takeReplies(this.#id, REVIEW_MILLISECONDS));
  }

  /** Makes as many tickets as the workers have room for. The last ones are smaller, so that the workers end together. */
  #newTickets(): number[] {
    const { count, task } = this.tasks;
    const room = TICKETS_PER_THREAD * this.workers.capacity;
    // Until a first reply shows how long a task takes, this is NaN, and a ticket has one task.
    const byTime = Math.floor((TICKET_MILLISECONDS * this.#done.count) / this.#done.milliseconds) || 1;
    const indices: number[] = [];
    while (this.#pending.size < room && this.#sentCount < count) {
      const index = this.#sentCount;
      const length = Math.min(byTime, MAX_TICKET_TASKS, Math.ceil((count - index) / (2 * room)));
      this.#pending.set(index, { tasks: Array.from({ length }, (_, i) => task(index + i)), sendings: 0 });
      this.#sentCount += length;
      indices.push(index);
    }
    return indices;
  }

  async #review(session: Session): Promise<Map<number, Buffer[]>> {
    const { store } = session;
    await this.workers.count(session);
    // If Redis is too full for the workers to answer, this write fails too, and so the caller learns of it.
    if (
      (await store.open(this.#id, this.#manifest, this.connection.timeout)) ||
      session !== this.#inputSentIn
    ) {
      for (const { name, pieces } of this.#fields)
        await store.put(this.#id, name, pieces, this.connection.signal);
      this.#inputSentIn = session;
    }
    // A worker replies before its job leaves the queue, so the queue is read first.
    const queued = new Set(await session.queue(this.workers.kind).getRanges(["wait", "active"], 0, -1));
    const results = await this.#collect(session, await store.takeReplies(this.#id));
    const isLost = (index: number): boolean => !results.has(index) && !queued.has(this.#jobId(index));
    await this.#send(session, [...this.#pending.keys()].filter(isLost));
    this.#reviewedAt = performance.now();
    return results;
  }

  async #send(session: Session, indices: readonly number[]): Promise<void> {
    if (indices.length === 0) return;
    const jobs = indices.map((index) => {
      const ticket = this.#pending.get(index) as Pending;
      if (ticket.sendings++ > MAX_LOSSES) {
        throw new CoppiceError(
          "QUEUE_UNAVAILABLE",
          `${this.connection.address} keeps losing a task. Set its maxmemory-policy to noeviction, and give it enough memory.`,
        );
      }
      const data = { batch: this.#id, index, tasks: ticket.tasks };
      return { name: this.tasks.job, data, opts: { ...JOB_OPTIONS, jobId: this.#jobId(index) } };
    });
    await session.queue(this.workers.kind).addBulk(jobs);
    await this.#renew(session, indices);
  }

  async #collect({ store }: Session, replies: readonly Reply[]): Promise<Map<number, Buffer[]>> {
    const results = new Map<number, Buffer[]>();
    const fetch = async (reply: Reply): Promise<void> => {
      if ("code" in reply) throw new CoppiceError(reply.code as ErrorCode, reply.message);
      const pieces = await store.get(this.#id, reply.result);
      if (pieces) results.set(reply.index, pieces);
      this.#done.count += this.#pending.get(reply.index)?.tasks.length ?? 0;
      this.#done.milliseconds += reply.milliseconds;
      await store.remove(this.#id, reply.result);
    };
    await Promise.all(replies.map(fetch));
    return results;
  }

  #renew({ store }: Session, indices: readonly number[] = [...this.#pending.keys()]): Promise<void> {
    const jobIds = indices.map((index) => this.#jobId(index));
    return store.renew(this.#id, QUEUES[this.workers.kind], jobIds, this.connection.timeout);
  }

  /** A job that a worker holds cannot be removed. The worker ends it when it sees the batch closed. */
  async #clear(session: Session): Promise<void> {
    await session.store.close(this.#id);
    const queue = session.queue(this.workers.kind);
    await Promise.all(Array.from(this.#pending.keys(), (index) => queue.remove(this.#jobId(index))));
    await session.store.setQueueExpiry();
  }

  /** BullMQ ignores a job whose id it still knows, so each sending has its own. */
  #jobId(index: number): string {
    return `${this.#id}-${index}-${this.#pending.get(index)?.sendings}`;
  }
}
