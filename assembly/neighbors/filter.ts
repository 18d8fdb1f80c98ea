// The innermost loop of the search: 4 sketches against 8, with all 32 dot products held in registers.

import { View } from "../memory/view";
import { GROUP_ROWS, Sketcher } from "./sketch";
import { KdTree } from "./tree";

export const BLOCK_QUERIES = 4;


@inline
function addProducts(sums: v128, query: v128, others: v128): v128 {
  return i32x4.add(sums, i32x4.dot_i16x8_s(query, others));
}

/** All ones in each lane where `dots` with the query leave a distance below either row's limit. */
@inline
function isNear(dots: v128, norm: v128, limit: v128, otherNorms: v128, otherLimits: v128): v128 {
  const distances = i32x4.sub(i32x4.add(norm, otherNorms), i32x4.add(dots, dots));
  return i32x4.lt_s(distances, i32x4.max_s(limit, otherLimits));
}

/** Sets bit `8 * i + j` if positions `query + i` and `other + j` may be neighbours. Padding sets bits at will. */
export function nearPairs(sketcher: Sketcher, queries: KdTree, query: i32, others: KdTree, other: i32): u32 {
  let from = sketcher.locate(queries.sketches, query).addressOf(0);
  let to = sketcher.locate(others.sketches, other);
  let low0 = i32x4.splat(0);
  let low1 = low0;
  let low2 = low0;
  let low3 = low0;
  let high0 = low0;
  let high1 = low0;
  let high2 = low0;
  let high3 = low0;
  let pairsLeft = sketcher.pairCount;
  do {
    const low = to.vectorAt(0);
    const high = v128.load(to.addressOf(0), 16);
    let pair = v128.load32_splat(from, 0);
    low0 = addProducts(low0, pair, low);
    high0 = addProducts(high0, pair, high);
    pair = v128.load32_splat(from, 4);
    low1 = addProducts(low1, pair, low);
    high1 = addProducts(high1, pair, high);
    pair = v128.load32_splat(from, 8);
    low2 = addProducts(low2, pair, low);
    high2 = addProducts(high2, pair, high);
    pair = v128.load32_splat(from, 12);
    low3 = addProducts(low3, pair, low);
    high3 = addProducts(high3, pair, high);
    from += GROUP_ROWS * sizeof<i32>();
    to = to.from(GROUP_ROWS);
  } while (--pairsLeft);

  const norms = queries.norms.from(query);
  const limits = queries.limits.from(query);
  const lowNorms = others.norms.vectorAt(other);
  const highNorms = others.norms.vectorAt(other + 4);
  const lowLimits = others.limits.vectorAt(other);
  const highLimits = others.limits.vectorAt(other + 4);
  return (
    nearBits(0, low0, high0, norms, limits, lowNorms, highNorms, lowLimits, highLimits) |
    nearBits(1, low1, high1, norms, limits, lowNorms, highNorms, lowLimits, highLimits) |
    nearBits(2, low2, high2, norms, limits, lowNorms, highNorms, lowLimits, highLimits) |
    nearBits(3, low3, high3, norms, limits, lowNorms, highNorms, lowLimits, highLimits)
  );
}

/** The eight bits of query `i`, in their place. */
@inline
function nearBits(
  i: i32,
  low: v128,
  high: v128,
  norms: View<i32>,
  limits: View<i32>,
  lowNorms: v128,
  highNorms: v128,
  lowLimits: v128,
  highLimits: v128,
): u32 {
  const norm = v128.load32_splat(norms.addressOf(i));
  const limit = v128.load32_splat(limits.addressOf(i));
  const lanes = i16x8.narrow_i32x4_s(
    isNear(low, norm, limit, lowNorms, lowLimits),
    isNear(high, norm, limit, highNorms, highLimits),
  );
  return i16x8.bitmask(lanes) << (GROUP_ROWS * i);
}
