// Settles a column's type from its cells, and converts cells to a type.

import { CoppiceError } from "../base/errors.js";
import { show } from "../base/text.js";
import {
  type CellReader,
  isCode,
  isGap,
  isPlaceholder,
  READERS,
  readBoolean,
  readDate,
  readNumber,
  readText,
} from "./cells.js";
import { type Column, type ColumnType, numberColumn, recode } from "./column.js";
import { type DurationFormat, impliesSeconds, readDuration } from "./durations.js";

/** Up to this share of a column may be strays. With more, the column is text. */
export const MAX_STRAY_SHARE = 0.05;

/** A cell that does not fit its column's type. `row` counts from 0. */
export interface InvalidCell {
  readonly column: string;
  readonly row: number;
  readonly cell: unknown;
}

export type InvalidCellHandler = (invalid: InvalidCell, type: ColumnType) => void;

function rejectCell({ column, row, cell }: InvalidCell, type: ColumnType): never {
  const content = type === "text" ? "text" : `${type}s`;
  throw new CoppiceError(
    "INVALID_CELL",
    `Column ${show(column)} holds ${content}, but row ${row} (counting from 0) has ${show(cell)}. Correct the ` +
      `cell. To take it as a gap, or the column as text, use Table.from with onInvalid: "missing" or types.`,
  );
}

/**
 * The kind that all of a column's cells have but for a few strays; else "text". `kindOf` need not know gaps.
 * `counts` says how many of the `rowCount` rows each cell stands for.
 */
export function commonKind<Cell, Kind extends string>(
  cells: ArrayLike<Cell>,
  kindOf: (cell: Cell) => Kind | "number" | "text",
  rowCount = cells.length,
  counts?: ArrayLike<number>,
): Kind | "number" | "text" {
  const tally = new Map<Kind | "number", number>();
  let [numbers, codes, texts, placeholders] = [0, 0, 0, 0];
  let hasFraction = false;
  let hasNumberValue = false;
  for (let i = 0; i < cells.length; i++) {
    const cell = cells[i];
    const count = counts ? counts[i] : 1;
    const kind = kindOf(cell);
    if (kind === "number") {
      numbers += count;
      if (isCode(cell)) codes += count;
      hasNumberValue ||= typeof cell === "number";
      hasFraction ||= typeof cell === "string" ? /[.,]\d*[1-9]/.test(cell) : Number(cell) % 1 !== 0;
    } else if (kind !== "text") tally.set(kind, (tally.get(kind) ?? 0) + count);
    else if (isPlaceholder(cell)) placeholders += count;
    else if (!isGap(cell)) texts += count;
    if (texts > Math.max(1, rowCount * MAX_STRAY_SHARE)) return "text";
  }
  let [commonest, fitting]: [Kind | "number", number] = ["number", numbers];
  let filled = numbers + texts;
  for (const [kind, count] of tally) {
    filled += count;
    if (count > fitting) [commonest, fitting] = [kind, count];
  }
  if (fitting === 0) return texts + placeholders > 0 ? "text" : "number";
  // One code marks whole numbers as codes, but does not turn measurements into categories.
  if (commonest === "number" && codes > (hasFraction ? numbers * MAX_STRAY_SHARE : 0)) return "text";
  // Placeholders are strays however many they are. In a short column, so is a single cell over the share.
  const strays = filled - fitting;
  const isLoneStray = strays === 1 && (fitting > 1 || hasNumberValue);
  return isLoneStray || strays <= filled * MAX_STRAY_SHARE ? commonest : "text";
}

export function inferType(cells: ArrayLike<unknown>): ColumnType {
  return isNumberArray(cells) ? "number" : commonKind(cells, typeOfCell);
}

function typeOfCell(cell: unknown): ColumnType {
  const number = readNumber(cell);
  if (number !== undefined) return Number.isNaN(number) ? "text" : "number";
  if (readBoolean(cell) !== undefined) return "boolean";
  return readDate(cell) === undefined ? "text" : "date";
}

function isNumberArray(cells: ArrayLike<unknown>): cells is ArrayLike<number> {
  return ArrayBuffer.isView(cells) && typeof cells[0] !== "bigint";
}

/** Durations that could as well be times of day, such as 10:30, are not taken for m:ss. */
function areDurations(cells: ArrayLike<unknown>): boolean {
  const kindOf = (cell: unknown) => (readDuration(cell, "m:ss") === undefined ? "text" : "duration");
  return commonKind(cells, kindOf) === "duration" && Array.prototype.some.call(cells, impliesSeconds);
}

/** Converts `cells` to `given`, or to the type that they appear to have. A `Float64Array` is borrowed, not copied. */
export function readColumn(
  name: string,
  cells: ArrayLike<unknown>,
  given?: ColumnType,
  onInvalid: InvalidCellHandler = rejectCell,
): Column {
  const type = given ?? inferType(cells);
  if (type === "number" && isNumberArray(cells)) {
    return numberColumn(name, cells instanceof Float64Array ? cells : new Float64Array(cells));
  }
  if (type !== "text")
    return { name, type, values: convert(name, cells, type, READERS[type], onInvalid), categories: [] };
  if (given === undefined && areDurations(cells)) return durationColumn(name, cells, "m:ss", onInvalid);
  const indices = new Map<string, number>();
  const values = convert(name, cells, type, (cell) => indexCategory(indices, cell), onInvalid);
  return textColumn(name, values, [...indices.keys()]);
}

/** A number among the durations is minutes already. */
export function durationReader(format: DurationFormat): CellReader {
  return (cell) => readDuration(cell, format) ?? readNumber(cell);
}

export function durationColumn(
  name: string,
  cells: ArrayLike<unknown>,
  durations: DurationFormat,
  onInvalid: InvalidCellHandler = rejectCell,
): Column {
  return {
    ...numberColumn(name, convert(name, cells, "number", durationReader(durations), onInvalid)),
    durations,
  };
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
