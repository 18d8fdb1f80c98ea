// A table whose columns of numbers are ranked once, for all the fits on it.
//
// A fit on some of its rows gets the very codes that those rows alone would give: the table's ranks, renumbered to skip
// the unused ones. That takes one pass and no sort, and keeps histograms dense. Categories are chosen anew from those rows.

import type { Column } from "../data/column.js";
import { type Field, learnField } from "../data/field.js";
import type { ColumnKey } from "../data/names.js";
import { findCategorical, learnSchema, Schema } from "../data/schema.js";
import { columnsSource } from "../data/source.js";
import { columnsOf, hasNames, type Table } from "../data/table.js";
import { takeColumn } from "../data/written.js";
import { type Kernels, withExtras } from "../runtime/extras.js";
import { copyIn } from "../runtime/memory.js";
import { type EncodedColumn, encodeInPlace } from "./encode.js";
import type { EncodedColumns } from "./problem.js";

export class EncodedTable {
  /** `ranked` is keyed by a column's values, which tables with some of the same columns share. */
  constructor(
    readonly table: Table,
    private readonly ranked = new Map<Float64Array, EncodedColumn>(),
  ) {}

  select(columns: readonly ColumnKey[]): EncodedTable {
    return new EncodedTable(this.table.select(columns), this.ranked);
  }

  /** The schema that `rows` teach, and their codes. */
  encode(rows: Int32Array, categorical: readonly ColumnKey[]): EncodedColumns {
    const isNamed = hasNames(this.table);
    const coded = findCategorical(this.table.names, categorical);
    return withExtras((space, kernels) => {
      const encoder = kernels.createEncoder(rows.length);
      const rowsAddress = space.put(rows);
      const parts = columnsOf(this.table).map((column, j): [Field, EncodedColumn] => {
        if (column.type !== "text" && !coded.has(j) && !column.notation?.invalid) {
          const optional = isNamed && hasMissing(column.values, rows);
          const field = { ...learnField(column, false, null), optional };
          return [field, copyOf(this.#encodeRows(column, encoder, rowsAddress))];
        }
        const source = columnsSource([takeColumn(column, rows)], rows.length, isNamed);
        const { schema, features } = learnSchema(source, coded.has(j) ? [0] : []);
        features.writeColumn(kernels.encoderCells(encoder), 0);
        return [{ ...schema.fields[0], name: column.name }, copyOf(encodeInPlace(encoder))];
      });
      return {
        schema: new Schema({ hasNames: isNamed, fields: parts.map(([field]) => field) }),
        columns: parts.map(([, encoded]) => encoded),
      };
    });
  }

  #encodeRows({ values: cells }: Column, encoder: number, rows: number): EncodedColumn {
    const { codes, values } =
      this.ranked.get(cells) ?? withExtras((_, kernels) => this.#rank(cells, kernels));
    return withExtras((space, { encodeRows }) => {
      const ranks = space.reserve(4 * (values.length + 1));
      const width = codes.length / cells.length;
      return encodeInPlace(
        encoder,
        encodeRows(encoder, rows, space.put(codes), width, space.put(values), values.length, ranks),
      );
    });
  }

  #rank(cells: Float64Array, { createEncoder, encoderCells }: Kernels): EncodedColumn {
    const encoder = createEncoder(cells.length);
    copyIn(encoderCells(encoder), cells);
    const encoded = copyOf(encodeInPlace(encoder));
    this.ranked.set(cells, encoded);
    return encoded;
  }
}

function hasMissing(values: Float64Array, rows: Int32Array): boolean {
  return values.includes(Number.NaN) && rows.some((row) => Number.isNaN(values[row]));
}

function copyOf({ codes, values }: EncodedColumn): EncodedColumn {
  return { codes: codes.slice(), values: values.slice() };
}
