// A row of weight 0 is absent. Every call that takes weights drops such rows here, before it reads any of their cells.

import { allRows } from "../base/arrays.js";
import { CoppiceError } from "../base/errors.js";
import { renumberRows } from "../base/text.js";
import { toSource } from "./forms.js";
import { checkLength, takeRows, toList } from "./list.js";
import { columnsSource, SOURCE, type Source } from "./source.js";
import type { TableInput } from "./table.js";
import { readWeights } from "./weights.js";
import { takeColumn } from "./written.js";

/** The rows that have weight, among `rowCount`. */
export class PresentRows {
  /** Their weights, all positive, or `null` when none were given. */
  readonly weights: Float64Array | null;
  readonly #rowCount: number;
  /** `null` when all are present. */
  readonly #rows: Int32Array | null;

  constructor(sampleWeight: unknown, rowCount: number) {
    const weights = readWeights(sampleWeight, rowCount);
    this.#rowCount = rowCount;
    this.#rows = weights?.includes(0) ? allRows(rowCount).filter((row) => weights[row] > 0) : null;
    this.weights = weights && this.ofList(weights, "sampleWeight");
  }

  /** For each of the caller's rows, its position among these, or -1. */
  positions(rowCount: number): Int32Array {
    if (this.#rows === null) return allRows(rowCount);
    const positions = new Int32Array(this.#rowCount).fill(-1);
    for (const [position, row] of this.#rows.entries()) positions[row] = position;
    return positions;
  }

  /** These rows of a list with one value per row. `name` is what errors call it. */
  ofList<List>(list: List, name: string): List {
    if (this.#rows === null) return list;
    const cells = toList(list, name, "INVALID_TARGET");
    checkLength(name, cells.length, this.#rowCount);
    return takeRows(cells, this.#rows) as List;
  }

  /** These rows of a table. Columns that have no type yet get theirs from these rows alone. */
  ofTable(source: Source): TableInput {
    const rows = this.#rows;
    if (rows === null) return { [SOURCE]: source };
    if (source.columns) {
      const columns = source.columns.map((column) => takeColumn(column, rows));
      return { [SOURCE]: columnsSource(columns, rows.length, source.names !== null) };
    }
    const cells = (j: number): ArrayLike<unknown> => takeRows(source.cells(j), rows);
    const records = source.records && takeRows(source.records, rows);
    return { [SOURCE]: { ...source, rowCount: rows.length, cells, records, dense: undefined } };
  }

  /** Runs `work` on these rows, and makes its errors name a row as the caller counts it. */
  run<Result>(work: () => Result): Result {
    return this.#rows === null ? work() : inRows(this.#rows, work);
  }
}

/** Runs `work` on these `rows` of a table, and makes its errors name a row by its place in the whole table. */
export function inRows<Result>(rows: Int32Array, work: () => Result): Result {
  const renumber = (error: unknown): never => {
    // An error with a cause comes from a part, such as a fold, and says how it counts.
    if (!(error instanceof CoppiceError) || error.cause !== undefined) throw error;
    throw new CoppiceError(
      error.code,
      renumberRows(error.message, (row) => rows[row] ?? row),
    );
  };
  try {
    const result = work();
    return result instanceof Promise ? (result.catch(renumber) as Result) : result;
  } catch (error) {
    return renumber(error);
  }
}

/** Calls `use` with the rows of `X` that have weight. It takes the same rows of its other inputs from `present`. */
export function withPresentRows<Result>(
  X: unknown,
  sampleWeight: unknown,
  use: (X: TableInput, present: PresentRows) => Result,
): Result {
  if (sampleWeight === null) return use(X as TableInput, new PresentRows(null, 0));
  const source = toSource(X);
  const present = new PresentRows(sampleWeight, source.rowCount);
  return present.run(() => use(present.ofTable(source), present));
}
