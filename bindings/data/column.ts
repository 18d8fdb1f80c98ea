import type { DurationFormat } from "./durations.js";

/** What a column holds. Trees split `"text"` by sets of categories and the others by a threshold. */
export type ColumnType = "number" | "text" | "boolean" | "date";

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
  /** Set where the numbers are minutes that were written as durations, so that a model takes that spelling too. */
  readonly durations?: DurationFormat;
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
