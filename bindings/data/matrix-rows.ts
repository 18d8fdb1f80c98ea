// Copies of a matrix with other rows or other classes.

import type { Label } from "./labels.js";
import { Matrix, Probabilities } from "./matrix.js";

/** The rows at `rows`, where -1 gives a row of `NaN`. Probabilities keep their classes. */
export function takeMatrixRows<M extends Matrix>(matrix: M, rows: ArrayLike<number>): M {
  const {
    data,
    shape: [, width],
  } = matrix;
  const taken = new Float64Array(rows.length * width);
  for (let i = 0; i < rows.length; i++)
    for (let k = 0; k < width; k++)
      taken[i * width + k] = rows[i] < 0 ? Number.NaN : data[rows[i] * width + k];
  return (
    matrix instanceof Probabilities
      ? new Probabilities(taken, matrix.classes)
      : new Matrix(taken, [rows.length, width])
  ) as M;
}

/** A column for each of `classes`, which include its own. The others get a probability of 0. */
export function withClasses(
  { data, shape: [rowCount, width], classes: own }: Probabilities,
  classes: readonly Label[],
): Probabilities {
  const spread = new Float64Array(rowCount * classes.length);
  own.forEach((label, k) => {
    const position = classes.indexOf(label);
    for (let row = 0; row < rowCount; row++) spread[row * classes.length + position] = data[row * width + k];
  });
  return new Probabilities(spread, classes);
}
