// Settles a column's type from its cells, and converts cells to a type.

import { CoppiceError } from "../base/errors.js";
import { show } from "../base/text.js";
import { isCode, isGap, READERS, readBoolean, readDate, readNumber, readText } from "./cells.js";
import { type Column, type ColumnType, recode } from "./column.js";

/** Up to this share of a column may be strays. With more, the column is text. */
const MAX_STRAY_SHARE = 0.05;

/** A cell that does not fit its column's type. `row` counts from 0. */
export interface InvalidCell {
  readonly column: string;
  readonly row: number;
  readonly cell: unknown;
}

export type InvalidCellHandler = (invalid: InvalidCell, type: ColumnType) => void;

export function rejectCell({ column, row, cell }: InvalidCell, type: ColumnType): never {
  const content = type === "text" ? "text" : `${type}s`;
  throw new CoppiceError(
    "INVALID_CELL",
    `Column ${show(column)} holds ${content}, but row ${row} (counting from 0) has ${show(cell)}. Correct the ` +
      `cell, or read the data with Table.from and its option onInvalid: "missing" or types.`,
  );
}

/** The type of `count` filled cells, of which `fitting` fit the commonest type, is that type unless it is text. */
export function isTypedWithStrays(fitting: number, count: number): boolean {
  const strays = count - fitting;
  // In a short column a single stray is over the share, and still no reason to call it text.
  return strays <= count * MAX_STRAY_SHARE || (strays === 1 && fitting > 1);
}

export function inferType(cells: ArrayLike<unknown>): ColumnType {
  if (cells instanceof Float64Array) return "number";
  const tally = { number: 0, boolean: 0, date: 0, text: 0 };
  let hasNumberValue = false;
  for (let row = 0; row < cells.length; row++) {
    const cell = cells[row];
    if (isGap(cell)) continue;
    if (isCode(cell)) return "text";
    hasNumberValue ||= typeof cell === "number";
    tally[kindOf(cell)]++;
    if (tally.text > Math.max(1, cells.length * MAX_STRAY_SHARE)) return "text";
  }
  const count = tally.number + tally.boolean + tally.date + tally.text;
  const commonest = (["number", "boolean", "date"] as const).reduce((a, b) => (tally[b] > tally[a] ? b : a));
  return isTypedWithStrays(tally[commonest], count) || (count === 2 && hasNumberValue) ? commonest : "text";
}

function kindOf(cell: unknown): ColumnType {
  if (readNumber(cell) !== undefined) return "number";
  if (readBoolean(cell) !== undefined) return "boolean";
  return readDate(cell) === undefined ? "text" : "date";
}

/** Converts `cells` to `type`. A `Float64Array` of numbers is borrowed, not copied. */
export function readColumn(
  name: string,
  cells: ArrayLike<unknown>,
  type: ColumnType = inferType(cells),
  onInvalid: InvalidCellHandler = rejectCell,
): Column {
  if (type === "number" && cells instanceof Float64Array)
    return { name, type, values: cells, categories: [] };
  const indices = new Map<string, number>();
  const read = type === "text" ? (cell: unknown) => indexCategory(indices, cell) : READERS[type];
  const values = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const value = read(cells[row]);
    if (value === undefined) onInvalid({ column: name, row, cell: cells[row] }, type);
    values[row] = value ?? Number.NaN;
  }
  return type === "text"
    ? textColumn(name, values, [...indices.keys()])
    : { name, type, values, categories: [] };
}

function indexCategory(indices: Map<string, number>, cell: unknown): number | undefined {
  const text = readText(cell);
  if (typeof text !== "string") return text === null ? Number.NaN : undefined;
  const index = indices.get(text) ?? indices.size;
  if (index === indices.size) indices.set(text, index);
  return index;
}

/** A text column from indices into distinct `texts`. Sorting them keeps a model independent of row order. */
export function textColumn(name: string, indices: Float64Array, texts: readonly string[]): Column {
  const order = texts.map((_, index) => index).sort((a, b) => (texts[a] < texts[b] ? -1 : 1));
  const ranks = new Int32Array(texts.length);
  for (let rank = 0; rank < order.length; rank++) ranks[order[rank]] = rank;
  return {
    name,
    type: "text",
    values: recode(indices, ranks),
    categories: order.map((index) => texts[index]),
  };
}
