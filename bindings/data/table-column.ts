// Makes a table's column from cells in memory.

import { CoppiceError } from "../base/errors.js";
import { isMissing } from "./cells.js";
import { type Column, type ColumnType, columnValues } from "./column.js";
import type { InvalidCell } from "./convert.js";
import { readColumn } from "./infer.js";
import { LIMITS } from "./limits.js";
import { notationOf } from "./notation.js";
import { type Source, sourceColumn } from "./source.js";
import { IN_MEMORY, withWritten, writtenOf } from "./written.js";

/** Column `j`, with values of its own. Invalid cells are added to `invalid`, if that is given, and become missing. */
export function tableColumn(
  source: Source,
  j: number,
  name: string,
  type: ColumnType | undefined,
  invalid?: InvalidCell[],
): Column {
  const ready = source.columns?.[j];
  if (ready && (type ? type === ready.type || type === "text" : !invalid)) {
    return sourceColumn(source, j, name, type);
  }
  const written = ready && writtenOf(ready);
  const origin = { ...(written?.origin ?? IN_MEMORY), dropsInvalid: invalid !== undefined };
  if (ready && !type && !ready.unsettled)
    return { ...ready, name, written: written && { ...written, origin } };
  const cells = ready ? columnValues(ready) : source.cells(j);
  const hasText = !ArrayBuffer.isView(cells) && Array.prototype.some.call(cells, isText);
  const declared = ready && !ready.unsettled ? ready.type : source.declaredType?.(j);
  const alone: Source = { ...source, columns: undefined, cells: () => cells, declaredType: () => declared };
  const start = invalid?.length;
  let column: Column;
  try {
    column = sourceColumn(alone, j, name, type, invalid && ((cell) => void invalid.push(cell)));
  } catch (error) {
    if (type || !hasText || !(error instanceof CoppiceError)) throw error;
    column = { ...readColumn(name, cells, "text"), unsettled: { code: error.code, message: error.message } };
  }
  if (!hasText) return owned(column);
  if (column.type === "text") return withWritten(column, origin);
  const texts = invalid?.slice(start).flatMap(({ cell }) => (typeof cell === "string" ? cell.trim() : []));
  const notation = { ...column.notation, ...notationOf({ invalid: invalidTexts(texts ?? []) }) };
  return withWritten({ ...column, notation }, origin, cells);
}

/** The invalid texts that a model will remember as missing. */
export function invalidTexts(texts: readonly string[]): string[] {
  return [...new Set(texts)].slice(0, LIMITS.categories).sort();
}

/** A number column may still be the caller's own array. */
export function owned(column: Column): Column {
  return column.type === "number" ? { ...column, values: column.values.slice() } : column;
}

function isText(cell: unknown): boolean {
  return typeof cell === "string" && !isMissing(cell);
}
