// Chooses a node's split: scans each drawn feature once, or twice if it has missing values.

import { Column, Dataset } from "../encode/dataset";
import { Layouts } from "../encode/layouts";
import { create, reserve } from "../memory/reserve";
import { View } from "../memory/view";
import { Random } from "../random/random";
import { Categories } from "./categories";
import { Criterion } from "./criterion";
import { findBestCut, tryOneCut } from "./best-cut";
import { FeatureSampler, MAX_BATCH } from "./feature-sampler";
import { gather, highestBelow, replaceCode, translateCodes } from "./gather";
import { copyWithMissingFirst, fillHistogram, suitsEarlyHistogram, useHistogram } from "./histogram";
import { RootOrder } from "./root-order";
import { SplitSearch } from "./search";
import { gatherSparse, RowNumbers } from "./sparse";
import { MAX_SUBSET_ROWS, Subsets } from "./subsets";

export const enum Missing {
  /** The node has no missing value in the column. */
  Unseen,
  Left,
  Right,
}

/** Below this many rows, leaving out a sparse column's lowest rows costs more than it saves. */
const MIN_SPARSE_ROWS = 17;
/** A column counts as sparse from this share of rows with its lowest value. */
const MIN_SPARSE_SHARE = 0.4;
/** Up to this many rows, reading each one's value is quicker than bisecting, where each cache miss awaits the last. */
const MAX_LOOKED_UP = 64;
/** Fewer rows can hardly show that categories differ, so they are not tested. */
const MIN_TESTED_ROWS = 16;
/** From this many features a node, few can beat the best split, and a random threshold is drawn only for those. */
const MIN_SCREENED_FEATURES = 64;


@final
@unmanaged
export class Splitter {
  search: SplitSearch;
  random: Random;
  /** The dataset's columns, in the layout that suits the node. */
  columns: View<Column>;

  /** The best split. For a categorical column, `cut` is a place in its root order or in `categoryPlaces`. */
  feature: i32;
  cut: i32;
  missing: Missing;
  /** Its threshold, where those are drawn at random. */
  drawnThreshold: f64;
  cutsRootOrder: bool;
  /** By feature; only columns of many categories have one. */
  rootOrders: View<RootOrder>;
  /** Otherwise: the chosen column's codes in the node, and for each code its place. */
  categoryCodes: View<i32>;
  categoryCodeCount: i32;
  categoryPlaces: View<i32>;

  /** Rows times features searched for this tree. */
  visits: f64;

  private dataset: Dataset;
  private layouts: Layouts;
  private maxFeatures: i32;
  private maxExactCategories: i32;
  private isAtRoot: bool;
  private mayLeaveOutRows: bool;
  isRandom: bool;
  private categories: Categories;
  private sampler: FeatureSampler;
  private rowNumbers: RowNumbers;
  private subsets: Subsets;
  /** Whether the node suits `subsets`, and the highest score of each column of its batch. */
  private isSmall: bool;
  private batchScores: View<f64>;
  /** Whether a feature that the node drew is not constant. */
  private hasVaried: bool;
  /** The node's codes in the best split's column, if its scan listed them all and left them unchanged. */
  private bestCodes: View<i32>;
  private hasBestCodes: bool;
  /** Stored only so that the loads of `searchEach` are not optimised away. */
  private touched: i32;

  static create(
    dataset: Dataset,
    layouts: Layouts,
    criterion: Criterion,
    maxFeatures: i32,
    maxExactCategories: i32,
    isRandom: bool,
  ): Splitter {
    const splitter = create<Splitter>();
    splitter.search = SplitSearch.create(dataset, criterion);
    splitter.random = create<Random>();
    splitter.dataset = dataset;
    splitter.layouts = layouts;
    splitter.maxFeatures = min(maxFeatures, dataset.featureCount);
    splitter.maxExactCategories = maxExactCategories;
    splitter.isRandom = isRandom;
    splitter.mayLeaveOutRows = !isRandom && criterion != Criterion.absolute_error;
    splitter.categories = Categories.create(dataset);
    splitter.categoryCodes = reserve<i32>(dataset.highestCategoryCount + 1);
    splitter.categoryPlaces = reserve<i32>(dataset.highestCategoryCount + 1);
    splitter.sampler = FeatureSampler.create(dataset.featureCount, splitter.random);
    splitter.rowNumbers = RowNumbers.create(dataset.rowCount);
    splitter.subsets = Subsets.create(splitter.search.node);
    splitter.batchScores = reserve<f64>(MAX_BATCH);
    splitter.bestCodes = reserve<i32>(dataset.usableRowCount);
    splitter.rootOrders = reserve<RootOrder>(dataset.featureCount);
    for (let feature = 0; feature < dataset.featureCount; feature++) {
      const column = dataset.columns[feature];
      if (splitter.hasRootOrder(column)) splitter.rootOrders[feature] = RootOrder.create(column);
    }
    return splitter;
  }


  @inline
  private hasRootOrder(column: Column): bool {
    return column.categoryCount > 0 && column.missingCode > this.maxExactCategories && !this.isRandom;
  }

  /** Forgets the last tree, so that the next depends on its own random stream alone. */
  reset(): void {
    this.visits = 0.0;
    this.isAtRoot = true;
    this.sampler.startTree();
  }

  /** Searches the prepared node, which starts at `start` in the sample. Returns whether it has a legal split. */
  choose(start: i32): bool {
    const node = this.search.node;
    const best = this.search.best;
    const sampler = this.sampler;
    this.columns = this.layouts.columnsFor(node.count);
    if (this.isAtRoot) this.orderAtRoot();
    this.isSmall = node.count <= MAX_SUBSET_ROWS && node.usesPairs && !best.hasConstraints;
    if (this.isSmall) this.subsets.prepare();
    this.hasVaried = this.rowNumbers.isCurrent = false;
    best.start();
    sampler.startNode(start, node.count);
    // Random thresholds share the features' stream, and any feature that varies splits two rows perfectly.
    const maxDraws = this.isRandom || node.count == 2 ? 1 : MAX_BATCH;
    // Constant features use up draws, but drawing goes on until one feature varies.
    while (sampler.drawn < (this.hasVaried ? this.maxFeatures : this.dataset.featureCount)) {
      const size = sampler.draw(min(max(this.maxFeatures - sampler.drawn, 1), maxDraws));
      this.visits += <f64>size * <f64>node.count;
      if (this.isSmall && !this.isRandom) this.searchBySubsets(size);
      else this.searchEach(size);
      if (best.isPerfect) {
        sampler.undoDrawsAfter(this.feature);
        break;
      }
    }
    return best.isFound;
  }

  /** Lists every row of the node with its code in the best split's column. */
  @inline
  gatherBest(): void {
    this.search.count = this.search.node.count;
    if (this.hasBestCodes) this.swapBestCodes();
    else gather(this.search, this.columns[this.feature]);
  }


  @inline
  private swapBestCodes(): void {
    const codes = this.search.codes;
    this.search.codes = this.bestCodes;
    this.bestCodes = codes;
  }

  /** Scores the whole batch first, so that only its best column takes a branch. Sets of columns are masks of bits. */
  private searchBySubsets(size: i32): void {
    const subsets = this.subsets;
    const best = this.search.best;
    const batch = this.sampler.batch;
    const scores = this.batchScores;
    // The columns with categories or missing values, which are searched in the usual way.
    let others = 0;
    for (let i = 0; i < size; i++) {
      const column = this.columns[batch[i]];
      others |= (i32(subsets.read(i, column)) | i32(column.categoryCount > 0)) << i;
    }
    // Unlike `max`, `pmax` takes no branch. `rest & (rest - 1)` drops the lowest bit, whose number is `ctz(rest)`.
    let highest = f64x2.splat(best.tolerance);
    for (let rest = ((1 << size) - 1) ^ others; rest != 0; rest &= rest - 1) {
      const score = subsets.score(ctz(rest));
      scores[ctz(rest)] = score;
      highest = f64x2.pmax(highest, f64x2.splat(score));
    }
    const minScore = f64x2.extract_lane(highest, 0) - best.tolerance;
    let tied = 0;
    for (let i = 0; i < size; i++) tied |= i32(scores[i] >= minScore) << i;
    tied &= ~others;
    // The first of the tied columns, which `tied & -tied` keeps, takes its turn among the others in the order drawn.
    for (let rest = others | (tied & -tied); rest != 0 && !best.isPerfect; rest &= rest - 1) {
      const slot = ctz(rest);
      if (others & (1 << slot)) this.searchFeature(batch[slot]);
      else this.proposeSubset(slot);
    }
  }


  @inline
  private proposeSubset(slot: i32): void {
    this.hasVaried = true;
    this.search.best.startScan();
    this.subsets.propose(this.search.best, slot, this.batchScores[slot]);
    if (!this.takeCut(Missing.Unseen)) return;
    this.feature = this.sampler.batch[slot];
    this.subsets.copyCodes(slot, this.bestCodes);
    this.hasBestCodes = true;
  }

  private searchEach(size: i32): void {
    const batch = this.sampler.batch;
    const node = this.search.node;
    // WebAssembly has no prefetch. Reading each column's first and last code lets their cache misses overlap.
    let touched = 0;
    for (let i = 0; i < size; i++) {
      const column = this.columns[batch[i]];
      touched |= column.codeAt(node.rows[0]) | column.codeAt(node.rows[node.count - 1]);
    }
    this.touched = touched;
    for (let i = 0; i < size && !this.search.best.isPerfect; i++) this.searchFeature(batch[i]);
  }

  private searchFeature(feature: i32): void {
    const search = this.search;
    const column = this.columns[feature];
    this.readColumn(column);
    if (search.isConstant) {
      this.sampler.markConstant(feature);
      return;
    }
    this.hasVaried = true;
    search.best.direction = column.direction;
    let isBest: bool;
    if (column.categoryCount > 0) isBest = this.searchCategories(column, feature);
    else if (this.isRandom) isBest = this.tryRandomThreshold(column);
    else if (search.highest == column.missingCode) isBest = this.searchWithMissing(column);
    else isBest = this.searchNumbers();
    if (isBest) this.feature = feature;
  }

  private orderAtRoot(): void {
    this.isAtRoot = false;
    if (this.dataset.highestCategoryCount == 0) return;
    for (let feature = 0; feature < this.dataset.featureCount; feature++) {
      const column = this.columns[feature];
      if (!this.hasRootOrder(column)) continue;
      gather(this.search, column);
      this.categories.orderAll(this.search, column.missingCode + 1, this.random);
      this.rootOrders[feature].set(column, this.categories.places);
    }
  }

  /** Lists the rows that the search of this column needs, in the quickest way. */
  private readColumn(column: Column): void {
    const search = this.search;
    const count = search.node.count;
    if (
      count >= MIN_SPARSE_ROWS &&
      column.lowestShare >= MIN_SPARSE_SHARE &&
      column.categoryCount == 0 &&
      this.mayLeaveOutRows
    ) {
      gatherSparse(search, column, this.rowNumbers);
      // Missing values are tried on the left too, below the rows that were left out.
      if (search.highest != column.missingCode) return;
    }
    gather(search, column);
  }

  private searchNumbers(): bool {
    if (!this.evaluate(Missing.Unseen)) return false;
    this.hasBestCodes = this.search.count == this.search.node.count;
    this.swapBestCodes();
    return true;
  }


  @inline
  private evaluate(missing: Missing): bool {
    findBestCut(this.search);
    return this.takeCut(missing);
  }

  /** Returns whether the last scan found the best split, and if so records it. */
  @inline
  private takeCut(missing: Missing): bool {
    if (!this.search.best.isFromThisScan) return false;
    this.cut = this.search.best.cut;
    this.missing = missing;
    this.hasBestCodes = false;
    return true;
  }

  /** Missing values take a code just above the others for one scan, and just below them for another. */
  private searchWithMissing(column: Column): bool {
    const search = this.search;
    if (suitsEarlyHistogram(search)) {
      fillHistogram(search);
      const copy = copyWithMissingFirst(search);
      const isBestOnRight = this.evaluate(Missing.Right);
      useHistogram(search, copy, search.lowest - 1, search.highest - 1);
      return this.evaluate(Missing.Left) || isBestOnRight;
    }
    const highest = highestBelow(search, column.missingCode);
    replaceCode(search, column.missingCode, highest + 1);
    search.highest = highest + 1;
    const isBestOnRight = this.evaluate(Missing.Right);
    replaceCode(search, highest + 1, search.lowest - 1);
    search.lowest -= 1;
    search.highest = highest;
    return this.evaluate(Missing.Left) || isBestOnRight;
  }

  private searchCategories(column: Column, feature: i32): bool {
    const search = this.search;
    const categories = this.categories;
    let cutsRootOrder = false;
    if (this.isRandom) categories.divideAtRandom(search, this.random);
    else if (!this.hasRootOrder(column)) categories.orderByMean(search);
    else cutsRootOrder = search.count < MIN_TESTED_ROWS || !categories.orderIfSignificant(search);
    const places = cutsRootOrder ? this.rootOrders[feature].places : categories.places;
    if (search.hasHistogram) categories.returnHistogram(search, places, column.missingCode);
    else translateCodes(search, places);
    if (!this.evaluate(Missing.Unseen)) return false;
    this.cutsRootOrder = cutsRootOrder;
    if (cutsRootOrder) return true;
    this.categoryCodeCount = categories.count;
    for (let i = 0; i < categories.count; i++) {
      const code = categories.present[i];
      this.categoryCodes[i] = code;
      this.categoryPlaces[code] = categories.places[code];
    }
    return true;
  }

  private tryRandomThreshold(column: Column): bool {
    const search = this.search;
    const values = column.values;
    const hasMissing = search.highest == column.missingCode;
    if (this.isSmall && !hasMissing && this.maxFeatures >= MIN_SCREENED_FEATURES) {
      // On a wide table the column's values are out of cache. If no cut would do, they need not be read.
      this.subsets.read(0, column);
      if (this.subsets.score(0) < search.best.score) {
        this.random.next();
        return false;
      }
    }
    const highest = hasMissing ? highestBelow(search, column.missingCode) : search.highest;
    let missing = hasMissing ? Missing.Right : Missing.Unseen;
    let threshold = Infinity;
    let cut = highest + 1;
    if (search.lowest < highest) {
      const share = this.random.fraction();
      threshold = (1.0 - share) * values[search.lowest] + share * values[highest];
      if (!(threshold >= values[search.lowest] && threshold < values[highest]))
        threshold = values[search.lowest];
      cut =
        search.count <= MAX_LOOKED_UP
          ? firstListedAbove(search, values, highest, threshold)
          : firstAbove(values, search.lowest, highest, threshold);
      if (hasMissing && this.random.below(2) == 0) missing = Missing.Left;
    }
    if (missing == Missing.Left) replaceCode(search, column.missingCode, -1);
    tryOneCut(search, cut);
    if (!this.takeCut(missing)) return false;
    this.cut = cut;
    this.drawnThreshold = threshold;
    return true;
  }
}

/** The first code whose value is above `threshold`, given that `below`'s is not and `above`'s is. */
function firstAbove(values: View<f64>, below: i32, above: i32, threshold: f64): i32 {
  while (above - below > 1) {
    const middle = (below + above) >> 1;
    const isAbove = values[middle] > threshold;
    above = select(middle, above, isAbove);
    below = select(below, middle, isAbove);
  }
  return above;
}

/** The lowest listed code whose value is above `threshold`, as that of `above` is. A missing value's code is higher. */
function firstListedAbove(search: SplitSearch, values: View<f64>, above: i32, threshold: f64): i32 {
  const codes = search.codes;
  for (let i = 0, count = search.count; i < count; i++) {
    const code = codes[i];
    // Where the value is not above, `(0 - 1) >>> 1` is the largest integer, which `min` ignores.
    above = min(above, code | ((i32(values[code] > threshold) - 1) >>> 1));
  }
  return above;
}
