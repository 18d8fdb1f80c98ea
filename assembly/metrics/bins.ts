// Sums rows by bin. A bin holds the values up to and including its edge, and the last bin has no edge.

import { View } from "../memory/view";


@inline
function binOf(value: f64, edges: View<f64>, edgeCount: i32): i32 {
  let bin = 0;
  for (let end = edgeCount; bin < end;) {
    const middle = (bin + end) >> 1;
    if (edges[middle] < value) bin = middle + 1;
    else end = middle;
  }
  return bin;
}

/** `totals` has three runs of `edgeCount + 1`: each bin's weight, and its weighted sums of outcomes and probabilities. */
export function sumCalibrationBins(
  outcomes: View<f64>,
  probabilities: View<f64>,
  weights: View<f64>,
  rowCount: i32,
  edges: View<f64>,
  edgeCount: i32,
  totals: View<f64>,
): void {
  const binCount = edgeCount + 1;
  for (let row = 0; row < rowCount; row++) {
    const bin = binOf(probabilities[row], edges, edgeCount);
    totals[bin] += weights[row];
    totals[binCount + bin] += weights[row] * outcomes[row];
    totals[2 * binCount + bin] += weights[row] * probabilities[row];
  }
}

/**
 * `totals` has each bin's weight, and then that of the missing values. A value that is the edge of several bins gets
 * the second of them to itself.
 */
export function sumBinWeights(
  values: View<f64>,
  weights: View<f64>,
  rowCount: i32,
  edges: View<f64>,
  edgeCount: i32,
  totals: View<f64>,
): void {
  for (let row = 0; row < rowCount; row++) {
    let bin = isNaN(values[row]) ? edgeCount + 1 : binOf(values[row], edges, edgeCount);
    if (bin + 1 < edgeCount && edges[bin + 1] == values[row]) bin++;
    totals[bin] += weights[row];
  }
}
