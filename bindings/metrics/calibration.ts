// Metrics of whether probabilities are true.

import { CoppiceError } from "../base/errors.js";
import type { OptionRules } from "../base/options.js";
import { oneOf, wholeNumber } from "../base/rules.js";
import { counted, show } from "../base/text.js";
import { type EncodedLabels, encodeLabels, findClass, type Label, type Target } from "../data/labels.js";
import { Probabilities, scoredClassOf } from "../data/matrix.js";
import { readNumbers } from "../data/numbers.js";
import { ErrorKind } from "../generated/kernels.js";
import { kernelArray } from "../runtime/kernel-array.js";
import { classColumns, hasClassColumns, type Scores, scoredLabel } from "./class-scores.js";
import { checkSharedLabels, positiveClass } from "./labels.js";
import { checkProbabilities } from "./log-loss.js";
import { METRIC_RULES, type MetricOptions, POS_LABEL, withScoredRows } from "./options.js";
import { quantileEdges } from "./quantile-edges.js";
import { meanError } from "./regression.js";

export interface ProbabilityOptions extends MetricOptions {
  /**
   * The class that the probabilities are for, which is scored against all others. A result of `forClass` needs none.
   * The default is the second of two classes, but a plain list with text labels requires this option.
   */
  posLabel?: Label | null;
}

export interface CalibrationCurveOptions extends ProbabilityOptions {
  /** Default 5. */
  nBins?: number;
  /** `"uniform"`, the default, gives bins of equal width. `"quantile"` gives equal counts, which suits a rare class. */
  strategy?: "uniform" | "quantile";
}

/** A point for each bin that has rows, by rising probability. */
export interface CalibrationCurve {
  /** The share of the bin's rows that are in the class. */
  probTrue: Float64Array;
  /** The mean probability that they were given. */
  probPred: Float64Array;
  /** Their count, or with `sampleWeight` their weight. */
  counts: Float64Array;
  /** The `brierScoreLoss` of all rows, for this class against the rest. */
  brierScore: number;
}

/** For each row, 1 or 0 for whether it is in a class, and the probability that it was given of that. */
type Forecasts = Record<"outcomes" | "chances", Float64Array>;

const BRIER_RULES: OptionRules<ProbabilityOptions> = { ...METRIC_RULES, posLabel: POS_LABEL };
const CURVE_RULES: OptionRules<CalibrationCurveOptions> = {
  ...BRIER_RULES,
  nBins: [wholeNumber(1, 10_000), 5],
  strategy: [oneOf("uniform", "quantile"), "uniform"],
};

/**
 * The mean squared error of predicted probabilities, where 0 is perfect. For two classes it is at most 1. For more,
 * pass the whole result of `predictProba`. The error is then summed over the classes, and is at most 2.
 *
 * @example brierScoreLoss([0, 1], [0.5, 0.5]); // 0.25
 */
export function brierScoreLoss(truth: Target, probabilities: Scores, options?: ProbabilityOptions): number {
  const metric = "brierScoreLoss";
  return withScoredRows(
    metric,
    BRIER_RULES,
    [truth, probabilities, options],
    (cells, scores, { posLabel, weights }) => {
      const actual = encodeLabels(cells, "truth");
      if (posLabel !== null || !hasClassColumns(scores))
        return meanSquare(oneClass(metric, actual, scores, posLabel), weights);
      const { classes, forecastsOf } = everyClass(metric, actual, scores);
      const total = classes.reduce((sum: number, _, k) => sum + meanSquare(forecastsOf(k), weights), 0);
      return classes.length > 2 ? total : total / 2;
    },
  );
}

/**
 * Bins the rows by their predicted probability of one class, and gives the observed share of that class in each bin.
 *
 * @example const { probPred, probTrue } = calibrationCurve(yTest, model.predictProba(XTest), { nBins: 10 });
 */
export function calibrationCurve(
  truth: Target,
  probabilities: Scores,
  options?: CalibrationCurveOptions,
): CalibrationCurve {
  const metric = "calibrationCurve";
  return withScoredRows(metric, CURVE_RULES, [truth, probabilities, options], (cells, scores, resolved) => {
    const { posLabel, nBins, strategy, weights } = resolved;
    const { outcomes, chances } = oneClass(metric, encodeLabels(cells, "truth"), scores, posLabel);
    const edges =
      strategy === "quantile"
        ? quantileEdges(chances, weights, nBins)
        : Float64Array.from({ length: nBins - 1 }, (_, bin) => (bin + 1) * (1 / nBins));
    const totals = kernelArray(Float64Array, 3 * nBins, (into, space, { sumCalibrationBins }) =>
      sumCalibrationBins(
        space.put(outcomes),
        space.put(chances),
        space.put(weights),
        chances.length,
        space.put(edges),
        edges.length,
        into,
      ),
    );
    const [counts, outcomeSums, probabilitySums] = [0, 1, 2].map((run) =>
      totals.subarray(run * nBins, (run + 1) * nBins),
    );
    const hasRows = (_: number, bin: number): boolean => counts[bin] > 0;
    const means = (sums: Float64Array): Float64Array =>
      sums.map((sum, bin) => sum / counts[bin]).filter(hasRows);
    return {
      probTrue: means(outcomeSums),
      probPred: means(probabilitySums),
      counts: counts.filter(hasRows),
      brierScore: meanSquare({ outcomes, chances }, weights),
    };
  });
}

function meanSquare({ outcomes, chances }: Forecasts, weights: Float64Array): number {
  return meanError({ actual: outcomes, predictions: chances, weights }, ErrorKind.Squared);
}

function forecasts(metric: string, { indices }: EncodedLabels, k: number, chances: Float64Array): Forecasts {
  return {
    outcomes: new Float64Array(indices).map((index) => Number(index === k)),
    chances: checkProbabilities(chances, metric),
  };
}

/** The classes of the truth, and after them those that only the model has. */
function everyClass(
  metric: string,
  actual: EncodedLabels,
  scores: Scores,
): { classes: readonly Label[]; forecastsOf(k: number): Forecasts } {
  const own = scores instanceof Probabilities ? scores.classes : actual.classes;
  checkSharedLabels(actual.classes, own);
  const classes = [...new Set([...actual.classes, ...own])];
  const column = classColumns(scores, { classes, indices: actual.indices });
  return { classes, forecastsOf: (k) => forecasts(metric, actual, k, column(k)) };
}

function oneClass(metric: string, actual: EncodedLabels, scores: Scores, posLabel: Label | null): Forecasts {
  if (!hasClassColumns(scores)) {
    const k = positiveOfList(metric, actual.classes, scores, posLabel);
    return forecasts(metric, actual, k, readNumbers(scores, actual.indices.length, "probabilities"));
  }
  const { classes, forecastsOf } = everyClass(metric, actual, scores);
  if (posLabel === null) requireTwo(metric, classes);
  return forecastsOf(findClass(classes, posLabel ?? encodeLabels(classes).classes.at(-1)));
}

/** The position of the class that a list of probabilities is for, or -1 where no row is in it. */
function positiveOfList(
  metric: string,
  classes: readonly Label[],
  scores: Scores,
  posLabel: Label | null,
): number {
  const scored = scoredClassOf(scores);
  if (scored && (posLabel === null || posLabel === scored.label))
    return classes.indexOf(scoredLabel(scored, classes));
  if (posLabel === null) {
    requireTwo(metric, classes);
    return classes.length === 2 && typeof classes[0] !== "string" ? 1 : positiveClass(metric, classes, null);
  }
  if (!scored?.classes.includes(posLabel)) return positiveClass(metric, classes, posLabel);
  throw new CoppiceError(
    "INVALID_OPTION",
    `${metric}: posLabel is ${show(posLabel)}, but the probabilities are those of ${show(scored.label)}. Drop posLabel.`,
  );
}

function requireTwo(metric: string, classes: readonly Label[]): void {
  if (classes.length <= 2) return;
  throw new CoppiceError(
    "INVALID_TARGET",
    `${metric}: there are ${counted(classes.length, "class", "classes")}. Pass the labels first, and set one class ` +
      "against the rest with posLabel or forClass.",
  );
}
