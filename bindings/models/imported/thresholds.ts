// Turns other libraries' comparisons into the engine's one test, `x <= threshold` in float64, exactly.
//
// Read as an integer, a float's bits rise with its magnitude. So adding 1 to them gives the next float away from 0,
// and subtracting 1 the next towards 0.

const float64 = new Float64Array(1);
const bits64 = new BigInt64Array(float64.buffer);
const float32 = new Float32Array(1);
const bits32 = new Int32Array(float32.buffer);

/** Where the float32 after the largest would be. Rounding overflows halfway to it. */
const BEYOND_FLOAT32 = 2 ** 128;

/** The largest float64 below `value`, so that `x < value` is `x <= justBelow(value)` for any finite `x`. */
export function justBelow(value: number): number {
  if (value === 0) return -Number.MIN_VALUE;
  if (value === Number.NEGATIVE_INFINITY) return value;
  float64[0] = value;
  bits64[0] += value > 0 ? -1n : 1n;
  return float64[0];
}

/** The largest float64 `x` for which `Math.fround(x) <= threshold`. */
export function beforeRounding(threshold: number): number {
  if (threshold === Number.POSITIVE_INFINITY) return threshold;
  const nearest = Math.fround(threshold);
  const below = nearest > threshold ? -nextFloat32(-nearest) : nearest;
  const middle = (Math.max(below, -BEYOND_FLOAT32) + Math.min(nextFloat32(below), BEYOND_FLOAT32)) / 2;
  // The midpoint rounds to whichever neighbour is even, so it may fall on either side.
  return Math.fround(middle) <= threshold ? middle : justBelow(middle);
}

/** The lowest and highest float64 that round to the float32 `value`. */
export function roundingTo(value: number): [low: number, high: number] {
  return [-beforeRounding(-value), beforeRounding(value)];
}

/** The least float32 above the float32 `value`. */
function nextFloat32(value: number): number {
  // The bits of -0 would lead downwards.
  float32[0] = value === 0 ? 0 : value;
  bits32[0] += value < 0 ? -1 : 1;
  return float32[0];
}

/** The threshold that sends `x` left if and only if `Math.fround(x) < bound`. */
export function belowInFloat32(bound: number): number {
  // No float32 is below -Infinity, although a finite number can round to it.
  return bound === Number.NEGATIVE_INFINITY ? bound : beforeRounding(justBelow(bound));
}

const words = new DataView(new ArrayBuffer(8));

/**
 * The largest finite float64 for which `holds` is true, given that it is true from 0 up to there and false above.
 * This is a binary search that tries each bit but the sign, highest first. It sets them in 32-bit words, as a
 * bigint would be allocated at each try.
 */
export function largestWhere(holds: (value: number) => boolean): number {
  words.setFloat64(0, 0);
  for (let bit = 62; bit >= 0; bit--) {
    // A DataView is big-endian, so the low word comes second.
    const at = bit < 32 ? 4 : 0;
    const word = words.getInt32(at);
    words.setInt32(at, word | (1 << (bit % 32)));
    const value = words.getFloat64(0);
    if (!Number.isFinite(value) || !holds(value)) words.setInt32(at, word);
  }
  return words.getFloat64(0);
}
