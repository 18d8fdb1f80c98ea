// Summarises and prints tables.

import { counted, rounded } from "../base/text.js";
import { type Column, type ColumnType, cellAt } from "./column.js";

const SHOWN_ROWS = 10;
const SHOWN_COLUMNS = 12;
const SHOWN_CHARACTERS = 24;

export interface ColumnSummary {
  name: string;
  type: ColumnType;
  missing: number;
  /** The lowest value; for text, the first in sort order. `null` when every cell is missing. */
  min: number | string | boolean | Date | null;
  max: number | string | boolean | Date | null;
  /** The number of different texts. Text columns only. */
  categories?: number;
}

export function summarise(column: Column): ColumnSummary {
  const { name, type, values } = column;
  let missing = 0;
  let lowest = 0;
  let highest = 0;
  values.forEach((value, row) => {
    if (Number.isNaN(value)) {
      missing++;
      return;
    }
    if (!(values[lowest] <= value)) lowest = row;
    if (!(values[highest] >= value)) highest = row;
  });
  const at = (row: number): ColumnSummary["min"] => (missing < values.length ? cellAt(column, row) : null);
  const summary = { name, type, missing, min: at(lowest), max: at(highest) };
  return type === "text" ? { ...summary, categories: new Set(values).size - Math.sign(missing) } : summary;
}

/** An instant as ISO 8601 text, without the time when that is midnight UTC. */
export function formatDate(milliseconds: number): string {
  return (new Date(milliseconds).toJSON() ?? String(milliseconds)).replace("T00:00:00.000Z", "");
}

/** `text` with each ISO instant in it written shorter: "2024-01-31 12:00". */
export function shortenInstants(text: string): string {
  return text.replace(/T(\d\d:\d\d\S*?)(?:(?::00)?\.000)?Z/g, " $1");
}

export function formatTable(columns: readonly Column[], rowCount: number): string {
  const rows = Array.from({ length: Math.min(rowCount, SHOWN_ROWS) }, (_, row) => row);
  const blocks = columns.slice(0, SHOWN_COLUMNS).map((column) => {
    const texts = [
      column.name,
      column.unsettled ? "unsettled" : column.type,
      ...rows.map((row) => formatCell(column, row)),
    ].map(shorten);
    const width = Math.max(...texts.map((text) => text.length));
    return texts.map((text) => (column.type === "number" ? text.padStart(width) : text.padEnd(width)));
  });
  const lines = (blocks[0] ?? []).map((_, line) => blocks.map((block) => block[line]).join("  "));
  const hidden = [
    rowCount > SHOWN_ROWS && counted(rowCount - SHOWN_ROWS, "more row"),
    columns.length > SHOWN_COLUMNS && counted(columns.length - SHOWN_COLUMNS, "more column"),
  ].filter(Boolean);
  return [
    `Table: ${counted(rowCount, "row")}, ${counted(columns.length, "column")}`,
    ...lines.map((line) => line.trimEnd()),
    ...(hidden.length > 0 ? [`… ${hidden.join(", ")}`] : []),
    ...columns.flatMap(({ unsettled }) => unsettled?.message ?? []).slice(0, 1),
  ].join("\n");
}

function formatCell(column: Column, row: number): string {
  const cell = cellAt(column, row);
  if (cell instanceof Date) return formatDate(cell.getTime());
  return typeof cell === "number" ? rounded(cell) : String(cell);
}

/** Line breaks and terminal escapes in a cell would break the layout. */
function shorten(text: string): string {
  const line = text.replace(/\p{Cc}/gu, " ");
  return line.length > SHOWN_CHARACTERS ? `${line.slice(0, SHOWN_CHARACTERS - 1)}…` : line;
}
