// Finds the best cut through many distinct codes while sorting almost none of them.
//
// Rows are summed into coarse *buckets* of neighbouring codes, those above the node's value apart from those
// below. The cuts between buckets are tried as in a histogram. For a cut inside a bucket, the sums that it
// moves lie in a hexagon that the bucket's sums span, and since the score is convex, it is at most the score
// at a corner. Only the *candidate* buckets, whose corners reach `minScore`, have their rows sorted and scanned.

import { View } from "../memory/view";
import { item, keyAt } from "../sort/sort";
import { reaches } from "./best-split";
import { addPair, noRows, pair, residualOf, weightOf } from "./pair";
import { scanSortedPairs } from "./pair-scan";
import { appendPositions } from "./position-list";
import { SplitSearch } from "./search";

const MAX_BUCKETS = 1024;
const ROWS_PER_BUCKET = 2;

export function scanByBuckets(search: SplitSearch): void {
  const span = search.highest - search.lowest;
  const wanted = min(search.count / ROWS_PER_BUCKET, MAX_BUCKETS);
  // The smallest shift that leaves no more buckets than wanted.
  const shift = 32 - clz(span / wanted);
  const bucketCount = (span >> shift) + 1;
  fillBuckets(search, shift);
  search.countRows(bucketCount, shift);
  const candidateCount = filterCandidates(search, scanBuckets(search, bucketCount, shift));
  if (candidateCount > 0) scanCandidates(search, candidateCount, shift);
}

/** A bucket is two pairs: its rows with a positive residual, then those with a negative one. */
function fillBuckets(search: SplitSearch, shift: i32): void {
  const halves = search.cells.addressOf(0);
  const lowest = i32x4.splat(search.lowest);
  const end = search.codes.addressOf(search.count);
  for (
    let code = search.codes.addressOf(0), term = search.terms.addressOf(0);
    code < end;
    code += 16, term += 64
  ) {
    const buckets = i32x4.shr_u(i32x4.sub(v128.load(code), lowest), shift);
    // A bucket takes 32 bytes.
    const addresses = i32x4.add(i32x4.shl(buckets, 5), i32x4.splat(<i32>halves));
    addToHalf(i32x4.extract_lane(addresses, 0), term, 0);
    addToHalf(i32x4.extract_lane(addresses, 1), term, 16);
    addToHalf(i32x4.extract_lane(addresses, 2), term, 32);
    addToHalf(i32x4.extract_lane(addresses, 3), term, 48);
  }
}


@inline
function addToHalf(bucket: usize, terms: usize, offset: usize): void {
  // The residual's sign is the top bit of the pair's last four bytes. The negative pair is 16 bytes on.
  const isNegative = load<u32>(terms + offset, 12) >> 31;
  addPair(bucket + (isNegative << 4), v128.load(terms + offset));
}

/** Tries the cuts between buckets, and lists each bucket that a rough bound cannot rule out. */
function scanBuckets(search: SplitSearch, bucketCount: i32, shift: i32): i32 {
  const halves = search.cells.cast<v128>();
  const best = search.best;
  const totalWeight = f64x2.splat(search.node.weight);
  let candidateCount = 0;
  let right = noRows();
  for (let bucket = bucketCount - 1; bucket >= 0; bucket--) {
    const positive = halves[2 * bucket];
    const negative = halves[2 * bucket + 1];
    halves[2 * bucket] = noRows();
    halves[2 * bucket + 1] = noRows();
    const above = right;
    right = f64x2.add(above, f64x2.add(positive, negative));
    // The extreme residuals against the smaller of the weight products at the bucket's two ends.
    const residuals = f64x2.add(f64x2.shuffle(above, above, 1, 1), f64x2.shuffle(positive, negative, 1, 3));
    const weights = f64x2.shuffle(above, right, 0, 2);
    const products = f64x2.mul(weights, f64x2.sub(totalWeight, weights));
    const smaller = f64x2.pmin(products, f64x2.shuffle(products, products, 1, 0));
    const limits = f64x2.mul(f64x2.splat(best.minScore), f64x2.abs(smaller));
    // One bit per lane: both residuals fall short.
    if (i64x2.bitmask(f64x2.lt(f64x2.mul(residuals, residuals), limits)) == 0b11) continue;
    if (weightOf(positive) + weightOf(negative) == 0.0) continue;
    if (bucket >= search.firstCut) {
      const cut = search.lowest + (bucket << shift);
      best.evaluatePair(cut, weightOf(right), residualOf(right), search.rowsFrom[bucket]);
    }
    const candidate = search.candidates.from(3 * candidateCount);
    candidate[0] = above;
    candidate[1] = positive;
    candidate[2] = negative;
    search.candidateBuckets[candidateCount++] = bucket;
  }
  return candidateCount;
}

/** Keeps the candidates with a corner that reaches `minScore`, which has risen since they were listed. */
function filterCandidates(search: SplitSearch, candidateCount: i32): i32 {
  const node = search.node;
  let kept = 0;
  for (let i = 0; i < candidateCount; i++) {
    const candidate = search.candidates.from(3 * i);
    const above = candidate[0];
    const below = f64x2.add(above, f64x2.add(candidate[1], candidate[2]));
    const rise = steepest(candidate[1], node.highestResidual);
    const fall = steepest(candidate[2], node.lowestResidual);
    if (
      mayReach(search, f64x2.add(above, rise)) ||
      mayReach(search, f64x2.add(above, fall)) ||
      mayReach(search, f64x2.sub(below, rise)) ||
      mayReach(search, f64x2.sub(below, fall)) ||
      mayReach(search, above) ||
      mayReach(search, below)
    ) {
      search.candidates[3 * kept] = above;
      search.candidateBuckets[kept++] = search.candidateBuckets[i];
    }
  }
  return kept;
}

/** The residual of `half` on the least weight that could carry it. */
@inline
function steepest(half: v128, extremeResidual: f64): v128 {
  return residualOf(half) == 0.0 ? noRows() : pair(residualOf(half) / extremeResidual, residualOf(half));
}

function mayReach(search: SplitSearch, corner: v128): bool {
  const best = search.best;
  const weight = weightOf(corner);
  const totalWeight = search.node.weight;
  if (!reaches(best.minScore, weight, residualOf(corner), totalWeight)) return false;
  return !(best.pairScore(weight, residualOf(corner)) < best.minScore);
}

function scanCandidates(search: SplitSearch, candidateCount: i32, shift: i32): void {
  const buckets = search.candidateBuckets;
  const items = search.sorter.items;
  for (let i = 0; i < candidateCount; i++) search.isCandidate[buckets[i]] = 1;
  const firstKey = buckets[candidateCount - 1] << shift;
  const lastKey = ((buckets[0] + 1) << shift) - 1;
  let end = listCandidateRows(search, items, firstKey, lastKey, shift);
  search.sorter.sort(items, end, search.highest - search.lowest);
  for (let i = 0; i < candidateCount; i++) {
    const bucket = buckets[i];
    search.isCandidate[bucket] = 0;
    let start = end;
    while (start > 0 && (<i32>keyAt(items, start - 1)) >> shift == bucket) start--;
    scanSortedPairs(
      search,
      items.from(start),
      end - start,
      1,
      search.candidates[3 * i],
      search.rowsFrom[bucket + 1],
    );
    end = start;
  }
}

/** Lists the rows of the candidate buckets, all of whose keys lie from `firstKey` to `lastKey`. */
function listCandidateRows(
  search: SplitSearch,
  items: View<u64>,
  firstKey: i32,
  lastKey: i32,
  shift: i32,
): i32 {
  const codes = search.codes;
  const count = search.count;
  const positions = search.positions;
  const lowest = search.lowest;
  const below = i32x4.splat(lowest + firstKey - 1);
  const above = i32x4.splat(lowest + lastKey + 1);
  // The candidates are mostly neighbours, so one range rules out most rows.
  let inRange = 0;
  for (let i = 0; i < count; i += 4) {
    const four = codes.vectorAt(i);
    const isInRange = v128.and(i32x4.gt_s(four, below), i32x4.gt_s(above, four));
    inRange = appendPositions(positions, inRange, i32x4.splat(i), i32x4.bitmask(isInRange));
  }
  const isCandidate = search.isCandidate;
  let listed = 0;
  for (let i = 0; i < inRange; i++) {
    const position = positions[i];
    const key = codes[position] - lowest;
    items[listed] = item(key, position);
    listed += isCandidate[key >> shift] & u8(position < count);
  }
  return listed;
}
