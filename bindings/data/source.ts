// `X` in any form, seen as columns of raw cells.

import { readNumber } from "./cells.js";
import { type Column, type ColumnType, columnValues, settled } from "./column.js";
import type { InvalidCellHandler } from "./convert.js";
import { inferType, readColumn } from "./infer.js";

export interface Source {
  /** `null` when columns are known by position alone. */
  readonly names: readonly string[] | null;
  readonly rowCount: number;
  readonly columnCount: number;
  /** Set where the columns are an object's keys, whose order means nothing. */
  readonly isUnordered?: boolean;
  /** The rows, where they are records. */
  readonly records?: readonly Record<string, unknown>[];
  cells(index: number): ArrayLike<unknown>;
  /** The type that the input itself declares for a column. */
  declaredType?(index: number): ColumnType | undefined;
  /** The columns of a `Table`, which need no reading. */
  readonly columns?: readonly Column[];
  /** Every cell, row after row, when all are plain numbers. */
  dense?(): ArrayLike<number> | undefined;
}

/** The key under which a `Table` offers itself as a source. */
export const SOURCE = Symbol.for("coppice.source");

/** Columns that are a valid `X`, as a `Table` is. They spare a bundle that class. */
export interface SourceHolder {
  readonly [SOURCE]: Source;
}

/** Column `index` as `type`, or as the type that it appears to have. A table's may be unsettled. */
export function sourceColumn(
  source: Source,
  index: number,
  name: string,
  type?: ColumnType,
  onInvalid?: InvalidCellHandler,
): Column {
  const ready = source.columns?.[index];
  if (ready && type === undefined) return { ...ready, name };
  if (ready && type === ready.type) return { ...ready, name, unsettled: undefined };
  const cells = ready ? columnValues(ready) : source.cells(index);
  if (ready && type === "text") return { ...readColumn(name, cells, type), notation: ready.notation };
  const declared = ready?.type ?? source.declaredType?.(index);
  if (type === "number") {
    // A whole column of booleans or dates converts. One such cell among numbers is invalid.
    const own = declared ?? (startsWithNumber(cells) ? type : inferType(cells));
    if (own === "boolean" || own === "date") return { ...readColumn(name, cells, own, onInvalid), type };
  }
  if (type === "text" && declared === "date") {
    return readColumn(name, columnValues(readColumn(name, cells, declared, onInvalid)), type);
  }
  return readColumn(name, cells, type ?? declared, onInvalid);
}

/** Whether some of the rows come from a sampler. */
export function isResampled({ columns }: Source): boolean {
  return columns?.some((column) => column.isResampled) ?? false;
}

function startsWithNumber(cells: ArrayLike<unknown>): boolean {
  return Number.isFinite(readNumber(cells[0]));
}

export function columnsSource(columns: readonly Column[], rowCount: number, hasNames: boolean): Source {
  const names = hasNames ? columns.map(({ name }) => name) : null;
  return {
    names,
    rowCount,
    columnCount: columns.length,
    columns,
    cells: (j) => columnValues(settled(columns[j])),
  };
}
