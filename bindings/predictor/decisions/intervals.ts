// How a fitted `ConformalRegressor` puts an interval around its estimator's prediction.

import { type OptionRules, resolveOptions } from "../../base/options.js";
import { aShare } from "../../base/rules.js";
import { type Column, numberColumn, positionalNames } from "../../data/column.js";
import type { Schema } from "../../data/schema.js";
import { columnsSource, SOURCE, type SourceHolder } from "../../data/source.js";
import type { SavedState } from "../../persistence/snapshot.js";
import { predictValues, type TreeModelState } from "../trees.js";
import { type ErrorBands, errorRanges, loadErrorBands } from "./error-ranges.js";

export interface IntervalOptions {
  /** The share of new rows whose true value should fall inside the interval. Default 0.9. */
  coverage?: number;
}

/** The ends of each row's interval, both included. */
export interface Intervals {
  lower: Float64Array;
  upper: Float64Array;
}

interface IntervalState {
  /** Boosted trees that predict how large a row's errors are. With `null`, every row's spread is 1. */
  readonly spread: TreeModelState | null;
  /** Of the errors, each divided by its row's spread. */
  readonly errors: ErrorBands;
}

const INTERVAL_RULES: OptionRules<IntervalOptions> = { coverage: [aShare, 0.9] };

/** `X` is in the estimator's fitted columns. */
export function intervalsAround(
  predicted: Float64Array,
  X: SourceHolder,
  { spread, errors }: IntervalState,
  options: IntervalOptions | undefined,
): Intervals {
  const { coverage } = resolveOptions("ConformalRegressor.predictInterval", INTERVAL_RULES, options);
  const rangeAt = errorRanges(errors, coverage);
  const features = { [SOURCE]: columnsSource(spreadColumns(X, predicted), predicted.length, false) };
  const spreads = spread && predictValues(spread, features).map(toSpread);
  const end = (side: 0 | 1): Float64Array =>
    predicted.map((value, row) => value + rangeAt(value)[side] * (spreads?.[row] ?? 1));
  return { lower: end(0), upper: end(1) };
}

/** The columns of `X` and the prediction. They go by position, so no name can clash. */
export function spreadColumns(X: SourceHolder, predicted: Float64Array): Column[] {
  const columns = [...(X[SOURCE].columns as Column[]), numberColumn("", predicted)];
  const names = positionalNames(columns.length);
  return columns.map((column, j) => ({ ...column, name: names[j] }));
}

/** The trees predict the square root of the spread. */
export function toSpread(root: number): number {
  return root * root;
}

/** `schema` is the estimator's. `spread` is `undefined` if the file has an unfitted model for it. */
export function loadIntervals(
  saved: SavedState,
  schema: Schema,
  spread: TreeModelState | null | undefined,
): IntervalState {
  saved.require(
    spread === null || spread?.schema.names.length === schema.names.length + 1,
    "its model of the spread has other columns",
  );
  return { spread: spread ?? null, errors: loadErrorBands(saved.part("errors")) };
}
