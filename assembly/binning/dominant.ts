// Finds the value that holds most of a variable's weight, as 0 does in a column of amounts.

import { View } from "../memory/view";
import { weightAt } from "./target";

/**
 * Writes the weight below the value and the weight above it, then its two neighbours. A side without rows has the value
 * itself as its neighbour. If no value has over half the weight, this describes some other value (Boyer and Moore's vote).
 */
export function findDominantValue(
  x: View<f64>,
  weights: View<f64> | null,
  rowCount: i32,
  sides: View<f64>,
): void {
  let value = x[0];
  let lead = 0.0;
  for (let row = 0; row < rowCount; row++) {
    lead += x[row] == value ? weightAt(weights, row) : -weightAt(weights, row);
    if (lead >= 0.0) continue;
    value = x[row];
    lead = -lead;
  }
  sides.clear(2);
  sides[2] = value;
  sides[3] = value;
  for (let row = 0; row < rowCount; row++) {
    if (x[row] == value) continue;
    const side = i32(x[row] > value);
    const isNearer = side == 0 ? x[row] > sides[2] : x[row] < sides[3];
    if (sides[side] == 0.0 || isNearer) sides[2 + side] = x[row];
    sides[side] += weightAt(weights, row);
  }
}
