// Whether a classifier's probabilities come true as often as they say.

import { sum } from "../../../bindings/base/arrays.js";
import type { Label } from "../../../bindings/data/labels.js";
import type { Probabilities } from "../../../bindings/data/matrix.js";
import { calibrationCurve } from "../../../bindings/metrics/calibration.js";
import { plotCalibration } from "../calibration.js";
import { formatNumber, formatShare } from "../draw/numbers.js";
import { clearSign, type Subject } from "./findings.js";
import { figures, type Html, paragraph, plot, quoted, section } from "./html.js";

const ROWS_PER_BIN = 40;

/** Whether an event happened in each row, and the probability that the model gave it. */
interface Forecasts {
  readonly happened: readonly boolean[];
  readonly forecasts: Float64Array;
}

/** The event is that a row has the class `label`. */
export function forecastsOf(truth: readonly Label[], probabilities: Probabilities, label: Label): Forecasts {
  // The result of `forClass` carries its label, which a metric would look for among the booleans. A copy does not.
  return {
    happened: truth.map((each) => each === label),
    forecasts: Float64Array.from(probabilities.forClass(label)),
  };
}

/** The event is that a row has the class that was predicted for it. */
function confidences(
  truth: readonly Label[],
  probabilities: Probabilities,
  predicted: readonly Label[],
): Forecasts {
  const columns = new Map(probabilities.classes.map((label, k) => [label, k]));
  return {
    happened: truth.map((label, row) => label === predicted[row]),
    forecasts: Float64Array.from(
      predicted,
      (label, row) => probabilities.row(row)[columns.get(label) as number],
    ),
  };
}

export function calibrationSection(
  { y, classes, focus, nameOf }: Subject,
  predicted: readonly Label[],
  probabilities: Probabilities,
): Html {
  const truth = y as readonly Label[];
  const { happened, forecasts } =
    focus === null ? confidences(truth, probabilities, predicted) : forecastsOf(truth, probabilities, focus);
  const nBins = Math.min(Math.max(Math.round(truth.length / ROWS_PER_BIN), 3), 10);
  const curve = calibrationCurve(happened, forecasts, { nBins, strategy: "quantile" });
  const { counts, probTrue, probPred } = curve;
  const calibrationError =
    sum(counts.map((count, i) => count * Math.abs(probTrue[i] - probPred[i]))) / truth.length;
  const biasSign = clearSign(forecasts.map((forecast, row) => forecast - Number(happened[row])));
  // With more than two classes, the curve's Brier score is not the one in the table of scores, so the legend names it.
  const curves =
    classes.length === 2 ? curve : { [focus === null ? "The predicted class" : nameOf(focus)]: curve };
  const event = focus === null ? "being right" : quoted(nameOf(focus));
  return section(
    "Whether its probabilities can be trusted",
    figures(
      paragraph(
        `Rows are grouped by the probability of ${event} that the model gave them. If it says 30%, that should come true for 30% of such rows.`,
        `The groups miss by ${formatNumber(100 * calibrationError, 2)} percentage points on average.`,
        biasSign !== 0 &&
          `Overall, its probabilities are too ${biasSign > 0 ? "high" : "low"}: ${formatShare(sum(forecasts) / truth.length)} on average, where ${formatShare(happened.filter(Boolean).length / truth.length)} came true.`,
      ),
      plot((width) =>
        plotCalibration(curves, {
          width,
          title: "Probabilities against what happened",
          xLabel: `Predicted probability of ${event}`,
          yLabel: "Share that came true",
        }),
      ),
    ),
  );
}
