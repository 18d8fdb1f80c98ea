// One call on a queue: decides where each of its batches runs.

import type { AsyncOptions } from "../../../bindings/base/progress.js";
import { pack, unpack } from "../../../bindings/models/base/codec.js";
import type { Batch } from "../../../bindings/runtime/job.js";
import { PoolExecutor } from "../../../bindings/runtime/pool-executor.js";
import { REMOTE_JOBS } from "../checks/jobs.js";
import type { QueueKind } from "../protocol.js";
import { AvailableWorkers } from "./available-workers.js";
import type { Connection } from "./connection.js";
import { RemoteBatch, type RemoteTasks } from "./remote-batch.js";

/** A batch that is not worth sending, such as encoding or the rounds of one boosted model, runs on the caller's pool. */
export class QueueCall extends PoolExecutor {
  readonly #connection: Connection;
  readonly #workers: AvailableWorkers;

  constructor(connection: Connection, kind: QueueKind, { threads }: AsyncOptions) {
    super({ threads, signal: connection.signal });
    this.#connection = connection;
    this.#workers = new AvailableWorkers(connection, kind);
  }

  override async run(batch: Batch): Promise<void> {
    // Also for a batch that stays here, so that a queue which does not work is found before any time is spent.
    await this.#workers.waitForOne();
    const { job, count, hasParallelTasks } = batch;
    if (!REMOTE_JOBS.has(job.name)) return super.run(batch);
    const leavesThreadsIdle = hasParallelTasks && 2 * count <= this.#workers.capacity;
    const input = leavesThreadsIdle ? undefined : packFields(batch.input as object);
    if (!input) return "steps" in job ? this.runFromHere(job, batch) : super.run(batch);
    return this.send({
      job: job.name,
      input,
      count,
      task: (index) => batch.task(index) as number,
      take: (message, index) => batch.take("steps" in job ? unpack(message) : message, index),
    });
  }

  async send(tasks: RemoteTasks): Promise<void> {
    await this.#workers.waitForOne();
    return new RemoteBatch(this.#connection, this.#workers, tasks).run();
  }
}

/** `undefined` if `input` holds a user's code. */
export function packFields(input: object): Record<string, unknown> | undefined {
  return (pack({ ...input }) as { record: Record<string, unknown> } | undefined)?.record;
}
