// What permutation importance and partial dependence share: both predict altered copies of the rows.

import { CoppiceError } from "../base/errors.js";
import { show } from "../base/text.js";
import type { Column } from "../data/column.js";
import { conform } from "../data/conform.js";
import { columnsOf, hasNames, Table, type TableInput } from "../data/table.js";
import { type Estimator, isEstimator } from "../models/base/estimator.js";
import { stateOf } from "../models/base/model.js";

/** `X` in the columns that `model` was fitted on. It may borrow from `X`. */
export function fittedColumns(owner: string, model: Estimator, X: TableInput): Table {
  if (!isEstimator(model)) {
    throw new CoppiceError("INVALID_INPUT", `${owner} takes a fitted model, but got ${show(model)}.`);
  }
  const table = conform(stateOf(model).schema, X);
  if (table.rowCount === 0)
    throw new CoppiceError("TOO_FEW_ROWS", `${owner}: X has no rows. Pass at least one.`);
  return table;
}

/** `table` with some columns' values replaced. */
export function withValues(table: Table, replaced: ReadonlyMap<number, Partial<Column>>): Table {
  const columns = columnsOf(table).map((column, j) =>
    replaced.has(j) ? { ...column, ...replaced.get(j) } : column,
  );
  return new Table(columns, table.rowCount, hasNames(table));
}
