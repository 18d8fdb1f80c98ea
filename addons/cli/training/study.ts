// From a file and flags to the rows and columns to learn from, with a note on each choice that was made for the user.

import { CoppiceError } from "../../../bindings/base/errors.js";
import { counted, show } from "../../../bindings/base/text.js";
import { type Column, columnValues } from "../../../bindings/data/column.js";
import { checkFinite } from "../../../bindings/data/features.js";
import type { Label } from "../../../bindings/data/labels.js";
import { ColumnIndex } from "../../../bindings/data/names.js";
import { columnsOf, type Table } from "../../../bindings/data/table.js";
import type { Task } from "../../../bindings/data/task.js";
import { takeColumn } from "../../../bindings/data/written.js";
import { readTable } from "../../files/read.js";
import { judgeId } from "../../study/ids.js";
import { findLeaks, type Leak, leakNotes } from "../../study/leaks.js";
import type { Note } from "../../study/notes.js";
import { onRows } from "../../study/rows.js";
import {
  checkTarget,
  chooseTask,
  featuresAt,
  rowsWithTarget,
  type TargetValues,
} from "../../study/target.js";
import { readingOptions, type TrainingFlags } from "../flags.js";
import type { Terminal } from "../terminal.js";
import { misuse } from "../wording.js";
import { noteText } from "./notes.js";

/** Some rows to learn from or to score. */
export interface Rows {
  readonly X: Table;
  readonly y: TargetValues;
  readonly groups: Float64Array | null;
  readonly time: Float64Array | null;
}

export interface Study extends Rows {
  readonly target: string;
  readonly task: Task;
  /** Empty for regression. */
  readonly classes: readonly Label[];
  readonly leaks: readonly Leak[];
  readonly notes: readonly Note[];
}

interface StudyFlags extends TrainingFlags {
  /** A column that is used whatever the other flags say. */
  readonly by?: string;
}

/** Prints its notes. Those on how far to trust a score are left out unless `isScored`. */
export async function prepareStudy(
  file: string,
  flags: StudyFlags,
  terminal: Terminal,
  isScored = true,
): Promise<Study> {
  const { target, columns, drop = [] } = flags;
  const keep = [flags.keep ?? [], flags.by ?? []].flat();
  const roles = [target, flags.groups, flags.time].filter((name) => name !== undefined);
  const isUsed = (name: string): boolean =>
    keep.includes(name) || ((columns?.includes(name) ?? true) && !drop.includes(name));
  terminal.status("Reading the file");
  const table = await readTable(terminal.source(file), {
    ...readingOptions(flags),
    needs: (name) => roles.includes(name) || isUsed(name),
    onNames: (names) => checkNames(names, flags),
  });
  const columnNamed = (name: string): Column => columnsOf(table.select(name))[0];
  const notes: Note[] = [];
  const targetColumn = columnNamed(target);
  const rows = rowsWithTarget(targetColumn, flags.types?.[target] === "text", notes);
  const y = columnValues(takeColumn(targetColumn, rows)) as TargetValues;
  const task = flags.task ?? chooseTask(targetColumn, y, notes);
  const isAskedFor = (name: string): boolean => keep.includes(name) || (columns?.includes(name) ?? false);
  const names = table.names.filter(
    (name) => name !== target && isUsed(name) && (name !== flags.groups || isAskedFor(name)),
  );
  const candidates = columnsOf(table.select(names));
  for (const { name, values } of candidates) checkFinite(name, values);
  notes.push(...invalidCellNotes(table, [...names, ...roles]));
  const features = candidates.filter((column) => {
    const isExempt = isAskedFor(column.name) || column.name === flags.time || candidates.length === 1;
    const finding = isExempt ? undefined : judgeId(column, flags.groups !== undefined);
    if (finding) notes.push(finding);
    return !finding?.isLeftOut;
  });
  if (features.length === 0)
    throw new CoppiceError("INVALID_INPUT", `No column is left to predict ${show(target)} from.`);
  const X = featuresAt(features, rows);
  const relation = (flag: "groups" | "time"): Float64Array | null =>
    flags[flag] === undefined ? null : relationOf(flag, takeColumn(columnNamed(flags[flag]), rows));
  const [classes, groups, time] = await onRows(
    (row) => rows[row],
    () => [checkTarget(targetColumn, y, task), relation("groups"), relation("time")] as const,
  );
  const values = task === "regression" ? Float64Array.from(y, Number) : Array.from<Label>(y);
  const leaks = isScored ? findLeaks(X, values, classes) : [];
  if (isScored) notes.push(...leakNotes(leaks, target), ...dateNotes(features, flags));
  for (const note of notes) terminal.note(`note: ${noteText(note)}`);
  return { X, y: values, groups, time, target, task, classes, leaks, notes };
}

function checkNames(names: readonly string[], flags: StudyFlags): void {
  const index = new ColumnIndex(names);
  for (const flag of ["target", "groups", "time", "columns", "drop", "keep", "by"] as const) {
    for (const name of [flags[flag] ?? []].flat()) {
      index.find(name, ` Check --${flag}.`);
      if (name === flags.target && flag !== "target" && flag !== "columns") {
        throw misuse(`${show(name)} is the target, so --${flag} cannot name it.`);
      }
    }
  }
}

function relationOf(flag: "groups" | "time", { name, type, values }: Column): Float64Array {
  const refuse = (fault: string): CoppiceError => new CoppiceError("INVALID_INPUT", `${show(name)} ${fault}`);
  if (flag === "time" && type === "text") throw refuse("holds text, but --time needs numbers or dates.");
  const row = values.findIndex(Number.isNaN);
  if (row >= 0)
    throw refuse(`is missing at row ${row} (counting from 0), but --${flag} needs a value in every row.`);
  if (values.every((value) => value === values[0]))
    throw refuse(`has one value, so --${flag} cannot hold any rows out.`);
  return values;
}

function invalidCellNotes({ invalidCells }: Table, names: readonly string[]): Note[] {
  const used = new Set(names);
  const cells = invalidCells.filter(({ column }) => used.has(column));
  if (cells.length === 0) return [];
  const [{ column, cell }] = cells;
  return [
    {
      finding: `Read ${counted(cells.length, "invalid cell")} as missing, such as ${show(cell)} in ${show(column)}.`,
    },
  ];
}

function dateNotes(features: readonly Column[], { time }: TrainingFlags): Note[] {
  const date = features.find(({ type }) => type === "date");
  if (!date || time !== undefined) return [];
  return [
    {
      finding: `Rows are held out at random, so the scores do not hold for later values of ${show(date.name)}.`,
      remedy: { when: "To score forecasts", action: "time", columns: [date.name] },
    },
  ];
}

/** The part of a command's JSON that says what it learned from. */
export function describeStudy({ X, target, task, classes, leaks, notes }: Study): object {
  return { target, task, classes, rows: X.rowCount, columns: X.names, leaks, notes: notes.map(noteText) };
}
