// The inputs that a worker has fetched, by their hashes. The next batch or call on the same table finds it here.

import { sum } from "../../../bindings/base/arrays.js";
import { demand } from "../checks/rules.js";
import { discardPieces, fromPieces, hashOf } from "../pieces.js";
import type { Stored } from "../protocol.js";
import type { Store } from "../store.js";

/** The cache keeps the inputs that were used last, however large, and this many bytes of earlier ones. */
const SPARE_BYTES = 256 * 2 ** 20;
/** How long an input is kept after its last use. */
const SPARE_MILLISECONDS = 300_000;

/** The batch was closed, or Redis lost it. If its caller still wants the task, it sends it again. */
export class BatchGone extends Error {}

interface Entry {
  readonly message: Promise<unknown>;
  bytes: number;
  usedAt: number;
}

export class InputCache {
  readonly #entries = new Map<string, Entry>();

  constructor(private readonly store: Store) {}

  /** A field as the codec packed it. It is shared, and so must not be changed. */
  get(batch: string, stored: Stored): Promise<unknown> {
    const known = this.#entries.get(stored.name);
    if (known) return known.message;
    const fetch = async (): Promise<unknown> => {
      const pieces = await this.store.get(batch, stored);
      if (!pieces) throw new BatchGone();
      demand(hashOf(pieces) === stored.name, "the hash of its input");
      entry.bytes = sum(pieces.map(({ length }) => length));
      const message = fromPieces(pieces);
      discardPieces(pieces);
      return message;
    };
    const entry = { message: fetch(), bytes: 0, usedAt: performance.now() };
    entry.message.catch(() => this.#entries.delete(stored.name));
    this.#entries.set(stored.name, entry);
    return entry.message;
  }

  /** `inUse` has the names of the open batches' fields. */
  trim(inUse: ReadonlySet<string>): void {
    const now = performance.now();
    for (const [name, entry] of this.#entries) if (inUse.has(name)) entry.usedAt = now;
    const latestFirst = [...this.#entries].sort(([, a], [, b]) => b.usedAt - a.usedAt);
    let spare = 0;
    for (const [name, { bytes, usedAt }] of latestFirst) {
      if (usedAt < latestFirst[0][1].usedAt) spare += bytes;
      if (spare > SPARE_BYTES || now - usedAt > SPARE_MILLISECONDS) this.#entries.delete(name);
    }
  }
}
