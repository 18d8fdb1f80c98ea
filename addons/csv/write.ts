// Columns of results as CSV, in which no text can become a spreadsheet's formula.

import { formatDate } from "../../bindings/data/describe.js";

export interface OutputColumn {
  readonly name: string;
  readonly cells: ArrayLike<unknown>;
}

/** What a spreadsheet would run. A lone sign is not. */
const FORMULA = /^[\t\r]|^\s*[=+\-@＝＋－＠]./s;
/** A signed number, however its digits are grouped, is only ever a number. */
const NUMBER = /^[+-][\d.,]*\d[\d.,]*(e[+-]?\d+|%)?$/i;
const CHUNK_CELLS = 2 ** 15;

export function csvHeader(columns: readonly OutputColumn[]): string {
  return `${columns.map(({ name }) => csvCell(name)).join()}\n`;
}

export function csvRows(columns: readonly OutputColumn[], start: number, end: number): string {
  let text = "";
  for (let row = start; row < end; row++) {
    for (let j = 0; j < columns.length; j++) text += (j > 0 ? "," : "") + csvCell(columns[j].cells[row]);
    text += "\n";
  }
  return text;
}

/** The rows as several texts, because one could be too long for a string. */
export function* rowChunks(
  columns: readonly OutputColumn[],
  rowCount: number,
  format = csvRows,
): Generator<string> {
  const step = Math.ceil(CHUNK_CELLS / columns.length);
  for (let start = 0; start < rowCount; start += step)
    yield format(columns, start, Math.min(start + step, rowCount));
}

function csvCell(cell: unknown): string {
  if (typeof cell === "number") return Number.isNaN(cell) ? "" : String(cell);
  if (cell instanceof Date) return formatDate(cell.getTime());
  if (typeof cell !== "string") return String(cell ?? "");
  const text = FORMULA.test(cell) && !NUMBER.test(cell) ? `'${cell}` : cell;
  // Some spreadsheets also split cells at semicolons and tabs.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Appends `_` to a copied column that is named like an answer, as when a file of predictions is predicted again. */
export function withFreeNames(
  copied: readonly OutputColumn[],
  answers: readonly OutputColumn[],
): OutputColumn[] {
  const own = new Set(answers.map(({ name }) => name));
  const taken = new Set([...own, ...copied.map(({ name }) => name)]);
  return copied.map(({ name, cells }) => {
    let free = name;
    while (own.has(name) && taken.has(free)) free += "_";
    return { name: free, cells };
  });
}
