// Coarsens rank codes into at most 255 bins per feature, with one more for missing values.
//
// Up to eight features form a *group*, whose bins share one 64-bit word per row: a histogram pass then reads a row
// once for all eight, and their histograms fit the first-level cache together.

import { Column, Dataset } from "../encode/dataset";
import { create, reserve, reserveGrid } from "../memory/reserve";
import { View } from "../memory/view";
import { item, payloadAt, Sorter } from "../sort/sort";
import { midpoint } from "../tree/tree";

export const GROUP_WIDTH = 8;


@final
@unmanaged
export class Feature {
  /** Its column's position in the dataset. */
  index: i32;
  column: Column;
  /** Also the bin of a missing value. */
  binCount: i32;
  /** For numbers, the value that parts each bin from the next. */
  thresholds: View<f64>;
  /** For text, each category's bin. */
  categoryBins: View<u8>;
}


@final
@unmanaged
export class Bins {
  /** The dataset's row at each position: the training rows, then the validation rows. */
  rows: View<i32>;
  rowCount: i32;
  trainCount: i32;
  /** The features that can be split at all. */
  features: View<Feature>;
  featureCount: i32;
  /** Features are spread evenly, so that groups are equal shares of work. */
  featuresPerGroup: i32;
  private words: View<u64>;
  /** By code: first its rows, then its bin. */
  private byCode: View<i32>;
  private sorter: Sorter;

  static create(dataset: Dataset, rows: View<i32>, rowCount: i32, trainCount: i32): Bins {
    const bins = create<Bins>();
    const groupCount = (dataset.featureCount + GROUP_WIDTH - 1) / GROUP_WIDTH;
    bins.rows = rows;
    bins.rowCount = rowCount;
    bins.trainCount = trainCount;
    bins.featuresPerGroup = (dataset.featureCount + groupCount - 1) / groupCount;
    bins.words = reserveGrid<u64>(groupCount, rowCount);
    bins.byCode = reserve<i32>(dataset.rowCount + 1);
    bins.sorter = Sorter.create(dataset.highestCategoryCount);
    bins.features = reserve<Feature>(dataset.featureCount);
    for (let j = 0; j < dataset.featureCount; j++) {
      const feature = (bins.features[j] = create<Feature>());
      feature.thresholds = reserve<f64>(256);
      feature.categoryBins = feature.thresholds.cast<u8>();
    }
    return bins;
  }


  @inline
  get groupCount(): i32 {
    return (this.featureCount + this.featuresPerGroup - 1) / this.featuresPerGroup;
  }


  @inline
  wordsOf(group: i32): View<u64> {
    return this.words.from(group * this.rowCount);
  }

  /** Feature `slot`'s bins. Position `i` is at index `GROUP_WIDTH * i`. */
  bytesOf(slot: i32): View<u8> {
    return this.wordsOf(slot / this.featuresPerGroup)
      .cast<u8>()
      .from(slot % this.featuresPerGroup);
  }

  /** Bins column `index` by the training rows alone, unless it can never leave `minLeafRows` on both sides. */
  add(dataset: Dataset, index: i32, maxBins: i32, minLeafRows: i32): void {
    const column = dataset.columns[index];
    const byCode = this.byCode;
    const rows = this.rows;
    byCode.clear(column.missingCode + 1);
    for (let i = 0; i < this.trainCount; i++) byCode[column.codeAt(rows[i])] += 1;
    let distinct = 0;
    for (let code = 0; code <= column.missingCode; code++) {
      if (byCode[code] > this.trainCount - minLeafRows) return;
      distinct += i32(byCode[code] > 0 && code < column.missingCode);
    }
    const feature = this.features[this.featureCount];
    feature.index = index;
    feature.column = column;
    feature.binCount =
      column.categoryCount > 0
        ? this.binCategories(feature, maxBins)
        : this.binNumbers(feature, maxBins, distinct);
    byCode[column.missingCode] = feature.binCount;
    const bytes = this.bytesOf(this.featureCount++);
    for (let i = 0; i < this.rowCount; i++) bytes[GROUP_WIDTH * i] = <u8>byCode[column.codeAt(rows[i])];
  }

  /** Bins of about equal rows. A value that is common enough has a bin of its own, as does each of a few. */
  private binNumbers(feature: Feature, maxBins: i32, distinct: i32): i32 {
    const byCode = this.byCode;
    const values = feature.column.values;
    const valueCount = feature.column.missingCode;
    let rowsLeft = this.trainCount - byCode[valueCount];
    let bin = 0;
    let rowsInBin = 0;
    let previous = 0;
    for (let code = 0; code < valueCount; code++) {
      const rows = byCode[code];
      byCode[code] = bin;
      if (rows == 0) continue;
      const binsLeft = maxBins - bin;
      const isFull = distinct < binsLeft || <i64>(2 * rowsInBin + rows) * binsLeft > 2 * <i64>rowsLeft;
      if (rowsInBin > 0 && binsLeft > 1 && isFull) {
        const threshold = (feature.thresholds[bin++] = midpoint(values[previous], values[code]));
        // Values that only validation rows have lie between the two.
        for (let above = code; values[above] > threshold; above--) byCode[above] = bin;
        rowsLeft -= rowsInBin;
        rowsInBin = 0;
      }
      rowsInBin += rows;
      distinct -= 1;
      previous = code;
    }
    feature.thresholds[bin] = Infinity;
    return bin + 1;
  }

  /** The commonest categories get a bin each, and the rest share the last. */
  private binCategories(feature: Feature, maxBins: i32): i32 {
    const column = feature.column;
    const valueCount = column.missingCode;
    const items = this.sorter.items;
    for (let code = 0; code < valueCount; code++)
      items[code] = item(this.trainCount - this.byCode[code], code);
    this.sorter.sort(items, valueCount, this.trainCount);
    const binCount = min(valueCount, maxBins);
    memory.fill(feature.categoryBins.addressOf(0), NO_BIN, column.categoryCount);
    for (let place = 0; place < valueCount; place++) {
      const code = payloadAt(items, place);
      this.byCode[code] = min(place, binCount - 1);
      feature.categoryBins[<i32>column.values[code]] = <u8>this.byCode[code];
    }
    return binCount;
  }
}

/** In `categoryBins`, a category that no row has. */
const NO_BIN: u8 = 255;
