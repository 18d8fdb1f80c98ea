import { sum } from "../base/arrays.js";
import { CoppiceError } from "../base/errors.js";
import type { OptionRules } from "../base/options.js";
import { show, showList } from "../base/text.js";
import { type EncodedLabels, encodeLabels, findClass, type Label, type Target } from "../data/labels.js";
import { Probabilities, scoredClassOf } from "../data/matrix.js";
import { readNumbers } from "../data/numbers.js";
import { withExtras } from "../runtime/extras.js";
import { classColumns, hasClassColumns, type Scores, truthFor } from "./class-scores.js";
import { LABELS, METRIC_RULES, type MetricOptions, type WeightedOptions, withScoredRows } from "./options.js";

export interface LogLossOptions extends MetricOptions {
  /** All the classes, sorted, in case `truth` lacks some. Not needed with the result of `predictProba`. */
  labels?: readonly Label[] | null;
}

const RULES: OptionRules<LogLossOptions> = { ...METRIC_RULES, labels: LABELS };

/**
 * The mean negative logarithm of the probability given to the true class. A probability of 0 costs about 36.
 * Pass the result of `predictProba`, or of its `forClass`, or, for two classes, the probability of the later one.
 */
export function logLoss(truth: Target, probabilities: Scores, options?: LogLossOptions): number {
  return withScoredRows("logLoss", RULES, [truth, probabilities, options], (actual, scores, resolved) =>
    meanLoss(
      truthFor(scores, actual),
      scores,
      scoredClassOf(scores) ? { ...resolved, labels: [false, true] } : resolved,
    ),
  );
}

function meanLoss(
  truth: Target,
  probabilities: Scores,
  { labels, weights }: WeightedOptions<LogLossOptions>,
): number {
  const encoded = encodeLabels(truth, "truth");
  const { classes, indices } = encoded;
  if (labels !== null) for (const label of classes) findClass(labels, label);
  const isLabelled =
    probabilities instanceof Probabilities && probabilities.classes.every((label) => labels?.includes(label));
  const listed = labels === null || isLabelled ? null : checkSorted(labels);
  const column = hasClassColumns(probabilities)
    ? classColumns(probabilities, encoded, listed)
    : binaryColumns(probabilities, encoded, listed ?? classes);
  const losses = classes.map((_, k) => {
    const values = checkProbabilities(column(k));
    return withExtras((space, { sumLogLoss }) =>
      sumLogLoss(space.put(indices), k, space.put(values), space.put(weights), indices.length),
    );
  });
  return sum(losses) / sum(weights);
}

/** scikit-learn takes the columns to be in sorted order whatever the order of `labels`, which few callers mean. */
function checkSorted(labels: readonly Label[]): readonly Label[] {
  const { classes } = encodeLabels(labels, "labels");
  if (classes.every((label, k) => label === labels[k])) return labels;
  throw new CoppiceError(
    "INVALID_OPTION",
    `logLoss: labels ${showList(labels)} are not sorted, so the probabilities could be in either order. ` +
      `Give both in the order ${showList(classes)}, or pass the result of predictProba.`,
  );
}

function binaryColumns(
  probabilities: unknown,
  { classes, indices }: EncodedLabels,
  listed: readonly Label[],
): (classIndex: number) => Float64Array {
  const later = checkProbabilities(readNumbers(probabilities, indices.length, "probabilities"));
  if (listed.length === 2) return (k) => (classes[k] === listed[1] ? later : later.map((value) => 1 - value));
  throw new CoppiceError(
    "INVALID_TARGET",
    `logLoss: one probability per row needs two classes, but got ${showList(listed)}. ` +
      "Pass the whole result of predictProba, or name both classes with labels.",
  );
}

export function checkProbabilities(values: Float64Array, metric = "logLoss"): Float64Array {
  // A mean of probabilities may pass 1 by a rounding error.
  const row = values.findIndex((value) => value < -1e-9 || value > 1 + 1e-9);
  if (row < 0) return values;
  throw new CoppiceError(
    "INVALID_INPUT",
    `${metric}: row ${row} has the probability ${show(values[row])}. Probabilities lie from 0 to 1.`,
  );
}
