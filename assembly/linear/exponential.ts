// Exponentials two at a time, where the standard library takes one.

import { View } from "../memory/view";
import { addProduct } from "./vectors";

/** Below this, the result would not be a normal number, and becomes 0. */
const LEAST_EXPONENT = -708.0;
/** Adding this rounds to a whole number and leaves it, with a float's exponent bias, in the lowest bits. */
const ROUNDER = 6755399441055744.0 + 1023.0;
/** ln 2 in two parts. The first is short enough to be multiplied by any exponent exactly. */
const LN2_HIGH = 6.9314718036912381649e-1;
const LN2_LOW = 1.90821492927058770002e-10;

/** Replaces values of at most 709 by their exponentials. An odd count touches one more. */
export function exponentiate(values: View<f64>, count: i32): void {
  for (let i = 0; i < count; i += 2) {
    const x = values.vectorAt(i);
    // exp(x) = 2^n * exp(r), where r is so small that 13 terms of its series are exact.
    const rounded = addProduct(f64x2.splat(ROUNDER), x, f64x2.splat(Math.LOG2E));
    const n = f64x2.sub(rounded, f64x2.splat(ROUNDER));
    const r = addProduct(addProduct(x, n, f64x2.splat(-LN2_HIGH)), n, f64x2.splat(-LN2_LOW));
    let series = f64x2.splat(1.0 / 479001600.0);
    series = addProduct(f64x2.splat(1.0 / 39916800.0), series, r);
    series = addProduct(f64x2.splat(1.0 / 3628800.0), series, r);
    series = addProduct(f64x2.splat(1.0 / 362880.0), series, r);
    series = addProduct(f64x2.splat(1.0 / 40320.0), series, r);
    series = addProduct(f64x2.splat(1.0 / 5040.0), series, r);
    series = addProduct(f64x2.splat(1.0 / 720.0), series, r);
    series = addProduct(f64x2.splat(1.0 / 120.0), series, r);
    series = addProduct(f64x2.splat(1.0 / 24.0), series, r);
    series = addProduct(f64x2.splat(1.0 / 6.0), series, r);
    series = addProduct(f64x2.splat(0.5), series, r);
    series = addProduct(f64x2.splat(1.0), series, r);
    series = addProduct(f64x2.splat(1.0), series, r);
    const isNormal = f64x2.ge(x, f64x2.splat(LEAST_EXPONENT));
    // Shifted into the exponent's place, the low bits of `rounded` are the float 2^n.
    values.setVector(i, v128.and(f64x2.mul(series, i64x2.shl(rounded, 52)), isNormal));
  }
}

/** ln(a / b) for positive numbers, with the same bits on every engine. */
export function logRatio(a: f64, b: f64): f64 {
  return copysign(Math.log1p(min(abs(a - b) / min(a, b), f64.MAX_VALUE)), a - b);
}
