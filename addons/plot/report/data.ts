// What the rows hold.

import { counted } from "../../../bindings/base/text.js";
import type { Cell, Column, ColumnType } from "../../../bindings/data/column.js";
import { summarise } from "../../../bindings/data/describe.js";
import { columnsOf } from "../../../bindings/data/table.js";
import { formatInstant, formatNumber, formatShare } from "../draw/numbers.js";
import type { Subject } from "./findings.js";
import { explained, type Html, html, type Part, paragraph, section, table } from "./html.js";
import type { Importance } from "./importance.js";

/** A table of more than twice this many columns shows this many, and folds the rest. */
const OPEN_COLUMNS = 10;
const MAX_COLUMNS = 200;
const MAX_CELL_CHARACTERS = 40;

const TYPES: Record<ColumnType, string> = {
  number: "Numbers",
  text: "Text",
  boolean: "Yes or no",
  date: "Dates",
};

/** `spread` describes the target. */
export function dataSection({ X }: Subject, { ranked }: Importance, spread: string): Html {
  const order = [...new Set([...ranked.map(({ column }) => column), ...X.names.keys()])];
  const columns = columnsOf(X);
  const rows = order.slice(0, MAX_COLUMNS).map((j) => describe(columns[j]));
  const listed = (own: Part[][]): Html => table(["Column", "Values", "Missing"], own, 2);
  const folded = rows.length > 2 * OPEN_COLUMNS ? rows.splice(OPEN_COLUMNS) : [];
  return section(
    "The data",
    paragraph(
      `The model reads ${counted(columns.length, "column")}${columns.length > 1 ? ", listed with the most important first" : ""}.`,
      spread,
    ),
    listed(rows),
    folded.length > 0 &&
      html`<details><summary>${`The next ${counted(folded.length, "column")}`}</summary>${listed(folded)}</details>`,
  );
}

function describe(column: Column): Part[] {
  const { name, type, missing, min, max } = summarise(column);
  const share = (count: number): string => formatShare(count / column.values.length);
  let values = min === null ? "None" : `${formatCell(min)} to ${formatCell(max)}`;
  if (min !== null && type === "boolean") values = `Yes in ${share(column.values.filter(Boolean).length)}`;
  if (min !== null && type === "text") {
    const all = commonest(column);
    const first = all
      .slice(0, 3)
      .map(({ code, count }) => `${formatCell(column.categories[code])} (${share(count)})`);
    values = `${first.join(", ")}${all.length > 3 ? ` and ${counted(all.length - 3, "other")}` : ""}`;
  }
  return [explained(name, TYPES[type]), values, share(missing)];
}

/** The categories that a text column's rows have, the commonest first. */
export function commonest({ values, categories }: Column): { code: number; count: number }[] {
  const counts = new Int32Array(categories.length);
  for (const code of values) if (code >= 0) counts[code]++;
  return Array.from(counts, (count, code) => ({ code, count }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
}

export function formatCell(cell: Cell): string {
  if (cell instanceof Date) return formatInstant(cell.getTime());
  if (typeof cell === "number") return formatNumber(cell, 4);
  const characters = Array.from(String(cell));
  return characters.length > MAX_CELL_CHARACTERS
    ? `${characters.slice(0, MAX_CELL_CHARACTERS).join("")}…`
    : String(cell);
}
