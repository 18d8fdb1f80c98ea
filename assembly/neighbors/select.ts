import { View } from "../memory/view";

/**
 * Reorders `count` rows so that none before position `rank` has a greater key than the row there, and none
 * after it a smaller one. The key of row `r` is `keys[r * stride]`. Rows come shuffled, so any pivot is fair.
 */
export function selectRank(rows: View<i32>, count: i32, rank: i32, keys: View<f64>, stride: i32): void {
  let first = 0;
  let last = count - 1;
  while (first < last) {
    const pivot = keys[rows[rank] * stride];
    let left = first;
    let right = last;
    while (left <= right) {
      while (keys[rows[left] * stride] < pivot) left++;
      while (keys[rows[right] * stride] > pivot) right--;
      if (left > right) break;
      const row = rows[left];
      rows[left++] = rows[right];
      rows[right--] = row;
    }
    if (right < rank) first = left;
    if (rank < left) last = right;
  }
}
