// Sums a node's rows into one bin per code. A bin is a pair, or with more than two classes a weight per class.

import { View } from "../memory/view";
import { addPair, noRows } from "./pair";
import { Criterion } from "./criterion";
import { MAX_BINS, SplitSearch } from "./search";
import { addToClass } from "./weighted-target";

/**
 * Adding to a bin waits for the last add to it. So from this many rows per cell, four rows in turn go to four copies of
 * the bins, which are then merged.
 */
const ROWS_PER_COPIED_CELL = 8;

/**
 * Whether to sum the rows by their own codes, and then move whole bins into each order that is to be scanned. That
 * needs room for two histograms, and a scan that looks at no single row.
 */
export function suitsEarlyHistogram(search: SplitSearch): bool {
  const room = min(2 * search.count, search.cellCount >> 1) / search.node.binSize;
  const needsRows = search.best.minLeafRows > 1 || search.node.criterion == Criterion.absolute_error;
  return search.highest + 2 <= min(room, MAX_BINS) && !needsRows;
}

/** Sums the listed rows' terms. */
export function fillHistogram(search: SplitSearch): void {
  const node = search.node;
  const cellCount = (search.highest - search.lowest + 1) * node.binSize;
  search.histogram = search.cells.from(-search.lowest * node.binSize);
  search.hasHistogram = true;
  const copyBytes = copyBytesFor(search, search.count, cellCount);
  if (node.usesPairs) addListedPairs(search, copyBytes);
  else addListedClasses(search, copyBytes);
  if (copyBytes > 0) mergeCopies(search.cells, cellCount);
}

/** Makes `histogram` the search's. Its bins from `lowest` to `highest` have all the rows, and may start or end empty. */
export function useHistogram(search: SplitSearch, histogram: View<f64>, lowest: i32, highest: i32): void {
  const binSize = search.node.binSize;
  let first = lowest * binSize;
  let last = (highest + 1) * binSize - 2;
  while (!v128.any_true(histogram.vectorAt(first))) first += 2;
  while (!v128.any_true(histogram.vectorAt(last))) last -= 2;
  search.histogram = histogram;
  search.hasHistogram = true;
  // The lowest code may be -1, and a division must round down.
  search.lowest = (first + binSize) / binSize - 1;
  search.highest = last / binSize;
}

/** A copy of the histogram whose highest bin, that of the missing values, has moved to just below the lowest. */
export function copyWithMissingFirst(search: SplitSearch): View<f64> {
  const binSize = search.node.binSize;
  const histogram = search.histogram;
  const start = search.lowest * binSize;
  const missing = search.highest * binSize;
  const copy = histogram.from(missing + 2 * binSize - start);
  for (let cell = start; cell < missing; cell += 2) copy.setVector(cell, histogram.vectorAt(cell));
  for (let k = 0; k < binSize; k += 2) copy.setVector(start - binSize + k, histogram.vectorAt(missing + k));
  return copy;
}

/** How far apart the copies of the bins are, or 0 for no copies. */
@inline
function copyBytesFor(search: SplitSearch, rowCount: i32, cellCount: i32): usize {
  return select(8 * cellCount, 0, cellCount <= min(rowCount / ROWS_PER_COPIED_CELL, search.cellCount >> 2));
}

function mergeCopies(cells: View<f64>, cellCount: i32): void {
  for (let cell = 4 * cellCount - 2; cell >= cellCount; cell -= 2) {
    addPair(cells.addressOf(cell - cellCount), cells.vectorAt(cell));
    cells.setVector(cell, noRows());
  }
}

function addListedPairs(search: SplitSearch, copyBytes: usize): void {
  const first = search.histogram.addressOf(0);
  const second = first + copyBytes;
  const third = second + copyBytes;
  const fourth = third + copyBytes;
  const end = search.codes.addressOf(search.count);
  for (
    let code = search.codes.addressOf(0), term = search.terms.addressOf(0);
    code < end;
    code += 16, term += 64
  ) {
    // A pair takes 16 bytes.
    addPair(first + (load<usize>(code) << 4), v128.load(term));
    addPair(second + (load<usize>(code, 4) << 4), v128.load(term, 16));
    addPair(third + (load<usize>(code, 8) << 4), v128.load(term, 32));
    addPair(fourth + (load<usize>(code, 12) << 4), v128.load(term, 48));
  }
}

function addListedClasses(search: SplitSearch, copyBytes: usize): void {
  const first = search.histogram.addressOf(0);
  const second = first + copyBytes;
  const third = second + copyBytes;
  const fourth = third + copyBytes;
  const binBytes = 8 * search.node.binSize;
  const end = search.codes.addressOf(search.count);
  for (
    let code = search.codes.addressOf(0), term = search.terms.addressOf(0);
    code < end;
    code += 16, term += 64
  ) {
    addToClass(first + load<i32>(code) * binBytes, term, 0);
    addToClass(second + load<i32>(code, 4) * binBytes, term, 16);
    addToClass(third + load<i32>(code, 8) * binBytes, term, 32);
    addToClass(fourth + load<i32>(code, 12) * binBytes, term, 48);
  }
}
