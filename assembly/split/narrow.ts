// Finds the best cut through many distinct codes while sorting almost none of them.
//
// Rows are summed into coarse *buckets* of neighbouring codes, those above the node's value apart from those
// below. The cuts between buckets are tried as in a histogram. For a cut inside a bucket, the sums that it
// moves lie in a hexagon that the bucket's sums span, and since the score is convex, it is at most the score
// at a corner. Only the *suspects*, whose corners reach the bar, have their rows sorted and scanned.

import { View } from "../memory/view";
import { item, keyAt } from "../sort/sort";
import { reaches } from "./contest";
import { addPair, noRows, pair, residualOf, weightOf } from "./pair";
import { scanSortedPairs } from "./pair-scan";
import { Search } from "./search";

const MAX_BUCKETS = 1024;
const ROWS_PER_BUCKET = 4;

export function narrowAndScan(search: Search): void {
  const span = search.highest - search.lowest;
  const wanted = min(search.count / ROWS_PER_BUCKET, MAX_BUCKETS);
  const shift = 32 - clz(span / wanted);
  const bucketCount = (span >> shift) + 1;
  fillBuckets(search, shift);
  search.countRows(bucketCount, shift);
  const suspectCount = clearSuspects(search, scanBuckets(search, bucketCount, shift));
  if (suspectCount > 0) scanSuspects(search, suspectCount, shift);
}

/** A bucket is two pairs: its rows with a positive residual, then those with a negative one. */
function fillBuckets(search: Search, shift: i32): void {
  const halves = search.bins.addressOf(0);
  const lowest = i32x4.splat(search.lowest);
  const end = search.codes.addressOf(search.count);
  for (
    let code = search.codes.addressOf(0), term = search.terms.addressOf(0);
    code < end;
    code += 16, term += 64
  ) {
    const buckets = i32x4.shr_u(i32x4.sub(v128.load(code), lowest), shift);
    const addresses = i32x4.add(i32x4.shl(buckets, 5), i32x4.splat(<i32>halves));
    addToHalf(i32x4.extract_lane(addresses, 0), term, 0);
    addToHalf(i32x4.extract_lane(addresses, 1), term, 16);
    addToHalf(i32x4.extract_lane(addresses, 2), term, 32);
    addToHalf(i32x4.extract_lane(addresses, 3), term, 48);
  }
}


@inline
function addToHalf(bucket: usize, terms: usize, offset: usize): void {
  const isNegative = load<u32>(terms + offset, 12) >> 31;
  addPair(bucket + (isNegative << 4), v128.load(terms + offset));
}

/** Tries the cuts between buckets, and lists each bucket that a rough bound cannot rule out. */
function scanBuckets(search: Search, bucketCount: i32, shift: i32): i32 {
  const halves = search.bins.cast<v128>();
  const contest = search.contest;
  const totalWeight = f64x2.splat(search.node.weight);
  let suspectCount = 0;
  let right = noRows();
  for (let bucket = bucketCount - 1; bucket >= 0; bucket--) {
    const positive = halves[2 * bucket];
    const negative = halves[2 * bucket + 1];
    halves[2 * bucket] = halves[2 * bucket + 1] = noRows();
    const above = right;
    right = f64x2.add(above, f64x2.add(positive, negative));
    // The extreme residuals against the smaller of the weight products at the bucket's two ends.
    const residuals = f64x2.add(f64x2.shuffle(above, above, 1, 1), f64x2.shuffle(positive, negative, 1, 3));
    const weights = f64x2.shuffle(above, right, 0, 2);
    const products = f64x2.mul(weights, f64x2.sub(totalWeight, weights));
    const smaller = f64x2.pmin(products, f64x2.shuffle(products, products, 1, 0));
    const limits = f64x2.mul(f64x2.splat(contest.bar), f64x2.abs(smaller));
    if (i64x2.bitmask(f64x2.lt(f64x2.mul(residuals, residuals), limits)) == 0b11) continue;
    if (weightOf(positive) + weightOf(negative) == 0.0) continue;
    if (bucket >= search.firstCut) {
      const cut = search.lowest + (bucket << shift);
      contest.offerPair(cut, weightOf(right), residualOf(right), search.rowsFrom[bucket]);
    }
    const suspect = search.suspects.from(3 * suspectCount);
    suspect[0] = above;
    suspect[1] = positive;
    suspect[2] = negative;
    search.suspectBuckets[suspectCount++] = bucket;
  }
  return suspectCount;
}

/** Keeps the suspects with a corner that reaches the bar, which has risen since they were listed. */
function clearSuspects(search: Search, suspectCount: i32): i32 {
  const node = search.node;
  let kept = 0;
  for (let i = 0; i < suspectCount; i++) {
    const suspect = search.suspects.from(3 * i);
    const above = suspect[0];
    const below = f64x2.add(above, f64x2.add(suspect[1], suspect[2]));
    const rise = steepest(suspect[1], node.highestResidual);
    const fall = steepest(suspect[2], node.lowestResidual);
    if (
      mayWin(search, f64x2.add(above, rise)) ||
      mayWin(search, f64x2.add(above, fall)) ||
      mayWin(search, f64x2.sub(below, rise)) ||
      mayWin(search, f64x2.sub(below, fall)) ||
      mayWin(search, above) ||
      mayWin(search, below)
    ) {
      search.suspects[3 * kept] = above;
      search.suspectBuckets[kept++] = search.suspectBuckets[i];
    }
  }
  return kept;
}

/** The residual of `half` on the least weight that could carry it. */
@inline
function steepest(half: v128, extremeResidual: f64): v128 {
  return residualOf(half) == 0.0 ? noRows() : pair(residualOf(half) / extremeResidual, residualOf(half));
}

function mayWin(search: Search, corner: v128): bool {
  const contest = search.contest;
  const weight = weightOf(corner);
  const totalWeight = search.node.weight;
  if (!reaches(contest.bar, weight, residualOf(corner), totalWeight)) return false;
  return !(contest.pairScore(weight, residualOf(corner)) < contest.bar);
}

function scanSuspects(search: Search, suspectCount: i32, shift: i32): void {
  const buckets = search.suspectBuckets;
  const items = search.sorter.items;
  for (let i = 0; i < suspectCount; i++) search.isSuspect[buckets[i]] = 1;
  let end = listSuspectRows(search, items, shift);
  search.sorter.sort(items, end, search.highest - search.lowest);
  for (let i = 0; i < suspectCount; i++) {
    const bucket = buckets[i];
    search.isSuspect[bucket] = 0;
    let start = end;
    while (start > 0 && (<i32>keyAt(items, start - 1)) >> shift == bucket) start--;
    scanSortedPairs(
      search,
      items.from(start),
      end - start,
      1,
      search.suspects[3 * i],
      search.rowsFrom[bucket + 1],
    );
    end = start;
  }
}

function listSuspectRows(search: Search, items: View<u64>, shift: i32): i32 {
  const codes = search.codes;
  const count = search.count;
  const isSuspect = search.isSuspect;
  const lowest = search.lowest;
  let listed = 0;
  for (let i = 0; i < count; i += 4) {
    const buckets = i32x4.shr_u(i32x4.sub(codes.vectorAt(i), i32x4.splat(lowest)), shift);
    const anySuspect =
      isSuspect[i32x4.extract_lane(buckets, 0)] |
      isSuspect[i32x4.extract_lane(buckets, 1)] |
      isSuspect[i32x4.extract_lane(buckets, 2)] |
      isSuspect[i32x4.extract_lane(buckets, 3)];
    if (!anySuspect) continue;
    for (let j = i; j < i + 4; j++) {
      const key = codes[j] - lowest;
      items[listed] = item(key, j);
      listed += isSuspect[key >> shift] & u8(j < count);
    }
  }
  return listed;
}
