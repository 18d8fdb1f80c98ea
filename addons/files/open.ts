// Opens a data file. Parquet is told from CSV by its first bytes, as standard input has no name to go by.

import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { CoppiceError } from "../../bindings/base/errors.js";
import { HEAD_BYTES, isParquet } from "./format.js";

/** A path, or the bytes of a file as they arrive. */
export type FileSource = string | AsyncIterable<Uint8Array>;

export interface OpenFile {
  readonly format: "csv" | "parquet";
  /** The whole file. Ending the generator closes it. */
  readonly bytes: AsyncGenerator<Uint8Array>;
}

const CHUNK_BYTES = 2 ** 18;

export async function openFile(source: FileSource): Promise<OpenFile> {
  const stream =
    typeof source === "string" ? createReadStream(source, { highWaterMark: CHUNK_BYTES }) : source;
  const rest = stream[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const { done, value } = await rest.next();
    if (done) break;
    head = Buffer.concat([head, value]);
  }
  const bytes = rejoined(head, rest);
  // A generator that has not started would skip its `finally`.
  await bytes.next();
  return { format: isParquet(head) ? "parquet" : "csv", bytes };
}

async function* rejoined(head: Uint8Array, rest: AsyncIterator<Uint8Array>): AsyncGenerator<Uint8Array> {
  try {
    yield new Uint8Array();
    yield head;
    for (let next = await rest.next(); !next.done; next = await rest.next()) yield next.value;
  } finally {
    await rest.return?.();
  }
}

export async function* gunzipped(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  try {
    // An error of either stream also ends the iteration.
    yield* pipeline(bytes, createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    if (!code?.startsWith("Z_")) throw cause;
    throw new CoppiceError("INVALID_INPUT", `The gzip file is damaged or cut short: ${message}.`, { cause });
  }
}
