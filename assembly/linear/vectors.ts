import { View } from "../memory/view";


@inline
export function sumLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

/** `sum + a * b`, rounded twice, as every processor can do it alike. */
@inline
export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}

export function dot(a: View<f64>, b: View<f64>, count: i32): f64 {
  let low = f64x2.splat(0.0);
  let high = low;
  let i = 0;
  for (; i + 4 <= count; i += 4) {
    low = addProduct(low, a.vectorAt(i), b.vectorAt(i));
    high = addProduct(high, a.vectorAt(i + 2), b.vectorAt(i + 2));
  }
  let sum = sumLanes(f64x2.add(low, high));
  for (; i < count; i++) sum += a[i] * b[i];
  return sum;
}

/** Adds `factor` times `values` to `sums`. */
export function addScaled(sums: View<f64>, values: View<f64>, factor: f64, count: i32): void {
  const factors = f64x2.splat(factor);
  let i = 0;
  for (; i + 2 <= count; i += 2) sums.setVector(i, addProduct(sums.vectorAt(i), values.vectorAt(i), factors));
  if (i < count) sums[i] += values[i] * factor;
}
