import { View } from "../memory/view";

/** Adds each of `values`, [row][column], to the column `groups[column]` of `sums`, [row][group]. */
export function addByGroup(
  values: View<f64>,
  rowCount: i32,
  columnCount: i32,
  groups: View<i32>,
  groupCount: i32,
  sums: View<f64>,
): void {
  for (let row = 0; row < rowCount; row++) {
    const own = sums.from(row * groupCount);
    for (let j = 0; j < columnCount; j++) own[groups[j]] += values[row * columnCount + j];
  }
}
