// A *pair* is one vector of two sums over some rows: their weight, and their weighted residual, which is the
// target less the node's value. With two classes the target is 0 or 1, so pairs serve them and regression alike.

@inline
export function pair(weight: f64, residual: f64): v128 {
  return f64x2(weight, residual);
}


@inline
export function weightOf(sums: v128): f64 {
  return f64x2.extract_lane(sums, 0);
}


@inline
export function residualOf(sums: v128): f64 {
  return f64x2.extract_lane(sums, 1);
}


@inline
export function noRows(): v128 {
  return f64x2.splat(0.0);
}


@inline
export function addPair(address: usize, term: v128): void {
  v128.store(address, f64x2.add(v128.load(address), term));
}
