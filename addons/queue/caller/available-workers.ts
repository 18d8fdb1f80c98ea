// Which workers a call can count on.

import { setTimeout as sleep } from "node:timers/promises";
import { sum } from "../../../bindings/base/arrays.js";
import { CoppiceError } from "../../../bindings/base/errors.js";
import { showList } from "../../../bindings/base/text.js";
import { OWN_VERSION, type QueueKind, type WorkerInfo } from "../protocol.js";
import type { Connection, Session } from "./connection.js";

const POLL_MILLISECONDS = 100;

export class AvailableWorkers {
  /** How many tasks the workers could do at once, when they were last counted. */
  capacity = 0;
  /** Since when there has been no worker. It starts anew with each session. */
  #absence: { session: Session; since: number } | undefined;

  constructor(
    private readonly connection: Connection,
    readonly kind: QueueKind,
  ) {}

  /** Waits until there is a worker. */
  async waitForOne(): Promise<void> {
    while (this.capacity === 0) {
      await this.connection.use((session) => this.count(session));
      if (this.capacity === 0) await sleep(POLL_MILLISECONDS);
    }
  }

  /** Throws once there has been no worker for the timeout. Time without Redis does not count. */
  async count(session: Session): Promise<void> {
    const all = await session.store.workers();
    const own = all.filter(({ version }) => version === OWN_VERSION);
    this.capacity = sum(
      own.map((worker) => (this.kind === "files" ? Number(worker.readsFiles) : worker.threads)),
    );
    if (this.capacity > 0) this.#absence = undefined;
    else if (this.#absence?.session !== session) this.#absence = { session, since: performance.now() };
    else if (performance.now() - this.#absence.since >= this.connection.timeout)
      throw this.#noWorker(all, own);
  }

  #noWorker(all: readonly WorkerInfo[], own: readonly WorkerInfo[]): CoppiceError {
    const { address, timeout } = this.connection;
    const versions = showList([...new Set(all.map(({ version }) => version))]);
    const message =
      own.length > 0
        ? `No worker on ${address} may read files. Start one with the option folder, or with --folder.`
        : all.length > 0
          ? `The workers on ${address} run Coppice ${versions}, but this is "${OWN_VERSION}". Install the same version on every machine.`
          : `${address} has had no worker for ${timeout / 1000} s. Start one with startWorker, or with: coppice worker --redis URL`;
    return new CoppiceError("QUEUE_UNAVAILABLE", message);
  }
}
