// A table's columns, as the steps of a model hand them on.

import type { ColumnType } from "../../../bindings/data/column.js";
import type { Field } from "../../../bindings/data/schema.js";
import type { Sql } from "../dialects/dialect.js";

/** A cell of the user's table, of any type, which no schema has read yet. */
export interface RawValue {
  readonly type: "raw";
  readonly sql: Sql;
}

/** A float64, as a `Table` holds it: 0 or 1 for a boolean, and milliseconds for a date. */
export interface NumberValue {
  readonly type: Exclude<ColumnType, "text">;
  readonly sql: Sql;
}

export interface TextValue {
  readonly type: "text";
  /** A position in `texts`. */
  readonly sql: Sql;
  /** The text at each position, or an `Unmatched` for the position of all the cells that a field did not know. */
  readonly texts: readonly (string | Unmatched)[];
}

/** Keeps the value that was read, because a later step may know categories that `field` does not. */
export interface Unmatched {
  readonly field: Field;
  readonly value: RawValue | NumberValue;
}

export type TypedValue = NumberValue | TextValue;

export type Named<Value> = Value & { readonly name: string };

export type Frame = readonly Named<RawValue | TypedValue>[];
