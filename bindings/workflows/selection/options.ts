import { type OptionRules, RANDOM_STATE } from "../../base/options.js";
import {
  anyOf,
  arrayOf,
  aShare,
  isPlainObject,
  numberFrom,
  oneOf,
  orNull,
  rule,
  wholeNumber,
} from "../../base/rules.js";
import type { Target } from "../../data/labels.js";
import { aColumnKey, type ColumnKey } from "../../data/names.js";
import { CATEGORICAL } from "../../data/schema.js";
import type { TableInput } from "../../data/table.js";
import type { Task } from "../../data/task.js";
import { type Scoring, scoringOption } from "../../metrics/scoring.js";
import { GROUPED_FIT_RULES, type GroupedFitOptions } from "../../models/base/fit-options.js";
import { CV, type Cv } from "../../models/folds/cv.js";
import { Sampler } from "../../models/sampling/sampler.js";
import { type AnyEstimator, anEstimator } from "../validation/parts.js";

export interface FeatureSelectorOptions<E extends AnyEstimator = AnyEstimator> {
  /**
   * `"forward"`, the default, adds the column that helps most given those already chosen, so it skips near-duplicates.
   * `"ranking"` adds columns in the ranker's order.
   */
  search?: "forward" | "ranking";
  /** Columns that are always kept, and come first. Default none. */
  keep?: readonly ColumnKey[];
  /** The model that ranks the columns, and whose score on all of them is the baseline. By default a random forest. */
  ranker?: AnyEstimator | null;
  /**
   * `"permutation"`, the default, measures the harm of shuffling a column in rows that the ranker was not fitted on.
   * `"impurity"` is the ranker's `featureImportances`, which favour columns with many values, even noise.
   */
  importance?: "permutation" | "impurity";
  /** The model that gets the columns one by one. By default a standardised linear one that imputes missing values. */
  estimator?: E | null;
  /** Adds rows for the estimator, inside each fold. Default `null`. */
  sampler?: Sampler | null;
  /**
   * A number of folds, a splitter or a list of folds. A number respects `groups` and `time`, and stratifies classes.
   * Default 5.
   */
  cv?: Cv;
  /** By default `"roc_auc"` for classes and `"r2"` for numbers. */
  scoring?: Scoring | null;
  /**
   * How many columns to keep: a count, a share, `"all"`, `"best"` or `"auto"`. `"best"` keeps the number with the
   * highest score. `"auto"`, the default, keeps the fewest that score within one standard error or `tolerance` of that.
   */
  nFeatures?: "auto" | "best" | "all" | number;
  /** The share of the best score's lead over chance that may be given up for fewer columns. Default 0.01. */
  tolerance?: number;
  /** The most points on the curve. With more columns than this, the later steps add several at once. Default 40. */
  maxSteps?: number;
  /**
   * By default, the task that the other options or the enclosing pipeline imply, or else it is inferred from `y`. Text,
   * booleans or two values mean classification. A `y` such as 0, 1, 2, 3 is ambiguous, and requires this option.
   */
  task?: Task | null;
  /** Columns of numeric codes that are to be read as text. Default none. */
  categorical?: readonly ColumnKey[];
  /** The seed of the default ranker and folds. Default 0. */
  randomState?: number;
}

export interface SelectorFitOptions extends GroupedFitOptions {
  /** Rows to score on instead of cross-validating. They choose the columns, so they are no longer a test. */
  validation?: { readonly X: TableInput; readonly y: Target } | null;
}

export function selectorRules<E extends AnyEstimator>(): OptionRules<FeatureSelectorOptions<E>> {
  return {
    search: [oneOf("forward", "ranking"), "forward"],
    keep: [arrayOf(aColumnKey), []],
    ranker: [orNull(anEstimator()), null],
    importance: [oneOf("permutation", "impurity"), "permutation"],
    estimator: [orNull(anEstimator<E>()), null],
    sampler: [
      orNull(rule<Sampler>("a sampler, such as new SMOTE()", (value) => value instanceof Sampler)),
      null,
    ],
    cv: CV,
    scoring: scoringOption(),
    nFeatures: [anyOf(oneOf("auto", "best", "all"), wholeNumber(1), aShare), "auto"],
    tolerance: [numberFrom(0, 1), 0.01],
    maxSteps: [wholeNumber(2), 40],
    task: [oneOf("classification", "regression", null), null],
    categorical: CATEGORICAL,
    randomState: RANDOM_STATE,
  };
}

export const SELECTOR_FIT_RULES: OptionRules<SelectorFitOptions> = {
  ...GROUPED_FIT_RULES,
  validation: [
    orNull(rule("{ X, y }", (value) => isPlainObject(value) && Object.keys(value).sort().join() === "X,y")),
    null,
  ],
};
