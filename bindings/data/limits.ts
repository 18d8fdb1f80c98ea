import { CoppiceError } from "../base/errors.js";
import { grouped } from "../base/text.js";

/** The largest sizes that Coppice accepts. They follow from WebAssembly's 4 GiB of memory; see docs/limits.md. */
export const LIMITS = Object.freeze({
  rows: 5_000_000,
  columns: 1_000_000,
  cells: 200_000_000,
  classes: 10_000,
  /** Per column. Rarer categories are pooled, not refused. */
  categories: 1_024,
  trees: 1_000_000,
  /** Over all the trees of a model. */
  nodes: 100_000_000,
  /** Room for that many nodes. */
  modelBytes: 2 ** 32 - 1,
});

/** An imported model cannot pool a column's categories. With the index of all others, these fill a kernel's 16 bits. */
export const MAX_IMPORTED_CATEGORIES = 65_535;

export function checkLimit(what: string, size: number, limit: number, advice: string): void {
  if (size <= limit) return;
  throw new CoppiceError(
    "LIMIT_EXCEEDED",
    `This needs ${grouped(size)} ${what}, but the limit is ${grouped(limit)}. ${advice}`,
  );
}

export function checkTableSize(rowCount: number, columnCount: number): void {
  checkLimit("rows", rowCount, LIMITS.rows, "Take a sample of the rows, or work in batches.");
  checkLimit("columns", columnCount, LIMITS.columns, "Select fewer columns.");
  if (rowCount * columnCount <= LIMITS.cells) return;
  const cells = `cells (${grouped(rowCount)} rows by ${grouped(columnCount)} columns)`;
  checkLimit(cells, rowCount * columnCount, LIMITS.cells, "Use fewer rows or columns.");
}
