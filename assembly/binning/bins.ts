// Puts rows into bins, and sums what they hold.

import { reserve } from "../memory/reserve";
import { View } from "../memory/view";
import { BinTarget, weightAt } from "./target";

/** Writes each value's bin: how many of the ascending `cuts` lie below it, or `missingBin` for `NaN`. */
export function locateValues(
  x: View<f64>,
  rowCount: i32,
  cuts: View<f64>,
  cutCount: i32,
  missingBin: i32,
  bins: View<i32>,
): void {
  for (let row = 0; row < rowCount; row++) {
    const value = x[row];
    let first = 0;
    for (let size = cutCount; size > 1; size -= size >> 1) {
      // A binary search without a branch: the negated comparison is all ones or 0.
      first += (size >> 1) & -i32(cuts[first + (size >> 1) - 1] < value);
    }
    bins[row] = isNaN(value) ? missingBin : first + i32(cutCount > 0 && cuts[first] < value);
  }
}

/** Writes the bin that `groups` gives each code, or `missingBin` for `NaN`. */
export function locateCodes(
  codes: View<f64>,
  rowCount: i32,
  groups: View<i32>,
  missingBin: i32,
  bins: View<i32>,
): void {
  for (let row = 0; row < rowCount; row++)
    bins[row] = isNaN(codes[row]) ? missingBin : groups[<i32>codes[row]];
}

export function moveValueToBin(x: View<f64>, rowCount: i32, value: f64, bin: i32, bins: View<i32>): void {
  for (let row = 0; row < rowCount; row++) if (x[row] == value) bins[row] = bin;
}

/** Writes the rows of one bin, ascending, and returns their count. */
export function rowsInBin(bins: View<i32>, rowCount: i32, bin: i32, rows: View<i32>): i32 {
  let count = 0;
  for (let row = 0; row < rowCount; row++) if (bins[row] == bin) rows[count++] = row;
  return count;
}

/** Writes each row's term plus the value of its bin to `totals`. */
export function addBinValues(
  bins: View<i32>,
  rowCount: i32,
  values: View<f64>,
  terms: View<f64>,
  totals: View<f64>,
): void {
  for (let row = 0; row < rowCount; row++) totals[row] = terms[row] + values[bins[row]];
}

/** Fills `counts`, `weights` and `means`, which start as zeros. `means` is laid out as [bin][channel]. */
export function measureBins(
  target: BinTarget,
  bins: View<i32>,
  binCount: i32,
  counts: View<i32>,
  weights: View<f64>,
  means: View<f64>,
): void {
  const values = target.values;
  const channels = target.channels;
  // Numbers are summed as offsets from their bin's first, which keeps a mean exact at any magnitude.
  const origins = reserve<f64>(binCount);
  origins.clear(binCount);
  for (let row = 0; row < target.rowCount; row++) {
    const bin = bins[row];
    const weight = weightAt(target.weights, row);
    if (counts[bin] == 0 && target.isNumeric) origins[bin] = values[row];
    counts[bin] += 1;
    weights[bin] += weight;
    if (channels == 1) means[bin] += weight * (values[row] - origins[bin]);
    else means[bin * channels + <i32>values[row]] += weight;
  }
  for (let at = 0; at < binCount * channels; at++) {
    const bin = at / channels;
    if (counts[bin] > 0) means[at] = origins[bin] + means[at] / weights[bin];
  }
}

/**
 * Writes each bin's root mean square distance of a numeric target from its mean to `deviations`, which start as zeros.
 * Distances are summed in units of the bin's greatest, so that their squares neither vanish nor overflow.
 */
export function binDeviations(
  target: BinTarget,
  bins: View<i32>,
  binCount: i32,
  weights: View<f64>,
  means: View<f64>,
  deviations: View<f64>,
): void {
  const values = target.values;
  const units = reserve<f64>(binCount);
  units.clear(binCount);
  for (let row = 0; row < target.rowCount; row++) {
    const bin = bins[row];
    units[bin] = max(units[bin], abs(values[row] - means[bin]));
  }
  for (let row = 0; row < target.rowCount; row++) {
    const bin = bins[row];
    if (units[bin] == 0.0) continue;
    const distance = (values[row] - means[bin]) / units[bin];
    deviations[bin] += (weightAt(target.weights, row) / weights[bin]) * distance * distance;
  }
  for (let bin = 0; bin < binCount; bin++) deviations[bin] = units[bin] * sqrt(deviations[bin]);
}

/** The weighted squared error of predicting `means` for rows in `bins`: for classes, the Brier score. */
export function binnedError(target: BinTarget, bins: View<i32>, binCount: i32, means: View<f64>): f64 {
  const values = target.values;
  const channels = target.channels;
  const squares = reserve<f64>(binCount);
  squares.clear(binCount);
  for (let at = 0; at < binCount * channels; at++) squares[at / channels] += means[at] * means[at];
  let total = 0.0;
  for (let row = 0; row < target.rowCount; row++) {
    const bin = bins[row];
    const error =
      channels == 1
        ? (values[row] - means[bin]) * (values[row] - means[bin])
        : squares[bin] - 2.0 * means[bin * channels + <i32>values[row]] + 1.0;
    total += weightAt(target.weights, row) * error;
  }
  return total;
}

/**
 * Writes each bin's weighted mean of `x` to `centres`, which start as zeros. A running mean stays finite however
 * large the values are, and exact where they are all equal.
 */
export function binCentres(
  x: View<f64>,
  weights: View<f64> | null,
  bins: View<i32>,
  rowCount: i32,
  binCount: i32,
  centres: View<f64>,
): void {
  const passed = reserve<f64>(binCount);
  passed.clear(binCount);
  for (let row = 0; row < rowCount; row++) {
    const bin = bins[row];
    const weight = weightAt(weights, row);
    passed[bin] += weight;
    const share = weight / passed[bin];
    centres[bin] += share * x[row] - share * centres[bin];
  }
}

/** Writes the least and the greatest of one or more values to `range`. */
export function valueRange(x: View<f64>, rowCount: i32, range: View<f64>): void {
  let least = x[0];
  let greatest = least;
  for (let row = 1; row < rowCount; row++) {
    if (x[row] < least) least = x[row];
    if (x[row] > greatest) greatest = x[row];
  }
  range[0] = least;
  range[1] = greatest;
}
