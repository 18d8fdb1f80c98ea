// Finds a leaf's best split in its histogram.

import { Dataset } from "../encode/dataset";
import { create, reserve } from "../memory/reserve";
import { View } from "../memory/view";
import { Random } from "../random/random";
import { payloadAt, Sorter } from "../sort/sort";
import { Feature, maxBinCount } from "./bins";
import { gradientOf, GradientPair, hessianOf } from "./gradient-pair";
import { Histogram } from "./histogram";
import { Leaf } from "./leaf";
import { ScoreBounds } from "./score-bounds";
import { BoostSettings } from "./settings";
import { SplitInfo, SplitLimits } from "./split-info";

/** A category's ratio is shrunk as if it had this many more rows, and it needs as many to be placed at all. */
const CATEGORY_SUPPORT = 10;

/** One thread's search of one leaf. */
@final
@unmanaged
export class SplitFinder {
  private leaf: Leaf;
  private limits: SplitLimits;
  private best: SplitInfo;
  private direction: i32;
  private settings: BoostSettings;
  private scoreBounds: ScoreBounds;
  private random: Random;
  /** The well supported categories: their bins, their ratios, and their cells in the order of a scan. */
  private placed: View<i32>;
  private placedCount: i32;
  private ratios: View<f64>;
  private sortedCells: Histogram;
  private sorter: Sorter;
  /** ln(n!) by n, up to the most categories of a column. */
  private logFactorials: View<f64>;

  static create(dataset: Dataset, settings: BoostSettings): SplitFinder {
    const finder = create<SplitFinder>();
    finder.settings = settings;
    finder.scoreBounds = ScoreBounds.create(maxBinCount(dataset));
    finder.random = create<Random>();
    if (dataset.highestCategoryCount == 0) return finder;
    const binCount = dataset.highestCategoryCount + 1;
    finder.sorter = Sorter.create(binCount);
    finder.ratios = reserve<f64>(binCount);
    finder.placed = reserve<i32>(binCount);
    finder.sortedCells = reserve<GradientPair>(binCount);
    const table = (finder.logFactorials = reserve<f64>(binCount + 1));
    table[0] = 0.0;
    for (let n = 1; n <= binCount; n++) table[n] = table[n - 1] + Math.log(<f64>n);
    return finder;
  }

  /** The features searched next leave their best split in `best`, unless it loses to one that was found elsewhere. */
  start(leaf: Leaf, limits: SplitLimits, best: SplitInfo): void {
    this.leaf = leaf;
    this.limits = limits;
    this.best = best;
    this.scoreBounds.startLeaf(leaf.total, limits);
    best.score = leaf.leastScore;
    best.isFound = false;
  }

  search(feature: Feature, cells: Histogram): void {
    const best = this.best;
    const sawMissing = hessianOf(cells[feature.binCount]) != 0;
    const scoreBefore = best.score;
    this.direction = feature.column.direction;
    if (this.settings.isRandom) this.random.start(this.leaf.seed, feature.index);
    if (feature.column.categoryCount > 0) this.searchCategories(cells, feature.binCount);
    else this.searchNumbers(cells, feature.binCount, sawMissing);
    if (best.score == scoreBefore) return;
    best.isFound = true;
    best.feature = feature;
    best.sawMissing = sawMissing;
    if (best.score > this.leaf.reachedScore) this.leaf.reachedScore = best.score;
  }

  private searchNumbers(cells: Histogram, binCount: i32, sawMissing: bool): void {
    // A cut after the last bin sets the missing values apart.
    const cutCount = binCount - i32(!sawMissing);
    const drawnCut = this.drawCut(cutCount);
    for (let side = 0; side <= i32(sawMissing); side++) {
      const lastBin = this.scan(cells, cutCount, side == 0 ? i64x2.splat(0) : cells[binCount], drawnCut, 0.0);
      if (lastBin < 0) continue;
      this.best.lastBin = lastBin;
      this.best.missingGoesLeft = side == 1;
    }
  }

  /** The one cut to try, or -1 to try them all. */
  @inline
  private drawCut(cutCount: i32): i32 {
    return this.settings.isRandom && cutCount > 0 ? this.random.below(cutCount) : -1;
  }

  /** Cut i has `start` and the cells up to i on its left. Returns the first best cut if it beats `best`, or else -1. */
  private scan(cells: Histogram, count: i32, start: GradientPair, drawnCut: i32, penaltyScale: f64): i32 {
    if (drawnCut >= 0)
      return this.evaluate(sumOf(cells, 0, drawnCut + 1, start), this.penaltyOf(drawnCut, penaltyScale))
        ? drawnCut
        : -1;
    const bounds = this.scoreBounds;
    const highest = bounds.measure(cells, count, start);
    let reached = max(this.leaf.reachedScore, this.best.score);
    if (highest < bounds.spreadFor(reached)) return -1;
    // The likeliest cut goes first, or every cut on the way up to it would be the best so far.
    const likeliest = bounds.nextCut(0, count, highest);
    if (likeliest < count)
      reached = max(
        reached,
        this.scoreOf(sumOf(cells, 0, likeliest + 1, start)) - this.penaltyOf(likeliest, penaltyScale),
      );
    const least = bounds.spreadFor(reached);
    let winner = -1;
    let left = start;
    let summed = 0;
    for (
      let cut = bounds.nextCut(0, count, least);
      cut < count;
      cut = bounds.nextCut(cut + 1, count, least)
    ) {
      const penalty = this.penaltyOf(cut, penaltyScale);
      if (hessianOf(cells[cut]) == 0 || bounds.scoreAt(bounds.spreads[cut]) - penalty < reached) continue;
      left = sumOf(cells, summed, cut + 1, left);
      summed = cut + 1;
      if (this.evaluate(left, penalty)) winner = cut;
    }
    return winner;
  }

  /** Returns whether this split is the best so far. */
  private evaluate(left: GradientPair, penalty: f64): bool {
    const score = this.scoreOf(left) - penalty;
    if (!(score > this.best.score)) return false;
    this.best.score = score;
    this.best.left = left;
    return true;
  }

  /** Minus infinity for a split that breaks a limit. */
  private scoreOf(left: GradientPair): f64 {
    const limits = this.limits;
    const bounds = this.leaf.bounds;
    const right = i64x2.sub(this.leaf.total, left);
    if (!limits.allows(left, this.leaf.count) || limits.isFitted(left) || limits.isFitted(right))
      return -Infinity;
    const direction = <f64>this.direction;
    if (direction != 0.0 && direction * (limits.valueOf(right, bounds) - limits.valueOf(left, bounds)) < 0.0)
      return -Infinity;
    return limits.scoreOf(left, bounds) + limits.scoreOf(right, bounds);
  }

  /**
   * On pure noise, the best of all subsets of one size gains about the dispersion times the logarithm of their number.
   * With the dispersion as `penaltyScale`, that is the penalty. From half to 1.5 times it scored the same.
   */
  @inline
  private penaltyOf(cut: i32, penaltyScale: f64): f64 {
    const logFactorials = this.logFactorials;
    const count = this.placedCount;
    return penaltyScale == 0.0
      ? 0.0
      : penaltyScale * (logFactorials[count] - logFactorials[cut + 1] - logFactorials[count - cut - 1]);
  }

  /** Orders the well supported bins by their ratio, and tries runs from either end against all the others. */
  private searchCategories(cells: Histogram, missingBin: i32): void {
    const goesLeft = this.best.goesLeft;
    const none = i64x2.splat(0);
    const isExact = missingBin <= this.settings.maxExactCategories;
    const scoreBefore = this.best.score;
    // The bins' own order, by frequency, was not chosen by the gradients, so chance gains no more there than in numbers.
    const lastBin = isExact ? -1 : this.scan(cells, missingBin, none, this.drawCut(missingBin), 0.0);
    for (let bin = 0; lastBin >= 0 && bin <= missingBin; bin++) goesLeft[bin] = u8(bin <= lastBin);

    this.sortByRatio(cells, missingBin);
    const longest = (this.placedCount + 1) >> 1;
    const drawnCut = this.drawCut(longest);
    // A scan reads whole fours.
    for (let i = 0; i < 3; i++) this.sortedCells[longest + i] = none;
    for (let end = 0; end < 2; end++) {
      for (let i = 0; i < longest; i++) this.sortedCells[i] = cells[this.binAt(i, end)];
      const cut = this.scan(
        this.sortedCells,
        longest,
        none,
        drawnCut,
        isExact ? 0.0 : this.limits.dispersion,
      );
      if (cut >= 0) goesLeft.clear(missingBin + 1);
      for (let i = 0; i <= cut; i++) goesLeft[this.binAt(i, end)] = 1;
    }
    if (this.best.score == scoreBefore) return;
    // Bins that the leaf does not have follow the side with more rows.
    const isLeftLarger = 2 * this.limits.rowsOf(this.best.left) > this.leaf.count;
    for (let bin = 0; bin <= missingBin; bin++)
      if (hessianOf(cells[bin]) == 0) goesLeft[bin] = u8(isLeftLarger);
    this.best.missingGoesLeft = goesLeft[missingBin] == 1;
  }

  /** The bin with the `rank`th lowest ratio, or from `end` 1 the highest. */
  @inline
  private binAt(rank: i32, end: i32): i32 {
    return this.placed[payloadAt(this.sorter.items, end == 0 ? rank : this.placedCount - 1 - rank)];
  }

  /** Lists the well supported bins in `placed`, and sorts them by their ratio, shrunk towards the leaf's. */
  private sortByRatio(cells: Histogram, missingBin: i32): void {
    const limits = this.limits;
    const placed = this.placed;
    const support = min(CATEGORY_SUPPORT, limits.minRows);
    const totalHessian = <f64>hessianOf(this.leaf.total);
    const smoothing = (<f64>support * totalHessian) / <f64>this.leaf.count;
    const leafRatio = <f64>gradientOf(this.leaf.total) / totalHessian;
    let count = 0;
    for (let bin = 0; bin <= missingBin; bin++) {
      placed[count] = bin;
      count += i32(limits.rowsOf(cells[bin]) >= support);
    }
    for (let i = 0; i < count; i++) {
      const hessian = <f64>hessianOf(cells[placed[i]]);
      this.ratios[i] = (<f64>gradientOf(cells[placed[i]]) - leafRatio * hessian) / (hessian + smoothing);
    }
    this.sorter.sortValues(this.ratios, count);
    this.placedCount = count;
  }
}

/** `start` and the cells from `first` up to `end`. */
function sumOf(cells: Histogram, first: i32, end: i32, start: GradientPair): GradientPair {
  let even = start;
  let odd = i64x2.splat(0);
  let bin = first;
  for (; bin + 1 < end; bin += 2) {
    even = i64x2.add(even, cells[bin]);
    odd = i64x2.add(odd, cells[bin + 1]);
  }
  return i64x2.add(bin < end ? i64x2.add(even, cells[bin]) : even, odd);
}
