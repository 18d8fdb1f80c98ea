// The impurities that a tree compares at one node, for users who want to check a split by hand.

import { sum } from "../base/arrays.js";
import { CoppiceError } from "../base/errors.js";
import { check, type OptionRules, resolveOptions } from "../base/options.js";
import { Run } from "../base/progress.js";
import { aFiniteNumber, anyOf, arrayOf, aString, oneOf } from "../base/rules.js";
import type { Cell } from "../data/column.js";
import type { Target } from "../data/labels.js";
import { type List, toList } from "../data/list.js";
import { withPresentRows } from "../data/present.js";
import { trainingSource } from "../data/schema.js";
import { Table, type TableInput } from "../data/table.js";
import { inferTask } from "../data/task.js";
import { SAMPLE_WEIGHT, type Weights } from "../data/weights.js";
import { Criterion } from "../generated/kernels.js";
import { stateOf } from "../models/base/model.js";
import { Conditions } from "../models/trees/conditions.js";
import { DecisionTreeClassifier, DecisionTreeRegressor } from "../models/trees/decision-tree.js";
import { readTrainingSet, type TrainingSet } from "../models/trees/training.js";
import type { TreeModelState } from "../predictor/trees.js";
import { withExtras } from "../runtime/extras.js";
import { copyOut } from "../runtime/memory.js";

type SplitCriterion = "gini" | "entropy" | "squared_error";

export interface ImpurityOptions {
  /** Default `"gini"` where `y` is text, booleans or has two values, and otherwise `"squared_error"`. */
  criterion?: SplitCriterion | "log_loss" | null;
  sampleWeight?: Weights | null;
}

/** The impurity that is left after each possible cut through one column. */
export interface ImpurityCurve {
  criterion: SplitCriterion;
  /** The midpoints between neighbouring values, ascending. */
  thresholds: Float64Array;
  /** For each threshold, the two sides' impurities, averaged by weight. */
  impurities: Float64Array;
  /** The impurity with no split. */
  baseline: number;
  /** The lowest point of the curve; `null` for a constant column. */
  best: { threshold: number; impurity: number } | null;
}

/** One column's best split. */
export interface ColumnSplit {
  feature: string;
  /** Which rows go left, in words. */
  condition: string;
  /** `null` for a text column. For dates it is in milliseconds since 1970, and for durations in minutes. */
  threshold: number | null;
  /** The categories that go left; `null` unless the column is text. */
  categories: string[] | null;
  /** The two sides' impurities, averaged by weight. */
  impurity: number;
  /** The impurity before the split, minus the impurity after it. */
  gain: number;
  leftRows: number;
  rightRows: number;
}

const RULES: OptionRules<ImpurityOptions> = {
  criterion: [oneOf("gini", "entropy", "log_loss", "squared_error", null), null],
  sampleWeight: SAMPLE_WEIGHT,
};

/**
 * The weighted mean impurity of the two sides of a split at `x <= cutoff`. For text, `cutoff` is the category or
 * categories on one side. Missing values go to the side that gives the lower impurity, as in a tree.
 *
 * @example splitImpurity([1, 2, 3, 4], [0, 0, 1, 0], 2.5); // 0.25
 */
export function splitImpurity(
  x: List<Cell>,
  y: Target,
  cutoff: number | string | readonly string[],
  options?: ImpurityOptions,
): number {
  check("splitImpurity", "cutoff", anyOf(aFiniteNumber, aString, arrayOf(aString)), cutoff);
  return withTarget("splitImpurity", { x }, y, options, (rows, target) => {
    const column = Table.from(rows, typeof cutoff === "number" ? {} : { types: { x: "text" } });
    const chosen = new Set([cutoff].flat());
    const sides =
      typeof cutoff === "number"
        ? column.numbers("x").map((value) => (Number.isNaN(value) ? value : Number(value > cutoff)))
        : Array.from(column.column("x") as string[], (text) =>
            text === null ? null : Number(!chosen.has(text)),
          );
    const { best, baseline, apart } = curve("splitImpurity", { x: sides }, target);
    return best?.impurity ?? Math.min(baseline, apart);
  });
}

/**
 * `splitImpurity` at every threshold that a tree would try.
 *
 * @example impurityCurve([1, 2, 3, 4], [0, 0, 1, 1]).best; // { threshold: 2.5, impurity: 0 }
 */
export function impurityCurve(x: List<Cell>, y: Target, options?: ImpurityOptions): ImpurityCurve {
  return withTarget("impurityCurve", { x }, y, options, (rows, target) => {
    const { apart, ...result } = curve("impurityCurve", rows, target);
    return result;
  });
}

/** Each column's best split, the best first. A tree's root takes the first. Constant columns are left out. */
export function bestSplits(X: TableInput, y: Target, options?: ImpurityOptions): ColumnSplit[] {
  return withTarget("bestSplits", X, y, options, (rows, target) => splitsOf(Table.from(rows), target));
}

function splitsOf(table: Table, { criterion, labels, sampleWeight }: SplitTarget): ColumnSplit[] {
  const stump =
    criterion === "squared_error"
      ? new DecisionTreeRegressor({ maxDepth: 1, maxExactCategories: null })
      : new DecisionTreeClassifier({ criterion, maxDepth: 1, maxExactCategories: null });
  const splits = table.names.flatMap((feature) => {
    const { tree } = stump.fit(table.select(feature), labels as Target, { sampleWeight });
    if (tree.nodeCount === 1) return [];
    const { schema, ensemble } = stateOf<TreeModelState>(stump);
    const [whole, left, right] = tree.impurity.map(
      (impurity, node) => impurity * tree.weightedNNodeSamples[node],
    );
    const weight = tree.weightedNNodeSamples[0];
    return {
      feature,
      condition: new Conditions(ensemble.members[0].nodes, schema.fields).of(0)[0],
      threshold: Number.isNaN(tree.threshold[0]) ? null : tree.threshold[0],
      categories: tree.categoriesLeft(0),
      impurity: (left + right) / weight,
      gain: Math.max(whole - left - right, 0) / weight,
      leftRows: tree.nNodeSamples[1],
      rightRows: tree.nNodeSamples[2],
    };
  });
  return splits.sort((a, b) => a.impurity - b.impurity);
}

interface SplitTarget {
  readonly criterion: SplitCriterion;
  readonly labels: ArrayLike<unknown>;
  readonly sampleWeight: Float64Array | null;
}

/** Calls `use` with the rows that have weight, and the criterion that suits their target. */
function withTarget<Result>(
  owner: string,
  X: TableInput,
  y: Target,
  options: ImpurityOptions | undefined,
  use: (X: TableInput, target: SplitTarget) => Result,
): Result {
  const { criterion, sampleWeight } = resolveOptions(owner, RULES, options);
  return withPresentRows(X, sampleWeight, (rows, present) => {
    const labels = toList(present.ofList(y, "y"), "y", "INVALID_TARGET");
    const remedy = 'Set the option criterion to "gini" for classes, or to "squared_error" for amounts.';
    const chosen = criterion ?? (inferTask(labels, remedy) === "classification" ? "gini" : "squared_error");
    return use(rows, {
      criterion: chosen === "log_loss" ? "entropy" : chosen,
      labels,
      sampleWeight: present.weights,
    });
  });
}

/** `apart` is the impurity with the missing values on one side and all the others on the other. */
function curve(
  owner: string,
  X: TableInput,
  { criterion, labels, sampleWeight }: SplitTarget,
): ImpurityCurve & { apart: number } {
  const task = criterion === "squared_error" ? "regression" : "classification";
  const training = readTrainingSet(
    task,
    { categorical: [] },
    { source: trainingSource(X), y: labels, weights: sampleWeight, groups: null, validation: null, task },
    new Run(true),
  );
  if (training.schema.fields[0].type === "text") {
    throw new CoppiceError("INVALID_INPUT", `${owner}: x is text, which has no thresholds. Use bestSplits.`);
  }
  const column = training.features().column(0);
  const missingRight = impuritiesAlong(column, training, criterion);
  const { values } = missingRight;
  const missingCount = values.reduce((count, value) => count + Number(Number.isNaN(value)), 0);
  const lowered = column.map((value) => (Number.isNaN(value) ? Number.NEGATIVE_INFINITY : value));
  const missingLeft = missingCount > 0 ? impuritiesAlong(lowered, training, criterion) : missingRight;
  const [thresholds, impurities] = withExtras((space, { keepCuts }) => {
    const lists = [values, missingRight.impurities, missingLeft.impurities.subarray(missingCount)];
    const [cuts, losses, otherLosses] = lists.map((each) => space.put(each));
    const count = keepCuts(cuts, values.length, losses, otherLosses);
    return [cuts, losses].map((address) => copyOut(Float64Array, address, count));
  });
  const lowest = impurities.reduce((at, impurity, i) => (impurity < impurities[at] ? i : at), 0);
  return {
    criterion,
    thresholds,
    impurities,
    baseline: missingRight.impurities[0],
    best: thresholds.length > 0 ? { threshold: thresholds[lowest], impurity: impurities[lowest] } : null,
    apart: missingLeft.impurities[missingCount],
  };
}

/** The column's sorted values, and at index `i` the impurity when the lowest `i` of them go left. */
function impuritiesAlong(
  column: Float64Array,
  { dataset: { targets, weights, classCount } }: TrainingSet,
  criterion: SplitCriterion,
): { values: Float64Array; impurities: Float64Array } {
  const rowCount = column.length;
  const total = sum(weights);
  return withExtras((space, { splitLosses }) => {
    const [values, ownTargets, ownWeights] = [column, targets, weights].map((each) => space.put(each));
    const losses = space.reserve(8 * (rowCount + 1));
    splitLosses(values, ownTargets, ownWeights, rowCount, Criterion[criterion], classCount, losses);
    return {
      values: copyOut(Float64Array, values, rowCount),
      impurities: copyOut(Float64Array, losses, rowCount + 1).map((loss) => loss / total),
    };
  });
}
