// Finds a leaf's best split in its histogram.
//
// A side with gradient G and hessian H has the value -G / (H + λ) and the *score* G² / (H + λ); a split's gain is its
// sides' scores less the leaf's. All of it is in the integers' units.

import { create, reserve } from "../memory/reserve";
import { View } from "../memory/view";
import { payloadAt, Sorter } from "../sort/sort";
import { clamp } from "../tree/bounds";
import { hasBit } from "../tree/tree";
import { Feature } from "./bins";
import { gradientOf, hessianOf, Tally } from "./histogram";

/** A category's ratio is shrunk as if it had this many more rows, and it needs as many to be placed at all. */
const CATEGORY_SUPPORT = 10;

/** The limits on a side, for the current tree. */
@final
@unmanaged
export class Limits {
  countMask: i64;
  minRows: i64;
  minHessian: i64;
  l2: f64;
}


@final
@unmanaged
export class Split {
  /** The sum over the left side. */
  left: Tally;
  /** For text, a bit per bin that goes left. */
  lowBins: v128;
  highBins: v128;
  gain: f64;
  /** The feature's slot, or -1 for no split. */
  slot: i32;
  /** For numbers, the last bin that goes left. */
  lastBin: i32;
  missingGoesLeft: bool;
  sawMissing: bool;


  @inline
  get bits(): View<u8> {
    return changetype<View<u8>>(changetype<usize>(this) + offsetof<Split>("lowBins"));
  }


  @inline
  copy(other: Split): void {
    memory.copy(changetype<usize>(this), changetype<usize>(other), offsetof<Split>());
  }
}

/** One thread's search of one leaf. */
@final
@unmanaged
export class Scanner {
  total: Tally;
  /** The lowest and highest value that the sides may have. */
  bounds: v128;
  limits: Limits;
  best: Split;
  /** The score to beat. */
  bar: f64;
  leafScore: f64;
  direction: i32;
  /** The bins that a scan visits: `everyBin`, which counts from 0, or `filledBins`. */
  private everyBin: View<u8>;
  private filledBins: View<u8>;
  private sorter: Sorter;
  private ratios: View<f64>;
  private placed: View<i32>;
  private ordered: View<Tally>;

  static create(limits: Limits, hasText: bool): Scanner {
    const scanner = create<Scanner>();
    scanner.limits = limits;
    scanner.everyBin = reserve<u8>(256);
    scanner.filledBins = reserve<u8>(256);
    for (let bin = 0; bin < 256; bin++) scanner.everyBin[bin] = <u8>bin;
    if (!hasText) return scanner;
    scanner.sorter = Sorter.create(256);
    scanner.ratios = reserve<f64>(256);
    scanner.placed = reserve<i32>(256);
    scanner.ordered = reserve<Tally>(256);
    return scanner;
  }

  start(total: Tally, bounds: v128, best: Split): void {
    this.total = total;
    this.bounds = bounds;
    this.best = best;
    this.leafScore = this.scoreOf(total);
    // A gain that is only rounding is no reason to split.
    this.bar = this.leafScore + 1e-10 * abs(this.leafScore);
    best.slot = -1;
  }

  valueOf(side: Tally): f64 {
    const value = -(<f64>gradientOf(side)) / (<f64>hessianOf(side) + this.limits.l2);
    return clamp(value, this.bounds);
  }

  /** The score at the bounded value, which is never above the free one. */
  private scoreOf(side: Tally): f64 {
    const value = this.valueOf(side);
    return -value * (2.0 * <f64>gradientOf(side) + (<f64>hessianOf(side) + this.limits.l2) * value);
  }

  search(feature: Feature, slot: i32, histogram: View<Tally>): void {
    const best = this.best;
    const sawMissing = hessianOf(histogram[feature.binCount]) != 0;
    const barBefore = this.bar;
    this.direction = feature.column.direction;
    if (feature.column.categoryCount > 0) this.searchCategories(histogram, feature.binCount);
    else this.searchNumbers(histogram, feature.binCount, sawMissing);
    if (this.bar == barBefore) return;
    best.slot = slot;
    best.sawMissing = sawMissing;
    best.gain = this.bar - this.leafScore;
  }

  private searchNumbers(histogram: View<Tally>, binCount: i32, sawMissing: bool): void {
    // The first bin always goes left, and in a sparse column it leaves few rows for the others.
    const movableRows = (hessianOf(this.total) - hessianOf(histogram[0])) & this.limits.countMask;
    if (movableRows < this.limits.minRows) return;
    const isThin = movableRows < 2 * binCount;
    const bins = isThin ? this.filledBins : this.everyBin;
    const count = isThin ? listFilled(histogram, binCount, bins) : binCount;
    for (let side = 0; side <= i32(sawMissing); side++) {
      const lastBin = this.scan(histogram, bins, count, side == 0 ? i64x2.splat(0) : histogram[binCount]);
      if (lastBin < 0) continue;
      this.best.lastBin = lastBin;
      this.best.missingGoesLeft = side == 1;
    }
  }

  /** Moves `count` bins in turn to a left side that starts as `start`. Returns the last bin of a winner, or -1. */
  private scan(histogram: View<Tally>, bins: View<u8>, count: i32, start: Tally): i32 {
    const countMask = this.limits.countMask;
    const minRows = this.limits.minRows;
    const l2 = this.limits.l2;
    const spareRows = <u64>((hessianOf(this.total) & countMask) - 2 * minRows);
    const totalGradient = <f64>gradientOf(this.total);
    const totalHessian = <f64>hessianOf(this.total) + 2.0 * l2;
    let gradient = gradientOf(start);
    let hessian = hessianOf(start);
    let winner = -1;
    for (let i = 0; i < count; i++) {
      const bin = <i32>bins[i];
      gradient += load<i64>(histogram.addressOf(bin));
      hessian += load<i64>(histogram.addressOf(bin), 8);
      const rows = hessian & countMask;
      const leftGradient = <f64>gradient;
      const rightGradient = totalGradient - leftGradient;
      const leftHessian = <f64>hessian + l2;
      const rightHessian = totalHessian - leftHessian;
      const score = leftGradient * leftGradient * rightHessian + rightGradient * rightGradient * leftHessian;
      const isLegal = i32(<u64>(rows - minRows) <= spareRows);
      if (
        isLegal & i32(score > this.bar * leftHessian * rightHessian) &&
        this.offer(i64x2(gradient, hessian))
      )
        winner = bin;
    }
    return winner;
  }

  private offer(left: Tally): bool {
    const right = i64x2.sub(this.total, left);
    if (min(hessianOf(left), hessianOf(right)) < this.limits.minHessian) return false;
    if (this.direction != 0 && <f64>this.direction * (this.valueOf(right) - this.valueOf(left)) < 0.0)
      return false;
    const score = this.scoreOf(left) + this.scoreOf(right);
    if (!(score > this.bar)) return false;
    this.bar = score;
    this.best.left = left;
    return true;
  }

  /** Orders the well supported bins by their ratio, and tries runs from either end against all the others. */
  private searchCategories(histogram: View<Tally>, missingBin: i32): void {
    const countMask = this.limits.countMask;
    const support = min<i64>(CATEGORY_SUPPORT, this.limits.minRows);
    const smoothing = (<f64>support * <f64>hessianOf(this.total)) / <f64>(hessianOf(this.total) & countMask);
    let count = 0;
    for (let bin = 0; bin <= missingBin; bin++) {
      if ((hessianOf(histogram[bin]) & countMask) < support) continue;
      this.ratios[count] = <f64>gradientOf(histogram[bin]) / (<f64>hessianOf(histogram[bin]) + smoothing);
      this.placed[count++] = bin;
    }
    this.sorter.sortValues(this.ratios, count);
    const best = this.best;
    for (let end = 0; end < 2; end++) {
      for (let i = 0; i < count; i++) this.ordered[i] = histogram[this.binAt(end == 0 ? i : count - 1 - i)];
      const last = this.scan(this.ordered, this.everyBin, (count + 1) >> 1, i64x2.splat(0));
      if (last < 0) continue;
      best.lowBins = best.highBins = i64x2.splat(0);
      for (let i = 0; i <= last; i++) this.flip(this.binAt(end == 0 ? i : count - 1 - i));
      best.missingGoesLeft = hasBit(best.bits, missingBin);
      // Bins that the leaf does not have follow the side with more rows.
      if (2 * (hessianOf(best.left) & countMask) <= (hessianOf(this.total) & countMask)) continue;
      for (let bin = 0; bin < missingBin; bin++) if (hessianOf(histogram[bin]) == 0) this.flip(bin);
    }
  }


  @inline
  private binAt(place: i32): i32 {
    return this.placed[payloadAt(this.sorter.items, place)];
  }

  private flip(bin: i32): void {
    const bit = 1 << (bin & 7);
    this.best.bits[bin >> 3] ^= <u8>bit;
  }
}

/** Lists the bins that have rows, without a branch. Returns how many. */
function listFilled(histogram: View<Tally>, binCount: i32, bins: View<u8>): i32 {
  let count = 0;
  for (let bin = 0; bin < binCount; bin++) {
    bins[count] = <u8>bin;
    count += i32(load<i64>(histogram.addressOf(bin), 8) != 0);
  }
  return count;
}
