// The loss of every possible cut through one column, for those who want to see what a search compares.

import { reserve } from "../memory/reserve";
import { View } from "../memory/view";
import { payloadAt, Sorter } from "../sort/sort";
import { Criterion, divergence } from "../split/criterion";
import { midpoint } from "../tree/tree";

/**
 * Sorts `values` in place, `NaN` last. Writes to `losses[i]`, for `i` from 0 to `count`, the summed loss of both
 * sides when the lowest `i` rows go left. Weights are positive; `classCount` is 0 for squared error.
 */
export function splitLosses(
  values: View<f64>,
  targets: View<f64>,
  weights: View<f64>,
  count: i32,
  criterion: Criterion,
  classCount: i32,
  losses: View<f64>,
): void {
  const sorter = Sorter.create(count);
  const classWeights = reserve<f64>(classCount);
  sorter.sortValues(values, count);
  losses.clear(count + 1);
  for (let side = 0; side < 2; side++) {
    classWeights.clear(classCount);
    let total = 0.0;
    let mean = 0.0;
    // The sum of squared residuals, of squared class weights, or of class weights times their logarithms.
    let sum = 0.0;
    for (let size = 1; size <= count; size++) {
      const row = payloadAt(sorter.items, side == 0 ? size - 1 : count - size);
      const weight = weights[row];
      total += weight;
      let loss: f64;
      if (criterion == Criterion.squared_error) {
        const residual = targets[row] - targets[0] - mean;
        mean += (residual * weight) / total;
        loss = sum += weight * residual * (targets[row] - targets[0] - mean);
      } else {
        const before = classWeights[<i32>targets[row]];
        const after = (classWeights[<i32>targets[row]] = before + weight);
        const isGini = criterion == Criterion.gini;
        sum += isGini ? weight * (before + after) : divergence(after, 1.0) - divergence(before, 1.0);
        loss = isGini ? total - sum / total : (divergence(total, 1.0) - sum) / Math.LN2;
        if (after == total) loss = 0.0;
      }
      losses[side == 0 ? size : count - size] += max(loss, 0.0);
    }
  }
  const sorted = sorter.items.cast<f64>();
  for (let i = 0; i < count; i++) sorted[i] = values[payloadAt(sorter.items, i)];
  values.copyFrom(sorted, count);
}

/**
 * Keeps the cuts that fall between different `values`, and returns their count. Each cut's threshold replaces a value, and
 * the lesser of its two losses an entry of `losses`. Both lists of losses are indexed as `splitLosses` writes them.
 */
export function keepCuts(values: View<f64>, count: i32, losses: View<f64>, otherLosses: View<f64>): i32 {
  let kept = 0;
  for (let i = 1; i < count; i++) {
    if (!(values[i - 1] < values[i])) continue;
    values[kept] = midpoint(values[i - 1], values[i]);
    losses[kept++] = min(losses[i], otherLosses[i]);
  }
  return kept;
}
