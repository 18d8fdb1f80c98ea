// Platt scaling: a logistic curve from a model's score for one class to that class's probability.

import { sum } from "../../base/arrays.js";
import { classTotals } from "../../data/labels.js";
import { LogisticRegression } from "../../models/linear/logistic-regression.js";
import { bothSides, SCALES, type Sigmoid, scoresOf } from "../../predictor/decisions/curves.js";
import { withExtras } from "../../runtime/extras.js";
import type { CurveLearner } from "./curve-learner.js";

/** Above the most rows that a table can have. */
const MAX_TOTAL_WEIGHT = 1e7;
/** The penalty is too weak to move a curve, but leaves an optimum where a few rows have nearly all the weight. */
const LINE_OPTIONS = { C: 1e8, standardize: true };

export const learnSigmoid: CurveLearner<Sigmoid> = (probabilities, k, indices, weights) => {
  const targets = softTargets(k, indices, weights);
  const [first, second] = SCALES.map((scale) => {
    const scores = scoresOf(probabilities, k, scale);
    const curve = { scale, ...fitLine(scores, targets) };
    const fitted = bothSides(curve, scores);
    const loss = withExtras((space, kernels) =>
      kernels.crossEntropy(space.put(fitted), space.put(targets), targets.length),
    );
    return { curve, loss };
  });
  // Two distinct scores are fitted alike on both scales, and rounding must not choose.
  return (first.loss < second.loss * (1 - 1e-9) ? first : second).curve;
};

/**
 * Each row's weight, divided between the two labels, as [row][no, yes]. Platt's rule gives a little to the wrong label,
 * as if one more row of each had been seen, so that a perfect ranking still gives a finite slope.
 */
function softTargets(k: number, indices: Int32Array, weights: Float64Array): Float64Array {
  const sides = indices.map((index) => Number(index === k));
  // Weights that sum to 1 would make that one row outweigh them all, and huge ones would lose it to rounding.
  const total = sum(weights);
  const unit = Math.max(Math.min(total / weights.length, 1), total / MAX_TOTAL_WEIGHT);
  const smoothing = classTotals(sides, 2, weights).map((weight) => 1 / (weight / unit + 2));
  const targets = new Float64Array(2 * sides.length);
  sides.forEach((side, row) => {
    const weight = weights[row] / unit;
    targets[2 * row + side] = weight * (1 - smoothing[side]);
    targets[2 * row + 1 - side] = weight * smoothing[side];
  });
  return targets;
}

/** A logistic regression on each row twice: entry `i` of `targets` is the weight of row `i >> 1` with label `i & 1`. */
function fitLine(scores: Float64Array, targets: Float64Array): Omit<Sigmoid, "scale"> {
  const score = targets.map((_, i) => scores[i >> 1]);
  const side = targets.map((_, i) => i & 1);
  const line = new LogisticRegression(LINE_OPTIONS).fit({ score }, side, { sampleWeight: targets });
  return { slope: line.coef.data[0], intercept: line.intercept[0] };
}
