import { CoppiceError } from "../base/errors.js";
import { show } from "../base/text.js";
import { encodeLabels, type Target } from "../data/labels.js";
import { checkLength } from "../data/list.js";
import { type MetricOptions, metricWeights } from "./options.js";

/** The share of rows whose label was predicted exactly. */
export function accuracyScore(truth: Target, predicted: Target, options?: MetricOptions): number {
  const actual = encodeLabels(truth, "truth");
  const guessed = encodeLabels(predicted, "predicted");
  checkLength("predicted", guessed.indices.length, actual.indices.length);
  const weights = metricWeights("accuracyScore", options, actual.indices.length);
  if (typeof actual.classes[0] !== typeof guessed.classes[0]) {
    throw new CoppiceError(
      "INVALID_TARGET",
      `truth has labels such as ${show(actual.classes[0])} and predicted such as ${show(guessed.classes[0])}, ` +
        "which can never be equal. Use one type for both.",
    );
  }
  let right = 0;
  let total = 0;
  weights.forEach((weight, row) => {
    if (actual.classes[actual.indices[row]] === guessed.classes[guessed.indices[row]]) right += weight;
    total += weight;
  });
  return right / total;
}
