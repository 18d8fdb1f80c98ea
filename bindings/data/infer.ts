// Settles a column's type from its cells.

import { CoppiceError } from "../base/errors.js";
import { show } from "../base/text.js";
import { readBoolean, readDate, readNumber, readsAsMissing } from "./cells.js";
import type { Column, ColumnType } from "./column.js";
import {
  convertColumn,
  type InvalidCellHandler,
  indexTexts,
  isNumberArray,
  rejectCell,
  textColumn,
} from "./convert.js";
import { impliesSeconds } from "./durations.js";
import { areManyValues, commonKind } from "./kinds.js";
import { readingColumn, readSpellings, type Spellings } from "./readings.js";
import { isCenturyOpen } from "./written-times.js";

export function inferType(cells: ArrayLike<unknown>): ColumnType {
  return isNumberArray(cells) ? "number" : commonKind(cells, typeOfCell);
}

function typeOfCell(cell: unknown): ColumnType {
  const number = readNumber(cell);
  if (number !== undefined) return Number.isNaN(number) ? "text" : "number";
  if (readBoolean(cell) !== undefined) return "boolean";
  return readDate(cell) === undefined ? "text" : "date";
}

/** Converts `cells` to `given`, or to the type that they appear to have. */
export function readColumn(
  name: string,
  cells: ArrayLike<unknown>,
  given?: ColumnType,
  onInvalid: InvalidCellHandler = rejectCell,
): Column {
  const type = given ?? inferType(cells);
  if (given || type !== "text") return convertColumn(name, cells, type, onInvalid);
  const { positions, texts } = indexTexts(name, cells, onInvalid);
  return readWritten(name, positions, texts, onInvalid) ?? textColumn(name, positions, texts);
}

/**
 * Reads texts such as "$1,200" or "31/01/2024" as values, if they are too many to be categories. Durations are values
 * however few, unless they could as well be times of day, such as 10:30.
 */
function readWritten(
  name: string,
  positions: Float64Array,
  distinct: readonly string[],
  onInvalid: InvalidCellHandler,
): Column | undefined {
  const isMany = areManyValues(distinct.length, positions.length);
  if (!isMany && !distinct.some(impliesSeconds)) return undefined;
  const spellings = toSpellings(positions, distinct);
  const readings = readSpellings(spellings, {});
  if (!readings || !(isMany || readings.kind === "duration")) return undefined;
  const [reading] = readings.best;
  const { texts, indices } = spellings;
  const open =
    readings.kind === "date" ? texts.findIndex((text, i) => isCenturyOpen(text, reading.values[i])) : -1;
  const doubtful = Math.max(readings.disputed, open);
  if (doubtful >= 0) {
    throw new CoppiceError(
      "INVALID_CELL",
      `Column ${show(name)} holds ${readings.kind}s, but ${show(texts[doubtful])} can be read in two ways. Pass ` +
        "numbers or Dates, read the file with readCsv, or take the column as text with types in Table.from.",
    );
  }
  const column = readingColumn(name, spellings, readings, reading, readings.proven);
  column.values.forEach((value, row) => {
    const cell = texts[indices[row]];
    if (Number.isNaN(value) && !readsAsMissing(cell)) onInvalid({ column: name, row, cell }, column.type);
  });
  return column;
}

function toSpellings(positions: Float64Array, distinct: readonly string[]): Spellings {
  const texts = [...distinct.map((text) => text.trim()), ""];
  const indices = Int32Array.from(positions.map((i) => (Number.isNaN(i) ? distinct.length : i)));
  const counts = new Int32Array(texts.length);
  for (const i of indices) counts[i]++;
  return { texts, counts, indices };
}
