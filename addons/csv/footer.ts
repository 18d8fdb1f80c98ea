// Notices a last row that sums up or annotates the table. As data, it would be an outlier that no one sees.

import type { Column } from "../../bindings/data/column.js";
import type { Body } from "./body.js";
import { looksLikeValue } from "./evidence.js";
import { ambiguous, showRow } from "./messages.js";
import { filledCount, isBlank, type Row } from "./rows.js";

const TOTAL = /^((grand |sub)?totals?|sum|average|mean|summe|gesamt|totale|totaal|итого|合计|合計):?$/i;
/** A sum of fewer terms equals the last cell too often by chance. */
const MIN_TERMS = 5;

/** Goes by the row's wording, and so runs before its label can be taken for an invalid cell. */
export function checkFooterLabel({ lastRow, lines, width, countOf }: Body): void {
  if (lastRow === undefined || lines.length < 3) return;
  const { cells, followsEmptyRow } = lastRow;
  const j = cells.findIndex((cell) => !isBlank(cell));
  const label = cells[j]?.trim() ?? "";
  const isNote = followsEmptyRow && width > 2 && filledCount(lastRow) === 1 && !looksLikeValue(label);
  const isTotal = TOTAL.test(label) && cells.slice(j + 1).some(looksLikeValue);
  // A label that other rows have too is a category.
  if ((isNote || isTotal) && countOf(label, j) === 1) throw ambiguousFooter(lastRow);
}

/** Goes by arithmetic, for totals with no label or one in another language. */
export function checkFooterSums({ lastRow }: Body, columns: readonly Column[]): void {
  const filled = columns.filter(({ type, values }) => type === "number" && Number.isFinite(values.at(-1)));
  const sums = filled.filter(({ values }) => endsInSum(values)).length;
  const hasMissing = columns.some(({ values }) => Number.isNaN(values.at(-1)));
  if (lastRow && sums * 2 > filled.length && (sums > 1 || hasMissing)) throw ambiguousFooter(lastRow);
}

function endsInSum(values: Float64Array): boolean {
  let sum = 0;
  let terms = 0;
  for (let row = 0; row < values.length - 1; row++) {
    if (!values[row]) continue;
    sum += values[row];
    terms++;
  }
  return terms >= MIN_TERMS && Math.abs(sum - values[values.length - 1]) < 1e-6 * Math.abs(sum);
}

function ambiguousFooter(row: Row): Error {
  return ambiguous(
    `Line ${row.line} (${showRow(row)}) looks like totals or a note below the table.`,
    "skipFooter: 1 to leave it out, or skipFooter: 0 if it is data",
  );
}
