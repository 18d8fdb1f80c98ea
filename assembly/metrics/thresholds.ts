// Ranks rows by score for the ROC and precision-recall curves.

import { View } from "../memory/view";
import { payloadAt, Sorter } from "../sort/sort";

/**
 * For each distinct score, highest first, sums the weight at or above it. Returns their count. A negative row's
 * weight is negated, and a row of weight 0 is left out. It overwrites `scores`.
 */
export function tallyThresholds(
  scores: View<f64>,
  signedWeights: View<f64>,
  rowCount: i32,
  thresholds: View<f64>,
  truePositives: View<f64>,
  falsePositives: View<f64>,
): i32 {
  const sorter = Sorter.create(rowCount);
  for (let row = 0; row < rowCount; row++) scores[row] = -scores[row];
  sorter.sortValues(scores, rowCount);
  let last = -1;
  let positive = 0.0;
  let negative = 0.0;
  for (let i = 0; i < rowCount; i++) {
    const row = payloadAt(sorter.items, i);
    const weight = signedWeights[row];
    if (weight == 0.0) continue;
    if (last < 0 || -scores[row] != thresholds[last]) last++;
    positive += max(weight, 0.0);
    negative -= min(weight, 0.0);
    thresholds[last] = -scores[row];
    truePositives[last] = positive;
    falsePositives[last] = negative;
  }
  return last + 1;
}
