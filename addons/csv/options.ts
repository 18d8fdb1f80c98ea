import { type OptionRules, type Resolved, resolveOptions } from "../../bindings/base/options.js";
import {
  aBoolean,
  anyOf,
  arrayOf,
  aString,
  isPlainObject,
  oneOf,
  orNull,
  type Rule,
  recordOf,
  rule,
  wholeNumber,
} from "../../bindings/base/rules.js";
import { ColumnIndex } from "../../bindings/data/names.js";
import { type Notation, notationOf } from "../../bindings/data/notation.js";
import { TABLE_RULES, type TableOptions } from "../../bindings/data/table.js";

/** One value for every column, or values for some columns by name. */
export type PerColumn<T> = T | Readonly<Record<string, T>>;

/** An option that is `null` is detected from the file. If the file is ambiguous, the error names the option to set. */
export interface CsvOptions extends TableOptions {
  /** The encoding of bytes: any label that `TextDecoder` knows. Default `"utf-8"`. */
  encoding?: string;
  /** The character between cells. Default `null`: comma, semicolon, tab or pipe. */
  delimiter?: string | null;
  /** The character that encloses cells, or `false` to read quotes as ordinary text. Default `'"'`. */
  quote?: '"' | "'" | false;
  /** Whether the first row names the columns. Default `null`: it does, unless it looks like data. */
  header?: boolean | null;
  /** The number of lines above the table, or a list of lines to leave out, counted from 1. Default `null`. */
  skipLines?: number | readonly number[] | null;
  /** The number of non-empty lines below the table. Default `null`: none, and a row of totals is an error. */
  skipFooter?: number | null;
  /** What to do with a row of the wrong length. `"pad"` adds or removes empty cells at its end. Default `"error"`. */
  onRagged?: "error" | "pad" | "skip";
  /** What to do with a repeated column name. `"rename"` gives `a`, `a_2`, `a_3`. Default `"error"`. */
  onDuplicateName?: "error" | "rename";
  /** More texts that stand for a missing cell, in every column or by name. Default `[]`. */
  missing?: PerColumn<readonly string[]>;
  /** The decimal mark. The other one may separate thousands. Default `null`. */
  decimal?: PerColumn<"." | ","> | null;
  /** The order of day, month and year in dates such as 01/02/2024. Default `null`. */
  dateOrder?: PerColumn<"dmy" | "mdy" | "ymd"> | null;
  /** The first of the hundred years that two-digit years stand for. Default `null`: 1970 to 2039. */
  firstYear?: PerColumn<number> | null;
  /** What a duration in two parts, such as 22:28, means. Default `null`. */
  durations?: PerColumn<"m:ss" | "h:mm"> | null;
}

export type CsvSettings = Resolved<CsvOptions>;

const aDelimiter = rule<string>(
  "one character other than a quote or a line end",
  (value) => typeof value === "string" && /^[^\r\n"'\ufeff]$/.test(value),
);

function perColumn<T>(choice: Rule<T>): Rule<PerColumn<T> | null> {
  return orNull(anyOf(choice, recordOf(choice)));
}

export const CSV_RULES: OptionRules<CsvOptions> = {
  ...TABLE_RULES,
  encoding: [aString, "utf-8"],
  delimiter: [orNull(aDelimiter), null],
  quote: [oneOf('"', "'", false), '"'],
  header: [orNull(aBoolean), null],
  skipLines: [orNull(anyOf(wholeNumber(0), arrayOf(wholeNumber(1)))), null],
  skipFooter: [orNull(wholeNumber(0)), null],
  onRagged: [oneOf("error", "pad", "skip"), "error"],
  onDuplicateName: [oneOf("error", "rename"), "error"],
  missing: [anyOf(arrayOf(aString), recordOf(arrayOf(aString))), []],
  decimal: [perColumn(oneOf(".", ",")), null],
  dateOrder: [perColumn(oneOf("dmy", "mdy", "ymd")), null],
  firstYear: [perColumn(wholeNumber(1000, 9900)), null],
  durations: [perColumn(oneOf("m:ss", "h:mm")), null],
};

/** The options that say what a cell's text means. Each may be given by column. */
export const CELL_OPTIONS = ["missing", "decimal", "dateOrder", "firstYear", "durations"] as const;

export function resolveCsvOptions(options: unknown): CsvSettings {
  return resolveOptions("readCsv", CSV_RULES, options);
}

/** Refuses an option that names a column which the file lacks. */
export function checkColumnOptions(names: readonly string[], settings: CsvSettings): void {
  const index = new ColumnIndex(names);
  for (const option of ["types", ...CELL_OPTIONS] as const) {
    const value = settings[option];
    if (!isPlainObject(value)) continue;
    for (const name of Object.keys(value)) index.find(name, ` Check the option ${option}.`);
  }
}

/** What an option says of one column. */
export function forColumn<T>(option: PerColumn<T> | null, name: string): T | undefined {
  if (!isPlainObject(option)) return (option as T | null) ?? undefined;
  return Object.hasOwn(option, name) ? (option[name] as T) : undefined;
}

/** What the options say of how one column is written. */
export function givenNotation(name: string, settings: CsvSettings): Notation {
  return notationOf({
    decimal: forColumn(settings.decimal, name),
    dateOrder: forColumn(settings.dateOrder, name),
    durations: forColumn(settings.durations, name),
    firstYear: forColumn(settings.firstYear, name),
  });
}

/** The texts that the options make missing in one column. */
export function missingMarks(name: string, { missing }: CsvSettings): string[] {
  return (forColumn(missing, name) ?? []).map((each) => each.trim());
}
