// Columns of results as a JSON object a line.

import type { OutputColumn } from "../../csv/write.js";

export function jsonRows(columns: readonly OutputColumn[], start: number, end: number): string {
  const keys = columns.map(({ name }) => `${JSON.stringify(name)}:`);
  let text = "";
  for (let row = start; row < end; row++) {
    text += `{${columns.map(({ cells }, j) => keys[j] + jsonCell(cells[row])).join()}}\n`;
  }
  return text;
}

function jsonCell(cell: unknown): string {
  return typeof cell === "bigint" ? String(cell) : JSON.stringify(cell ?? null);
}
