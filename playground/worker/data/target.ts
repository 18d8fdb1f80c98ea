// The rows that have a target, and the target as models take it.

import { formatNumber } from "../../../addons/plot/draw/numbers.js";
import type { Note } from "../../../addons/study/notes.js";
import { onRows } from "../../../addons/study/rows.js";
import { checkTarget, chooseTask, rowsWithTarget, type TargetValues } from "../../../addons/study/target.js";
import { counted, show } from "../../../bindings/base/text.js";
import { type Column, columnValues, numberColumn } from "../../../bindings/data/column.js";
import { formatDate } from "../../../bindings/data/describe.js";
import { columnsOf } from "../../../bindings/data/table.js";
import { timeScaleOf } from "../../../bindings/data/times.js";
import { takeColumn } from "../../../bindings/data/written.js";
import type { Label, Table, Task } from "../../../bindings/index.js";
import type { Reading } from "../../shared/requests.js";

/** Fewer would leave under two rows to score, or too few for five folds. */
const LEAST_ROWS = 8;
const DAY = 86_400_000;

export interface Target {
  readonly column: Column;
  readonly task: Task;
  readonly rows: Int32Array;
  readonly y: TargetValues;
  /** None for numbers. */
  readonly classes: readonly Label[];
  readonly scale: Scale;
  readonly notes: readonly Note[];
}

/** How the numbers that a model predicts are written. */
export interface Scale {
  /** Such as "minutes", or `""` for plain numbers. */
  readonly unit: string;
  /** Where the unit counts from, such as " since 2024-01-31". */
  readonly since: string;
  readonly write: ((value: number) => string) | null;
}

/** With no `task`, the target's values choose it. */
export async function readTarget(
  table: Table,
  reading: Reading,
  name: string,
  given: Task | null,
): Promise<Target> {
  const [column] = columnsOf(table.select(name));
  const notes: Note[] = [];
  const rows = rowsWithTarget(column, reading.byColumn.get(name)?.types === "text", notes);
  if (rows.length < LEAST_ROWS)
    throw new Error(
      `The table has ${counted(rows.length, "row")} with a target. It takes ${LEAST_ROWS} to fit a model and score it.`,
    );
  const { known, scale } = asNumbers(takeColumn(column, rows));
  const cells = columnValues(known) as TargetValues;
  const task = given ?? (scale.write ? "regression" : chooseTask(known, cells, notes));
  if (task === "classification" && scale.write)
    throw new Error(`${show(name)} holds times, which are not classes. Choose “numbers”.`);
  if (task === "regression" && known.type === "text")
    throw new Error(
      `${show(name)} holds text, such as ${show(cells[0])}. Choose “classes”, or make its Type “number” in the Table view.`,
    );
  const classes = await onRows(
    (row) => rows[row],
    () => checkTarget(known, cells, task),
  );
  if (scale.since) notes.push({ finding: `Models learn ${show(name)} as days${scale.since}.` });
  const y = task === "regression" ? known.values : Array.from<Label>(cells);
  return { column, task, rows, y, classes, scale, notes };
}

export function writePrediction({ task, scale }: Target, value: unknown): string {
  return task === "regression"
    ? (scale.write ?? ((each) => formatNumber(each, 4)))(value as number)
    : String(value);
}

/** The target's name for an axis. */
export function measureName({ column, scale }: Target): string {
  return scale.unit ? `${column.name}, in ${scale.unit}${scale.since}` : column.name;
}

/** Durations are minutes already. Dates become days from the first, so that errors and axes can be read. */
function asNumbers(column: Column): { known: Column; scale: Scale } {
  const times = timeScaleOf(column);
  if (!times) return { known: column, scale: { unit: "", since: "", write: null } };
  const { name, type, values } = column;
  const step = times.units.find((unit) => values.every((value) => times.isWhole(value, unit)));
  // `write` cuts a time off at `step`, so adding half of one rounds it.
  const write = (value: number): string => times.write(value + (step ?? 0) / 2, step);
  if (type !== "date") return { known: column, scale: { unit: "minutes", since: "", write } };
  const first = Math.floor(values.reduce((a, b) => Math.min(a, b)) / DAY) * DAY;
  return {
    known: numberColumn(
      name,
      values.map((value) => (value - first) / DAY),
    ),
    scale: { unit: "days", since: ` since ${formatDate(first)}`, write: (days) => write(first + days * DAY) },
  };
}
