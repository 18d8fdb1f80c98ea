// The training rows of a linear model.
//
// A term is what one coefficient multiplies. The dense terms come first: the intercept's column of ones, then the
// numeric columns, centred and scaled. Each category of a text column is a further term; a row stores only which
// one it has, so a thousand categories cost no more than two.
//
// Rows lie in tiles, column by column, so that every loop runs along rows and a tile stays in cache while it is
// used. The last tile is padded with rows of weight 0.

import { create, reserve, reserveGrid } from "../memory/reserve";
import { View } from "../memory/view";
import { SparseRows } from "./sparse-rows";
import { addProduct, dot, sumLanes } from "./vectors";

/** A multiple of 8. With a power of two, a tile's columns would all compete for the same cache sets. */
export const TILE_ROWS = 120;


@final
@unmanaged
export class Design {
  rowCount: i32;
  tileCount: i32;
  denseCount: i32;
  textCount: i32;
  termCount: i32;
  /** 1 for least squares. */
  classCount: i32;
  /** [tile][dense term][row] */
  dense: View<f64>;
  /** [tile][text column][row]: the row's term. */
  categories: View<i32>;
  weights: View<f64>;
  /** Numbers, or class indices. */
  targets: View<f64>;
  /** [tile][class][row]: the probability less the truth, as of the latest loss. */
  residuals: View<f64>;
  /** Scratch for one tile: [class][row]. */
  scores: View<f64>;
  /** Scratch for one number per row of a tile. */
  perRow: View<f64>;
  /** The same rows without their zeros, where that is faster. */
  sparse: SparseRows | null;

  /** The count of a tile's rows, without padding. */
  @inline
  rowsIn(tile: i32): i32 {
    return min(TILE_ROWS, this.rowCount - tile * TILE_ROWS);
  }


  @inline
  denseColumn(tile: i32, term: i32): View<f64> {
    return this.dense.from((tile * this.denseCount + term) * TILE_ROWS);
  }


  @inline
  textColumn(tile: i32, column: i32): View<i32> {
    return this.categories.from((tile * this.textCount + column) * TILE_ROWS);
  }


  @inline
  residualsOf(tile: i32): View<f64> {
    return this.residuals.from(tile * this.classCount * TILE_ROWS);
  }
}

/** Every column is then set by `setNumbers` or `setCategories`, the intercept's included. */
export function createDesign(
  rowCount: i32,
  denseCount: i32,
  textCount: i32,
  termCount: i32,
  classCount: i32,
  weights: View<f64>,
  targets: View<f64>,
): Design {
  const design = create<Design>();
  design.rowCount = rowCount;
  design.tileCount = (rowCount + TILE_ROWS - 1) / TILE_ROWS;
  design.denseCount = denseCount;
  design.textCount = textCount;
  design.termCount = termCount;
  design.classCount = classCount;
  const paddedCount = design.tileCount * TILE_ROWS;
  design.dense = reserveGrid<f64>(paddedCount, denseCount);
  design.categories = reserveGrid<i32>(paddedCount, textCount);
  design.residuals = reserveGrid<f64>(paddedCount, classCount);
  design.scores = reserveGrid<f64>(TILE_ROWS, classCount);
  design.perRow = reserve<f64>(TILE_ROWS);
  design.weights = padded(weights, rowCount, paddedCount);
  design.targets = padded(targets, rowCount, paddedCount);
  return design;
}

function padded(values: View<f64>, count: i32, paddedCount: i32): View<f64> {
  const copy = reserve<f64>(paddedCount);
  copy.clear(paddedCount);
  copy.copyFrom(values, count);
  return copy;
}

/** Sets a dense term to `(value - center) / scale`, with `fill` as the value of a missing value. */
export function setNumbers(
  design: Design,
  term: i32,
  values: View<f64>,
  fill: f64,
  center: f64,
  scale: f64,
): void {
  const factor = 2.0 / scale;
  for (let tile = 0, row = 0; tile < design.tileCount; tile++) {
    const column = design.denseColumn(tile, term);
    for (let i = 0; i < TILE_ROWS; i++, row++) {
      let value = center;
      if (design.weights[row] > 0.0) value = isNaN(values[row]) ? fill : values[row];
      // The difference of two halves cannot overflow.
      column[i] = (0.5 * value - 0.5 * center) * factor;
    }
  }
}

/**
 * Sets a text column from category indices, whose terms start at `firstTerm`. A missing value has the index
 * `missingIndex`. Adds each row's weight to its term's entry of `termWeights`.
 */
export function setCategories(
  design: Design,
  column: i32,
  indices: View<f64>,
  firstTerm: i32,
  missingIndex: i32,
  termWeights: View<f64>,
): void {
  for (let tile = 0, row = 0; tile < design.tileCount; tile++) {
    const terms = design.textColumn(tile, column);
    for (let i = 0; i < TILE_ROWS; i++, row++) {
      terms[i] = firstTerm;
      if (design.weights[row] > 0.0) terms[i] += isNaN(indices[row]) ? missingIndex : <i32>indices[row];
      termWeights[terms[i]] += design.weights[row];
    }
  }
}

/** Writes each row's sum of terms times `coefficients` to `scores`. */
export function scoreTile(design: Design, tile: i32, coefficients: View<f64>, scores: View<f64>): void {
  const denseCount = design.denseCount;
  for (let i = 0; i < TILE_ROWS; i += 8) {
    let first = f64x2.splat(0.0);
    let second = first;
    let third = first;
    let fourth = first;
    let cells = design.denseColumn(tile, 0).from(i).addressOf(0);
    for (let term = 0; term < denseCount; term++, cells += TILE_ROWS * 8) {
      const coefficient = v128.load64_splat(coefficients.addressOf(term));
      first = addProduct(first, coefficient, v128.load(cells, 0));
      second = addProduct(second, coefficient, v128.load(cells, 16));
      third = addProduct(third, coefficient, v128.load(cells, 32));
      fourth = addProduct(fourth, coefficient, v128.load(cells, 48));
    }
    scores.setVector(i, first);
    scores.setVector(i + 2, second);
    scores.setVector(i + 4, third);
    scores.setVector(i + 6, fourth);
  }
  for (let column = 0; column < design.textCount; column++) {
    const terms = design.textColumn(tile, column);
    for (let i = 0; i < TILE_ROWS; i++) scores[i] += coefficients[terms[i]];
  }
}

/** The reverse: adds each row's `factor` times its terms to `sums`, for the terms from `firstTerm` on. */
export function addTile(
  design: Design,
  tile: i32,
  factors: View<f64>,
  firstTerm: i32,
  sums: View<f64>,
): void {
  let term = firstTerm;
  // Four columns share each load of the factors.
  for (; term + 4 <= design.denseCount; term += 4) {
    let first = f64x2.splat(0.0);
    let second = first;
    let third = first;
    let fourth = first;
    let cells = design.denseColumn(tile, term).addressOf(0);
    for (let i = 0; i < TILE_ROWS; i += 2, cells += 16) {
      const factor = factors.vectorAt(i);
      first = addProduct(first, factor, v128.load(cells, 0));
      second = addProduct(second, factor, v128.load(cells, TILE_ROWS * 8));
      third = addProduct(third, factor, v128.load(cells, TILE_ROWS * 16));
      fourth = addProduct(fourth, factor, v128.load(cells, TILE_ROWS * 24));
    }
    sums[term] += sumLanes(first);
    sums[term + 1] += sumLanes(second);
    sums[term + 2] += sumLanes(third);
    sums[term + 3] += sumLanes(fourth);
  }
  for (; term < design.denseCount; term++)
    sums[term] += dot(factors, design.denseColumn(tile, term), TILE_ROWS);
  for (let column = 0; column < design.textCount; column++) {
    const terms = design.textColumn(tile, column);
    for (let i = 0; i < TILE_ROWS; i++) sums[terms[i]] += factors[i];
  }
}
