// What every model works on: the chosen columns and target, with a quarter of the rows held out.

import { featuresAt, type TargetValues } from "../../../addons/study/target.js";
import { takeRows } from "../../../bindings/data/list.js";
import { columnsOf } from "../../../bindings/data/table.js";
import { type Label, type Table, trainTestSplit } from "../../../bindings/index.js";
import type { Problem } from "../../shared/requests.js";
import { Latest } from "../latest.js";
import type { Run } from "../run.js";
import { readTable } from "./table.js";
import { readTarget, type Target } from "./target.js";

export const HELD_OUT = 0.25;

export interface Subset {
  readonly X: Table;
  readonly y: TargetValues;
  /** Their positions in the file. */
  readonly rows: Int32Array;
}

export interface Study {
  /** The whole table, as it was read. */
  readonly table: Table;
  readonly target: Target;
  readonly train: Subset;
  readonly test: Subset;
}

const latest = new Latest<Study>();

export function prepare(problem: Problem, run: Run): Promise<Study> {
  return latest.get(problem, async () => {
    const { table } = await readTable(problem.reading, run);
    run.step("Holding rows out");
    const target = await readTarget(table, problem.reading, problem.target, problem.task);
    const options = { testSize: HELD_OUT, stratify: target.task === "classification" };
    const split = trainTestSplit({ row: target.rows }, target.y, options);
    const columns = columnsOf(table.select(problem.columns));
    const [train, test] = [split.trainRows, split.testRows].map((positions): Subset => {
      const rows = takeRows(target.rows, positions);
      return { X: featuresAt(columns, rows), y: takeRows(target.y, positions) as TargetValues, rows };
    });
    return { table, target, train, test };
  });
}

export function commonestFirst(labels: readonly Label[]): Label[] {
  const counts = new Map<Label, number>();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a).map(([label]) => label);
}
