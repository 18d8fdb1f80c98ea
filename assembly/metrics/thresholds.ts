// Ranks rows by score for the ROC and precision-recall curves.
// A pair is one vector: a row's score, then its weight, which is negated for a negative row.

import { View } from "../memory/view";

/** Packs the rows that have weight into `pairs`, and returns how many those are. */
export function pairScores(
  scores: View<f64>,
  signedWeights: View<f64>,
  rowCount: i32,
  pairs: View<f64>,
): i32 {
  let count = 0;
  for (let row = 0; row < rowCount; row++) {
    pairs[2 * count] = scores[row];
    pairs[2 * count + 1] = signedWeights[row];
    count += i32(signedWeights[row] != 0.0);
  }
  return count;
}

/** One pass of a stable merge sort, highest score first: joins neighbouring runs of `width` pairs. */
export function mergeScoreRuns(pairs: View<f64>, count: i32, width: i32, merged: View<f64>): void {
  for (let start = 0; start < count; start += 2 * width) {
    const middle = min(start + width, count);
    const end = min(middle + width, count);
    let left = start;
    let right = middle;
    for (let next = start; next < end; next++) {
      // Scores are in no order that a branch predictor could learn.
      const takesRight = i32(right < end) & (i32(left == middle) | i32(pairs[2 * right] > pairs[2 * left]));
      merged.setVector(2 * next, pairs.vectorAt(2 * select(right, left, takesRight)));
      right += takesRight;
      left += 1 - takesRight;
    }
  }
}

/** For each distinct score of sorted `pairs`, sums the weight at or above it. Returns their count. */
export function tallyThresholds(
  pairs: View<f64>,
  count: i32,
  thresholds: View<f64>,
  truePositives: View<f64>,
  falsePositives: View<f64>,
): i32 {
  let last = -1;
  let positive = 0.0;
  let negative = 0.0;
  for (let i = 0; i < count; i++) {
    if (i == 0 || pairs[2 * i] != thresholds[last]) last++;
    positive += max(pairs[2 * i + 1], 0.0);
    negative -= min(pairs[2 * i + 1], 0.0);
    thresholds[last] = pairs[2 * i];
    truePositives[last] = positive;
    falsePositives[last] = negative;
  }
  return last + 1;
}
