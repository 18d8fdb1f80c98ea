// What a model is fitted on: rows, their weights and a target.

import type { Features } from "../data/features.js";
import { checkSpellings, type Target } from "../data/labels.js";
import type { ColumnKey } from "../data/names.js";
import { withPresentRows } from "../data/present.js";
import { type Schema, trainingSource } from "../data/schema.js";
import type { Source } from "../data/source.js";
import type { TableInput } from "../data/table.js";
import { readTaggedTarget, type TaggedTarget } from "../data/target.js";
import type { Task } from "../data/task.js";
import type { Weights } from "../data/weights.js";
import type { EncodedColumn } from "./encode.js";

/** Held-out rows, on which a fit is scored but not trained. */
export interface Validation {
  X: TableInput;
  y: Target;
  sampleWeight?: Weights | null;
}

export interface EncodedColumns {
  readonly schema: Schema;
  readonly columns: readonly EncodedColumn[] | Features;
}

/** One from `readProblem` borrows the caller's arrays, so a fit reads or copies them before its first batch. */
export interface Problem {
  readonly source: Source;
  readonly y: unknown;
  /** All positive: a row of weight 0 is in no problem. */
  readonly weights: Float64Array | null;
  readonly groups?: unknown;
  readonly time?: unknown;
  /** For each of the caller's rows, its position here, or -1. Not set where these are other rows. */
  readonly positions?: Int32Array | null;
  readonly validation: Validation | null;
  /** Set in a part of a workflow, which has settled the task and checked the labels on the whole target. */
  readonly task: Task | null;
  /** `y`, if it has been read. */
  readonly target?: TaggedTarget;
  /** The columns as trees read them, where the rows are a sample of files that have settled the schema. */
  readonly settled?: EncodedColumns;
  /** The columns as trees read them, where fits on one table share the work of ranking them. */
  encode?(categorical: readonly ColumnKey[]): EncodedColumns;
}

export interface ProblemOptions {
  readonly sampleWeight?: Weights | null;
  readonly groups?: Target | null;
  readonly time?: Target | null;
  readonly validation?: Validation | null;
}

/** Calls `use` with the rows that have weight. Its errors name a row as the caller counts it. */
export function readProblem<Result>(
  X: unknown,
  y: unknown,
  { sampleWeight = null, groups, time, validation = null }: ProblemOptions,
  use: (problem: Problem) => Result,
): Result {
  return withPresentRows(X, sampleWeight, (rows, present) =>
    use({
      source: trainingSource(rows),
      get y() {
        return present.ofList(y, "y");
      },
      weights: present.weights,
      groups: groups && present.ofList(groups, "groups"),
      time: time && present.ofList(time, "time"),
      get positions() {
        return present.positions(this.source.rowCount);
      },
      validation,
      task: null,
    }),
  );
}

/** The problem's target, read for `task`. */
export function targetOf(problem: Problem, task: Task): TaggedTarget {
  if (problem.target && problem.task === task) return problem.target;
  const target = readTaggedTarget(task, problem.y, problem.source.rowCount);
  if (problem.task === null && target.kind !== "regression") checkSpellings(target.classes, target.indices);
  return target;
}
