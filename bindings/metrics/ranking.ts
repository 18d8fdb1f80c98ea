// Metrics of how well scores put the positive rows first.

import { sum } from "../base/arrays.js";
import { CoppiceError } from "../base/errors.js";
import type { OptionRules } from "../base/options.js";
import { aBoolean, oneOf } from "../base/rules.js";
import { counted, show } from "../base/text.js";
import { toSource } from "../data/forms.js";
import {
  classTotals,
  type EncodedLabels,
  encodeLabels,
  findClass,
  type Label,
  type Target,
} from "../data/labels.js";
import { scoredClassOf } from "../data/matrix.js";
import { readNumbers } from "../data/numbers.js";
import { targetKindOf } from "../data/target.js";
import { classColumns, hasClassColumns, type Scores, scoredLabel } from "./class-scores.js";
import { findFraction, positiveClass } from "./labels.js";
import {
  METRIC_RULES,
  type MetricOptions,
  POS_LABEL,
  type WeightedOptions,
  weightedMean,
  withScoredRows,
} from "./options.js";
import { countByThreshold, type ThresholdCounts } from "./thresholds.js";

export interface RankingOptions extends MetricOptions {
  /**
   * The positive class, which is scored against all others. A result of `forClass` needs none. Otherwise the default is
   * the second of two sorted classes for ROC, and `1` or `true` for precision and recall.
   */
  posLabel?: Label | null;
}

export interface AveragedRankingOptions extends RankingOptions {
  /** Beyond two classes: the plain mean over classes (`"macro"`, the default), or one weighted by their rows. */
  average?: "macro" | "weighted";
}

export interface RocAucOptions extends AveragedRankingOptions {
  /** Beyond two classes: each against the rest (`"ovr"`, the default) or against each other one (`"ovo"`). */
  multiClass?: "ovr" | "ovo";
}

export interface RocCurveOptions extends RankingOptions {
  /** Leaves out evenly spaced points on a straight stretch, which do not change the curve. Default `true`. */
  dropIntermediate?: boolean;
}

/** Point `i` calls a row positive when its score is at least `thresholds[i]`. The first is `Infinity`, at (0, 0). */
export interface RocCurve {
  /** The share of negative rows called positive. */
  fpr: Float64Array;
  /** The share of positive rows called positive. */
  tpr: Float64Array;
  thresholds: Float64Array;
  /** The area under the curve. */
  auc: number;
}

/** `thresholds` is ascending. `precision` and `recall` have one extra point at the end: precision 1 at recall 0. */
export interface PrecisionRecallCurve {
  precision: Float64Array;
  recall: Float64Array;
  thresholds: Float64Array;
  averagePrecision: number;
}

const RANKING_RULES: OptionRules<RankingOptions> = { ...METRIC_RULES, posLabel: POS_LABEL };
const AVERAGED_RULES: OptionRules<AveragedRankingOptions> = {
  ...RANKING_RULES,
  average: [oneOf("macro", "weighted"), "macro"],
};
const AUC_RULES: OptionRules<RocAucOptions> = { ...AVERAGED_RULES, multiClass: [oneOf("ovr", "ovo"), "ovr"] };
const CURVE_RULES: OptionRules<RocCurveOptions> = { ...RANKING_RULES, dropIntermediate: [aBoolean, true] };

/**
 * The chance that a positive row scores above a negative one: 1 is perfect, 0.5 is chance and 0 is perfect but
 * reversed. Beyond two classes, pass the whole result of `predictProba`.
 *
 * @example rocAucScore([0, 0, 1, 1], [0.1, 0.5, 0.5, 0.9]); // 0.875
 */
export function rocAucScore(truth: Target, scores: Scores, options?: RocAucOptions): number {
  return withRanking("rocAucScore", AUC_RULES, [truth, scores, options], (ranking) => {
    const { average, multiClass } = ranking.options;
    if (!ranking.isManyClass) return ranking.binaryCounts("last").rocArea;
    return multiClass === "ovr"
      ? ranking.meanOverClasses("rocArea", average)
      : ranking.meanOverPairs(average);
  });
}

/** The true against the false positive rate, as the threshold falls. */
export function rocCurve(truth: Target, scores: Scores, options?: RocCurveOptions): RocCurve {
  return withRanking("rocCurve", CURVE_RULES, [truth, scores, options], (ranking) =>
    traceRoc(ranking.binaryCounts("last"), ranking.options.dropIntermediate),
  );
}

function traceRoc(counts: ThresholdCounts, dropIntermediate: boolean): RocCurve {
  const { thresholds, truePositives, falsePositives } = counts;
  const last = thresholds.length - 1;
  const bends = (values: Float64Array, i: number): boolean =>
    values[i + 1] - values[i] !== values[i] - values[i - 1];
  const isKept = (_: number, i: number): boolean =>
    !dropIntermediate || i === 0 || i === last || bends(truePositives, i) || bends(falsePositives, i);
  const rates = (values: Float64Array): Float64Array =>
    startingWith(0, values.filter(isKept)).map((value) => value / values[last]);
  return {
    fpr: rates(falsePositives),
    tpr: rates(truePositives),
    thresholds: startingWith(Number.POSITIVE_INFINITY, thresholds.filter(isKept)),
    auc: counts.rocArea,
  };
}

/** The area under the precision-recall curve, as steps. Chance is the share of positive rows. */
export function averagePrecisionScore(
  truth: Target,
  scores: Scores,
  options?: AveragedRankingOptions,
): number {
  return withRanking("averagePrecisionScore", AVERAGED_RULES, [truth, scores, options], (ranking) =>
    ranking.isManyClass
      ? ranking.meanOverClasses("averagePrecision", ranking.options.average)
      : ranking.binaryCounts("one").averagePrecision,
  );
}

/** Precision against recall, as the threshold rises. */
export function precisionRecallCurve(
  truth: Target,
  scores: Scores,
  options?: RankingOptions,
): PrecisionRecallCurve {
  const counts = withRanking("precisionRecallCurve", RANKING_RULES, [truth, scores, options], (ranking) =>
    ranking.binaryCounts("one"),
  );
  const { thresholds, truePositives, falsePositives } = counts;
  const precision = truePositives.map((found, i) => found / (found + falsePositives[i]));
  const recall = truePositives.map((found) => found / truePositives[thresholds.length - 1]);
  return {
    precision: startingWith(1, precision).reverse(),
    recall: startingWith(0, recall).reverse(),
    thresholds: thresholds.reverse(),
    averagePrecision: counts.averagePrecision,
  };
}

function withRanking<Options extends RankingOptions, Result>(
  metric: string,
  rules: OptionRules<Options>,
  given: [truth: Target, scores: Scores, options: Options | undefined],
  measure: (ranking: Ranking<Options>) => Result,
): Result {
  return withScoredRows(metric, rules, given, (...checked) => measure(new Ranking(metric, ...checked)));
}

/** The checked arguments of one of these metrics. */
class Ranking<Options extends RankingOptions> {
  readonly options: WeightedOptions<Options>;
  readonly #metric: string;
  readonly #truth: EncodedLabels;
  readonly #scores: Scores;
  readonly #totals: Float64Array;

  constructor(metric: string, truth: Target, scores: Scores, options: WeightedOptions<Options>) {
    this.#metric = metric;
    this.#truth = encodeLabels(truth, "truth");
    this.#scores = scores;
    const { classes, indices } = this.#truth;
    const fraction = findFraction(classes, classes.length);
    if (fraction !== undefined) {
      throw new CoppiceError(
        "INVALID_TARGET",
        `${metric}: truth looks continuous, with numbers such as ${fraction}. Pass the labels first, then the scores.`,
      );
    }
    this.options = options;
    this.#totals = classTotals(indices, classes.length, this.options.weights);
    if (classes.length > 1) return;
    throw new CoppiceError(
      "INVALID_TARGET",
      `${metric} needs rows of two classes, but truth has only ${show(classes[0])}. ` +
        "Stratify the split, and use no more folds than the rarest class has rows.",
    );
  }

  get isManyClass(): boolean {
    if (this.options.posLabel !== null || !hasClassColumns(this.#scores)) return false;
    return targetKindOf(Math.max(this.#totals.length, toSource(this.#scores).columnCount)) === "multiclass";
  }

  binaryCounts(byDefault: "last" | "one"): ThresholdCounts {
    const { indices } = this.#truth;
    const positive = this.#positive(byDefault);
    const scores = hasClassColumns(this.#scores)
      ? classColumns(this.#scores, this.#truth)(positive)
      : readNumbers(this.#scores, indices.length, "scores");
    return countByThreshold(scores, indices, positive, this.options.weights);
  }

  meanOverClasses(measure: "rocArea" | "averagePrecision", average: "macro" | "weighted"): number {
    const column = classColumns(this.#scores, this.#truth);
    const values = this.#totals.map(
      (_, k) => countByThreshold(column(k), this.#truth.indices, k, this.options.weights)[measure],
    );
    return weightedMean(values, average === "macro" ? this.#totals.map(Math.sign) : this.#totals);
  }

  /** All the pairs of one class are one ranking, in which each other class is rescaled to its pair's weight. */
  meanOverPairs(average: "macro" | "weighted"): number {
    const column = classColumns(this.#scores, this.#truth);
    const { indices } = this.#truth;
    const totals = this.#totals;
    const [areas, masses] = [new Float64Array(totals.length), new Float64Array(totals.length)];
    for (const k of totals.keys()) {
      const pairs = totals.map((total) => (average === "macro" ? 1 : total + totals[k]));
      const weights = this.options.weights.map(
        (weight, row) => (weight / totals[indices[row]]) * pairs[indices[row]],
      );
      areas[k] = countByThreshold(column(k), indices, k, weights).rocArea;
      masses[k] = sum(pairs) - pairs[k];
    }
    return weightedMean(areas, masses);
  }

  #positive(byDefault: "last" | "one"): number {
    const { classes } = this.#truth;
    const posLabel = this.#posLabel();
    if (posLabel !== null) return findClass(classes, posLabel);
    if (classes.length === 2) return byDefault === "last" ? 1 : positiveClass(this.#metric, classes, null);
    throw new CoppiceError(
      "INVALID_TARGET",
      `${this.#metric}: truth has ${counted(classes.length, "class", "classes")}. Set one against the rest with ` +
        "posLabel or, for a score averaged over classes, pass the whole result of predictProba.",
    );
  }

  #posLabel(): Label | null {
    const posLabel = this.options.posLabel ?? null;
    const scored = scoredClassOf(this.#scores);
    if (!scored) return posLabel;
    if (posLabel === null || posLabel === scored.label) return scoredLabel(scored, this.#truth.classes);
    // Where the truth is coded in labels of its own, `posLabel` says which of them is the scored class.
    if (!scored.classes.includes(posLabel)) return posLabel;
    throw new CoppiceError(
      "INVALID_OPTION",
      `${this.#metric}: posLabel is ${show(posLabel)}, but the scores are those of class ${show(scored.label)}. Drop posLabel.`,
    );
  }
}

function startingWith(first: number, rest: Float64Array): Float64Array {
  const values = new Float64Array(rest.length + 1).fill(first);
  values.set(rest, 1);
  return values;
}
