// The weighted loss of a design and its derivatives: half the squared error for one class, else the log loss.
//
// An output is a class that has coefficients. Of two classes the first has none, and scores 0.
// Coefficients and gradients are laid out [output][term]. Second derivatives are those at the latest loss.
// Each function adds to its result, which the caller clears.

import { View } from "../memory/view";
import { addTile, Design, scoreTile, TILE_ROWS } from "./design";
import { exponentiate } from "./exponential";
import {
  addEntries,
  addEntryProducts,
  addOffsetProducts,
  addRow,
  beginPass,
  endPass,
  scoreRow,
  weightedSquares,
} from "./sparse";
import { SparseRows } from "./sparse-rows";
import { addProduct, addScaled } from "./vectors";

/** A row is negligible below both this share of the mean row's curvature, and this share of the penalty's. */
const NEGLIGIBLE_OF_MEAN = 1e-2;
const NEGLIGIBLE_OF_PENALTY = 1e-1;

/** Returns the loss at `coefficients`. */
export function addLossGradient(design: Design, coefficients: View<f64>, gradient: View<f64>): f64 {
  const sparse = design.sparse;
  if (sparse) beginPass(sparse, coefficients);
  let loss = 0.0;
  for (let tile = 0; tile < design.tileCount; tile++) {
    const residuals = design.residualsOf(tile);
    if (sparse) scoreSparseRows(design, sparse, tile, residuals, false);
    else scoreClasses(design, tile, coefficients, residuals);
    loss += design.classCount == 1 ? squaredResiduals(design, tile) : softmaxResiduals(design, tile);
    if (sparse) addSparseRows(design, sparse, tile, residuals, false);
    else addClasses(design, tile, residuals, gradient);
  }
  if (sparse) endPass(sparse, gradient);
  return loss;
}

/** Multiplies the Hessian by `direction` without forming it. */
export function addHessianProduct(design: Design, direction: View<f64>, product: View<f64>): void {
  const sparse = design.sparse;
  if (sparse) beginPass(sparse, direction);
  for (let tile = 0; tile < design.tileCount; tile++) {
    if (sparse) scoreSparseRows(design, sparse, tile, design.scores, true);
    else scoreClasses(design, tile, direction, design.scores);
    if (design.classCount > 1) softmaxChanges(design, tile);
    if (sparse) addSparseRows(design, sparse, tile, design.scores, true);
    else addClasses(design, tile, design.scores, product);
  }
  if (sparse) endPass(sparse, product);
}

/**
 * Leaves the rows of a sparse design that are classified with near certainty out of second derivatives. The
 * gradient keeps every row, so the optimum is the same. `inverses` has 1 over each term's penalty.
 */
export function findNegligibleRows(design: Design, inverses: View<f64>): void {
  const sparse = design.sparse;
  if (!sparse) return;
  let total = 0.0;
  for (let row = 0; row < design.rowCount; row++) total += curvatureBound(design, row);
  const small = (NEGLIGIBLE_OF_MEAN * total) / <f64>design.rowCount;
  for (let row = 0; row < design.rowCount; row++) {
    sparse.negligible[row] = min(small, NEGLIGIBLE_OF_PENALTY / weightedSquares(sparse, row, inverses));
  }
}

/** No output's curvature exceeds the row's weight times the probability of the wrong classes. */
@inline
function curvatureBound(design: Design, row: i32): f64 {
  const residuals = design.residualsOf(row / TILE_ROWS).from(row % TILE_ROWS);
  return design.weights[row] * abs(residuals[<i32>design.targets[row] * TILE_ROWS]);
}


@inline
function isNegligible(design: Design, sparse: SparseRows, row: i32): bool {
  return design.classCount > 1 && curvatureBound(design, row) <= sparse.negligible[row];
}

function scoreSparseRows(
  design: Design,
  sparse: SparseRows,
  tile: i32,
  scores: View<f64>,
  skipsNegligible: bool,
): void {
  scores.clear(design.classCount * TILE_ROWS);
  const outputs = scores.from(firstOutput(design) * TILE_ROWS);
  for (let i = 0, row = tile * TILE_ROWS; i < design.rowsIn(tile); i++, row++) {
    if (skipsNegligible && isNegligible(design, sparse, row)) continue;
    scoreRow(sparse, row, outputs.from(i));
  }
}

function addSparseRows(
  design: Design,
  sparse: SparseRows,
  tile: i32,
  factors: View<f64>,
  skipsNegligible: bool,
): void {
  const outputs = factors.from(firstOutput(design) * TILE_ROWS);
  for (let i = 0, row = tile * TILE_ROWS; i < design.rowsIn(tile); i++, row++) {
    if (skipsNegligible && isNegligible(design, sparse, row)) continue;
    addRow(sparse, row, outputs.from(i), design.weights[row]);
  }
}

/** Sums the entries under one output's curvature, and on request their products. Returns its total. */
function addSparseCurvature(
  design: Design,
  sparse: SparseRows,
  output: i32,
  sums: View<f64>,
  gram: View<f64> | null,
): f64 {
  let total = 0.0;
  for (let tile = 0; tile < design.tileCount; tile++) {
    findCurvature(design, tile, output);
    for (let i = 0, row = tile * TILE_ROWS; i < design.rowsIn(tile); i++, row++) {
      const curvature = design.perRow[i];
      if (output >= 0 && curvature <= sparse.negligible[row]) continue;
      total += curvature;
      addEntries(sparse, row, curvature, sums);
      if (gram) addEntryProducts(sparse, row, curvature, gram);
    }
  }
  return total;
}

/** Sums each term under one output's curvature, and returns the sum of the curvature itself. */
export function addTermSums(design: Design, output: i32, sums: View<f64>): f64 {
  const sparse = design.sparse;
  let total = 0.0;
  if (sparse) {
    total = addSparseCurvature(design, sparse, output, sums, null);
    addScaled(sums, sparse.offsets, total, design.termCount);
    return total;
  }
  for (let tile = 0; tile < design.tileCount; tile++) {
    total += findCurvature(design, tile, output);
    addTile(design, tile, design.perRow, 0, sums);
  }
  return total;
}

/** The upper triangle of one output's block of the Hessian, [term][term]. */
export function addGram(design: Design, output: i32, gram: View<f64>): void {
  const sparse = design.sparse;
  if (sparse) {
    sparse.perTerm.clear(design.termCount);
    const total = addSparseCurvature(design, sparse, output, sparse.perTerm, gram);
    addOffsetProducts(sparse, total, sparse.perTerm, gram);
    return;
  }
  for (let tile = 0; tile < design.tileCount; tile++) {
    findCurvature(design, tile, output);
    addTileGram(design, tile, gram);
  }
}

/** Adds the products of a tile's terms, each row weighted by `perRow`. */
export function addTileGram(design: Design, tile: i32, gram: View<f64>): void {
  const curvature = design.perRow;
  const termCount = design.termCount;
  for (let term = 0; term < design.denseCount; term++) {
    multiplyRows(design.denseColumn(tile, term), curvature, design.scores);
    addTile(design, tile, design.scores, term, gram.from(term * termCount));
  }
  for (let a = 0; a < design.textCount; a++) {
    for (let b = a; b < design.textCount; b++) {
      const earlier = design.textColumn(tile, a);
      const later = design.textColumn(tile, b);
      for (let i = 0; i < TILE_ROWS; i++) gram[earlier[i] * termCount + later[i]] += curvature[i];
    }
  }
}


@inline
export function firstOutput(design: Design): i32 {
  return i32(design.classCount == 2);
}

function scoreClasses(design: Design, tile: i32, coefficients: View<f64>, scores: View<f64>): void {
  scores.clear(TILE_ROWS);
  for (let k = firstOutput(design), at = 0; k < design.classCount; k++, at += design.termCount) {
    scoreTile(design, tile, coefficients.from(at), scores.from(k * TILE_ROWS));
  }
}

function addClasses(design: Design, tile: i32, factors: View<f64>, sums: View<f64>): void {
  for (let k = firstOutput(design), at = 0; k < design.classCount; k++, at += design.termCount) {
    multiplyRows(factors.from(k * TILE_ROWS), design.weights.from(tile * TILE_ROWS), design.perRow);
    addTile(design, tile, design.perRow, 0, sums.from(at));
  }
}

function multiplyRows(a: View<f64>, b: View<f64>, products: View<f64>): void {
  for (let i = 0; i < TILE_ROWS; i += 2) products.setVector(i, f64x2.mul(a.vectorAt(i), b.vectorAt(i)));
}

/** Writes each row's weight times p(1 - p) to `perRow`, and returns their sum. Output -1 has the plain weights. */
function findCurvature(design: Design, tile: i32, output: i32): f64 {
  const residuals = design.residualsOf(tile).from((output + firstOutput(design)) * TILE_ROWS);
  let total = 0.0;
  for (let i = 0; i < TILE_ROWS; i++) {
    let curvature = design.weights[tile * TILE_ROWS + i];
    if (output >= 0 && design.classCount > 1) curvature *= abs(residuals[i]) * (1.0 - abs(residuals[i]));
    design.perRow[i] = curvature;
    total += curvature;
  }
  return total;
}

/** Turns a tile's scores into residuals, and returns its loss. */
function squaredResiduals(design: Design, tile: i32): f64 {
  const residuals = design.residualsOf(tile);
  let loss = 0.0;
  for (let i = 0, row = tile * TILE_ROWS; i < TILE_ROWS; i++, row++) {
    residuals[i] -= design.targets[row];
    loss += design.weights[row] * residuals[i] * residuals[i];
  }
  return 0.5 * loss;
}

/** The same for classes. The true class's 1 - p is the sum of the others, so it stays exact as p nears 1. */
function softmaxResiduals(design: Design, tile: i32): f64 {
  const cells = design.residualsOf(tile);
  const end = design.classCount * TILE_ROWS;
  const weights = design.weights.from(tile * TILE_ROWS);
  const targets = design.targets.from(tile * TILE_ROWS);
  for (let i = 0; i < TILE_ROWS; i += 2) {
    let top = cells.vectorAt(i);
    for (let at = i; at < end; at += TILE_ROWS) top = f64x2.pmax(top, cells.vectorAt(at));
    for (let at = i; at < end; at += TILE_ROWS) cells.setVector(at, f64x2.sub(cells.vectorAt(at), top));
  }
  let loss = 0.0;
  for (let i = 0; i < TILE_ROWS; i++) loss -= weights[i] * cells[<i32>targets[i] * TILE_ROWS + i];
  exponentiate(cells, end);
  for (let i = 0; i < TILE_ROWS; i++) {
    const truth = <i32>targets[i] * TILE_ROWS + i;
    const own = cells[truth];
    cells[truth] = 0.0;
    let others = 0.0;
    for (let at = i; at < end; at += TILE_ROWS) others += cells[at];
    cells[truth] = -others;
    design.perRow[i] = 1.0 / (own + others);
    loss += weights[i] * Math.log1p(own - 1.0 + others);
  }
  for (let at = 0; at < end; at += TILE_ROWS) multiplyRows(cells.from(at), design.perRow, cells.from(at));
  return loss;
}

/** Turns changes of a tile's scores into the changes of its probabilities. */
function softmaxChanges(design: Design, tile: i32): void {
  const changes = design.scores;
  const residuals = design.residualsOf(tile);
  const end = design.classCount * TILE_ROWS;
  const targets = design.targets.from(tile * TILE_ROWS);
  for (let i = 0; i < TILE_ROWS; i += 2) {
    // Changes are measured from the true class's, so that its probability, often near 1, drops out of the mean.
    const truth = <i32>targets[i] * TILE_ROWS + i;
    const nextTruth = <i32>targets[i + 1] * TILE_ROWS + i + 1;
    const own = f64x2(changes[truth], changes[nextTruth]);
    let mean = f64x2.splat(0.0);
    for (let at = i; at < end; at += TILE_ROWS) {
      mean = addProduct(mean, residuals.vectorAt(at), f64x2.sub(changes.vectorAt(at), own));
    }
    for (let at = i; at < end; at += TILE_ROWS) {
      changes.setVector(
        at,
        f64x2.mul(residuals.vectorAt(at), f64x2.sub(f64x2.sub(changes.vectorAt(at), own), mean)),
      );
    }
    changes[truth] -= f64x2.extract_lane(mean, 0);
    changes[nextTruth] -= f64x2.extract_lane(mean, 1);
  }
}
