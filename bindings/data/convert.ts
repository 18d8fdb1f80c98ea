// Converts cells to a type that is known.

import { CoppiceError } from "../base/errors.js";
import { show } from "../base/text.js";
import { type CellReader, READERS, readText } from "./cells.js";
import { type Column, type ColumnType, numberColumn, recode } from "./column.js";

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
      `cell. To take it as missing, or the column as text, use Table.from with onInvalid: "missing" or types.`,
  );
}

export function isNumberArray(cells: ArrayLike<unknown>): cells is ArrayLike<number> {
  return ArrayBuffer.isView(cells) && typeof cells[0] !== "bigint";
}

/** A `Float64Array` is borrowed, not copied. */
export function convertColumn(
  name: string,
  cells: ArrayLike<unknown>,
  type: ColumnType,
  onInvalid: InvalidCellHandler = rejectCell,
): Column {
  if (type === "number" && isNumberArray(cells)) {
    return numberColumn(name, cells instanceof Float64Array ? cells : new Float64Array(cells));
  }
  if (type !== "text")
    return { name, type, values: convert(name, cells, type, READERS[type], onInvalid), categories: [] };
  const { positions, texts } = indexTexts(name, cells, onInvalid);
  return textColumn(name, positions, texts);
}

/** The distinct texts, in the order in which they first come, and each cell's position among them. */
export function indexTexts(
  name: string,
  cells: ArrayLike<unknown>,
  onInvalid: InvalidCellHandler,
): { positions: Float64Array; texts: string[] } {
  const indices = new Map<string, number>();
  const positions = convert(name, cells, "text", (cell) => indexCategory(indices, cell), onInvalid);
  return { positions, texts: [...indices.keys()] };
}

function convert(
  name: string,
  cells: ArrayLike<unknown>,
  type: ColumnType,
  read: CellReader,
  onInvalid: InvalidCellHandler,
): Float64Array {
  const values = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const value = read(cells[row]);
    if (value === undefined) onInvalid({ column: name, row, cell: cells[row] }, type);
    values[row] = value ?? Number.NaN;
  }
  return values;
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

/** A text column of what `decode` makes of `cells`. Codes repeat, so each distinct one is turned into text once. */
export function convertCodes(
  name: string,
  cells: ArrayLike<unknown>,
  decode: (cell: unknown) => unknown,
): Column {
  const places = new Map<unknown, number>();
  const positions = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const place = places.get(cells[row]) ?? places.size;
    if (place === places.size) places.set(cells[row], place);
    positions[row] = place;
  }
  const distinct = convertColumn(name, Array.from(places.keys(), decode), "text", (invalid, type) =>
    rejectCell({ ...invalid, row: positions.indexOf(invalid.row) }, type),
  );
  return { ...distinct, values: recode(positions, distinct.values) };
}
