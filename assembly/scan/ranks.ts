// Turns one strip of rows into rank strips.

import { View } from "../memory/view";
import { categoryOf, INTEGER_SHIFT } from "../predict/packed";
import { MISSING_RANK, STRIP_ROWS, TestedColumn, THRESHOLDS_PER_STRIP } from "./plan";

/** Copies a column of `count` rows into `values`, and fills the strip with its last value. */
export function gatherColumn(cells: View<f64>, width: i32, count: i32, values: View<f64>): void {
  const stride = <usize>width * 8;
  let row = 0;
  for (let at = cells.addressOf(0); row + 4 <= count; row += 4, at += 4 * stride) {
    const to = values.addressOf(row);
    v128.store(to, v128.load64_lane(at + stride, v128.load64_zero(at), 1));
    v128.store(to, v128.load64_lane(at + 3 * stride, v128.load64_zero(at + 2 * stride), 1), 16);
  }
  for (; row < STRIP_ROWS; row++) values[row] = cells[min(row, count - 1) * width];
}

/** Whether all the values are whole numbers from 0 to 255, as pixels, codes and counts often are. If so, `bytes` has them. */
export function readBytes(values: View<f64>, bytes: View<u32>): bool {
  // Adding 2^52 rounds to a whole number and leaves it in the low bits. For a byte, the other bits stay those of 2^52.
  const bias = f64x2.splat(INTEGER_SHIFT);
  const highBits = i64x2.splat(~0xff);
  for (let row = 0; row < STRIP_ROWS; row += 4) {
    const low = values.vectorAt(row);
    const high = values.vectorAt(row + 2);
    const lowSum = f64x2.add(low, bias);
    const highSum = f64x2.add(high, bias);
    const isRounded = v128.or(
      f64x2.ne(f64x2.sub(lowSum, bias), low),
      f64x2.ne(f64x2.sub(highSum, bias), high),
    );
    const changedBits = v128.or(v128.xor(lowSum, bias), v128.xor(highSum, bias));
    if (v128.any_true(v128.or(isRounded, v128.and(changedBits, highBits)))) return false;
    bytes.setVector(row, i32x4.shuffle(lowSum, highSum, 0, 2, 4, 6));
  }
  return true;
}

export function lookUpRanks(byteRanks: View<u8>, bytes: View<u32>, strip: View<u8>): void {
  for (let row = 0; row < STRIP_ROWS; row += 4) {
    const from = bytes.addressOf(row);
    const to = strip.addressOf(row);
    store<u8>(to, byteRanks[load<i32>(from)]);
    store<u8>(to, byteRanks[load<i32>(from, 4)], 1);
    store<u8>(to, byteRanks[load<i32>(from, 8)], 2);
    store<u8>(to, byteRanks[load<i32>(from, 12)], 3);
  }
}

/** Finds the address of the last threshold below each value, by four binary searches at a time, without branches. */
export function searchThresholds(column: TestedColumn, values: View<f64>, found: View<usize>): void {
  const first = column.thresholds.addressOf(0);
  // The first step, in bytes: half of the thresholds, which are padded to a power of two less one.
  const widest: usize = 4 << (32 - clz(column.thresholdCount));
  for (let row = 0; row < STRIP_ROWS; row += 4) {
    const from = values.addressOf(row);
    const valueA = load<f64>(from);
    const valueB = load<f64>(from, 8);
    const valueC = load<f64>(from, 16);
    const valueD = load<f64>(from, 24);
    // Each points just before the thresholds that are still in question.
    let a = first - 8;
    let b = a;
    let c = a;
    let d = a;
    let half = widest;
    do {
      a = select(a + half, a, valueA > load<f64>(a + half));
      b = select(b + half, b, valueB > load<f64>(b + half));
      c = select(c + half, c, valueC > load<f64>(c + half));
      d = select(d + half, d, valueD > load<f64>(d + half));
      half >>= 1;
    } while (half >= 8);
    const to = found.addressOf(row);
    store<usize>(to, a);
    store<usize>(to, b, 4);
    store<usize>(to, c, 8);
    store<usize>(to, d, 12);
  }
}

/** Writes the column's strips. Each has the ranks among its own thresholds, so lower ones are 0 and higher ones 254. */
export function writeRanks(column: TestedColumn, found: View<usize>, strips: View<u8>): void {
  const highest = i8x16.splat(<i8>THRESHOLDS_PER_STRIP);
  for (let first = 0; first < column.thresholdCount; first += THRESHOLDS_PER_STRIP) {
    const origin = i32x4.splat(<i32>column.thresholds.addressOf(first - 1));
    for (let row = 0; row < STRIP_ROWS; row += 16) {
      // Narrowing saturates, which does the clamping.
      const low = i16x8.narrow_i32x4_s(ranksAt(found, row, origin), ranksAt(found, row + 4, origin));
      const high = i16x8.narrow_i32x4_s(ranksAt(found, row + 8, origin), ranksAt(found, row + 12, origin));
      strips.setVector(row, i8x16.min_u(i8x16.narrow_i16x8_u(low, high), highest));
    }
    strips = strips.from(STRIP_ROWS);
  }
}

/** How many 8-byte thresholds lie between `origin` and each of four addresses. */
@inline
function ranksAt(found: View<usize>, row: i32, origin: v128): v128 {
  return i32x4.shr_s(i32x4.sub(found.vectorAt(row), origin), 3);
}

/** Gives the missing values their rank in each of the column's strips. */
export function markMissing(column: TestedColumn, values: View<f64>, strips: View<u8>): void {
  for (let row = 0; row < STRIP_ROWS; row += 16) {
    const isMissing = i8x16.narrow_i16x8_s(
      i16x8.narrow_i32x4_s(missingAt(values, row), missingAt(values, row + 4)),
      i16x8.narrow_i32x4_s(missingAt(values, row + 8), missingAt(values, row + 12)),
    );
    for (
      let first = 0, at = row;
      first < column.thresholdCount;
      first += THRESHOLDS_PER_STRIP, at += STRIP_ROWS
    ) {
      strips.setVector(at, v128.or(strips.vectorAt(at), isMissing));
    }
  }
}

/** All ones for each missing value among four. */
@inline
function missingAt(values: View<f64>, row: i32): v128 {
  const low = values.vectorAt(row);
  const high = values.vectorAt(row + 2);
  return i32x4.shuffle(f64x2.ne(low, low), f64x2.ne(high, high), 0, 2, 4, 6);
}

/** Writes two strips: the byte of a set that holds each row's category, or `MISSING_RANK`, and the bit in that byte. */
export function writeCategories(values: View<f64>, strips: View<u8>): void {
  for (let row = 0; row < STRIP_ROWS; row++) {
    const value = values[row];
    const category = categoryOf(value);
    strips[row] = select(<u8>(category >> 3), MISSING_RANK, value == value);
    strips[STRIP_ROWS + row] = <u8>((<u32>1) << (category & 7));
  }
}

/** From the strips of `writeCategories`, writes rank 1 for the rows in `set`, 0 for the others, or `MISSING_RANK`. */
export function rankBySet(set: usize, categories: View<u8>, ranks: View<u8>): void {
  const sixteen = i8x16.splat(16);
  for (let row = 0; row < STRIP_ROWS; row += 16) {
    const indices = categories.vectorAt(row);
    const isMissing = i8x16.eq(indices, i8x16.splat(<i8>MISSING_RANK));
    // A swizzle looks 16 bytes up at once, and gives 0 for an index beyond them.
    let bytes = i8x16.swizzle(v128.load(set), indices);
    let beyond = v128.andnot(indices, isMissing);
    for (let at = set + 16, rest = indices; v128.any_true(i8x16.ge_u(beyond, sixteen)); at += 16) {
      beyond = i8x16.sub_sat_u(beyond, sixteen);
      rest = i8x16.sub(rest, sixteen);
      bytes = v128.or(bytes, i8x16.swizzle(v128.load(at), rest));
    }
    // The minimum turns any set bit into 1, and `isMissing` is `MISSING_RANK` where it holds.
    const isInSet = i8x16.min_u(v128.and(bytes, categories.vectorAt(STRIP_ROWS + row)), i8x16.splat(1));
    ranks.setVector(row, v128.or(isInSet, isMissing));
  }
}
