// How well a regressor does: its errors, where they are large, and whether its intervals hold.

import { sum } from "../../../bindings/base/arrays.js";
import { CoppiceError } from "../../../bindings/base/errors.js";
import { meanAbsoluteError, meanSquaredError, r2Score } from "../../../bindings/metrics/regression.js";
import type { Regressor } from "../../../bindings/models/base/mixins.js";
import type { ConformalRegressor } from "../../../bindings/workflows/decisions/conformal.js";
import { extent, formatNumber, formatScore, formatShare } from "../draw/numbers.js";
import { plotPredictions } from "../predictions.js";
import { clearSign, type Findings, quantileOf, type Score, type Subject, verdictOf } from "./findings.js";
import { figures, paragraph, plot, section } from "./html.js";
import { plotResiduals } from "./residuals.js";

const MAX_DOTS = 800;
const COVERAGE = 0.9;

export function evaluateRegressor(subject: Subject): Findings {
  const { X, target } = subject;
  const truth = subject.y as Float64Array;
  const predicted = (subject.model as Regressor).predict(X);
  const mean = sum(truth) / truth.length;
  const constant = truth.map(() => mean);
  const residuals = truth.map((value, row) => value - predicted[row]);
  const score = (name: string, meaning: string, of: (predictions: Float64Array) => string): Score => ({
    name,
    meaning,
    ofModel: of(predicted),
    ofBaseline: of(constant),
  });
  const scores = [
    score("Average error", "How far a prediction is from the truth, on average", (predictions) =>
      formatNumber(meanAbsoluteError(truth, predictions)),
    ),
    score("90% of errors within", "Only a tenth of the rows have a larger error", (predictions) =>
      formatNumber(quantileOf(predictions.map((value, row) => Math.abs(value - truth[row])).sort(), 0.9)),
    ),
    // Rounding keeps the baseline's R², which is 0, from showing as 1e−16.
    score("R²", `The share of the variation in ${target} that is explained. 1 is perfect.`, (predictions) =>
      formatScore(Number(r2Score(truth, predictions).toFixed(9))),
    ),
    score("Root mean squared error", "An average error in which large ones count for more", (predictions) =>
      formatNumber(Math.sqrt(meanSquaredError(truth, predictions))),
    ),
  ];
  const bias = sum(residuals) / truth.length;
  const biasSign = clearSign(residuals);
  const [least, greatest] = extent(truth);
  // Dividing by the range keeps the squares of huge or tiny targets within a float64.
  const scale = greatest - least || 1;
  return {
    baseline: `always predicts the average of these rows, ${formatNumber(mean)}`,
    verdict: verdictOf(
      residuals.map((residual) => (residual / scale) ** 2),
      truth.map((value) => ((value - mean) / scale) ** 2),
      truth.map((value, row) => ((value - mean) / scale) * ((predicted[row] - mean + bias) / scale)),
    ),
    summary: `Its predictions of ${target} are off by ${scores[0].ofModel} on average. Always guessing the average is off by ${scores[0].ofBaseline}.`,
    scores,
    sections: section(
      "Where it goes wrong",
      paragraph(
        biasSign === 0
          ? "Overall, the predictions are not clearly too high or too low."
          : `Overall, the predictions are too ${biasSign > 0 ? "low" : "high"}, by ${formatNumber(Math.abs(bias))} on average.`,
        "predictInterval" in subject.model && evaluateIntervals(subject),
      ),
      figures(
        plot((width) =>
          plotPredictions(truth, predicted, {
            width,
            maxPoints: MAX_DOTS,
            subtitle: "A dot for each row. Nearer the line is better.",
            xLabel: `Actual value of ${target}`,
          }),
        ),
        plot((width) => plotResiduals(predicted, residuals, width, MAX_DOTS)),
      ),
    ),
    spread: `Here, ${target} runs from ${formatNumber(least)} to ${formatNumber(greatest)}, with an average of ${formatNumber(mean)} and a median of ${formatNumber(quantileOf(truth.toSorted(), 0.5))}.`,
  };
}

function evaluateIntervals({ model, X, y }: Subject): string {
  try {
    const { lower, upper } = (model as ConformalRegressor).predictInterval(X, { coverage: COVERAGE });
    const held = (y as Float64Array).filter((value, row) => value >= lower[row] && value <= upper[row]);
    const width = quantileOf(upper.map((end, row) => end - lower[row]).sort(), 0.5);
    return `Its ${formatShare(COVERAGE)} intervals hold the truth for ${formatShare(held.length / y.length)} of the rows, and are typically ${formatNumber(width)} wide.`;
  } catch (error) {
    if (!(error instanceof CoppiceError && error.code === "TOO_FEW_ROWS")) throw error;
    return `It was fitted on too few rows to give ${formatShare(COVERAGE)} intervals.`;
  }
}
