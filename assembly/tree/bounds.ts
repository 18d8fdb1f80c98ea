// Monotonic constraints hold because each node has *bounds*, a vector of the lowest and highest value that it may
// take, and the children of a constrained split share out their parent's at the middle of their values.

@inline
export function unbounded(): v128 {
  return f64x2(-Infinity, Infinity);
}

export function clamp(value: f64, bounds: v128): f64 {
  return min(max(value, f64x2.extract_lane(bounds, 0)), f64x2.extract_lane(bounds, 1));
}

/** The part of `bounds` above `middle` for a `side` of 1, the part below for -1, and all of it for 0. */
export function childBounds(bounds: v128, middle: f64, side: i32): v128 {
  if (side == 0) return bounds;
  const edge = clamp(middle, bounds);
  return side > 0 ? f64x2.replace_lane(bounds, 0, edge) : f64x2.replace_lane(bounds, 1, edge);
}
