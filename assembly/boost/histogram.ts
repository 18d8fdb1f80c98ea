// Histograms of gradients, in integers, so that a sum does not depend on its order or on who made it, and a
// sibling's histogram is exactly its parent's less its own.
//
// A *tally* is two 64-bit lanes: the gradient, and the hessian with the row count in its low bits.

import { View } from "../memory/view";
import { Bins } from "./bins";

export type Tally = v128;

/** Tallies per feature: 256, and a few spare so that the features of a group fall in different cache sets. */
export const STRIDE = 260;


@inline
export function gradientOf(tally: Tally): i64 {
  return i64x2.extract_lane(tally, 0);
}


@inline
export function hessianOf(tally: Tally): i64 {
  return i64x2.extract_lane(tally, 1);
}


@inline
function addTo(address: usize, tally: Tally): void {
  v128.store(address, i64x2.add(v128.load(address), tally));
}

/** Tallies the rows at `positions` for one group, into that group's part of `histogram`. */
export function fillGroup(
  bins: Bins,
  group: i32,
  positions: View<i32>,
  count: i32,
  tallies: View<Tally>,
  histogram: View<Tally>,
): void {
  const first = group * bins.featuresPerGroup;
  const width = min(bins.featuresPerGroup, bins.featureCount - first);
  for (let slot = first; slot < first + width; slot++) {
    histogram.from(slot * STRIDE).clear(bins.features[slot].binCount + 1);
  }
  const words = bins.wordsOf(group);
  const start = histogram.addressOf(first * STRIDE);
  const step: usize = 16 * STRIDE;
  for (let i = 0; i < count; i++) {
    const position = positions[i];
    const tally = tallies[position];
    const word = words.addressOf(position);
    switch (width) {
      case 8:
        addTo(start + 7 * step + 16 * <usize>load<u8>(word, 7), tally);
      case 7:
        addTo(start + 6 * step + 16 * <usize>load<u8>(word, 6), tally);
      case 6:
        addTo(start + 5 * step + 16 * <usize>load<u8>(word, 5), tally);
      case 5:
        addTo(start + 4 * step + 16 * <usize>load<u8>(word, 4), tally);
      case 4:
        addTo(start + 3 * step + 16 * <usize>load<u8>(word, 3), tally);
      case 3:
        addTo(start + 2 * step + 16 * <usize>load<u8>(word, 2), tally);
      case 2:
        addTo(start + step + 16 * <usize>load<u8>(word, 1), tally);
      default:
        addTo(start + 16 * <usize>load<u8>(word), tally);
    }
  }
}

/** Takes one group's part of `histogram` away from `whole`. */
export function subtractGroup(bins: Bins, group: i32, whole: View<Tally>, histogram: View<Tally>): void {
  const first = group * bins.featuresPerGroup;
  for (let slot = first; slot < min(first + bins.featuresPerGroup, bins.featureCount); slot++) {
    for (let i = slot * STRIDE, last = i + bins.features[slot].binCount; i <= last; i++) {
      whole[i] = i64x2.sub(whole[i], histogram[i]);
    }
  }
}
