// What `fitFiles` is asked to read, and the one way in which every pass reads it.

import { CoppiceError } from "../../../bindings/base/errors.js";
import type { OptionRules, Resolved } from "../../../bindings/base/options.js";
import { abortError } from "../../../bindings/base/progress.js";
import { arrayOf, aString, oneOf } from "../../../bindings/base/rules.js";
import { show } from "../../../bindings/base/text.js";
import type { Column } from "../../../bindings/data/column.js";
import { SOURCE } from "../../../bindings/data/source.js";
import type { Table } from "../../../bindings/data/table.js";
import { CSV_RULES, type CsvOptions } from "../../csv/options.js";
import { keptRows, type PartOptions } from "../../csv/parts.js";
import { openFile } from "../../files/open.js";
import { readParts } from "../../files/read.js";
import type { Locate } from "./locate.js";

export interface ReadingOptions extends CsvOptions {
  /** The name of the column to predict. */
  target: string;
  /** The names of columns to leave out. Default none. */
  drop?: readonly string[];
  /** What to do with a row that has no target. Default `"error"`. */
  onMissingTarget?: "error" | "skip";
}

export type Reading = Resolved<ReadingOptions>;

export const READING_RULES: OptionRules<ReadingOptions> = {
  target: [aString, undefined],
  drop: [arrayOf(aString), []],
  onMissingTarget: [oneOf("error", "skip"), "error"],
  ...CSV_RULES,
};

/** Where a task that reads files runs. */
export interface FileHost {
  readonly locate: Locate;
  readonly threads: number | null;
  readonly signal: AbortSignal | null;
}

/** What a pass found of a file. Every later pass must find the same. */
export interface FileFacts {
  readonly path: string;
  readonly bytes: number;
  /** The rows that have a target. */
  readonly rowCount: number;
}

/** Calls `use` with each part of a file, without the dropped columns and the rows that lack a target. Errors name the file. */
export async function readFile(
  path: string,
  { target, drop, onMissingTarget, ...csv }: Reading,
  { locate, signal }: FileHost,
  { keepsRow, ...options }: PartOptions,
  use: (part: Table) => void,
): Promise<FileFacts> {
  const { realPath, bytes } = await locate(path);
  const isWanted = (name: string): boolean => !drop.includes(name);
  let rowCount = 0;
  const countAndAsk = (): boolean => {
    rowCount++;
    return keepsRow?.() ?? true;
  };
  // The reader can skip unsampled rows without parsing them, unless each row must be read to see if it has a target.
  const early = keepsRow && onMissingTarget === "error" ? countAndAsk : undefined;
  try {
    const needs = options.needs ?? ((await isParquet(realPath)) ? isWanted : undefined);
    for await (const table of readParts(realPath, {
      ...csv,
      fileName: path,
      ...options,
      needs,
      keepsRow: early,
    })) {
      if (signal?.aborted) throw abortError(signal);
      const part = withTargets(table.select(table.names.filter(isWanted)), target, onMissingTarget, rowCount);
      if (!keepsRow) rowCount += part.rowCount;
      use(keepsRow && !early ? keptRows(part, countAndAsk) : part);
    }
  } catch (cause) {
    if (cause instanceof CoppiceError && cause.code === "ABORTED") throw cause;
    if (cause instanceof CoppiceError)
      throw new CoppiceError(cause.code, `In ${path}: ${cause.message}`, { cause });
    const { syscall, code } = cause as NodeJS.ErrnoException;
    throw syscall
      ? new CoppiceError("INVALID_INPUT", `${path} could not be read (${code}).`, { cause })
      : cause;
  }
  return { path, bytes, rowCount };
}

/**
 * Only Parquet is told which columns to read, as it refuses a nested column unless that is left out. The CSV reader
 * would then keep an unnamed index column, which it otherwise drops.
 */
async function isParquet(path: string): Promise<boolean> {
  const { format, bytes } = await openFile(path);
  await bytes.return(undefined);
  return format === "parquet";
}

function withTargets(
  part: Table,
  target: string,
  onMissing: Reading["onMissingTarget"],
  firstRow: number,
): Table {
  const [{ values }] = part.select(target)[SOURCE].columns as readonly Column[];
  if (!values.includes(Number.NaN)) return part;
  if (onMissing === "skip") return part.dropMissing(target);
  throw new CoppiceError(
    "INVALID_TARGET",
    `Row ${firstRow + values.findIndex(Number.isNaN)} (counting from 0) has no ${show(target)}. ` +
      'To leave such rows out, pass onMissingTarget: "skip".',
  );
}
