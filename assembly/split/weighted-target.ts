import { View } from "../memory/view";

/**
 * A row's weight and target in one vector. For regression they are its two lanes. With two classes, the weight is in
 * the lane of the row's class and the other is 0. With more, the class follows the weight as an integer.
 */
export type WeightedTarget = v128;


@inline
export function weightedTarget(weight: f64, target: f64, classCount: i32): WeightedTarget {
  if (classCount == 0) return f64x2(weight, target);
  if (classCount <= 2) return f64x2(weight * (1.0 - target), weight * target);
  return i32x4.replace_lane(f64x2(weight, 0.0), 2, <i32>target);
}


@inline
export function weightAt(targets: View<WeightedTarget>, index: i32): f64 {
  return load<f64>(targets.addressOf(index));
}


@inline
export function targetAt(targets: View<WeightedTarget>, index: i32): f64 {
  return load<f64>(targets.addressOf(index), 8);
}


@inline
export function labelAt(targets: View<WeightedTarget>, index: i32): i32 {
  return load<i32>(targets.addressOf(index), 8);
}

export function heaviestWeight(targets: View<WeightedTarget>, count: i32, classCount: i32): f64 {
  let highest = f64x2.splat(0.0);
  for (let i = 0; i < count; i++) highest = f64x2.pmax(highest, targets[i]);
  const first = f64x2.extract_lane(highest, 0);
  return classCount == 0 || classCount > 2 ? first : max(first, f64x2.extract_lane(highest, 1));
}

/** Adds the weight of the row at `targets + offset` to its class's entry in the list at `weights`. */
@inline
export function addToClass(weights: usize, targets: usize, offset: usize): void {
  // The class is 8 bytes into the target, and an entry takes 8 bytes.
  const address = weights + (load<usize>(targets + offset, 8) << 3);
  store<f64>(address, load<f64>(address) + load<f64>(targets + offset));
}

/** Follows `count` terms with three of no weight, so that loops can take four at a time. */
@inline
export function padTerms(terms: View<v128>, count: i32): void {
  const end = terms.addressOf(count);
  v128.store(end, f64x2.splat(0.0));
  v128.store(end, f64x2.splat(0.0), 16);
  v128.store(end, f64x2.splat(0.0), 32);
}
