// Reads Apache Arrow tables by their shape, so that the package does not depend on Arrow.

import type { Source } from "./source.js";

/** The part of an Apache Arrow table that Coppice reads. */
export interface ArrowTable {
  readonly numRows: number;
  readonly schema: {
    readonly fields: readonly { readonly name: string; readonly type: { readonly typeId: number } }[];
  };
  getChildAt(index: number): Iterable<unknown> | null;
}

/** Type ids from Arrow's schema. Dates and timestamps iterate as milliseconds, and decimals unscaled. */
const DECIMAL = 7;
const DATE = 8;
const TIMESTAMP = 10;

export function isArrowTable(value: object): value is ArrowTable {
  const { getChildAt, schema } = value as Partial<ArrowTable>;
  return typeof getChildAt === "function" && Array.isArray(schema?.fields);
}

export function arrowSource(table: ArrowTable): Source {
  const { fields } = table.schema;
  return {
    names: fields.map(({ name }) => name),
    rowCount: table.numRows,
    columnCount: fields.length,
    cells(j) {
      const cells = Array.from(table.getChildAt(j) ?? []);
      const { typeId, scale = 0 } = fields[j].type as { typeId: number; scale?: number };
      return typeId === DECIMAL ? cells.map((cell) => cell && Number(`${cell}e${-scale}`)) : cells;
    },
    declaredType: (j) => ([DATE, TIMESTAMP].includes(fields[j].type.typeId) ? "date" : undefined),
  };
}
