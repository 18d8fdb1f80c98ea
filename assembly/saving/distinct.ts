// Numbers the distinct bit patterns of a list, in the order in which they first appear.

import { View } from "../memory/view";

export const enum Distinct {
  /** As many as 16 bits can number. */
  most = 65_536,
  /** The hash table is at most half full. */
  slots = 131_072,
}

/**
 * Gives each of `values` its position in `table`, adding those that are new. `slots` starts zeroed, and has a position
 * plus one. Returns the table's new size, or -1 if it is full.
 */
export function codeDistinct(
  values: View<u64>,
  count: i32,
  codes: View<u16>,
  table: View<u64>,
  size: i32,
  slots: View<i32>,
): i32 {
  for (let i = 0; i < count; i++) {
    const bits = values[i];
    // Fibonacci hashing: the top 17 bits of a product with 2⁶⁴ over the golden ratio.
    let slot = <i32>(((bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15) >> 47);
    while (slots[slot] != 0 && table[slots[slot] - 1] != bits) slot = (slot + 1) & (Distinct.slots - 1);
    if (slots[slot] == 0) {
      if (size == Distinct.most) return -1;
      table[size++] = bits;
      slots[slot] = size;
    }
    codes[i] = <u16>(slots[slot] - 1);
  }
  return size;
}
