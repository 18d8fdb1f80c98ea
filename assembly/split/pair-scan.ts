// Scans for regression and for two classes. They run from the highest code down, moving rows to the right.

import { View } from "../memory/view";
import { keyAt, payloadAt } from "../sort/sort";
import { reaches } from "./contest";
import { noRows, residualOf, weightOf } from "./pair";
import { Search } from "./search";

/** Sums the rows into one bin per code, then tries the cut below each bin. */
export function scanPairBins(search: Search, binCount: i32): void {
  const bins = search.bins.cast<v128>();
  const lowest = search.lowest;
  fillBins(bins.from(-lowest), search.codes, search.positions, search.node.terms, search.count);
  search.countRows(binCount, 0);
  const contest = search.contest;
  const totalWeight = search.node.weight;
  let right = noRows();
  for (let bin = binCount - 1, first = search.firstCut; bin >= first; bin--) {
    right = f64x2.add(right, bins[bin]);
    bins[bin] = noRows();
    if (reaches(contest.bar, weightOf(right), residualOf(right), totalWeight)) {
      contest.offerPair(lowest + bin, weightOf(right), residualOf(right), search.rowsFrom[bin]);
    }
  }
  bins[0] = noRows();
}

function fillBins(
  bins: View<v128>,
  codes: View<i32>,
  positions: View<i32>,
  terms: View<v128>,
  count: i32,
): void {
  for (let i = 0; i < count; i++) {
    const code = codes[i];
    bins[code] = f64x2.add(bins[code], terms[positions[i]]);
  }
}

/** Tries the cut below each of the sorted `items` from `first` on. `above` sums the `rowsAbove` them all. */
export function scanSortedPairs(
  search: Search,
  items: View<u64>,
  count: i32,
  first: i32,
  above: v128,
  rowsAbove: i32,
): void {
  const contest = search.contest;
  const terms = search.node.terms;
  const totalWeight = search.node.weight;
  let right = above;
  for (let i = count - 1; i >= first; i--) {
    right = f64x2.add(right, terms[payloadAt(items, i)]);
    if (reaches(contest.bar, weightOf(right), residualOf(right), totalWeight) && startsRun(items, i)) {
      contest.offerPair(
        search.lowest + keyAt(items, i),
        weightOf(right),
        residualOf(right),
        rowsAbove + count - i,
      );
    }
  }
}

/** Whether a cut can pass between sorted item `index` and the one before it. */
@inline
export function startsRun(items: View<u64>, index: i32): bool {
  return index == 0 || keyAt(items, index) != keyAt(items, index - 1);
}
