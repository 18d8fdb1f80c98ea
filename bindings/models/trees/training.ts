// Reads and checks what a tree model is fitted on.

import { CoppiceError } from "../../base/errors.js";
import type { Run } from "../../base/progress.js";
import { anyOf, arrayOf, oneOf, type Rule, recordOf } from "../../base/rules.js";
import { counted, show } from "../../base/text.js";
import type { Features } from "../../data/features.js";
import type { Label } from "../../data/labels.js";
import { ColumnIndex, type ColumnKey } from "../../data/names.js";
import { learnSchema, type Schema } from "../../data/schema.js";
import { SOURCE } from "../../data/source.js";
import { targetKindOf } from "../../data/target.js";
import type { Task } from "../../data/task.js";
import { applyClassWeights, type ClassWeight, classWeightsOf } from "../../data/weights.js";
import type { DatasetInput } from "../../engine/dataset.js";
import { type EncodedColumns, type Problem, targetOf } from "../../engine/problem.js";
import { keepRates } from "./undersampling.js";

/** By position or by name: 1 if predictions may only rise with a column, -1 if they may only fall, 0 for free. */
export type MonotonicConstraints = readonly number[] | Readonly<Record<string, number>> | null;

const aDirection: Rule<number> = oneOf(-1, 0, 1);
export const MONOTONIC = [anyOf(arrayOf(aDirection), recordOf(aDirection), oneOf(null)), null] as const;

/** The options that shape the training data. */
export interface DataOptions {
  readonly categorical: readonly ColumnKey[];
  readonly classWeight?: ClassWeight | "balanced_subsample";
  readonly monotonicCst?: MonotonicConstraints;
  readonly criterion?: string;
  readonly bootstrap?: boolean;
  readonly undersample?: boolean;
}

export interface TrainingSet {
  readonly schema: Schema;
  /** The cells. Where fits share an encoded table, they are read on each call. */
  features(): Features;
  /** Empty for regression. */
  readonly classes: readonly Label[];
  /** The caller's weights, all positive, before class weights. */
  readonly sampleWeight: Float64Array | null;
  /** By class, what `classWeight` multiplies a row's weight by. */
  readonly classWeights: ArrayLike<number> | null;
  /** The rows that class weights leave with some weight. */
  readonly usableRowCount: number;
  readonly dataset: DatasetInput;
}

export function readTrainingSet(task: Task, options: DataOptions, problem: Problem, run: Run): TrainingSet {
  const target = targetOf(problem, task);
  const { classes } = target;
  const labels = target.kind === "regression" ? undefined : target;
  const targets = target.kind === "regression" ? target.values : new Float64Array(target.indices);
  const rowCount = targets.length;
  const sampleWeight = problem.weights;
  const { classWeight = null, bootstrap, undersample } = options;
  const isPerTree = classWeight === "balanced_subsample" && bootstrap === true;
  const classWeights = labels
    ? classWeightsOf(classWeight === "balanced_subsample" ? "balanced" : classWeight, labels, sampleWeight)
    : null;
  const weighted = applyClassWeights(classWeights, targets, sampleWeight);
  const weights = isPerTree ? sampleWeight : weighted;
  const { schema, columns } = readColumns(problem, options.categorical, weights, run);
  const features = (): Features =>
    "rowCount" in columns ? columns : schema.read({ [SOURCE]: problem.source });
  const dataset: DatasetInput = {
    columns,
    categoryCounts: schema.fields.map(({ type, categories }) =>
      type === "text" ? categories.length + 1 : 0,
    ),
    directions: readDirections(options.monotonicCst ?? null, schema, classes.length),
    targets,
    weights: weights ?? new Float64Array(rowCount).fill(1),
    classCount: classes.length,
    keepRates: undersample && weighted ? keepRates(targets, weighted, classes.length) : null,
    byTarget: options.criterion === "absolute_error",
  };
  const usableRowCount = weights?.reduce((count, weight) => count + Number(weight > 0), 0) ?? rowCount;
  return { schema, features, classes, sampleWeight, classWeights, usableRowCount, dataset };
}

/** Ranking a shared table is left to workers too, and a class of weight 0 takes rows out of it. */
function readColumns(
  problem: Problem,
  categorical: readonly ColumnKey[],
  weights: Float64Array | null,
  run: Run,
): EncodedColumns {
  if (problem.settled) return problem.settled;
  if (problem.encode && run.isInline && !weights?.includes(0)) return problem.encode(categorical);
  const { schema, features } = learnSchema(problem.source, categorical, weights);
  return { schema, columns: features };
}

export function requireTwoClasses(kind: string, classes: readonly Label[]): void {
  if (classes.length > 1) return;
  throw new CoppiceError(
    "INVALID_TARGET",
    `${kind} needs at least two classes, but y has only ${show(classes[0])}.`,
  );
}

/** A Poisson model predicts a positive mean count. */
export function checkCounts({ targets, weights }: DatasetInput): void {
  const row = targets.findIndex((target) => target < 0);
  if (row < 0 && targets.some((target, i) => target > 0 && weights[i] > 0)) return;
  const found = row < 0 ? "y is 0 in every row" : `y has ${targets[row]} at row ${row}`;
  throw new CoppiceError(
    "INVALID_TARGET",
    `${found}, but "poisson" needs counts: none negative and some positive.`,
  );
}

function readDirections(
  constraints: MonotonicConstraints,
  { names, fields }: Schema,
  classCount: number,
): number[] {
  const directions = names.map(() => 0);
  if (constraints === null) return directions;
  const refuse = (reason: string): CoppiceError =>
    new CoppiceError("INVALID_OPTION", `monotonicCst ${reason}`);
  const isList = Array.isArray(constraints);
  if (isList && constraints.length !== names.length) {
    throw refuse(
      `has ${counted(constraints.length, "value")} for ${counted(names.length, "column")}. Give one each.`,
    );
  }
  const index = new ColumnIndex(names);
  for (const [key, direction] of Object.entries(constraints)) {
    const j = isList ? Number(key) : index.find(key, " Check the option monotonicCst.");
    if (direction === 0) continue;
    if (targetKindOf(classCount) === "multiclass")
      throw refuse(`needs regression or two classes, but y has ${classCount} classes.`);
    if (fields[j].type === "text")
      throw refuse(`constrains ${show(names[j])}, which is text and has no order.`);
    directions[j] = direction;
  }
  return directions;
}
