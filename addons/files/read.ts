// Reads a file of CSV, gzipped CSV or Parquet in Node, whole or in parts.

import { open, stat } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { CoppiceError } from "../../bindings/base/errors.js";
import { grouped } from "../../bindings/base/text.js";
import type { Table } from "../../bindings/data/table.js";
import { CELL_OPTIONS, type CsvOptions, resolveCsvOptions } from "../csv/options.js";
import { keptRows, type PartOptions, readCsvParts } from "../csv/parts.js";
import { readCsv } from "../csv/read-csv.js";
import { MAX_BYTES } from "../csv/text.js";
import type { ParquetFile } from "../parquet/file.js";
import { type ParquetSettings, resolveParquetOptions } from "../parquet/options.js";
import { isGzipName } from "./format.js";
import { type FileSource, gunzipped, type OpenFile, openFile } from "./open.js";

export type { FileSource };

/** Parquet declares its own layout, so it has no use for options such as `delimiter`. */
export interface FileOptions extends CsvOptions, PartOptions {
  /** CSV whose name ends in .gz is unpacked. Default: the path. */
  readonly fileName?: string;
}

/** The whole file as one table. It may have more columns than `needs` asks for. */
export async function readTable(source: FileSource, options: FileOptions = {}): Promise<Table> {
  const { needs, onNames, partSize, fileName, ...csv } = options;
  const file = await openFile(source);
  if (file.format === "parquet") {
    const parquet = await openParquet(source, file);
    return parquet.read(parquetSettings(parquet, options));
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of csvBytes(file, fileName ?? source)) {
    size += chunk.length;
    if (size > MAX_BYTES) {
      throw new CoppiceError(
        "LIMIT_EXCEEDED",
        `The file has over ${grouped(MAX_BYTES)} bytes of CSV, the limit. Take a sample of the rows, or save them as Parquet.`,
      );
    }
    chunks.push(chunk);
  }
  const table = readCsv(Buffer.concat(chunks.splice(0)), csv);
  onNames?.(table.names);
  return table;
}

/**
 * The file as tables with the same names, in constant memory. There is always a first one, even if it has no rows. A CSV
 * part types its columns by its own cells, and a `Schema` reads every part alike. Errors of the file system pass through.
 */
export async function* readParts(source: FileSource, options: FileOptions = {}): AsyncGenerator<Table> {
  const { needs, onNames, keepsRow, partSize, fileName, ...csv } = options;
  const settings = resolveCsvOptions(csv);
  const file = await openFile(source);
  if (file.format === "csv")
    return yield* readCsvParts(csvBytes(file, fileName ?? source), settings, options);
  const parquet = await openParquet(source, file);
  for await (const part of parquet.parts(parquetSettings(parquet, options)))
    yield keepsRow ? keptRows(part, keepsRow) : part;
}

function csvBytes({ bytes }: OpenFile, name: FileSource): AsyncIterable<Uint8Array> {
  return typeof name === "string" && isGzipName(name) ? gunzipped(bytes) : bytes;
}

/** Parquet is read from its end, so one that comes through a pipe is held whole. */
async function openParquet(source: FileSource, { bytes }: OpenFile): Promise<ParquetFile> {
  const { inMemory, ParquetFile } = await import("../parquet/file.js");
  const stats = typeof source === "string" ? await stat(source) : undefined;
  if (!stats?.isFile()) return ParquetFile.open(inMemory(await buffer(bytes)));
  await bytes.return(undefined);
  const slice = (start: number, end = stats.size): Promise<ArrayBuffer> =>
    readRange(source as string, start, end);
  return ParquetFile.open({ byteLength: stats.size, slice });
}

async function readRange(path: string, start: number, end: number): Promise<ArrayBuffer> {
  const handle = await open(path);
  try {
    const bytes = new Uint8Array(end - start);
    await handle.read(bytes, 0, bytes.length, start);
    return bytes.buffer;
  } finally {
    await handle.close();
  }
}

function parquetSettings({ names }: ParquetFile, options: FileOptions): ParquetSettings {
  const { needs, onNames, types, onInvalid } = options;
  // These would change the table's contents, so they are refused and not ignored.
  const csvOnly = (["names", ...CELL_OPTIONS] as const).find((name) => {
    const value = options[name] ?? [];
    return !Array.isArray(value) || value.length > 0;
  });
  if (csvOnly) {
    throw new CoppiceError(
      "INVALID_OPTION",
      `This file is Parquet, and the option ${csvOnly} is for CSV. Leave it out.`,
    );
  }
  onNames?.(names);
  return resolveParquetOptions({ columns: needs && names.filter(needs), types, onInvalid });
}
