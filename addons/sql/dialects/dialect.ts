// What differs between databases. Every `Sql` that a dialect is given is a name or a call, so it needs no brackets.

/** An expression. Numbers are float64, and a missing value is NULL. */
export type Sql = string;

export type CalendarPart = "year" | "month" | "day" | "dayOfYear";

/** One SELECT of a query. It reads only the layer before it, and the first reads the table. */
export interface Layer {
  readonly name: string;
  /** The earlier values that later layers still need. */
  readonly carried: readonly string[];
  readonly defined: readonly (readonly [name: string, value: Sql])[];
}

export interface Plan {
  /** Quoted. */
  readonly table: string;
  readonly layers: readonly Layer[];
  readonly outputs: readonly Output[];
}

/** A column that the query adds to the table's. */
export interface Output {
  readonly name: string;
  /** The name of a number in the last layer. */
  readonly value: string;
  /** Literals, if `value` is a position among them. */
  readonly choices?: readonly Sql[];
}

export interface Limits {
  /** In all of a query's trees. docs/sql.md says what sets each limit. */
  readonly comparisons: number;
  /** The values in one layer. */
  readonly columns: number;
}

export interface Dialect {
  readonly title: string;
  readonly limits: Limits;

  number(value: number): Sql;
  text(value: string): Sql;
  table(parts: readonly string[]): string;
  /** A cell of the table, for the first layer. */
  column(name: string): Sql;
  /** What the engine compares of a column's name. Names with one key are one column. */
  nameKey(name: string): string;

  /** `invalid` is for a cell that is no number, where the engine's own cast would let it pass. */
  asNumber(cell: Sql, invalid: Sql, takesBooleans: boolean): Sql;
  /** Whole milliseconds since 1970. A time without a zone is in UTC. */
  asMilliseconds(cell: Sql, invalid: Sql): Sql;
  /** Text that compares letter for letter, whatever the column's collation. */
  asText(cell: Sql): Sql;
  /** Whether the cell is a float or a decimal, which `asText` may write as 7.0. */
  isFractional(cell: Sql): Sql;

  /** The literal of a tree's threshold, for a comparison with `value`. */
  threshold(literal: Sql, value: Sql): Sql;
  /** NULL if `value` is. */
  isAmong(value: Sql, literals: readonly Sql[]): Sql;

  /** The number that a text spells, or NULL. */
  parseNumber(text: Sql): Sql;
  trim(text: Sql, characters: Sql): Sql;
  isPrintableAscii(text: Sql): Sql;
  contains(text: Sql, part: Sql): Sql;
  /** `text` with each character replaced by the text that `map` gives. */
  mapCharacters(text: Sql, map: (character: Sql) => Sql): Sql;

  /** `days` counts from 1970. */
  calendarPart(days: Sql, part: CalendarPart): Sql;
  /** The terms added in order, where a chain of `+` would not do. */
  flatSum?(terms: readonly Sql[]): Sql;
  greatest(values: readonly Sql[]): Sql;
  least(values: readonly Sql[]): Sql;
  /** A number in type, which stops the query with `message` if a row reaches it. */
  fail(message: string): Sql;

  statement(plan: Plan): string;
}
