// How far the parameters of a fit would vary from sample to sample. Matrices are [parameter][parameter], and parameters
// are laid out [output][term].

import { reserveGrid } from "../memory/reserve";
import { View } from "../memory/view";
import { Cholesky, substituteBack, substituteForward } from "./cholesky";
import { Design, TILE_ROWS } from "./design";
import { addGram, addTileGram, firstOutput } from "./loss";
import { dot } from "./vectors";

/** A contrast that has more than this along a direction of no curvature is not settled by the rows. */
const NULL_NOISE = 1e-6;
/** The most of a variance that may come from the penalty. */
const MAX_PENALTY_SHARE = 0.5;

/** Writes the whole Hessian of the latest loss or, with `ofGradients`, the sum of the products of the rows' gradients. */
export function sumRowProducts(design: Design, ofGradients: bool, matrix: View<f64>): void {
  const termCount = design.termCount;
  const outputCount = design.classCount - firstOutput(design);
  const size = outputCount * termCount;
  const block = reserveGrid<f64>(termCount, termCount);
  for (let a = 0; a < outputCount; a++) {
    for (let b = a; b < outputCount; b++) {
      block.clear(termCount * termCount);
      if (a == b && !ofGradients) addGram(design, a, block);
      else addPairGram(design, a + firstOutput(design), b + firstOutput(design), ofGradients, block);
      for (let i = 0, row = a * termCount; i < termCount; i++, row++) {
        for (let j = 0, column = b * termCount; j < termCount; j++, column++) {
          const entry = block[min(i, j) * termCount + max(i, j)];
          matrix[row * size + column] = entry;
          matrix[column * size + row] = entry;
        }
      }
    }
  }
}

function addPairGram(design: Design, a: i32, b: i32, ofGradients: bool, gram: View<f64>): void {
  for (let tile = 0; tile < design.tileCount; tile++) {
    const first = design.residualsOf(tile).from(a * TILE_ROWS);
    const second = design.residualsOf(tile).from(b * TILE_ROWS);
    for (let i = 0, row = tile * TILE_ROWS; i < TILE_ROWS; i++, row++) {
      const weight = design.weights[row];
      const truth = design.targets[row];
      design.perRow[i] = ofGradients
        ? weight * first[i] * weight * second[i]
        : -weight * (first[i] + f64(truth == <f64>a)) * (second[i] + f64(truth == <f64>b));
    }
    addTileGram(design, tile, gram);
  }
}

/**
 * The variance of `contrast` times the parameters, for rows whose weights sum to `total`. It is 0 where the rows do not
 * settle that sum: its terms are collinear, or the penalty does most of the work. `factor` is that of the Hessian with
 * `ridge` on its diagonal. `gradientProducts` makes it the sandwich estimate. `contrast` is spent.
 */
export function contrastVariance(
  factor: Cholesky,
  ridge: View<f64>,
  gradientProducts: View<f64> | null,
  total: f64,
  contrast: View<f64>,
): f64 {
  const size = factor.size;
  substituteForward(factor, contrast);
  for (let position = factor.rank; position < size; position++) {
    const explained = dot(factor.rowAt(position), factor.scratch, factor.rank);
    if (abs(contrast[factor.order[position]] - explained) > NULL_NOISE) return 0.0;
  }
  const whole = dot(factor.scratch, factor.scratch, factor.rank);
  const solution = contrast;
  substituteBack(factor, solution);
  let ofPenalty = 0.0;
  for (let i = 0; i < size; i++) ofPenalty += ridge[i] * solution[i] * solution[i];
  if (ofPenalty > MAX_PENALTY_SHARE * whole) return 0.0;
  if (!gradientProducts) return whole / total;
  let ofRows = 0.0;
  for (let i = 0; i < size; i++) ofRows += solution[i] * dot(gradientProducts.from(i * size), solution, size);
  return ofRows + ofPenalty / total;
}

/** Whether, at the latest loss, all rows of some class have more probability of it than any other row has. */
export function separatesSomeClass(design: Design): bool {
  for (let k = firstOutput(design); k < design.classCount; k++) if (separatesClass(design, k)) return true;
  return false;
}

function separatesClass(design: Design, k: i32): bool {
  let lowestOwn = 1.0;
  let highestOther = 0.0;
  for (let row = 0; row < design.rowCount; row++) {
    if (design.weights[row] == 0.0) continue;
    const residual = design.residualsOf(row / TILE_ROWS)[k * TILE_ROWS + (row % TILE_ROWS)];
    if (design.targets[row] == <f64>k) lowestOwn = min(lowestOwn, 1.0 + residual);
    else highestOther = max(highestOther, residual);
    if (lowestOwn <= highestOther) return false;
  }
  return true;
}
