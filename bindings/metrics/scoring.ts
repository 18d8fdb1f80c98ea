// The `scoring` option: how a fitted model is judged on some rows. Higher is always better.

import { CoppiceError } from "../base/errors.js";
import { aFunction, anyOf, numberFrom, oneOf, type Rule, shape } from "../base/rules.js";
import { show } from "../base/text.js";
import { aLabel, encodeLabels, type Label, type Target } from "../data/labels.js";
import type { Probabilities } from "../data/matrix.js";
import { withClasses } from "../data/matrix-rows.js";
import type { Table } from "../data/table.js";
import { accuracyScore } from "./accuracy.js";
import { brierScoreLoss } from "./calibration.js";
import { logLoss } from "./log-loss.js";
import type { MetricOptions } from "./options.js";
import { meanPinballLoss } from "./pinball.js";
import { balancedAccuracyScore, f1Score, precisionScore, recallScore } from "./precision-recall.js";
import { averagePrecisionScore, rocAucScore } from "./ranking.js";
import { meanAbsoluteError, meanSquaredError, r2Score } from "./regression.js";

/** What scoring needs of a fitted model. */
export interface Predictor {
  readonly kind?: string;
  readonly task: "classification" | "regression";
  predict(X: Table): readonly Label[] | Float64Array;
  predictProba?(X: Table): Probabilities;
}

/** Scores a fitted model on `X` and `y`. Higher is better. */
export type ScoringFunction<Model = Predictor> = (
  model: Model,
  X: Table,
  y: Target,
  options: MetricOptions,
) => number;

type Metric<Prediction> = (truth: Target, predicted: Prediction, options: MetricOptions) => number;

function ofLabels<const Extra>(
  metric: (truth: Target, predicted: Target, options: MetricOptions & NoInfer<Extra>) => number,
  extra: Extra,
): ScoringFunction {
  return (model, X, y, options) => {
    requireClassifier(model);
    return metric(y, model.predict(X), { ...options, ...extra });
  };
}

function ofProbabilities<const Extra>(
  metric: (truth: Target, predicted: Probabilities, options: MetricOptions & NoInfer<Extra>) => number,
  extra: Extra,
): ScoringFunction {
  return (model, X, y, options) =>
    metric(y, probabilitiesOf(requireClassifier(model), X), { ...options, ...extra });
}

/** Adds a probability of 0 for the classes of `y` that the model never saw, which may be all those of a small fold. */
function withClassesOf(y: Target, predicted: Probabilities): Probabilities {
  const known = new Set(predicted.classes);
  const classes = [...known, ...encodeLabels(y, "truth").classes.filter((label) => !known.has(label))];
  return classes.length === known.size ? predicted : withClasses(predicted, classes);
}

function ofNumbers(metric: Metric<Target>, finish: (value: number) => number): ScoringFunction {
  return (model, X, y, options) => finish(metric(y, model.predict(X), options));
}

const SCORERS = {
  accuracy: ofLabels(accuracyScore, {}),
  balanced_accuracy: ofLabels(balancedAccuracyScore, {}),
  precision: ofLabels(precisionScore<"binary">, {}),
  precision_macro: ofLabels(precisionScore<"macro">, { average: "macro" }),
  precision_micro: ofLabels(precisionScore<"micro">, { average: "micro" }),
  precision_weighted: ofLabels(precisionScore<"weighted">, { average: "weighted" }),
  recall: ofLabels(recallScore<"binary">, {}),
  recall_macro: ofLabels(recallScore<"macro">, { average: "macro" }),
  recall_micro: ofLabels(recallScore<"micro">, { average: "micro" }),
  recall_weighted: ofLabels(recallScore<"weighted">, { average: "weighted" }),
  f1: ofLabels(f1Score<"binary">, {}),
  f1_macro: ofLabels(f1Score<"macro">, { average: "macro" }),
  f1_micro: ofLabels(f1Score<"micro">, { average: "micro" }),
  f1_weighted: ofLabels(f1Score<"weighted">, { average: "weighted" }),
  roc_auc: ofProbabilities(rocAucScore, {}),
  roc_auc_ovr: ofProbabilities(rocAucScore, {}),
  roc_auc_ovo: ofProbabilities(rocAucScore, { multiClass: "ovo" }),
  roc_auc_ovr_weighted: ofProbabilities(rocAucScore, { average: "weighted" }),
  roc_auc_ovo_weighted: ofProbabilities(rocAucScore, { multiClass: "ovo", average: "weighted" }),
  average_precision: ofProbabilities(averagePrecisionScore, {}),
  neg_log_loss: ofProbabilities(
    (y, predicted, options) => -logLoss(y, withClassesOf(y, predicted), options),
    {},
  ),
  neg_brier_score: ofProbabilities(
    (y, predicted, options) => 0 - brierScoreLoss(y, withClassesOf(y, predicted), options),
    {},
  ),
  r2: ofNumbers(r2Score, (score) => score),
  neg_mean_squared_error: ofNumbers(meanSquaredError, (error) => 0 - error),
  neg_root_mean_squared_error: ofNumbers(meanSquaredError, (error) => 0 - Math.sqrt(error)),
  neg_mean_absolute_error: ofNumbers(meanAbsoluteError, (error) => 0 - error),
  neg_mean_pinball_loss: ofNumbers(meanPinballLoss, (loss) => 0 - loss),
};

export type ScoringName = keyof typeof SCORERS;

const ONE_CLASS_NAMES = ["precision", "recall", "f1", "average_precision", "roc_auc"] as const;

/** A metric of one class, for labels other than `1` and `true`. */
export interface ClassScoring {
  metric: (typeof ONE_CLASS_NAMES)[number];
  posLabel: Label;
}

/** The pinball loss of a quantile other than the median. */
export interface QuantileScoring {
  metric: "neg_mean_pinball_loss";
  alpha: number;
}

/** One of scikit-learn's names for a metric, or a function. Errors are negated, so that higher is better. */
export type Scoring<Model = Predictor> =
  ScoringName | ClassScoring | QuantileScoring | ScoringFunction<Model>;

/** The `scoring` option. `null`, the default, leaves the choice to its owner. */
export function scoringOption<Model = Predictor>(): readonly [Rule<Scoring<Model> | null>, null] {
  const names = Object.keys(SCORERS) as ScoringName[];
  const ofOneClass = shape<ClassScoring>({ metric: oneOf(...ONE_CLASS_NAMES), posLabel: aLabel });
  const ofQuantile = shape<QuantileScoring>({
    metric: oneOf("neg_mean_pinball_loss"),
    alpha: numberFrom(0, 1),
  });
  return [anyOf(oneOf(...names, null), ofOneClass, ofQuantile, aFunction<ScoringFunction<Model>>()), null];
}

/** Scores a fitted model. `null` stands for accuracy or R², as in the model's own `score`. */
export function scoreModel<Model extends Predictor>(
  scoring: Scoring<Model> | null,
  model: Model,
  X: Table,
  y: Target,
  sampleWeight: Float64Array | null = null,
): number {
  const chosen = scoring ?? (model.task === "classification" ? "accuracy" : "r2");
  const { metric, ...extra } = typeof chosen === "object" ? chosen : { metric: chosen };
  const score = (typeof metric === "function" ? metric : SCORERS[metric])(model, X, y, {
    sampleWeight,
    ...extra,
  });
  if (Number.isFinite(score)) return score;
  throw new CoppiceError("INVALID_OPTION", `scoring must give a finite number, but gave ${show(score)}.`);
}

export function probabilitiesOf(model: Predictor, X: Table): Probabilities {
  if (model.predictProba) return model.predictProba(X);
  throw new CoppiceError(
    "UNSUPPORTED",
    "This needs probabilities, but your own estimator has no predictProba.",
  );
}

function requireClassifier(model: Predictor): Predictor {
  if (model.task === "classification") return model;
  throw new CoppiceError(
    "INVALID_OPTION",
    `This scoring is for classes, but the ${model.kind ?? "estimator"} predicts numbers. Use "r2" or "neg_mean_squared_error".`,
  );
}
