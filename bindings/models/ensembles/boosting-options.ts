import { type OptionRules, RANDOM_STATE } from "../../base/options.js";
import {
  aBoolean,
  anyOf,
  aShare,
  numberFrom,
  numberWhere,
  oneOf,
  orNull,
  wholeNumber,
} from "../../base/rules.js";
import { LIMITS } from "../../data/limits.js";
import type { ColumnKey } from "../../data/names.js";
import { CATEGORICAL } from "../../data/schema.js";
import { aClassWeight, type ClassWeight } from "../../data/weights.js";
import { REGRESSION_LOSSES } from "../../predictor/boosted.js";
import { type Amount, aFeatureAmount } from "../trees/options.js";
import { MONOTONIC, type MonotonicConstraints } from "../trees/training.js";

export interface BoostingOptions {
  /** Scales each tree's correction. Default 0.1. */
  learningRate?: number;
  /** The most rounds. A round adds one tree, or one per class beyond two classes. Default 100. */
  maxIter?: number;
  /** The most leaves in a tree; `null` for no limit. Default 31. */
  maxLeafNodes?: number | null;
  /** The most splits from the root to a leaf. Default `null`, no limit. */
  maxDepth?: number | null;
  /** The fewest rows in a leaf. Default `"auto"`: 20, or a tenth of the rows where that is less. */
  minSamplesLeaf?: number | "auto";
  /** Shrinks the values of small leaves. Default `"auto"`: 3, or less if the weights are below 1. */
  l2Regularization?: number | "auto";
  /** The share of the rows that each tree draws, without replacement. Default 1. */
  subsample?: number;
  /** How many columns are drawn at each split. Default `"all"`. */
  maxFeatures?: Amount | "sqrt" | "log2";
  /** `"random"` tries one random threshold per column instead of all. Default `"best"`. */
  splitter?: "best" | "random";
  /** The most bins of a column of numbers, beside the one for missing values. Default 255. */
  maxBins?: number;
  /**
   * In a column with more categories, a split's gain is reduced by the gain expected from chance. `null` turns this
   * off. Default 8.
   */
  maxExactCategories?: number | null;
  /** Columns that predictions may only rise (1) or fall (-1) with, by position or name. Default `null`. */
  monotonicCst?: MonotonicConstraints;
  /** Columns of numeric codes to treat as categories. Text columns always are. Default none. */
  categorical?: readonly ColumnKey[];
  /**
   * Whether to hold out rows, and stop at the round with their lowest loss. Default `"auto"`: on above 10,000 rows, or
   * if `fit` is given `validation`.
   */
  earlyStopping?: boolean | "auto";
  /** The share of the rows that early stopping holds out. Default 0.1. */
  validationFraction?: number;
  /** How many rounds without improvement end the fit. Default 10. */
  nIterNoChange?: number;
  /** The least improvement that counts, as a share of the improvement so far. Default 1e-7. */
  tol?: number;
  /** The seed of the held-out rows and of each tree's draws. Default 0. */
  randomState?: number;
}

export interface BoostingClassifierOptions extends BoostingOptions {
  loss?: "log_loss";
  /** Default `null`: every class weighs 1. */
  classWeight?: ClassWeight;
}

export interface BoostingRegressorOptions extends BoostingOptions {
  /** Default `"squared_error"`. */
  loss?: "squared_error" | "absolute_error" | "poisson" | "gamma" | "quantile";
  /** The quantile to predict, which the loss `"quantile"` needs. Default `null`. */
  quantile?: number | null;
}

export const aLearningRate = numberWhere(
  "a number above 0 and at most 10",
  (value) => value > 0 && value <= 10,
);

const RULES: OptionRules<BoostingOptions> = {
  learningRate: [aLearningRate, 0.1],
  maxIter: [wholeNumber(1, LIMITS.trees), 100],
  maxLeafNodes: [orNull(wholeNumber(2)), 31],
  maxDepth: [orNull(wholeNumber(1)), null],
  minSamplesLeaf: [anyOf(wholeNumber(1), oneOf("auto")), "auto"],
  l2Regularization: [anyOf(numberFrom(0), oneOf("auto")), "auto"],
  subsample: [numberWhere("a share above 0 and at most 1", (value) => value > 0 && value <= 1), 1],
  maxFeatures: [aFeatureAmount, "all"],
  splitter: [oneOf("best", "random"), "best"],
  maxBins: [wholeNumber(2, 255), 255],
  maxExactCategories: [orNull(wholeNumber(0)), 8],
  monotonicCst: MONOTONIC,
  categorical: CATEGORICAL,
  earlyStopping: [anyOf(aBoolean, oneOf("auto")), "auto"],
  validationFraction: [aShare, 0.1],
  nIterNoChange: [wholeNumber(1), 10],
  tol: [numberFrom(0), 1e-7],
  randomState: RANDOM_STATE,
};

export const CLASSIFIER_RULES: OptionRules<BoostingClassifierOptions> = {
  loss: [oneOf("log_loss"), "log_loss"],
  ...RULES,
  classWeight: [aClassWeight, null],
};

export const REGRESSOR_RULES: OptionRules<BoostingRegressorOptions> = {
  loss: [oneOf(...REGRESSION_LOSSES), "squared_error"],
  quantile: [orNull(aShare), null],
  ...RULES,
};
