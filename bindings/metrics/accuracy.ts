import type { Target } from "../data/labels.js";
import { growthKernels } from "../runtime/growth.js";
import { withWorkspace } from "../runtime/workspace.js";
import { readLabelPairs } from "./labels.js";
import { METRIC_RULES, type MetricOptions } from "./options.js";

/** The share of rows whose label was predicted exactly. */
export function accuracyScore(truth: Target, predicted: Target, options?: MetricOptions): number {
  const { actual, predictions, weights } = readLabelPairs("accuracyScore", METRIC_RULES, [
    truth,
    predicted,
    options,
  ]);
  return withWorkspace((space) =>
    growthKernels().accuracy(space.put(actual), space.put(predictions), space.put(weights), actual.length),
  );
}
