// Lays features out in *groups*, so that one visit to a row serves several, and their histograms fit a cache together.
//
// - Dense: up to eight features, whose bins share a 64-bit word per row.
// - Sparse: many features whose rows are mostly in one bin. A row lists only the features in which it is not.
// - Wide: one feature with too many bins for a byte.

import { create, reserve, reserveGrid } from "../memory/reserve";
import { View } from "../memory/view";
import { Bins, Feature } from "./bins";

const DENSE_WIDTH = 8;
/** Histogram cells per dense feature: 256, and a few spare so that a group's features fall in different cache sets. */
export const STRIDE = 260;
const MAX_SPARSE_CELLS = 16_384;
/** The words and gradients of about this many rows fit a core's own cache. */
const CACHED_ROWS = 65_536;
/** A feature is sparse if at most one row in this many is outside its commonest bin. */
const SPARSITY = 4;
/** In dense updates: what a sparse entry costs, and the loop over one row's entries, whose end is hard to predict. */
const ENTRY_COST = 3.0;
const ROW_COST = 12.0;

export const enum Layout {
  Dense,
  Sparse,
  Wide,
}


@final
@unmanaged
export class FeatureGroup {
  layout: Layout;
  features: View<Feature>;
  /** Where `features` starts among those of all the groups. */
  firstFeature: i32;
  featureCount: i32;
  /** Where its part of a histogram starts, and how many cells there belong to features. */
  firstCell: i32;
  usedCells: i32;
  /** What adding one row to a histogram costs, in dense updates. */
  rowCost: f64;
  /** Dense: by position. */
  words: View<u64>;
  outgrowsCache: bool;
  /** Sparse: each position's first entry. An entry is the cell of a row's bin, and above it that of the commonest. */
  starts: View<i32>;
  entries: View<u32>;
}


@final
@unmanaged
export class FeatureGroups {
  groups: View<FeatureGroup>;
  count: i32;
  /** The cells of a histogram, and those of them that belong to features. */
  cellCount: i32;
  usedCells: i32;
  rowCost: f64;
  /** Bounds that are known before binning. */
  maxCount: i32;
  maxCellCount: f64;
  maxGroupCells: i32;
  private bins: Bins;
  /** In the order of the groups. */
  private features: View<Feature>;
  private placedFeatures: i32;
  /** Room for words and entries that no group has taken yet. */
  private spare: View<u32>;

  static create(bins: Bins, featureCount: i32): FeatureGroups {
    const all = create<FeatureGroups>();
    all.bins = bins;
    all.features = reserve<Feature>(featureCount);
    all.maxCount = featureCount / DENSE_WIDTH + 2;
    all.maxGroupCells = min(featureCount * STRIDE, MAX_SPARSE_CELLS);
    for (let j = 0; j < featureCount; j++) {
      const feature = bins.features[j];
      const cells = feature.isWide ? feature.column.missingCode + 4 : STRIDE;
      all.maxCount += i32(feature.isWide);
      all.maxCellCount += <f64>cells;
      all.maxGroupCells = max(all.maxGroupCells, cells);
    }
    all.groups = reserve<FeatureGroup>(all.maxCount);
    for (let index = 0; index < all.maxCount; index++) all.groups[index] = create<FeatureGroup>();
    // Either layout takes at most a byte per feature and row, beside the starts and a last group that is not full.
    all.spare = reserveGrid<u32>(featureCount / 4 + featureCount / 32 + 5, bins.trainCount + 1);
    return all;
  }

  /** Call it once every column has been binned. */
  layOut(): void {
    const bins = this.bins;
    let saving = 0.0;
    for (let j = 0; j < bins.featureCount; j++) {
      const feature = bins.features[j];
      if (this.layoutOf(feature, true) == Layout.Sparse) saving += 1.0 - this.entryCostOf(feature);
    }
    for (let layout = Layout.Dense; layout <= Layout.Wide; layout++) {
      let end = this.placedFeatures;
      for (let j = 0; j < bins.featureCount; j++)
        if (this.layoutOf(bins.features[j], saving > ROW_COST) == layout)
          this.features[end++] = bins.features[j];
      while (this.placedFeatures < end) this.addGroup(layout, end - this.placedFeatures);
    }
  }

  private layoutOf(feature: Feature, usesSparse: bool): Layout {
    if (feature.isWide) return Layout.Wide;
    return usesSparse && feature.otherRows <= this.bins.trainCount / SPARSITY ? Layout.Sparse : Layout.Dense;
  }

  private entryCostOf(feature: Feature): f64 {
    return (ENTRY_COST * <f64>feature.otherRows) / <f64>this.bins.trainCount;
  }

  /** Makes a group of some of the next `available` features. */
  private addGroup(layout: Layout, available: i32): void {
    const group = this.groups[this.count++];
    const isDense = layout == Layout.Dense;
    group.layout = layout;
    group.firstFeature = this.placedFeatures;
    group.features = this.features.from(this.placedFeatures);
    group.firstCell = this.cellCount;
    // Dense features are spread evenly, so that groups are equal shares of work.
    const evenShare = (available - 1) / ((available - 1) / DENSE_WIDTH + 1) + 1;
    const most = isDense ? evenShare : layout == Layout.Wide ? 1 : available;
    let cells = 0;
    while (group.featureCount < most && cells + STRIDE <= MAX_SPARSE_CELLS) {
      const feature = group.features[group.featureCount++];
      feature.firstCell = cells;
      cells += isDense ? STRIDE : feature.cellCount;
      group.usedCells += feature.cellCount;
      group.rowCost += layout == Layout.Sparse ? this.entryCostOf(feature) : 1.0;
    }
    if (isDense) this.packWords(group);
    if (layout == Layout.Sparse) this.listEntries(group);
    this.placedFeatures += group.featureCount;
    this.cellCount += cells;
    this.usedCells += group.usedCells;
    this.rowCost += group.rowCost;
  }

  private packWords(group: FeatureGroup): void {
    const rowCount = this.bins.trainCount;
    const words = (group.words = this.spare.cast<u64>());
    group.outgrowsCache = rowCount > CACHED_ROWS;
    this.spare = words.from(rowCount).cast<u32>();
    for (let slot = 0; slot < group.featureCount; slot++) {
      const bins = group.features[slot].bins;
      for (let i = 0; i < rowCount; i++) store<u8>(words.addressOf(i) + slot, bins[i]);
    }
  }

  private listEntries(group: FeatureGroup): void {
    const rowCount = this.bins.trainCount;
    const starts = (group.starts = this.spare.cast<i32>());
    group.entries = this.spare.from(rowCount + 1);
    starts.clear(rowCount + 1);
    for (let slot = 0; slot < group.featureCount; slot++)
      addEntries(group, group.features[slot], rowCount, false);
    // Each position's end, from which writing its entries counts back down to its start.
    for (let i = 0; i < rowCount; i++) starts[i + 1] += starts[i];
    for (let slot = 0; slot < group.featureCount; slot++)
      addEntries(group, group.features[slot], rowCount, true);
    this.spare = group.entries.from(starts[rowCount]);
    group.rowCost += ROW_COST;
  }
}

/** Counts or writes an entry for each position that is outside the commonest bin of `feature`. */
function addEntries(group: FeatureGroup, feature: Feature, rowCount: i32, writes: bool): void {
  const starts = group.starts;
  const commonest = i8x16.splat(<i8>feature.commonestBin);
  const firstEntry = ((feature.firstCell + feature.commonestBin) << 16) + feature.firstCell;
  for (let block = 0; block < rowCount; block += 16) {
    let others = i8x16.bitmask(i8x16.ne(feature.bins.vectorAt(block), commonest));
    // The mask drops the lanes past the last row.
    for (others &= (1 << min(rowCount - block, 16)) - 1; others != 0; others &= others - 1) {
      const position = block + ctz(others);
      starts[position] += writes ? -1 : 1;
      if (writes) group.entries[starts[position]] = firstEntry + <i32>feature.bins[position];
    }
  }
}
