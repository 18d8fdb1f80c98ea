// The options that trees and forests share, and their translation for the core.

import { type OptionRules, RANDOM_STATE, type Resolved } from "../../base/options.js";
import { deriveSeed } from "../../base/random.js";
import {
  anyOf,
  aShare,
  numberFrom,
  oneOf,
  orNull,
  type Rule,
  rule,
  shape,
  wholeNumber,
} from "../../base/rules.js";
import type { ColumnKey } from "../../data/names.js";
import { CATEGORICAL } from "../../data/schema.js";
import { Criterion, type GrowSettings } from "../../generated/kernels.js";
import { checkCounts, MONOTONIC, type MonotonicConstraints, type TrainingSet } from "./training.js";

/** A count of at least 2, a share between 0 and 1, `{ count }` for any count, or everything: `"all"` or `null`. */
export type Amount = number | { readonly count: number } | "all" | null;

export type ClassCriterion = "gini" | "entropy" | "log_loss";
export type RegressionCriterion = "squared_error" | "absolute_error" | "poisson";

/** `"best"` tries every threshold of a column, and `"random"` one. */
export type Splitter = "best" | "random";

export interface GrowthOptions {
  /** The most splits from the root to a leaf. Default `null`, no limit. */
  maxDepth?: number | null;
  /** The fewest rows that a node needs to be split, as a count or a share of all rows. Default 2. */
  minSamplesSplit?: number;
  /** The fewest rows in a leaf, as a count or a share of all rows. Default 1. */
  minSamplesLeaf?: number;
  /** The least share of the total weight in a leaf. Default 0. */
  minWeightFractionLeaf?: number;
  /** How many columns are drawn at each split. Default `"sqrt"` for forest classifiers and otherwise `"all"`. */
  maxFeatures?: Amount | "sqrt" | "log2";
  /**
   * A column with more categories is guarded against overfitting: its best subset is used only if the categories differ
   * significantly. `null` turns the guard off. Default 32, and 8 in forests.
   */
  maxExactCategories?: number | null;
  /** The most leaves; the splits that gain most are made first. Default `null`, no limit. */
  maxLeafNodes?: number | null;
  /** A split must lower the whole tree's impurity by at least this much. Default 0. */
  minImpurityDecrease?: number;
  /** Prunes every branch that lowers impurity by no more than this per extra leaf. Default 0, no pruning. */
  ccpAlpha?: number;
  /** Columns that predictions may only rise (1) or fall (-1) with, by position or name. Default `null`. */
  monotonicCst?: MonotonicConstraints;
  /** Columns of numeric codes to treat as categories. Text columns always are. Default none. */
  categorical?: readonly ColumnKey[];
  /** The seed. Default 0. */
  randomState?: number;
}

/** How the core is told "no limit". */
export const UNLIMITED = 2 ** 31 - 1;

const anAmountShape = anyOf(wholeNumber(2), aShare, shape({ count: wholeNumber(1) }), oneOf("all", null));

/** JavaScript cannot tell a count of 1 from a share of 1.0, so a bare 1 is refused. */
export const anAmount: Rule<Amount> = rule(
  'a count of at least 2, a share between 0 and 1, "all" for everything, or { count: 1 } for just one',
  anAmountShape.accepts,
);

export const aFeatureAmount = anyOf(oneOf("sqrt", "log2"), anAmount);

export const CLASS_CRITERION = [oneOf("gini", "entropy", "log_loss"), "gini"] as const;
export const REGRESSION_CRITERION = [
  oneOf("squared_error", "absolute_error", "poisson"),
  "squared_error",
] as const;

export function growthRules(
  maxFeatures: "sqrt" | "all",
  maxExactCategories: number,
): OptionRules<GrowthOptions> {
  return {
    maxDepth: [orNull(wholeNumber(1)), null],
    minSamplesSplit: [anyOf(wholeNumber(2), aShare), 2],
    minSamplesLeaf: [anyOf(wholeNumber(1), aShare), 1],
    minWeightFractionLeaf: [numberFrom(0, 0.5), 0],
    maxFeatures: [aFeatureAmount, maxFeatures],
    maxLeafNodes: [orNull(wholeNumber(2)), null],
    minImpurityDecrease: [numberFrom(0), 0],
    ccpAlpha: [numberFrom(0), 0],
    maxExactCategories: [orNull(wholeNumber(0)), maxExactCategories],
    monotonicCst: MONOTONIC,
    categorical: CATEGORICAL,
    randomState: RANDOM_STATE,
  };
}

/** `amount` of `total` things as a count, at least 1. `round` settles a share. */
export function countOf(amount: Amount, total: number, round: (value: number) => number): number {
  if (amount === null || amount === "all") return total;
  if (typeof amount === "object") return amount.count;
  return amount >= 1 ? amount : Math.max(round(amount * total), 1);
}

export function featureCountOf(maxFeatures: Amount | "sqrt" | "log2", total: number): number {
  if (maxFeatures === "sqrt") return Math.floor(Math.sqrt(total));
  if (maxFeatures === "log2") return Math.max(31 - Math.clz32(total), 1);
  return Math.min(countOf(maxFeatures, total, Math.floor), total);
}

export function growthSeed(randomState: number): number {
  return deriveSeed(randomState, "trees");
}

/** `draws` is the size of a bootstrap sample, or 0 to use every row once. */
export function toSettings(
  options: Resolved<GrowthOptions & { criterion: ClassCriterion | RegressionCriterion; splitter: Splitter }>,
  { dataset, schema, usableRowCount }: TrainingSet,
  draws = 0,
  balancesClasses = false,
): GrowSettings {
  if (options.criterion === "poisson") checkCounts(dataset);
  return {
    criterion: Criterion[options.criterion === "log_loss" ? "entropy" : options.criterion],
    isRandom: options.splitter === "random",
    maxFeatures: featureCountOf(options.maxFeatures, schema.fields.length),
    maxExactCategories: options.maxExactCategories ?? UNLIMITED,
    maxDepth: options.maxDepth ?? UNLIMITED,
    maxLeaves: options.maxLeafNodes ?? UNLIMITED,
    minSplitRows: Math.max(countOf(options.minSamplesSplit, usableRowCount, Math.ceil), 2),
    minLeafRows: countOf(options.minSamplesLeaf, usableRowCount, Math.ceil),
    minLeafShare: options.minWeightFractionLeaf,
    minImpurityDecrease: options.minImpurityDecrease,
    ccpAlpha: options.ccpAlpha,
    draws,
    balancesClasses,
    seed: growthSeed(options.randomState),
  };
}
