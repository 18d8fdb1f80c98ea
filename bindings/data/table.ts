import { allRows } from "../base/arrays.js";
import { CoppiceError } from "../base/errors.js";
import { check, type OptionRules, resolveOptions } from "../base/options.js";
import { aFunction, arrayOf, aString, oneOf, orNull, recordOf } from "../base/rules.js";
import { counted, show } from "../base/text.js";
import type { ArrowTable } from "./arrow.js";
import { readsAsMissing } from "./cells.js";
import {
  aColumnType,
  type Cell,
  type Column,
  type ColumnType,
  type ColumnValues,
  cellAt,
  columnValues,
  positionalNames,
  settled,
} from "./column.js";
import type { InvalidCell } from "./convert.js";
import { type ColumnSummary, formatTable, summarise } from "./describe.js";
import type { FlatMatrix } from "./flat.js";
import { toSource } from "./forms.js";
import { checkTableSize } from "./limits.js";
import { checkLength, type List, toList } from "./list.js";
import { ColumnIndex, type ColumnKey } from "./names.js";
import type { Present, RowOf, TableRecord, WithColumn } from "./record-types.js";
import { columnsSource, SOURCE, type Source } from "./source.js";
import { owned, tableColumn } from "./table-column.js";
import { takeColumn } from "./written.js";

/** Every form that `X` may take: rows, records, an object of columns, a flat matrix, an Arrow table or a `Table`. */
export type TableInput =
  | Table
  | FlatMatrix
  | ArrowTable
  | Iterable<object>
  | { readonly [name: string]: List<Cell> }
  // Columns declared by an interface have no index signature, and a parser's rows may be `unknown[]`. So any
  // object but a promise compiles, and its cells are checked when they are read.
  | (object & { readonly then?: never });

export interface TableOptions {
  /** Names for the columns, in order. They replace the input's own. Default `null`. */
  names?: readonly string[] | null;
  /** Types for the columns whose type should not be inferred. Default `{}`. */
  types?: Readonly<Record<string, ColumnType>>;
  /** What to do with a cell that does not fit its column. `"missing"` lists it in `invalidCells`. Default `"error"`. */
  onInvalid?: "error" | "missing";
}

export const TABLE_RULES: OptionRules<TableOptions> = {
  names: [orNull(arrayOf(aString)), null],
  types: [recordOf(aColumnType), {}],
  onInvalid: [oneOf("error", "missing"), "error"],
};

/**
 * Typed, named columns of equal length. A table never changes: its methods return new ones. `Row` has the types of the
 * columns that the compiler knows, for the records that `filter` and `withColumn` hand out.
 */
export class Table<out Row extends object = object> {
  readonly names: readonly string[];
  readonly rowCount: number;
  /** The cells that `onInvalid: "missing"` made missing when this table was read. */
  readonly invalidCells: readonly InvalidCell[];
  readonly #columns: readonly Column[];
  readonly #hasNames: boolean;
  readonly #index: ColumnIndex;

  /** @internal Takes over `columns`, which must not be changed afterwards. */
  constructor(
    columns: readonly Column[],
    rowCount: number,
    hasNames = true,
    invalid: readonly InvalidCell[] = [],
  ) {
    if (!Array.isArray(columns) || typeof rowCount !== "number") {
      throw new CoppiceError("INVALID_INPUT", "Make a table with Table.from(data), not with new Table().");
    }
    this.names = Object.freeze(columns.map(({ name }) => name));
    this.rowCount = rowCount;
    this.invalidCells = Object.freeze(invalid);
    this.#columns = columns;
    this.#hasNames = hasNames;
    this.#index = new ColumnIndex(this.names);
  }

  /**
   * Copies `X` into a table and settles each column's type. A column of texts with invalid cells stays unsettled:
   * a fitted model can read it, and any other use of it throws.
   *
   * @example Table.from([{ age: 22, port: "S" }, { age: null, port: "C" }]).describe();
   */
  static from<X extends TableInput>(X: X): Table<RowOf<X>>;
  static from<Row extends object = object>(X: TableInput, options?: TableOptions): Table<Row>;
  static from(X: TableInput, options?: TableOptions): Table {
    const { names: given, types, onInvalid } = resolveOptions("Table.from", TABLE_RULES, options);
    if (X instanceof Table && options === undefined) return X;
    const source = toSource(X);
    const names = given ?? source.names ?? positionalNames(source.columnCount);
    if (names.length !== source.columnCount) {
      throw new CoppiceError(
        "SHAPE_MISMATCH",
        `Table.from got ${counted(names.length, "name")} for ${counted(source.columnCount, "column")}.`,
      );
    }
    const index = new ColumnIndex(names);
    const typeAt = new Map(Object.entries(types).map(([name, type]) => [index.find(name), type]));
    const invalid: InvalidCell[] = [];
    const columns = names.map((name, j) =>
      tableColumn(source, j, name, typeAt.get(j), onInvalid === "missing" ? invalid : undefined),
    );
    return new Table(columns, source.rowCount, (given ?? source.names) !== null, invalid);
  }

  /** A copy of one column. */
  column(key: ColumnKey): ColumnValues {
    return columnValues(settled(this.#column(key)));
  }

  /** A copy of one column as numbers: booleans as 0 and 1, dates as milliseconds, missing values as `NaN`. */
  numbers(key: ColumnKey): Float64Array {
    const { name, type, values } = settled(this.#column(key));
    if (type !== "text") return values.slice();
    throw new CoppiceError("INVALID_INPUT", `Column ${show(name)} holds text. Read it with texts() instead.`);
  }

  /** A copy of one text column, with `null` for missing values. */
  texts(key: ColumnKey): (string | null)[] {
    const column = settled(this.#column(key));
    if (column.type === "text") return columnValues(column) as (string | null)[];
    throw new CoppiceError(
      "INVALID_INPUT",
      `Column ${show(column.name)} holds ${column.type}s. Read it with numbers() or column() instead.`,
    );
  }

  /** The given columns, in the given order. */
  select(...keys: (ColumnKey | readonly ColumnKey[])[]): Table<Row> {
    return new Table(
      keys.flat().map((key) => this.#column(key)),
      this.rowCount,
    );
  }

  /** Every column but the given ones. */
  drop(...keys: (ColumnKey | readonly ColumnKey[])[]): Table<Row> {
    const dropped = new Set(keys.flat().map((key) => this.#column(key)));
    return new Table(
      this.#columns.filter((column) => !dropped.has(column)),
      this.rowCount,
    );
  }

  /** The rows at these positions, in this order. A row may be taken more than once. */
  take(rows: List<number>): Table<Row> {
    const positions = toList(rows, "rows", "INVALID_INPUT") as ArrayLike<number>;
    checkTableSize(positions.length, this.#columns.length);
    for (let i = 0; i < positions.length; i++) {
      const row = positions[i];
      if (Number.isInteger(row) && row >= 0 && row < this.rowCount) continue;
      throw new CoppiceError(
        "INVALID_INPUT",
        `take: there is no row ${show(row)}. The table has ${counted(this.rowCount, "row")}, counted from 0. To keep rows by a test, use filter.`,
      );
    }
    const columns = this.#columns.map((column) => takeColumn(column, positions));
    return new Table(columns, positions.length, this.#hasNames);
  }

  /**
   * The rows that `keeps` accepts. It gets each row as a record, and its position.
   *
   * @example table.dropMissing("age").filter((row) => row.port === "S" && row.age > 30);
   */
  filter(keeps: (record: Row & TableRecord, row: number) => unknown): Table<Row> {
    check("filter", "its argument", aFunction(), keeps);
    return this.#where(this.#byRecord(keeps));
  }

  /**
   * The table with one column added at the end, or replaced where the name is taken. A function gets each row as a
   * record, and its position, and returns its cell.
   *
   * @example table.withColumn("family", (row) => row.siblings + row.parents);
   */
  withColumn<Name extends string, Value extends Cell>(
    name: Name,
    values: List<Value> | ((record: Row & TableRecord, row: number) => Value),
    type?: ColumnType,
  ): Table<WithColumn<Row, Name, Value>>;
  withColumn(
    name: string,
    values: List<Cell> | ((record: Row & TableRecord, row: number) => Cell),
    type?: ColumnType,
  ): Table {
    check("withColumn", "name", aString, name);
    if (type !== undefined) check("withColumn", "type", aColumnType, type);
    const cells =
      typeof values === "function"
        ? Array.from(allRows(this.rowCount), this.#byRecord(values))
        : toList(values, `Column ${show(name)}`, "INVALID_INPUT");
    checkLength(`Column ${show(name)}`, cells.length, this.rowCount);
    const columns = [...this.#columns];
    const position = this.names.indexOf(name);
    checkTableSize(this.rowCount, columns.length + Number(position < 0));
    columns[position < 0 ? columns.length : position] = tableColumn(toSource({ cells }), 0, name, type);
    return new Table(columns, this.rowCount);
  }

  /** The rows with no missing value in the given columns, or in any column when none is given. */
  dropMissing<Key extends ColumnKey = never>(...keys: (Key | readonly Key[])[]): Table<Present<Row, Key>>;
  dropMissing(...keys: (ColumnKey | readonly ColumnKey[])[]): Table {
    const columns = keys.length === 0 ? this.#columns : keys.flat().map((key) => this.#column(key));
    const lacks = ({ values, categories, unsettled }: Column, row: number): boolean =>
      Number.isNaN(values[row]) || (unsettled !== undefined && readsAsMissing(categories[values[row]]));
    return this.#where((row) => !columns.some((column) => lacks(column, row)));
  }

  /** Each column's type, missing count and range. `console.table` prints it well. */
  describe(): ColumnSummary[] {
    return this.#columns.map(settled).map(summarise);
  }

  /** One object per row. */
  toRecords(): (Row & TableRecord)[] {
    this.#columns.forEach(settled);
    return Array.from({ length: this.rowCount }, (_, row) => this.#record(row));
  }

  toJSON(): object[] {
    return this.toRecords();
  }

  /** The first rows as aligned text. */
  toString(): string {
    return formatTable(this.#columns, this.rowCount);
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }

  /** @internal */
  get [SOURCE](): Source {
    return columnsSource(this.#columns, this.rowCount, this.#hasNames);
  }

  #record(row: number): Row & TableRecord {
    return Object.fromEntries(this.#columns.map((column) => [column.name, cellAt(column, row)])) as Row &
      TableRecord;
  }

  /** `use` as a function of a row's position. It fails only if it looks at an unsettled column. */
  #byRecord<Result>(use: (record: Row & TableRecord, row: number) => Result): (row: number) => Result {
    const unsettled = this.#columns.filter((column) => column.unsettled);
    return (row) => {
      const record = this.#record(row);
      for (const column of unsettled)
        Object.defineProperty(record, column.name, { get: () => settled(column) });
      return use(record, row);
    };
  }

  #where(keeps: (row: number) => unknown): Table<Row> {
    return this.take(allRows(this.rowCount).filter(keeps));
  }

  #column(key: ColumnKey): Column {
    return this.#columns[this.#index.find(key)];
  }
}

/** The columns of a table, for reading only. All must be settled. */
export function columnsOf(table: Table): readonly Column[] {
  return (table[SOURCE].columns as readonly Column[]).map(settled);
}

/** False when the table's names are only the stand-ins `x0`, `x1` and so on. */
export function hasNames(table: Table): boolean {
  return table[SOURCE].names !== null;
}

/** `table` with values of its own. One that a schema has conformed may borrow the caller's arrays. */
export function copyOf(table: Table): Table {
  return new Table(columnsOf(table).map(owned), table.rowCount, hasNames(table));
}
