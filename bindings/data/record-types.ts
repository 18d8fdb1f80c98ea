// The types of a table's records, as far as the compiler can tell them from the table's input.

import type { List } from "./list.js";

/** One row of a table, with `null` for a missing cell. */
export type TableRecord = Record<string, number | string | boolean | Date | null>;

/** What a cell becomes in a table. Text may turn out to hold numbers, booleans or dates. */
type Read<Cell> = Cell extends number | bigint
  ? number
  : Cell extends boolean
    ? boolean
    : Cell extends null | undefined
      ? null
      : Cell extends Date
        ? Date
        : TableRecord[string];

/** The row of `Table.from(X)`, for a table, records or an object of columns. */
export type RowOf<X> = X extends { toRecords(): (infer Row extends object)[] }
  ? Row
  : X extends Iterable<infer Item>
    ? Item extends List<unknown>
      ? object
      : { [Name in keyof Item]-?: Read<Item[Name]> }
    : X extends { readonly shape: unknown }
      ? object
      : { [Name in keyof X]: X[Name] extends List<infer Cell> ? Read<Cell> : TableRecord[string] };

export type WithColumn<Row extends object, Name extends string, Cell> = string extends Name
  ? Row
  : Omit<Row, Name> & Record<Name, Read<Cell>>;

/** `Row` with no missing value in the columns `Key`, or in any column if `Key` is `never`. */
export type Present<Row extends object, Key> = {
  [Name in keyof Row]: [Key] extends [never]
    ? NonNullable<Row[Name]>
    : Name extends Key
      ? NonNullable<Row[Name]>
      : Row[Name];
};
