// Weighted means over rows, for the scores that every model has. Weights are positive.

import { View } from "../memory/view";

export const enum ErrorKind {
  Squared,
  Absolute,
  Pinball,
}

/** `alpha` is the pinball loss's quantile. */
export function meanError(
  actual: View<f64>,
  predicted: View<f64>,
  weights: View<f64>,
  rowCount: i32,
  kind: ErrorKind,
  alpha: f64,
): f64 {
  let total = 0.0;
  let weight = 0.0;
  for (let row = 0; row < rowCount; row++) {
    const excess = predicted[row] - actual[row];
    let error = excess * excess;
    if (kind == ErrorKind.Absolute) error = abs(excess);
    if (kind == ErrorKind.Pinball) error = excess < 0.0 ? -alpha * excess : (1.0 - alpha) * excess;
    total += error * weights[row];
    weight += weights[row];
  }
  return total / weight;
}

/** Values are measured from the first, so that a constant has a variance of exactly 0. */
export function weightedVariance(values: View<f64>, weights: View<f64>, rowCount: i32): f64 {
  let total = 0.0;
  let weight = 0.0;
  for (let row = 0; row < rowCount; row++) {
    total += (values[row] - values[0]) * weights[row];
    weight += weights[row];
  }
  const mean = total / weight;
  let squares = 0.0;
  for (let row = 0; row < rowCount; row++) {
    const deviation = values[row] - values[0] - mean;
    squares += deviation * deviation * weights[row];
  }
  return squares / weight;
}

export function accuracy(actual: View<i32>, predicted: View<i32>, weights: View<f64>, rowCount: i32): f64 {
  let right = 0.0;
  let weight = 0.0;
  for (let row = 0; row < rowCount; row++) {
    if (actual[row] == predicted[row]) right += weights[row];
    weight += weights[row];
  }
  return right / weight;
}
