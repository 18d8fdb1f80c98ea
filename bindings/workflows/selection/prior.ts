// A model fitted on oversampled rows predicts their class shares. By Bayes' rule, multiplying its probabilities by
// each class's true share over its oversampled one undoes that.

import { classTotals, type EncodedLabels, type Label } from "../../data/labels.js";
import { likeliest, Probabilities } from "../../data/matrix.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import { type Predictor, probabilitiesOf } from "../../metrics/scoring.js";
import { type Estimator, isEstimator } from "../../models/base/estimator.js";
import type { Classifier } from "../../models/base/mixins.js";
import { LogisticRegression } from "../../models/linear/logistic-regression.js";
import { alignedProbabilities } from "../validation/out-of-fold.js";
import type { AnyEstimator } from "../validation/parts.js";

export interface Corrected<E extends AnyEstimator> {
  readonly estimator: E;
  /** For each of the estimator's classes, what its probability is still to be multiplied by. */
  readonly classFactors: Float64Array | null;
  /** Set where the estimator is the user's own, which need not have `classes`. */
  readonly classes?: readonly Label[];
}

/**
 * Corrects `estimator`, fitted on `resampled`, to the shares of `original`. A logistic one takes that into its
 * intercept.
 */
export function correctPrior<E extends AnyEstimator>(
  estimator: E,
  original: EncodedProblem,
  resampled: EncodedProblem,
): Corrected<E> {
  if (resampled === original) return { estimator, classFactors: null };
  const counts = classCounts(original);
  if (estimator instanceof LogisticRegression && estimator.options.classWeight === null) {
    return { estimator: estimator.withPrior(counts) as AnyEstimator as E, classFactors: null };
  }
  const { classes } = original.target;
  const factors = classCounts(resampled).map((grown, k) => counts[k] / grown);
  if (!isEstimator(estimator)) return { estimator, classFactors: factors, classes };
  // The estimator may have left out a class of weight 0.
  const own = new Set((estimator as Estimator as Classifier).classes);
  return { estimator, classFactors: factors.filter((_, k) => own.has(classes[k])) };
}

export function predictorOf({ estimator, classFactors, classes }: Corrected<AnyEstimator>): Predictor {
  if (classFactors === null) return estimator;
  const own = classes ?? (estimator as Classifier).classes;
  const predictProba: Predictor["predictProba"] = (X) =>
    new Probabilities(reweigh(alignedProbabilities(probabilitiesOf(estimator, X), own), classFactors), own);
  return { task: estimator.task, predictProba, predict: (X) => likeliest(predictProba(X)) };
}

function classCounts({ target }: EncodedProblem): Float64Array {
  const { classes, indices } = target as EncodedLabels;
  return classTotals(indices, classes.length, null);
}

/** Changes `data`, which is [row][class], in place. */
function reweigh(data: Float64Array, factors: Float64Array): Float64Array {
  for (let start = 0; start < data.length; start += factors.length) {
    let total = 0;
    for (let k = 0; k < factors.length; k++) total += data[start + k] * factors[k];
    for (let k = 0; k < factors.length; k++) data[start + k] *= factors[k] / total;
  }
  return data;
}
