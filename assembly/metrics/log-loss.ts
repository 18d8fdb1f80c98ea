import { View } from "../memory/view";

/** The weighted log loss of the rows whose class is `label`. Probabilities are clipped, so that it stays finite. */
export function sumLogLoss(
  labels: View<i32>,
  label: i32,
  probabilities: View<f64>,
  weights: View<f64>,
  rowCount: i32,
): f64 {
  let total = 0.0;
  for (let row = 0; row < rowCount; row++) {
    if (labels[row] != label) continue;
    total -= weights[row] * Math.log(min(max(probabilities[row], f64.EPSILON), 1.0 - f64.EPSILON));
  }
  return total;
}
