import { CoppiceError } from "../../bindings/base/errors.js";
import { bytesOf } from "../../bindings/base/file-kind.js";
import { show } from "../../bindings/base/text.js";
import type { Table } from "../../bindings/data/table.js";
import { inMemory, ParquetFile } from "./file.js";
import { type ParquetOptions, resolveParquetOptions } from "./options.js";

/**
 * Reads a Parquet file's bytes into a table. Each column has the type that the file declares. Decimals become numbers,
 * and times of day minutes.
 *
 * @throws CoppiceError `UNSUPPORTED` for a column of lists, maps or structs, and `INVALID_INPUT` for a damaged file.
 * @example const table = await readParquet(await file.arrayBuffer(), { columns: ["city", "price"] });
 */
export async function readParquet(bytes: Uint8Array | ArrayBuffer, options?: ParquetOptions): Promise<Table> {
  const settings = resolveParquetOptions(options);
  const view = bytesOf(bytes);
  if (view === undefined) {
    throw new CoppiceError(
      "INVALID_INPUT",
      `readParquet takes a file's bytes, as a Uint8Array or an ArrayBuffer, but got ${show(bytes)}.`,
    );
  }
  const file = await ParquetFile.open(inMemory(view));
  return file.read(settings);
}
