// Reads CSV, gzipped CSV or Parquet into a table.

import { type CsvOptions, readCsv } from "../../../addons/csv/index.js";
import { MAX_BYTES } from "../../../addons/csv/text.js";
import { isGzipName, isParquet } from "../../../addons/files/format.js";
import { inMemory, ParquetFile } from "../../../addons/parquet/file.js";
import { readParquet } from "../../../addons/parquet/index.js";
import type { Table } from "../../../bindings/index.js";
import { formatBytes } from "../../shared/format.js";
import type { DataFile } from "../../shared/requests.js";
import { bundledFile } from "./bundled.js";

export interface ReadFile {
  readonly table: Table;
  readonly isParquet: boolean;
  /** Parquet's columns of lists, maps or structs, which are left out. */
  readonly nested: readonly string[];
}

export async function readFile({ content }: DataFile, options: CsvOptions): Promise<ReadFile> {
  const file = typeof content === "string" ? bundledFile(content) : content;
  const isGzipped = file instanceof File && isGzipName(file.name);
  const bytes = new Uint8Array(await (isGzipped ? await unpack(file) : file).arrayBuffer());
  if (!isParquet(bytes)) return { table: readCsv(bytes, options), isParquet: false, nested: [] };
  const { names, flatNames: columns } = await ParquetFile.open(inMemory(bytes));
  const table = await readParquet(bytes, { columns, types: options.types, onInvalid: options.onInvalid });
  return { table, isParquet: true, nested: names.filter((name) => !columns.includes(name)) };
}

async function unpack(file: Blob): Promise<Blob> {
  const reader = file.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const chunks: BlobPart[] = [];
  for (let size = 0; size <= MAX_BYTES; ) {
    const { done, value } = await reader.read().catch((cause) => {
      throw new Error("The gzip file is damaged or cut short.", { cause });
    });
    if (done) return new Blob(chunks);
    chunks.push(value);
    size += value.length;
  }
  throw new Error(`Unpacked, the file is over ${formatBytes(MAX_BYTES)}. Take a sample of its rows.`);
}
