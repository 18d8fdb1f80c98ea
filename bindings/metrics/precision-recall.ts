// Scores of predicted labels that are ratios of hits, per class or averaged.

import { sum } from "../base/arrays.js";
import { CoppiceError } from "../base/errors.js";
import type { OptionRules } from "../base/options.js";
import { oneOf } from "../base/rules.js";
import { counted } from "../base/text.js";
import type { Label, Target } from "../data/labels.js";
import { targetKindOf } from "../data/target.js";
import { kernelArray } from "../runtime/kernel-array.js";
import { type LabelPairs, positiveClass, readLabelPairs } from "./labels.js";
import { METRIC_RULES, type MetricOptions, POS_LABEL, weightedMean } from "./options.js";

export type Average = "binary" | "macro" | "weighted" | "micro";

export interface ClassScoreOptions<A extends Average | null = Average | null> extends MetricOptions {
  /**
   * `"binary"`, the default, scores the positive class alone. `"macro"` is the mean over classes, `"weighted"`
   * weighs each by its rows, and `"micro"` pools their counts. `null` gives each class's score, in sorted order.
   */
  average?: A;
  /** The positive class, for `"binary"`. By default `1` or `true`. */
  posLabel?: Label | null;
}

/** One number, or with `average: null` one per class. */
export type ClassScore<A> = A extends null ? Float64Array : number;

const RULES: OptionRules<ClassScoreOptions> = {
  ...METRIC_RULES,
  average: [oneOf("binary", "macro", "weighted", "micro", null), "binary"],
  posLabel: POS_LABEL,
};

/** Of the rows predicted as a class, the share that are in it. 0 where the class is never predicted. */
export function precisionScore<A extends Average | null = "binary">(
  truth: Target,
  predicted: Target,
  options?: ClassScoreOptions<A>,
): ClassScore<A> {
  return hitRatio("precisionScore", truth, predicted, options, (_, total) => total) as ClassScore<A>;
}

/** Of the rows in a class, the share that are predicted as it. 0 where the class has no rows. */
export function recallScore<A extends Average | null = "binary">(
  truth: Target,
  predicted: Target,
  options?: ClassScoreOptions<A>,
): ClassScore<A> {
  return hitRatio("recallScore", truth, predicted, options, (support) => support) as ClassScore<A>;
}

/** The harmonic mean of precision and recall. */
export function f1Score<A extends Average | null = "binary">(
  truth: Target,
  predicted: Target,
  options?: ClassScoreOptions<A>,
): ClassScore<A> {
  const midway = (support: number, predictedTotal: number): number => (support + predictedTotal) / 2;
  return hitRatio("f1Score", truth, predicted, options, midway) as ClassScore<A>;
}

/** The mean recall of the classes in `truth`: an accuracy in which a rare class counts as much as a common one. */
export function balancedAccuracyScore(truth: Target, predicted: Target, options?: MetricOptions): number {
  const pairs = readLabelPairs("balancedAccuracyScore", METRIC_RULES, [truth, predicted, options]);
  const [support, , hits] = classHits(pairs, pairs.weights);
  return weightedMean(
    hits.map((hit, k) => hit / (support[k] || 1)),
    support.map(Math.sign),
  );
}

function hitRatio(
  metric: string,
  truth: Target,
  predicted: Target,
  options: ClassScoreOptions | undefined,
  outOf: (support: number, predictedTotal: number) => number,
): number | Float64Array {
  const pairs = readLabelPairs(metric, RULES, [truth, predicted, options]);
  const { classes, average, posLabel, weights } = pairs;
  const [support, predictedTotal, hits] = classHits(pairs, weights);
  const scores = hits.map((hit, k) => hit / (outOf(support[k], predictedTotal[k]) || 1));
  if (average === null) return scores;
  if (average === "micro") return sum(hits) / sum(support);
  if (average === "weighted") return weightedMean(scores, support);
  if (average === "macro") return sum(scores) / scores.length;
  if (targetKindOf(classes.length) === "binary") return scores[positiveClass(metric, classes, posLabel)] ?? 0;
  throw new CoppiceError(
    "INVALID_OPTION",
    `${metric}: average is "binary", but there are ${counted(classes.length, "class", "classes")}. ` +
      'Use "macro", "weighted", "micro" or null.',
  );
}

/** By class: the weight of the rows in it, of those predicted as it, and of those that are both. */
function classHits({ classes, actual, predictions }: LabelPairs, weights: Float64Array): Float64Array[] {
  const count = classes.length;
  const totals = kernelArray(Float64Array, 3 * count, (into, space, kernels) =>
    kernels.countClassHits(
      space.put(actual),
      space.put(predictions),
      space.put(weights),
      actual.length,
      count,
      into,
    ),
  );
  return [0, 1, 2].map((run) => totals.slice(run * count, (run + 1) * count));
}
