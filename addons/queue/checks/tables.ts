// Checks the tables and problems that the codec has rebuilt.

import {
  arrayOf,
  aString,
  instanceOf,
  oneOf,
  orNull,
  rule,
  wholeNumber,
} from "../../../bindings/base/rules.js";
import { aColumnType } from "../../../bindings/data/column.js";
import { checkFinite } from "../../../bindings/data/features.js";
import { checkTableSize } from "../../../bindings/data/limits.js";
import { aClassList, aNotation, noClasses } from "../../../bindings/data/saved-rules.js";
import { SOURCE } from "../../../bindings/data/source.js";
import { Table } from "../../../bindings/data/table.js";
import { type TaggedTarget, targetKindOf } from "../../../bindings/data/target.js";
import { EncodedProblem } from "../../../bindings/engine/encoded-problem.js";
import type { FoldRows } from "../../../bindings/models/folds/cv.js";
import { checkFields, demand, isIndexBelow, numbers, rowsBelow } from "./rules.js";

export function checkTable(table: Table): void {
  demand(table instanceof Table && wholeNumber(0).accepts(table.rowCount), "its table");
  checkTableSize(table.rowCount, table.names.length);
  for (const column of table[SOURCE].columns ?? []) {
    checkFields("a column", column, {
      name: aString,
      type: aColumnType,
      categories: arrayOf(aString),
      notation: rule("a notation", (value) => value === undefined || aNotation.accepts(value)),
    });
    const isIndex = isIndexBelow(column.categories.length);
    const isValue = (value: number): boolean =>
      column.type !== "text" || isIndex(value) || Number.isNaN(value);
    checkFields("a column", column, { values: numbers(Float64Array, table.rowCount, isValue) });
    checkFinite(column.name, column.values);
  }
}

export function checkProblem(problem: EncodedProblem): void {
  demand(problem instanceof EncodedProblem, "its problem");
  const { table } = problem.table;
  checkTable(table);
  checkFields("its problem", problem.parts, { rows: orNull(rowsBelow(table.rowCount)) });
  const { rowCount, parts } = problem;
  demand(rowCount > 0 && table.names.length > 0, "its problem");
  checkTableSize(rowCount, table.names.length);
  checkFields("its problem", parts, {
    weights: orNull(numbers(Float64Array, rowCount, (weight) => weight > 0 && Number.isFinite(weight))),
    groups: orNull(numbers(Int32Array, rowCount, (group) => group >= 0)),
    time: orNull(numbers(Float64Array, rowCount, Number.isFinite)),
    positions: orNull(numbers(Int32Array, null, (row) => row >= -1 && row < rowCount)),
  });
  checkTarget(parts.target, rowCount);
  if (parts.validation === null) return;
  // The fit itself checks their targets and weights, as it does a user's.
  checkFields("its validation rows", parts.validation, { X: instanceOf(Table, "a table") });
  checkTable(parts.validation.X);
}

export function checkFolds(folds: readonly FoldRows[], rowCount: number): void {
  demand(Array.isArray(folds), "its list of folds");
  for (const fold of folds) {
    checkFields("a fold", fold, { train: rowsBelow(rowCount), test: rowsBelow(rowCount) });
    demand(fold.train.length > 0, '"train" of a fold');
  }
}

function checkTarget(target: TaggedTarget, rowCount: number): void {
  if (target?.kind === "regression") {
    const values = numbers(Float64Array, rowCount, Number.isFinite);
    checkFields("its target", target, { classes: noClasses, values });
    return;
  }
  checkFields("its target", target, { classes: aClassList });
  checkFields("its target", target, {
    kind: oneOf(targetKindOf(target.classes.length)),
    indices: numbers(Int32Array, rowCount, isIndexBelow(target.classes.length)),
  });
}
