// A histogram has a *cell* for each bin of each feature: the sum of the gradient pairs of a node's rows in that bin.
// These functions work on one group's part of it. `isUsed` has a byte for each of the group's features, and the cells of
// a feature that is not used may hold anything.

import { create, reserve } from "../memory/reserve";
import { View } from "../memory/view";
import { FeatureGroup, Layout, STRIDE } from "./feature-groups";
import { GradientPair } from "./gradient-pair";

export type Histogram = View<GradientPair>;

const SLOT_BYTES = 16 * STRIDE;
/** Rows that are this far apart on average share few cache lines. A leaf's positions are ascending or descending. */
const SCATTERED_GAP = 4;
const PREFETCHED_ROWS = 128;

/** Adds the rows at `positions`, or with a `sign` of -1 takes them away. */
export function addRows(
  group: FeatureGroup,
  isUsed: View<u8>,
  cells: Histogram,
  positions: View<i32>,
  count: i32,
  gradients: View<GradientPair>,
  sign: i32,
): void {
  const flip = flipOf(sign);
  if (group.layout == Layout.Sparse) {
    addSparse(cells.addressOf(0), group.starts, group.entries, positions, count, gradients, flip);
    return;
  }
  // Negating moves each byte's 1 into its sign, which `bitmask` collects. The mask drops other groups' features.
  const slots = i8x16.bitmask(i8x16.neg(isUsed.vectorAt(0))) & ((1 << group.featureCount) - 1);
  if (slots == 0 || count == 0) return;
  if (group.layout == Layout.Wide) {
    addWide(cells, group.features[0].bins.cast<u16>(), positions, count, gradients, flip);
    return;
  }
  const isScattered = group.outgrowsCache && abs(positions[count - 1] - positions[0]) / SCATTERED_GAP > count;
  const blockRows = isScattered ? PREFETCHED_ROWS : count;
  for (let first = 0; first < count; first += blockRows) {
    const rows = min(blockRows, count - first);
    if (isScattered) prefetch(group.words, positions.from(first), rows, gradients);
    addDense(cells.addressOf(0), slots, group.words, positions.from(first), rows, gradients, flip);
  }
}

/** WebAssembly has no prefetch, but a loop that only reads lets many cache misses overlap. The result means nothing. */
function prefetch(words: View<u64>, positions: View<i32>, count: i32, gradients: View<GradientPair>): u64 {
  let bits: u64 = 0;
  for (let i = 0; i < count; i++) bits ^= words[positions[i]] ^ load<u64>(gradients.addressOf(positions[i]));
  return bits;
}

/** All ones for a `sign` of -1, and 0 for 1. */
@inline
function flipOf(sign: i32): v128 {
  return i64x2.splat(<i64>(sign >> 1));
}

/** `pair`, negated in two's complement if all the bits of `flip` are set. */
@inline
function signed(pair: GradientPair, flip: v128): GradientPair {
  return i64x2.sub(v128.xor(pair, flip), flip);
}

/** `slots` has a bit for each feature to add to. The usual sets get a loop without branches, which is a tenth faster. */
function addDense(
  cells: usize,
  slots: i32,
  words: View<u64>,
  positions: View<i32>,
  count: i32,
  gradients: View<GradientPair>,
  flip: v128,
): void {
  if (slots == 0xff) addToSlots(cells, 0xff, words, positions, count, gradients, flip);
  else if (slots == 0x7f) addToSlots(cells, 0x7f, words, positions, count, gradients, flip);
  else if (slots == 0x3f) addToSlots(cells, 0x3f, words, positions, count, gradients, flip);
  else if (slots == 0x1f) addToSlots(cells, 0x1f, words, positions, count, gradients, flip);
  else if (slots == 0xf) addToSlots(cells, 0xf, words, positions, count, gradients, flip);
  else addToSlots(cells, slots, words, positions, count, gradients, flip);
}


@inline
function addToSlots(
  cells: usize,
  slots: i32,
  words: View<u64>,
  positions: View<i32>,
  count: i32,
  gradients: View<GradientPair>,
  flip: v128,
): void {
  const last = positions.addressOf(count - 1);
  let nextPair = gradients[positions[0]];
  let nextWord = words[positions[0]];
  for (let at = positions.addressOf(0); at <= last;) {
    const pair = signed(nextPair, flip);
    const word = nextWord;
    // The next row is read before this one's cells are written, so that it need not wait for them.
    at += 4;
    const position = load<i32>(min(at, last));
    nextPair = gradients[position];
    nextWord = words[position];
    // Each shift and mask gives a feature's byte of `word` times 16, the size of a cell.
    // The cases are written out, because only a literal offset becomes part of the instruction.
    if (slots & 1) {
      const cell = cells + ((<usize>(word << 4)) & 0xff0);
      v128.store(cell, i64x2.add(v128.load(cell, 0 * SLOT_BYTES), pair), 0 * SLOT_BYTES);
    }
    if (slots & 2) {
      const cell = cells + ((<usize>(word >> 4)) & 0xff0);
      v128.store(cell, i64x2.add(v128.load(cell, 1 * SLOT_BYTES), pair), 1 * SLOT_BYTES);
    }
    if (slots & 4) {
      const cell = cells + ((<usize>(word >> 12)) & 0xff0);
      v128.store(cell, i64x2.add(v128.load(cell, 2 * SLOT_BYTES), pair), 2 * SLOT_BYTES);
    }
    if (slots & 8) {
      const cell = cells + ((<usize>(word >> 20)) & 0xff0);
      v128.store(cell, i64x2.add(v128.load(cell, 3 * SLOT_BYTES), pair), 3 * SLOT_BYTES);
    }
    if (slots & 16) {
      const cell = cells + ((<usize>(word >> 28)) & 0xff0);
      v128.store(cell, i64x2.add(v128.load(cell, 4 * SLOT_BYTES), pair), 4 * SLOT_BYTES);
    }
    if (slots & 32) {
      const cell = cells + ((<usize>(word >> 36)) & 0xff0);
      v128.store(cell, i64x2.add(v128.load(cell, 5 * SLOT_BYTES), pair), 5 * SLOT_BYTES);
    }
    if (slots & 64) {
      const cell = cells + ((<usize>(word >> 44)) & 0xff0);
      v128.store(cell, i64x2.add(v128.load(cell, 6 * SLOT_BYTES), pair), 6 * SLOT_BYTES);
    }
    if (slots & 128) {
      const cell = cells + ((<usize>(word >> 52)) & 0xff0);
      v128.store(cell, i64x2.add(v128.load(cell, 7 * SLOT_BYTES), pair), 7 * SLOT_BYTES);
    }
  }
}

function addWide(
  cells: Histogram,
  bins: View<u16>,
  positions: View<i32>,
  count: i32,
  gradients: View<GradientPair>,
  flip: v128,
): void {
  for (let i = 0; i < count; i++) {
    const position = positions[i];
    const bin = <i32>bins[position];
    cells[bin] = i64x2.add(cells[bin], signed(gradients[position], flip));
  }
}

/** An entry moves its row out of the commonest bin's cell, which therefore lacks the sum of all the node's rows. */
function addSparse(
  cells: usize,
  starts: View<i32>,
  entries: View<u32>,
  positions: View<i32>,
  count: i32,
  gradients: View<GradientPair>,
  flip: v128,
): void {
  for (let i = 0; i < count; i++) {
    const position = positions[i];
    const pair = signed(gradients[position], flip);
    const end = entries.addressOf(starts[position + 1]);
    for (let entry = entries.addressOf(starts[position]); entry < end; entry += 4) {
      const own = cells + 16 * <usize>load<u16>(entry);
      const commonest = cells + 16 * <usize>load<u16>(entry, 2);
      v128.store(own, i64x2.add(v128.load(own), pair));
      v128.store(commonest, i64x2.sub(v128.load(commonest), pair));
    }
  }
}

export function clearCells(group: FeatureGroup, isUsed: View<u8>, cells: Histogram): void {
  const zero = i64x2.splat(0);
  for (let slot = 0; slot < group.featureCount; slot++) {
    // Rows are added to all the features of a sparse group, used or not.
    if (!isUsed[slot] && group.layout != Layout.Sparse) continue;
    const feature = group.features[slot];
    const end = cells.addressOf(feature.firstCell + feature.cellCount);
    for (let to = cells.addressOf(feature.firstCell); to < end; to += 64) {
      v128.store(to, zero);
      v128.store(to, zero, 16);
      v128.store(to, zero, 32);
      v128.store(to, zero, 48);
    }
  }
}

/** Adds `others` to `cells`, or with a `sign` of -1 takes them away. */
export function addCells(
  group: FeatureGroup,
  isUsed: View<u8>,
  cells: Histogram,
  others: Histogram,
  sign: i32,
): void {
  const flip = flipOf(sign);
  for (let slot = 0; slot < group.featureCount; slot++) {
    if (!isUsed[slot]) continue;
    const feature = group.features[slot];
    const end = cells.addressOf(feature.firstCell + feature.cellCount);
    let from = others.addressOf(feature.firstCell);
    for (let to = cells.addressOf(feature.firstCell); to < end; to += 32, from += 32) {
      v128.store(to, i64x2.add(v128.load(to), signed(v128.load(from), flip)));
      v128.store(to, i64x2.add(v128.load(to, 16), signed(v128.load(from, 16), flip)), 16);
    }
  }
}

/** Lends out histograms, whose size is known only after binning. The last one returned goes out first, still in cache. */
@final
@unmanaged
export class HistogramPool {
  private spare: Histogram;
  private spareCells: i32;
  private returned: View<Histogram>;
  private returnedCount: i32;

  /** At most `count` histograms are out at once. */
  static create(cellCount: i32, count: i32): HistogramPool {
    const pool = create<HistogramPool>();
    pool.spare = reserve<GradientPair>(cellCount);
    pool.spareCells = cellCount;
    pool.returned = reserve<Histogram>(count);
    return pool;
  }

  /** `null` if there is no room. */
  take(cellCount: i32): Histogram | null {
    if (this.returnedCount > 0) return this.returned[--this.returnedCount];
    if (this.spareCells < cellCount) return null;
    this.spareCells -= cellCount;
    return this.spare.from(this.spareCells);
  }

  giveBack(histogram: Histogram | null): void {
    if (histogram) this.returned[this.returnedCount++] = histogram;
  }
}
