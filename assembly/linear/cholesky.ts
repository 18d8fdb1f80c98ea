// A Cholesky factorisation with pivoting, which also serves singular matrices. Each step takes the term that
// those already taken explain least, and the steps end when the rest are explained to rounding error.
// The rest are the dependent terms, and solutions are 0 on them.

import { create, reserve, reserveGrid } from "../memory/reserve";
import { View } from "../memory/view";
import { addScaled, dot } from "./vectors";

/** Smaller entries of a null vector are rounding error, which a tiny column's units would magnify. */
const NULL_NOISE = 1e-9;


@final
@unmanaged
export class Cholesky {
  size: i32;
  rank: i32;
  /** The terms in the order taken, then the dependent ones. */
  order: View<i32>;
  /** [term][step] */
  lower: View<f64>;
  /** One number per term or step. */
  scratch: View<f64>;

  /** The factor's row for the term at `position` of `order`. */
  @inline
  rowAt(position: i32): View<f64> {
    return this.lower.from(this.order[position] * this.size);
  }
}

export function createCholesky(size: i32): Cholesky {
  const factor = create<Cholesky>();
  factor.size = size;
  factor.order = reserve<i32>(size);
  factor.lower = reserveGrid<f64>(size, size);
  factor.scratch = reserve<f64>(size);
  return factor;
}

/**
 * Factorises the upper triangle of `matrix`, after adding `ridge` to its diagonal, and returns the rank. A term is
 * dependent when no more than the share `tolerance` of its diagonal is unexplained.
 */
export function factorize(factor: Cholesky, matrix: View<f64>, ridge: View<f64>, tolerance: f64): i32 {
  const size = factor.size;
  const unexplained = factor.scratch;
  for (let term = 0; term < size; term++) {
    factor.order[term] = term;
    unexplained[term] = matrix[term * size + term] + ridge[term];
    matrix[term * size + term] = unexplained[term];
  }
  factor.rank = 0;
  while (takeTerm(factor, matrix, tolerance)) factor.rank++;
  return factor.rank;
}

function takeTerm(factor: Cholesky, matrix: View<f64>, tolerance: f64): bool {
  const size = factor.size;
  const step = factor.rank;
  const order = factor.order;
  const unexplained = factor.scratch;
  let best = -1;
  let bestShare = tolerance;
  for (let position = step; position < size; position++) {
    const share = unexplained[order[position]] / matrix[order[position] * (size + 1)];
    if (share > bestShare) {
      best = position;
      bestShare = share;
    }
  }
  if (best < 0) return false;
  const pivot = order[best];
  order[best] = order[step];
  order[step] = pivot;
  const pivotRow = factor.rowAt(step);
  pivotRow[step] = sqrt(unexplained[pivot]);
  for (let position = step + 1; position < size; position++) {
    const term = order[position];
    const row = factor.rowAt(position);
    const entry = matrix[min(term, pivot) * size + max(term, pivot)];
    row[step] = (entry - dot(row, pivotRow, step)) / pivotRow[step];
    unexplained[term] -= row[step] * row[step];
  }
  return true;
}

/** Replaces `vector` by the inverse of the matrix times it. */
export function solveCholesky(factor: Cholesky, vector: View<f64>): void {
  substituteForward(factor, vector);
  substituteBack(factor, vector);
}

/** Solves the factor for `vector`, into `scratch`. */
export function substituteForward(factor: Cholesky, vector: View<f64>): void {
  for (let step = 0; step < factor.rank; step++) {
    const row = factor.rowAt(step);
    factor.scratch[step] = (vector[factor.order[step]] - dot(row, factor.scratch, step)) / row[step];
  }
}

/** Solves the transposed factor for the right side in `scratch`. */
export function substituteBack(factor: Cholesky, solution: View<f64>): void {
  solution.clear(factor.size);
  for (let step = factor.rank - 1; step >= 0; step--) {
    const row = factor.rowAt(step);
    const value = factor.scratch[step] / row[step];
    solution[factor.order[step]] = value;
    addScaled(factor.scratch, row, -value, step);
  }
}

/**
 * Shortens each of `count` vectors as far as the matrix's null space allows. A vector holds each term's
 * coefficient times its entry of `units`. `basis` is scratch of the matrix's size.
 */
export function removeNullSpace(
  factor: Cholesky,
  units: View<f64>,
  vectors: View<f64>,
  count: i32,
  basis: View<f64>,
): void {
  const size = factor.size;
  for (let found = 0; found < size - factor.rank; found++) {
    const direction = basis.from(found * size);
    findNullVector(factor, factor.rank + found, units, direction);
    for (let earlier = 0; earlier < found; earlier++)
      removeDirection(direction, basis.from(earlier * size), size);
    normalize(direction, size);
    for (let k = 0; k < count; k++) removeDirection(vectors.from(k * size), direction, size);
  }
}

/** The combination of independent terms that equals the dependent one at `position`, less that term. */
function findNullVector(factor: Cholesky, position: i32, units: View<f64>, direction: View<f64>): void {
  factor.scratch.copyFrom(factor.rowAt(position), factor.rank);
  substituteBack(factor, direction);
  direction[factor.order[position]] = -1.0;
  for (let term = 0; term < factor.size; term++) {
    direction[term] *= abs(direction[term]) > NULL_NOISE ? units[term] : 0.0;
  }
}

function removeDirection(vector: View<f64>, direction: View<f64>, size: i32): void {
  addScaled(vector, direction, -dot(vector, direction, size), size);
}

/** Scales `vector` to length 1, unless it is 0. */
function normalize(vector: View<f64>, size: i32): void {
  let peak = 0.0;
  for (let i = 0; i < size; i++) peak = max(peak, abs(vector[i]));
  if (peak == 0.0) return;
  // The squares of a vector whose peak is 1 cannot overflow.
  for (let i = 0; i < size; i++) vector[i] /= peak;
  const length = sqrt(dot(vector, vector, size));
  for (let i = 0; i < size; i++) vector[i] /= length;
}
