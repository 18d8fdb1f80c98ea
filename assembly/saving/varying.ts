// Numbers in 1 to 9 bytes each, exactly. A tag byte is a whole number from -1 to 251, plus one, or else says which
// type follows. Leaves and splits alternate without pattern, so the loops have no branch on the value.

import { View } from "../memory/view";

const U16_TAG = 253;
const F32_TAG = 254;
const F64_TAG = 255;

/** Added to a small whole number, it leaves that in the lowest bits of the sum. */
const SHIFTER = 6755399441055744.0;

/** Returns the bytes that `values` take, and if `writes` is set puts them in `bytes`. It overruns both a little. */
export function writeVarying(values: View<f64>, count: i32, writes: bool, bytes: View<u8>): i32 {
  // An odd count is made even by a number of one byte.
  values[count] = 0.0;
  let total = i64x2.splat(0);
  for (let i = 0; i < count; i += 2) {
    const pair = values.vectorAt(i);
    const shifted = f64x2.add(pair, f64x2.splat(SHIFTER));
    const singles = f32x4.demote_f64x2_zero(pair);
    // Each of these masks is -1 where it holds, and implies the one before. Comparing bits keeps -0 from being whole.
    const isSingle = f64x2.eq(f64x2.promote_low_f32x4(singles), pair);
    const isShort = v128.and(
      i64x2.eq(f64x2.sub(shifted, f64x2.splat(SHIFTER)), pair),
      v128.and(f64x2.ge(pair, f64x2.splat(-1.0)), f64x2.lt(pair, f64x2.splat(65536.0))),
    );
    const isTiny = v128.and(isShort, f64x2.lt(pair, f64x2.splat(U16_TAG - 1)));
    const steps = i64x2.add(isSingle, isShort);
    // 9 bytes, less 4 for a single, 2 more for a short and 2 more for a tiny number.
    const sizes = i64x2.add(i64x2.splat(9), i64x2.shl(i64x2.add(steps, i64x2.add(isSingle, isTiny)), 1));
    total = i64x2.add(total, sizes);
    if (!writes) continue;
    const tags = v128.bitselect(i64x2.sub(shifted, isTiny), i64x2.add(i64x2.splat(F64_TAG), steps), isTiny);
    const floats = v128.bitselect(i64x2.extend_low_i32x4_u(singles), pair, isSingle);
    const payloads = v128.bitselect(shifted, floats, isShort);
    bytes[0] = <u8>i32x4.extract_lane(tags, 0);
    v128.store64_lane(bytes.addressOf(1), payloads, 0);
    bytes = bytes.from(i32x4.extract_lane(sizes, 0));
    bytes[0] = <u8>i32x4.extract_lane(tags, 2);
    v128.store64_lane(bytes.addressOf(1), payloads, 1);
    bytes = bytes.from(i32x4.extract_lane(sizes, 2));
  }
  return i32x4.extract_lane(total, 0) + i32x4.extract_lane(total, 2) - (count & 1);
}

/** Reads the numbers that start from `position[0]` up to `limit`, moves the position past them, and counts them. */
export function readVarying(bytes: View<u8>, position: View<i32>, limit: i32, values: View<f64>): i32 {
  let count = 0;
  let at = position[0];
  for (; at < limit; count++) {
    const tag = <i32>bytes[at];
    const payload = bytes.addressOf(at + 1);
    const whole = reinterpret<i64>(<f64>select(tag - 1, <i32>load<u16>(payload), tag < U16_TAG));
    const float = select(reinterpret<i64>(<f64>load<f32>(payload)), load<i64>(payload), tag == F32_TAG);
    values.cast<i64>()[count] = select(whole, float, tag <= U16_TAG);
    // The three tags are followed by 2, 4 and 8 bytes.
    at += select(1, 1 + (2 << (tag - U16_TAG)), tag < U16_TAG);
  }
  position[0] = at;
  return count;
}
