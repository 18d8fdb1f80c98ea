// What the page needs to know of a file before any model: its columns, and what the target is like.

import { findLeaks, type Leak } from "../../../addons/study/leaks.js";
import type { Note } from "../../../addons/study/notes.js";
import { featuresAt } from "../../../addons/study/target.js";
import { counted, show } from "../../../bindings/base/text.js";
import type { Label, Table, Task } from "../../../bindings/index.js";
import { faultOf } from "../../shared/fault.js";
import type { Reading } from "../../shared/requests.js";
import { Latest } from "../latest.js";
import type { Run } from "../run.js";
import { type ColumnFacts, describeColumns } from "./columns.js";
import { commonestFirst, HELD_OUT } from "./study.js";
import { everyColumn, readTable } from "./table.js";
import { readTarget } from "./target.js";

/** `null` leaves a choice to the data. */
export interface SummaryRequest {
  readonly reading: Reading;
  readonly target: string | null;
  readonly task: Task | null;
}

export interface Summary {
  readonly rowCount: number;
  readonly isParquet: boolean;
  readonly nested: readonly string[];
  readonly columns: readonly ColumnFacts[];
  readonly target: string;
  /** A text says why the target cannot be learned. */
  readonly facts: TargetFacts | string;
}

export interface TargetFacts {
  readonly task: Task;
  /** The commonest first. */
  readonly classes: readonly Label[];
  readonly trainCount: number;
  readonly testCount: number;
  readonly notes: readonly Note[];
  readonly leaks: readonly Leak[];
}

const latestColumns = new Latest<ColumnFacts[]>();

export async function summarise(request: SummaryRequest, run: Run): Promise<Summary> {
  const { table, isParquet, nested } = await readTable(request.reading, run);
  run.step("Checking the columns");
  const columns = await latestColumns.get(request.reading, () => describeColumns(table, request.reading));
  const target = request.target ?? columns.findLast(({ kind }) => kind !== "empty")?.name ?? table.names[0];
  let facts: Summary["facts"];
  try {
    facts = await describeTarget(table, columns, target, request);
  } catch (error) {
    facts = faultOf(error).message;
  }
  return { rowCount: table.rowCount, isParquet, nested, columns, target, facts };
}

async function describeTarget(
  table: Table,
  columns: readonly ColumnFacts[],
  name: string,
  request: SummaryRequest,
): Promise<TargetFacts> {
  if (columns.length < 2)
    throw new Error(
      `The table has ${counted(columns.length, "column")}, but a model needs a target and another. Check its Separator in the Table view.`,
    );
  const own = columns.find((column) => column.name === name);
  if (!own) throw new Error(`The table no longer has a column ${show(name)}. Choose another target.`);
  if (own.fault) throw new Error(`${show(name)} waits for your answer in the Table view.`);
  const { task, rows, y, classes, notes } = await readTarget(table, request.reading, name, request.task);
  const others = everyColumn(table).filter((_, j) => columns[j] !== own && !columns[j].fault);
  const testCount = Math.ceil(HELD_OUT * rows.length);
  return {
    task,
    classes: task === "classification" ? commonestFirst(y as Label[]) : [],
    trainCount: rows.length - testCount,
    testCount,
    notes,
    leaks: others.length > 0 ? findLeaks(featuresAt(others, rows), y, classes) : [],
  };
}
