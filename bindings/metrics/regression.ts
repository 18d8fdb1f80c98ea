import { CoppiceError } from "../base/errors.js";
import type { Target } from "../data/labels.js";
import { scoredClassOf } from "../data/matrix.js";
import { readNumbers } from "../data/numbers.js";
import { ErrorKind } from "../generated/kernels.js";
import { growthKernels } from "../runtime/growth.js";
import { withWorkspace } from "../runtime/workspace.js";
import { truthFor } from "./class-scores.js";
import { METRIC_RULES, type MetricOptions, withScoredRows } from "./options.js";

/** The checked arguments of a metric that compares numbers. */
export type NumberPairs = Record<"actual" | "predictions" | "weights", Float64Array>;

/** The mean of the squared differences. */
export function meanSquaredError(truth: Target, predicted: Target, options?: MetricOptions): number {
  return meanError(readNumberPairs("meanSquaredError", truth, predicted, options), ErrorKind.Squared);
}

/** The mean of the absolute differences. */
export function meanAbsoluteError(truth: Target, predicted: Target, options?: MetricOptions): number {
  return meanError(readNumberPairs("meanAbsoluteError", truth, predicted, options), ErrorKind.Absolute);
}

/**
 * The share of the variance that the predictions explain: 1 is perfect, 0 is as good as the mean, and worse
 * is negative. Where the truth is constant, it is 1 for exact predictions and 0 for any others. It needs two rows.
 */
export function r2Score(truth: Target, predicted: Target, options?: MetricOptions): number {
  const pairs = readNumberPairs("r2Score", truth, predicted, options);
  const { actual, weights } = pairs;
  if (actual.length < 2) {
    throw new CoppiceError(
      "INVALID_TARGET",
      "R² is not defined for a single row. Score more rows, or use meanSquaredError, " +
        'which is scoring: "neg_mean_squared_error" for folds of one row.',
    );
  }
  const variance = withWorkspace((space) =>
    growthKernels().weightedVariance(space.put(actual), space.put(weights), actual.length),
  );
  const unexplained = meanError(pairs, ErrorKind.Squared);
  return variance === 0 ? Number(unexplained === 0) : 1 - unexplained / variance;
}

export function readNumberPairs(
  metric: string,
  truth: Target,
  predicted: Target,
  options: MetricOptions | undefined,
): NumberPairs {
  return withScoredRows(metric, METRIC_RULES, [truth, predicted, options], (cells, given, { weights }) => {
    // Numbers beside the probabilities of a named class already say which rows are in it.
    const areAmounts = typeof cells[0] === "number" && typeof scoredClassOf(given)?.label !== "number";
    const actual = readNumbers(areAmounts ? cells : truthFor(given, cells), undefined, "truth");
    return { actual, predictions: readNumbers(given, actual.length, "predicted"), weights };
  });
}

export function meanError({ actual, predictions, weights }: NumberPairs, kind: number, alpha = 0): number {
  return withWorkspace((space) =>
    growthKernels().meanError(
      space.put(actual),
      space.put(predictions),
      space.put(weights),
      actual.length,
      kind,
      alpha,
    ),
  );
}
