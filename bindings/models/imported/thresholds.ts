// Turns other libraries' comparisons into the engine's one test, `x <= threshold` in float64, exactly.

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
  // Halfway rounds to the even neighbour.
  return Math.fround(middle) <= threshold ? middle : justBelow(middle);
}

function nextFloat32(value: number): number {
  float32[0] = value === 0 ? 0 : value;
  bits32[0] += value < 0 ? -1 : 1;
  return float32[0];
}

/** The threshold that sends `x` left just when `Math.fround(x) < bound`. */
export function belowInFloat32(bound: number): number {
  // No float32 is below -Infinity, although a finite number can round to it.
  return bound === Number.NEGATIVE_INFINITY ? bound : beforeRounding(justBelow(bound));
}
