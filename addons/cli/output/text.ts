// Results for people to read.

import { grouped } from "../../../bindings/base/text.js";
import { printable } from "../terminal.js";

const MAX_CELL_CHARACTERS = 48;

/** A figure that the rows do not define. */
const NONE = "–";

/** Three decimals below 10, and four significant digits from there on. */
export function figure(value: number | null | undefined): string {
  if (value === null || value === undefined || Number.isNaN(value)) return NONE;
  const size = Math.abs(value);
  if (size >= 1e15 || (size < 0.01 && size > 0)) return value.toPrecision(3);
  if (size >= 999.95) return grouped(Math.round(value));
  return size < 10 ? value.toFixed(3) : value.toPrecision(4);
}

/** A score that lies around 0 to 1, where nothing past three decimals matters. */
export function decimals(value: number | null): string {
  return value === null ? NONE : Math.abs(value) < 0.0005 ? "0.000" : value.toFixed(3);
}

export function percent(share: number | null, digits = 1): string {
  return share === null || Number.isNaN(share) ? NONE : `${(100 * share).toFixed(digits)}%`;
}

/** Aligned columns under a header. `sides` has an `l` or an `r` for each, and those it leaves out are to the right. */
export function table(header: readonly string[], rows: readonly (readonly string[])[], sides = "l"): string {
  const cells = [header, ...rows].map((row) => row.map(shortened));
  const widths = header.map((_, j) => cells.reduce((width, row) => Math.max(width, row[j].length), 0));
  const padded = (cell: string, j: number): string =>
    sides[j] === "l" ? cell.padEnd(widths[j]) : cell.padStart(widths[j]);
  return cells.map((row) => `  ${row.map(padded).join("  ")}`.trimEnd()).join("\n");
}

function shortened(cell: string): string {
  const line = printable(cell).replaceAll("\n", " ");
  return line.length > MAX_CELL_CHARACTERS ? `${line.slice(0, MAX_CELL_CHARACTERS - 1)}…` : line;
}
