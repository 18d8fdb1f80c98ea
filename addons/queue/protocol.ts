// What callers and workers say to each other. It is all data: a manifest names a job that the worker has.

import { arrayOf, aString, recordOf, shape, wholeNumber } from "../../bindings/base/rules.js";
import { BUILD } from "../../bindings/generated/kernels.js";
import { MODELS_SCRIPT } from "../../bindings/generated/models-script.js";
import { VERSION } from "../../bindings/generated/version.js";
import { hashOf } from "./pieces.js";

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

/** What all the tasks of a batch share. Each field of the input is stored apart, so a table keeps its hash when options change. */
export interface Manifest {
  readonly job: string;
  readonly input: Readonly<Record<string, Stored>>;
}

/** The data of one of BullMQ's jobs: consecutive tasks of a batch, from position `index` on. */
export interface Ticket {
  readonly batch: string;
  readonly index: number;
  readonly tasks: readonly number[];
}

/** `result` is a list, with an item for each of the ticket's tasks. */
export type Outcome =
  | { readonly result: Stored; readonly milliseconds: number }
  | { readonly code: string; readonly message: string };

export type Reply = Outcome & { readonly index: number };

/** What a worker says of itself. Every version must be able to read `version`. */
export interface WorkerInfo {
  readonly id: string;
  readonly version: string;
  readonly threads: number;
  readonly readsFiles: boolean;
}

export const aManifest = shape<Manifest>({
  job: aString,
  input: recordOf(shape<Stored>({ name: aString, pieceCount: wholeNumber(1) })),
});

export const aTicket = shape<Ticket>({
  batch: aString,
  index: wholeNumber(0),
  tasks: arrayOf(wholeNumber(0)),
});
