// Rao's score test: how much a column would lower a fitted linear model's loss, estimated from the model's residuals
// with no new fit. Only the part of a column that the model's own columns do not explain counts, so a near-copy of one
// of them gains nothing. With many classes, the outputs share one curvature per row.
//
// Every vector here is multiplied by the root of the rows' curvature, which makes weighted sums plain dot products.

import { create, reserve, reserveGrid } from "../memory/reserve";
import { View } from "../memory/view";
import { measureColumn } from "./moments";
import { addScaled, dot } from "./vectors";

/** A row that the model is sure of keeps this much curvature, so that its residual can be divided by it. */
const LEAST_CURVATURE = 1e-12;
/** A column with no more than this share of its square unexplained adds no direction. */
const DEPENDENT = 1e-10;
/** As in Akaike's criterion, each new coefficient must gain twice what it would by chance. */
const CHANCE_MULTIPLE = 2.0;


@final
@unmanaged
export class ScoreTest {
  rowCount: i32;
  outputCount: i32;
  /** These sum to the count of rows. */
  weights: View<f64>;
  rootCurvatures: View<f64>;
  /** [output][row], without their part along the basis. */
  residuals: View<f64>;
  /** What one coefficient gains by chance. */
  dispersion: f64;
  /** [vector][row]: orthonormal, spanning the intercept and the model's numeric columns. */
  basis: View<f64>;
  basisSize: i32;
  moments: View<f64>;
}

/**
 * `predictions` is [row][output]: a number, or each class's probability. `targets` are numbers or class indices.
 * `weights` is changed. There is room for `capacity` columns in the basis.
 */
export function createScoreTest(
  predictions: View<f64>,
  targets: View<f64>,
  weights: View<f64>,
  rowCount: i32,
  outputCount: i32,
  capacity: i32,
): ScoreTest {
  const test = create<ScoreTest>();
  test.rowCount = rowCount;
  test.outputCount = outputCount;
  test.weights = weights;
  test.rootCurvatures = reserve<f64>(rowCount);
  test.residuals = reserveGrid<f64>(outputCount, rowCount);
  test.basis = reserveGrid<f64>(capacity + 2, rowCount);
  test.moments = reserve<f64>(2);
  let total = 0.0;
  for (let row = 0; row < rowCount; row++) total += weights[row];
  let squares = 0.0;
  for (let row = 0; row < rowCount; row++) {
    weights[row] = (weights[row] / total) * <f64>rowCount;
    const predicted = predictions.from(row * outputCount);
    const spread = outputCount == 1 ? 1.0 : 1.0 - dot(predicted, predicted, outputCount);
    const curvature = max(spread, LEAST_CURVATURE);
    test.rootCurvatures[row] = sqrt(weights[row] * curvature);
    for (let k = 0; k < outputCount; k++) {
      const residual = (outputCount == 1 ? targets[row] : <f64>(targets[row] == <f64>k)) - predicted[k];
      test.residuals[k * rowCount + row] = residual * sqrt(weights[row] / curvature);
      squares += weights[row] * residual * weights[row] * residual;
    }
  }
  test.dispersion = squares / dot(test.rootCurvatures, test.rootCurvatures, rowCount);
  addScaled(clearedSpare(test), test.rootCurvatures, 1.0, rowCount);
  adoptSpare(test);
  return test;
}

/** Counts a numeric column as part of the model. */
export function addToBasis(test: ScoreTest, values: View<f64>): void {
  stage(test, values);
  adoptSpare(test);
}

/** Missing values count as the mean. A result above 0 is more than chance. */
export function numberGain(test: ScoreTest, values: View<f64>): f64 {
  const rowCount = test.rowCount;
  const column = stage(test, values);
  let unexplained = dot(column, column, rowCount);
  for (let i = 0; i < test.basisSize; i++)
    unexplained -= squared(dot(column, test.basis.from(i * rowCount), rowCount));
  let slopes = 0.0;
  for (let k = 0; k < test.outputCount; k++)
    slopes += squared(dot(column, test.residuals.from(k * rowCount), rowCount));
  return netGain(test, slopes, max(unexplained, 0.0));
}

/** `numberGain` with a coefficient for each category, and one for missing values. */
export function categoryGain(test: ScoreTest, codes: View<f64>, categoryCount: i32): f64 {
  const outputCount = test.outputCount;
  // [category]: its slope for each output, and then its curvature.
  const width = outputCount + 1;
  const sums = reserveGrid<f64>(categoryCount + 1, width);
  for (let at = 0; at < (categoryCount + 1) * width; at++) sums[at] = 0.0;
  for (let row = 0; row < test.rowCount; row++) {
    const own = sums.from((isNaN(codes[row]) ? categoryCount : <i32>codes[row]) * width);
    const root = test.rootCurvatures[row];
    for (let k = 0; k < outputCount; k++) own[k] += root * test.residuals[k * test.rowCount + row];
    own[outputCount] += root * root;
  }
  let gain = 0.0;
  for (let category = 0; category <= categoryCount; category++) {
    const own = sums.from(category * width);
    gain += netGain(test, dot(own, own, outputCount), own[outputCount]);
  }
  return gain;
}

/** The 1 is the penalty on a standardised coefficient. */
@inline
function netGain(test: ScoreTest, squaredSlopes: f64, curvature: f64): f64 {
  return (squaredSlopes - CHANCE_MULTIPLE * test.dispersion * curvature) / (curvature + 1.0);
}


@inline
function squared(value: f64): f64 {
  return value * value;
}

/** The vector after the basis. */
function clearedSpare(test: ScoreTest): View<f64> {
  const spare = test.basis.from(test.basisSize * test.rowCount);
  for (let row = 0; row < test.rowCount; row++) spare[row] = 0.0;
  return spare;
}

/** Writes the standardised column into the spare vector. Halving keeps a difference from overflowing. */
function stage(test: ScoreTest, values: View<f64>): View<f64> {
  const spare = clearedSpare(test);
  measureColumn(values, test.weights, test.rowCount, test.moments);
  if (test.moments[1] == 0.0) return spare;
  const halfMean = 0.5 * test.moments[0];
  const factor = 2.0 / test.moments[1];
  for (let row = 0; row < test.rowCount; row++) {
    if (!isNaN(values[row])) spare[row] = (0.5 * values[row] - halfMean) * factor * test.rootCurvatures[row];
  }
  return spare;
}

/** One step of Gram-Schmidt, on the spare vector and then on the residuals. */
function adoptSpare(test: ScoreTest): void {
  const rowCount = test.rowCount;
  const spare = test.basis.from(test.basisSize * rowCount);
  const whole = dot(spare, spare, rowCount);
  for (let i = 0; i < test.basisSize; i++) removeAlong(spare, test.basis.from(i * rowCount), rowCount);
  const rest = dot(spare, spare, rowCount);
  if (rest <= DEPENDENT * whole) return;
  const factor = 1.0 / sqrt(rest);
  for (let row = 0; row < rowCount; row++) spare[row] *= factor;
  for (let k = 0; k < test.outputCount; k++) removeAlong(test.residuals.from(k * rowCount), spare, rowCount);
  test.basisSize++;
}


@inline
function removeAlong(vector: View<f64>, unit: View<f64>, count: i32): void {
  addScaled(vector, unit, -dot(vector, unit, count), count);
}
