import { type OptionRules, RANDOM_STATE, type Resolved, resolveOptions } from "../../base/options.js";
import {
  aBoolean,
  aFiniteNumber,
  anyOf,
  arrayOf,
  aString,
  isPlainObject,
  numberFrom,
  oneOf,
  orNull,
  type Rule,
  recordOf,
  rule,
  wholeNumber,
} from "../../base/rules.js";
import { show } from "../../base/text.js";
import type { Label } from "../../data/labels.js";
import type { Task } from "../../data/task.js";
import { POS_LABEL } from "../../metrics/options.js";

export const TRENDS = ["increasing", "decreasing", "peak", "valley"] as const;

/** How the bins' means go as the variable rises. A peak rises and then falls, and a valley does the reverse. */
export type Trend = (typeof TRENDS)[number];

/** A value of a variable: a number, a category, or a date or duration as text. */
export type BinValue = number | string;

/** A list of values that each get their own bin, or an object of named bins with the values of each. */
export type SpecialValues = readonly BinValue[] | Readonly<Record<string, readonly BinValue[]>>;

/** Ascending cuts, or for text the categories of each bin. */
export type Cuts = readonly BinValue[] | Float64Array | readonly (readonly BinValue[])[];

/** The options that may differ from column to column. */
export interface ColumnCutOptions {
  /**
   * The most bins, not counting those of special and missing values. `"auto"` chooses by cross-validation. Default 5.
   */
  nBins?: number | "auto";
  /** The most bins that `"auto"` tries. Default 10. */
  maxBins?: number;
  /** `"greedy"` takes a decision tree's cuts, and `"optimal"` those with the least error. Default `"greedy"`. */
  method?: "greedy" | "optimal";
  /**
   * The smallest share of the rows, or of their weight, in a bin of ordinary values. A value that is so common that no
   * cut would be allowed is still separated from the others. Default `"auto"`: 2%, or in a small table 30 rows, up to
   * 5%.
   */
  minBinShare?: number | "auto";
  /**
   * The trend that the bins' means must follow. `"auto"` takes the better of increasing and decreasing, and `null`
   * imposes none. `"simplest"`, the default, allows a change of direction only if it is too large to be chance.
   */
  monotonic?: Trend | "auto" | "simplest" | null;
  /** How many cuts the optimal search considers, beside the greedy ones, in a column that allows more. Default 500. */
  maxCandidates?: number;
  /** Values such as -999 that get bins of their own, and play no part in the cuts. Default none. */
  specialValues?: SpecialValues;
  /** Your own cuts, or groups of categories, which are used as they are. Default `null`: they are learned. */
  cuts?: Cuts | null;
}

/** How the cuts are chosen. */
export interface CutOptions extends ColumnCutOptions {
  /** The class whose share is a bin's `mean`. Default `null`, the last of `classes`. */
  posLabel?: Label | null;
  /** The seed of the folds. Default 0. */
  randomState?: number;
}

/** The options that `TreeBinner` and `TreeDiscretizer` share. */
export interface BinningOptions extends CutOptions {
  /**
   * By default, the task of the enclosing pipeline, or else it is inferred from `y`. Text, booleans or two values mean
   * classification, and other numbers regression. A `y` such as 0, 1, 2, 3 is ambiguous, and requires this option.
   */
  task?: Task | null;
  /** How many folds `nBins: "auto"` uses. Default 5. */
  cv?: number;
}

/** One column's options in `byColumn`. */
export interface ColumnOptions extends ColumnCutOptions {
  /** Reads numbers as codes, to be grouped like text. Default `false`. */
  categorical?: boolean;
}

/** Options for single columns, by column name. */
export type ByColumn = Readonly<Record<string, ColumnOptions>>;

export const MAX_BINS = 1_024;
export const MAX_SPECIAL_VALUES = 100;
/** The mean of fewer rows than this says little. */
export const ENOUGH_ROWS = 30;

const someValues = arrayOf(anyOf(aFiniteNumber, aString));
const isGroup = (value: unknown): boolean => someValues.accepts(value) && value.length > 0;

const someSpecialValues: Rule<SpecialValues> = rule(
  `up to ${MAX_SPECIAL_VALUES} numbers or strings, as in [-9, -8] or { refused: [-9, -8] }`,
  (value) =>
    (someValues.accepts(value) ||
      (isPlainObject(value) &&
        Object.entries(value).every(([name, group]) => name.trim() && isGroup(group)))) &&
    Object.values(value).flat().length <= MAX_SPECIAL_VALUES,
);

const someCuts: Rule<Cuts> = rule(
  `under ${MAX_BINS} cuts, as in [25, 40], or groups of categories, as in [["a", "b"], ["c"]]`,
  (value) =>
    Array.isArray(value) &&
    value.length < MAX_BINS &&
    (someValues.accepts(value) || [...value].every(isGroup)),
);

const COLUMN_CUT_RULES: OptionRules<ColumnCutOptions> = {
  nBins: [anyOf(wholeNumber(1, MAX_BINS), oneOf("auto")), 5],
  maxBins: [wholeNumber(1, MAX_BINS), 10],
  method: [oneOf("greedy", "optimal"), "greedy"],
  minBinShare: [anyOf(numberFrom(0, 0.5), oneOf("auto")), "auto"],
  monotonic: [oneOf(...TRENDS, "auto", "simplest", null), "simplest"],
  maxCandidates: [wholeNumber(1, 2_000), 500],
  specialValues: [someSpecialValues, []],
  cuts: [orNull(someCuts), null],
};

export const CUT_RULES: OptionRules<CutOptions> = {
  ...COLUMN_CUT_RULES,
  posLabel: POS_LABEL,
  randomState: RANDOM_STATE,
};

export const BINNING_RULES: OptionRules<BinningOptions> = {
  ...CUT_RULES,
  task: [oneOf("classification", "regression", null), null],
  cv: [wholeNumber(2), 5],
};

const COLUMN_RULES: OptionRules<ColumnOptions> = { ...COLUMN_CUT_RULES, categorical: [aBoolean, false] };

export const BY_COLUMN = [recordOf(rule<ColumnOptions>("an object of options", isPlainObject)), {}] as const;

/** `options` with typed arrays of cuts, such as another binner's, as arrays, and with each column's options checked. */
export function plainOptions<Options>(owner: string, options: Options): Options {
  if (!isPlainObject(options)) return options;
  const { cuts, byColumn } = options;
  const ofColumn = ([name, given]: [string, unknown]): [string, unknown] => {
    const own = plainOptions(owner, given);
    resolveOptions(`${owner}, for column ${show(name)},`, COLUMN_RULES, own);
    return [name, own && Object.fromEntries(Object.entries(own).filter(([, value]) => value !== undefined))];
  };
  return {
    ...options,
    ...(cuts instanceof Float64Array && { cuts: Array.from(cuts) }),
    ...(isPlainObject(byColumn) && { byColumn: Object.fromEntries(Object.entries(byColumn).map(ofColumn)) }),
  };
}

/** Those of a model's options that a binner has, and a binner's defaults for the rest. */
export function binningOptionsOf(options: object): Resolved<BinningOptions> {
  const shared = Object.entries(options).filter(([name]) => Object.hasOwn(BINNING_RULES, name));
  return resolveOptions("TreeBinner", BINNING_RULES, Object.fromEntries(shared));
}

/** `minBinShare` as a number, for a table of `rowCount` rows. */
export function leastShare({ minBinShare }: Resolved<ColumnCutOptions>, rowCount: number): number {
  const share = minBinShare === "auto" ? Math.min(Math.max(ENOUGH_ROWS / rowCount, 0.02), 0.05) : minBinShare;
  // The slack lets a bin of exactly that share pass, however the products round.
  return share * (1 - 1e-10);
}

/** Whether `monotonic` asks for a trend, which only numbers and two classes have. */
export function asksForTrend({ monotonic }: Resolved<ColumnCutOptions>): boolean {
  return monotonic !== null && monotonic !== "simplest";
}
