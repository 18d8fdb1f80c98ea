// Gradients are summed as integers, so that a sum does not depend on its order or on who made it, and a node's
// histogram is exactly its parent's less its sibling's.

/** Two 64-bit lanes: the gradient, and the hessian with the row count in its low bits. */
export type GradientPair = v128;

/** A tree's gradients are scaled so that their magnitudes sum to this, 2^61, and so are its hessians. */
export const FULL_SCALE = 2305843009213693952.0;

/**
 * Adding these rounds a float to a multiple of 2^32, or of 1, and leaves the multiple in its lowest bits. The constant is
 * 1.5 · 2^52: floats of that size are 1 apart, and the half keeps a negative number from changing the exponent.
 */
const HIGH_ROUNDER = 6755399441055744.0 * 4294967296.0;
const LOW_ROUNDER = 6755399441055744.0;


@inline
export function gradientOf(pair: GradientPair): i64 {
  return i64x2.extract_lane(pair, 0);
}


@inline
export function hessianOf(pair: GradientPair): i64 {
  return i64x2.extract_lane(pair, 1);
}

/** The nearest integers. WebAssembly has no vector instruction for this. */
@inline
export function roundToPair(values: v128): GradientPair {
  const high = f64x2.add(values, f64x2.splat(HIGH_ROUNDER));
  const rest = f64x2.sub(values, f64x2.sub(high, f64x2.splat(HIGH_ROUNDER)));
  const low = i64x2.sub(f64x2.add(rest, f64x2.splat(LOW_ROUNDER)), f64x2.splat(LOW_ROUNDER));
  return i64x2.add(i64x2.shl(high, 32), low);
}
