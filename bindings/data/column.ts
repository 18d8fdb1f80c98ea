import { CoppiceError, type ErrorCode } from "../base/errors.js";
import { oneOf } from "../base/rules.js";
import type { Notation } from "./notation.js";

/** What a column holds. Trees split `"text"` by sets of categories and the others by a threshold. */
export type ColumnType = "number" | "text" | "boolean" | "date";

export const aColumnType = oneOf("number", "text", "boolean", "date");

/** One value of a table. `null`, `undefined`, `NaN` and `""` are missing. */
export type Cell = number | string | boolean | bigint | Date | null | undefined;

/** A column as users read it. Missing numbers are `NaN` and other missing cells are `null`. */
export type ColumnValues = Float64Array | (string | null)[] | (boolean | null)[] | (Date | null)[];

/** A typed column. It is never changed, so tables share columns freely. */
export interface Column {
  readonly name: string;
  readonly type: ColumnType;
  /** Numbers, 0 or 1, milliseconds since 1970, or indices into `categories`. `NaN` is missing. */
  readonly values: Float64Array;
  /** Sorted. Empty unless the type is `"text"`; some may be unused. */
  readonly categories: readonly string[];
  /** How the cells were written, where they were not plain. A model that is fitted on the column keeps it. */
  readonly notation?: Notation;
  /** Set where a sampler has added rows, which are no evidence of their own. */
  readonly isResampled?: true;
  /** The cells themselves. Read it through `writtenOf`. */
  readonly written?: Written;
  /**
   * Why the cells settle no type. They are held as text, for a model that knows what they mean, and any other use of
   * them raises this error.
   */
  readonly unsettled?: { readonly code: ErrorCode; readonly message: string };
}

/** What is known of a column beyond its cells. */
export interface Origin {
  readonly isFile: boolean;
  /** What the caller's options said of the notation. */
  readonly given: Notation;
  /** The way of writing that the file's cells proved. */
  readonly proven: Notation;
  /** Whether nothing hints that 1.234 might be a thousand and more. */
  readonly isPointUsual: boolean;
  /** Whether invalid cells are to be missing. */
  readonly dropsInvalid: boolean;
}

/**
 * Gives a cell back from its value: a number with so many decimals, or a slice of the time since `origin` in ISO
 * form.
 */
export type Format =
  | readonly [decimals: number, mark: string]
  | readonly [origin: number, before: string, from: number, to: number, after: string];

export interface Written {
  /** The values that the cells gave. A column whose values were replaced no longer has these cells. */
  readonly values: Float64Array;
  readonly origin: Origin;
  /** For each row, its position in `spellingsOf` from 1, or 0 if it was written as its value prints. */
  readonly indices: Uint8Array | Uint16Array | Int32Array | null;
  /** Cells and formats. As JSON until they are first read: one string takes a fraction of the memory that many do. */
  readonly spellings: { held: string | readonly unknown[] };
}

/** `column`, if its cells settled its type. */
export function settled(column: Column): Column {
  if (column.unsettled) throw new CoppiceError(column.unsettled.code, column.unsettled.message);
  return column;
}

export function numberColumn(name: string, values: Float64Array): Column {
  return { name, type: "number", values, categories: [] };
}

export function cellAt(
  { type, values, categories }: Column,
  row: number,
): number | string | boolean | Date | null {
  const value = values[row];
  if (Number.isNaN(value)) return null;
  if (type === "text") return categories[value];
  if (type === "boolean") return value === 1;
  return type === "date" ? new Date(value) : value;
}

export function columnValues(column: Column): ColumnValues {
  if (column.type === "number") return column.values.slice();
  return Array.from(column.values, (_, row) => cellAt(column, row)) as ColumnValues;
}

export function takeValues(values: ArrayLike<number>, rows: ArrayLike<number>): Float64Array {
  const taken = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) taken[i] = values[rows[i]];
  return taken;
}

/** Replaces each index in `values` by `lookup[index]`. Missing values stay missing. */
export function recode(values: Float64Array, lookup: ArrayLike<number>): Float64Array {
  const recoded = new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) {
    recoded[row] = Number.isNaN(values[row]) ? Number.NaN : lookup[values[row]];
  }
  return recoded;
}

/** The names given to the columns of an input that has none. */
export function positionalNames(count: number): string[] {
  return Array.from({ length: count }, (_, j) => `x${j}`);
}
