// What a model remembers of one column.

import { type Categories, chooseCategories } from "./categories.js";
import type { Column, ColumnType } from "./column.js";
import type { Notation } from "./notation.js";

/** A fitted column. A text column's values are indices into `categories`, or its length for any other text. */
export interface Field extends Categories {
  readonly name: string;
  readonly type: ColumnType;
  readonly notation: Notation;
  /** Whether a record may leave the column out, as training rows had missing values there. */
  readonly optional: boolean;
  /** In an imported column of numbers: those from the first to the second are missing, as under `zero_as_missing`. */
  readonly missingRange?: readonly [low: number, high: number];
  /** In an imported column: a missing value is an error, and this sentence says why and what to do. */
  readonly refusesMissing?: string;
  /** In an imported text column: any text but its categories is an error, as in its own library. */
  readonly refusesUnseen?: true;
}

/** A field of plain cells, none of them missing, and with no categories. */
export function plainField(name: string, type: ColumnType): Field {
  return { name, type, notation: {}, optional: false, categories: [], pooled: false };
}

export function learnField(column: Column, hasNames: boolean, weights: Float64Array | null): Field {
  const { name, type, values, notation = {} } = column;
  return {
    ...plainField(name, type),
    notation,
    optional: hasNames && values.includes(Number.NaN),
    ...(type === "text" && chooseCategories(column, weights)),
  };
}
