import { View } from "../memory/view";

/**
 * Replaces each cell, [row][column], by what it adds to one output, less its column's entry of `centers`. `coefficients`
 * has that output's, one per term. The other arguments are those of `scoreRows`.
 */
export function contributeCells(
  cells: View<f64>,
  rowCount: i32,
  columnCount: i32,
  firstTerms: View<i32>,
  categoryCounts: View<i32>,
  means: View<f64>,
  coefficients: View<f64>,
  centers: View<f64>,
): void {
  for (let at = 0, row = 0; row < rowCount; row++) {
    for (let j = 0; j < columnCount; j++, at++) {
      const cell = cells[at];
      const count = categoryCounts[j];
      const term = firstTerms[j] + (count < 0 ? 0 : isNaN(cell) ? count : <i32>cell);
      const hasTerm = count < 0 ? !isNaN(cell) : !(cell >= <f64>count) && term < firstTerms[j + 1];
      cells[at] = (hasTerm ? coefficients[term] * (count < 0 ? cell - means[j] : 1.0) : 0.0) - centers[j];
    }
  }
}
