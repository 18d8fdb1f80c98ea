// Which rows have a target, and whether it holds classes or amounts.

import { allRows } from "../../bindings/base/arrays.js";
import { CoppiceError } from "../../bindings/base/errors.js";
import { counted, grouped, show, showList } from "../../bindings/base/text.js";
import { readsAsMissing } from "../../bindings/data/cells.js";
import type { Column } from "../../bindings/data/column.js";
import { checkSpellings, type Label, readClasses } from "../../bindings/data/labels.js";
import { readNumbers } from "../../bindings/data/numbers.js";
import { Table } from "../../bindings/data/table.js";
import { evidentTask, mayBeCodes, type Task } from "../../bindings/data/task.js";
import { takeColumn } from "../../bindings/data/written.js";
import type { Note } from "./notes.js";

export type TargetValues = readonly Label[] | Float64Array;

/** Up to this many different whole numbers may be classes, whatever their values. */
const FEW_VALUES = 10;
/** Text with more classes than this, and under two rows for each, names rows and not classes. */
const MANY_CLASSES = 20;

/** The rows that have a target. R writes NA for a missing label too, so such words name no class unless `isLiteral`. */
export function rowsWithTarget(
  { name, values, categories }: Column,
  isLiteral: boolean,
  notes: Note[],
): Int32Array {
  const isMissingWord = categories.map((text) => !isLiteral && readsAsMissing(text));
  const rows = allRows(values.length).filter(
    (row) => !Number.isNaN(values[row]) && !isMissingWord[values[row]],
  );
  if (rows.length === 0)
    throw new CoppiceError("TOO_FEW_ROWS", `No row has a value in ${show(name)}, the target.`);
  if (rows.length === values.length) return rows;
  const words = categories.filter((_, k) => isMissingWord[k]);
  notes.push({
    finding: `Left out ${counted(values.length - rows.length, "row")} with no ${show(name)}.`,
    remedy:
      words.length > 0
        ? { when: `If ${showList(words)} is a class`, action: "text", columns: [name] }
        : undefined,
  });
  return rows;
}

/** Each column keeps the invalid texts of all rows, because the model will also predict those with no target. */
export function featuresAt(columns: readonly Column[], rows: Int32Array): Table {
  const taken = columns.map((column) =>
    rows.length === column.values.length
      ? column
      : { ...takeColumn(column, rows), notation: column.notation },
  );
  return new Table(taken, rows.length);
}

/**
 * Codes such as 0, 1, 2 are read as classes. That is sound even for counts, as each gets its own probability, whereas
 * reading classes as amounts gives answers that mean nothing.
 */
export function chooseTask({ name, type }: Column, y: TargetValues, notes: Note[]): Task {
  if (type !== "number") return "classification";
  const values = [...new Set(y as Float64Array)].sort((a, b) => a - b);
  if (mayBeCodes(y)) {
    const range = `${values[0]} to ${values.at(-1)}`;
    notes.push({
      finding: `${show(name)} has whole numbers from ${range}, which are read as classes.`,
      remedy: { when: "If they are amounts", action: "regression", columns: [name] },
    });
    return "classification";
  }
  const task = evidentTask(y);
  if (task === "regression" && values.length <= FEW_VALUES && values.every(Number.isInteger)) {
    notes.push({
      finding: `${show(name)} has only ${showList(values)}, which are read as amounts.`,
      remedy: { when: "If they are classes", action: "classification", columns: [name] },
    });
  }
  return task;
}

/** Checks all of `y` at once, before any split could hide a fault. Returns its classes, or none for amounts. */
export function checkTarget({ name, type }: Column, y: TargetValues, task: Task): readonly Label[] {
  const refuse = (fault: string): CoppiceError =>
    new CoppiceError("INVALID_TARGET", `${show(name)}, the target, ${fault}`);
  if (type === "date")
    throw refuse("holds dates. Predict a number instead, such as the days from another date.");
  if (new Set<unknown>(y).size === 1)
    throw refuse(`is ${show(y[0])} in every row, so there is nothing to learn.`);
  if (task === "regression") {
    if (type === "text") throw refuse(`holds text, such as ${show(y[0])}, which is no amount.`);
    readNumbers(y, y.length);
    return [];
  }
  const { classes, indices } = readClasses(y, y.length);
  if (classes.length > Math.max(MANY_CLASSES, y.length / 2)) {
    throw refuse(
      `has ${grouped(classes.length)} different values in ${counted(y.length, "row")}: too many to be classes.`,
    );
  }
  checkSpellings(classes, indices);
  return classes;
}
