// What the parts of a report share: the rows that it is about, and what scoring them found.

import { sum } from "../../../bindings/base/arrays.js";
import type { Label } from "../../../bindings/data/labels.js";
import type { Table } from "../../../bindings/data/table.js";
import type { Estimator } from "../../../bindings/models/base/estimator.js";
import type { Part } from "./html.js";

export interface Subject {
  readonly model: Estimator;
  /** In the model's columns. */
  readonly X: Table;
  readonly y: readonly Label[] | Float64Array;
  /** What to call the target. */
  readonly target: string;
  /** The model's; none for a regressor. */
  readonly classes: readonly Label[];
  /** The class whose probability is plotted, if there is one for the whole report. */
  readonly focus: Label | null;
  nameOf(label: Label): string;
}

export interface Score {
  readonly name: string;
  readonly meaning: string;
  readonly ofModel: string;
  readonly ofBaseline: string;
}

/** `"miscalibrated"` is for predictions that follow the truth, but whose errors are not clearly below the baseline's. */
export type Verdict = "better" | "modest" | "miscalibrated" | "unclear" | "worse";

export interface Findings {
  /** What the baseline does, in words that follow "a baseline that". */
  readonly baseline: string;
  readonly verdict: Verdict;
  /** What the model achieves, in a sentence or two. */
  readonly summary: string;
  /** The first three are the headline. */
  readonly scores: readonly Score[];
  readonly sections: Part;
  /** How the target is spread over the rows, in a sentence. */
  readonly spread: string;
}

/** Stands for a score that these rows do not define. */
export const NO_SCORE = "–";

/** A mean clearly differs from 0 if it has this many rows, and lies this many standard errors away. */
const LEAST_ROWS = 20;
const STANDARD_ERRORS = 2;
/** On many rows even a slight lead is clear. It is modest if more than this share of the baseline's error is left. */
const MODEST = 0.8;

/** The sign of the mean of `values`, or 0 if chance could explain it. */
export function clearSign(values: Float64Array): number {
  const mean = sum(values) / values.length;
  const error = Math.sqrt(sum(values.map((value) => (value - mean) ** 2))) / values.length;
  return values.length >= LEAST_ROWS && Math.abs(mean) > STANDARD_ERRORS * error ? Math.sign(mean) : 0;
}

/**
 * Compares the rows' squared errors. `covariances` has each row's term of the covariance of prediction and truth: the
 * product of their distances from their means.
 */
export function verdictOf(
  ofModel: Float64Array,
  ofBaseline: Float64Array,
  covariances: Float64Array,
): Verdict {
  const sign = clearSign(ofBaseline.map((error, row) => error - ofModel[row]));
  if (sign > 0) return sum(ofModel) > MODEST * sum(ofBaseline) ? "modest" : "better";
  if (clearSign(covariances) > 0) return "miscalibrated";
  return sign < 0 ? "worse" : "unclear";
}

/** The least of `sorted` that has the `share` of them at or below it. */
export function quantileOf(sorted: Float64Array, share: number): number {
  return sorted[Math.max(Math.ceil(share * sorted.length - 1e-9) - 1, 0)];
}
