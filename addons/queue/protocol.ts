// What callers and workers say to each other. It is all data: a plan names a job that the worker has.

import { createHash } from "node:crypto";
import { DefaultDeserializer, serialize } from "node:v8";
import { aString, recordOf, shape, wholeNumber } from "../../bindings/base/rules.js";
import { BUILD } from "../../bindings/generated/kernels.js";
import { MODELS_SCRIPT } from "../../bindings/generated/models-script.js";
import { VERSION } from "../../bindings/generated/version.js";

/** Below the least that Redis's limit on a value, `proto-max-bulk-len`, can be set to. */
const PIECE_BYTES = 1_000_000;
/** Node 20's largest buffer. */
const MAX_PIECES = Math.floor(2 ** 32 / PIECE_BYTES);

/** The release, and a hash of the code that fits, so that two builds which could differ by a bit never share work. */
export const OWN_VERSION = `${VERSION}+${hashOf([Buffer.from(BUILD + MODELS_SCRIPT)]).slice(0, 8)}`;

/** Tasks that read files have a queue of their own, which only workers that have a folder serve. */
export const QUEUES = { tables: `${OWN_VERSION}-tables`, files: `${OWN_VERSION}-files` } as const;

export type QueueKind = keyof typeof QUEUES;

/** A value in Redis, in pieces. An input's name is its hash. */
export interface Stored {
  readonly name: string;
  readonly pieceCount: number;
}

/** What all the tasks of a batch share. Each field of the input is stored apart, so a table has one hash in every fit. */
export interface Plan {
  readonly job: string;
  readonly input: Readonly<Record<string, Stored>>;
}

/** The data of one of BullMQ's jobs. */
export interface Ticket {
  readonly batch: string;
  readonly index: number;
  readonly task: number;
}

export type Outcome = { readonly result: Stored } | { readonly code: string; readonly message: string };

export type Reply = Outcome & { readonly index: number };

/** What a worker says of itself. Every version must be able to read `version`. */
export interface Presence {
  readonly id: string;
  readonly version: string;
  readonly threads: number;
  readonly readsFiles: boolean;
}

export const aPlan = shape<Plan>({
  job: aString,
  input: recordOf(shape<Stored>({ name: aString, pieceCount: wholeNumber(1, MAX_PIECES) })),
});

export const aTicket = shape<Ticket>({ batch: aString, index: wholeNumber(0), task: wholeNumber(0) });

/** `message` comes from the codec, so it holds only what `postMessage` could send. */
export function toPieces(message: unknown): Buffer[] {
  const bytes = serialize(message);
  return Array.from({ length: Math.ceil(bytes.length / PIECE_BYTES) }, (_, i) =>
    bytes.subarray(i * PIECE_BYTES, (i + 1) * PIECE_BYTES),
  );
}

export function fromPieces(pieces: readonly Buffer[]): unknown {
  const reader = new OwningDeserializer(pieces.length === 1 ? pieces[0] : Buffer.concat(pieces));
  reader.readHeader();
  return reader.readValue();
}

export function hashOf(pieces: readonly Buffer[]): string {
  const hash = createHash("sha256");
  for (const piece of pieces) hash.update(piece);
  return hash.digest("hex");
}

/** Node's own reader gives arrays as views of the message, or of a pool that other buffers share. */
class OwningDeserializer extends DefaultDeserializer {
  _readHostObject(): unknown {
    // @ts-expect-error: Node documents this method, but its types leave it out.
    const array = super._readHostObject();
    return new array.constructor(array);
  }
}
