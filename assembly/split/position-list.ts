// Lists the positions of the rows that pass a test, four rows at a time and with no branch.

import { View } from "../memory/view";

/** For each mask of four lanes, the numbers of the lanes that are set, a byte each, from the lowest byte up. */
// prettier-ignore
const SET_LANES = memory.data<u32>([
  0x000000, 0x000000, 0x000001, 0x000100, 0x000002, 0x000200, 0x000201, 0x020100,
  0x000003, 0x000300, 0x000301, 0x030100, 0x000302, 0x030200, 0x030201, 0x03020100,
]);

/**
 * Appends `first` plus the number of each lane in `mask` to a list of `length` positions, and returns the new length.
 * Four are always written, and the next call overwrites those that do not count.
 */
@inline
export function appendPositions(list: View<i32>, length: i32, first: v128, mask: i32): i32 {
  const lanes = i32x4.extend_low_i16x8_u(v128.load8x8_u(SET_LANES + <usize>(mask << 2)));
  list.setVector(length, i32x4.add(first, lanes));
  return length + popcnt(mask);
}

/**
 * How many positions at the end of a list are only padding. The rows that pad `count` to whole vectors are copies of the
 * first, so they were listed if it was.
 */
@inline
export function paddingOf(count: i32, isFirstListed: bool): i32 {
  // `-count & 3` is what `count` lacks of a multiple of four.
  return select(-count & 3, 0, isFirstListed);
}
