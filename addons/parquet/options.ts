import { type OptionRules, type Resolved, resolveOptions } from "../../bindings/base/options.js";
import { arrayOf, aString, orNull } from "../../bindings/base/rules.js";
import { TABLE_RULES, type TableOptions } from "../../bindings/data/table.js";

export interface ParquetOptions extends Pick<TableOptions, "types" | "onInvalid"> {
  /** The columns to read, in this order. The others are not decoded. Default `null`: all. */
  columns?: readonly string[] | null;
}

export const LEAVE_OUT_ADVICE = "Leave it out with the option columns.";

export type ParquetSettings = Resolved<ParquetOptions>;

const PARQUET_RULES: OptionRules<ParquetOptions> = {
  columns: [orNull(arrayOf(aString)), null],
  types: TABLE_RULES.types,
  onInvalid: TABLE_RULES.onInvalid,
};

export function resolveParquetOptions(options: unknown): ParquetSettings {
  return resolveOptions("readParquet", PARQUET_RULES, options);
}
