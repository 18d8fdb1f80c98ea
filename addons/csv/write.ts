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

function csvCell(cell: unknown): string {
  if (typeof cell === "number") return Number.isNaN(cell) ? "" : String(cell);
  if (cell instanceof Date) return formatDate(cell.getTime());
  if (typeof cell !== "string") return String(cell ?? "");
  const text = FORMULA.test(cell) && !NUMBER.test(cell) ? `'${cell}` : cell;
  // Some spreadsheets also part cells at semicolons and tabs.
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** A copied column makes way for an answer of the same name, as when a file of predictions is predicted again. */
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
