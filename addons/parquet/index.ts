/**
 * Reads Parquet files into typed tables.
 *
 * @module coppice/parquet
 */

export type { ParquetOptions } from "./options.js";
export { readParquet } from "./read-parquet.js";
