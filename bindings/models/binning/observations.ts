// One variable beside the target, and what its rows add up to in a set of bins.

import { sum } from "../../base/arrays.js";
import type { Resolved } from "../../base/options.js";
import { takeValues } from "../../data/column.js";
import { checkLimit, LIMITS } from "../../data/limits.js";
import { takeRelations } from "../../data/relations.js";
import { BinTarget } from "../../generated/kernels.js";
import { withExtras } from "../../runtime/extras.js";
import { kernelArray } from "../../runtime/kernel-array.js";
import { copyOut } from "../../runtime/memory.js";
import type { Workspace } from "../../runtime/workspace.js";
import { foldsFor } from "../folds/cv.js";
import { type ColumnCutOptions, leastShare } from "./options.js";
import { channelsOf, type Outcome } from "./outcome.js";

export interface Observations extends Outcome {
  readonly x: Float64Array;
}

/** By bin. An empty bin's means are 0. */
export interface BinStatistics {
  readonly counts: Int32Array;
  readonly weights: Float64Array;
  /** [bin][channel] */
  readonly means: Float64Array;
}

export function takeObservations(data: Observations, rows: ArrayLike<number>): Observations {
  const { x, values, weights } = data;
  return {
    ...data,
    x: takeValues(x, rows),
    values: takeValues(values, rows),
    weights: weights && takeValues(weights, rows),
    relations: takeRelations(data.relations, rows),
  };
}

/** The observations in one of their `bins`. */
export function observationsIn(data: Observations, bins: Int32Array, bin: number): Observations {
  const rows = withExtras((space, kernels) => {
    const found = space.reserve(bins.byteLength);
    return copyOut(Int32Array, found, kernels.rowsInBin(space.put(bins), bins.length, bin, found));
  });
  return rows.length === bins.length ? data : takeObservations(data, rows);
}

/** Up to `cv` folds that respect the rows' groups and time. None if the rows cannot be divided. */
export function foldsOfRows(
  { values, classes, relations }: Outcome,
  { cv, randomState }: { readonly cv: number; readonly randomState: number },
): { train: ArrayLike<number>; test: ArrayLike<number> }[] {
  const { groups, time } = relations;
  const rowCount = values.length;
  const unitCount = Math.min(
    groups ? new Set(groups).size : rowCount,
    time ? new Set(time).size - 1 : rowCount,
  );
  if (unitCount < 2) return [];
  const task = classes.length > 0 ? "classification" : "regression";
  const folds = foldsFor(Math.min(cv, unitCount), task, randomState, relations);
  return folds.split({ data: values, shape: [rowCount, 1] }, values, groups, time);
}

export function totalWeight({ x, weights }: Observations): number {
  return weights ? sum(weights) : x.length;
}

/** How many rows the observations stand for. See `effectiveRowCount`. */
export function rowCountOf(data: Observations): number {
  return Math.max(totalWeight(data), data.x.length);
}

/** The weight on each side of the value that has most of it, if one does, and that value's neighbours. */
export function aroundDominantValue({ x, weights }: Observations): { sides: number[]; neighbours: number[] } {
  const [below, above, ...neighbours] = kernelArray(Float64Array, 4, (into, space, kernels) =>
    kernels.findDominantValue(space.put(x), putWeights(space, weights), x.length, into),
  );
  return { sides: [below, above], neighbours };
}

/** The bin of each value: how many of the ascending `cuts` lie below it. */
export function locate(x: Float64Array, cuts: Float64Array): Int32Array {
  return kernelArray(Int32Array, x.length, (bins, space, kernels) =>
    kernels.locateValues(space.put(x), x.length, space.put(cuts), cuts.length, 0, bins),
  );
}

/** At most `limit` cuts between neighbouring values, which leave slices of about equal weight. */
export function sliceCuts({ x, weights }: Observations, limit: number): Float64Array {
  return withExtras((space, kernels) => {
    const cuts = space.reserve(limit * Float64Array.BYTES_PER_ELEMENT);
    const count = kernels.cutIntoSlices(space.put(x), putWeights(space, weights), x.length, limit, cuts);
    return copyOut(Float64Array, cuts, count);
  });
}

export function measureBins(outcome: Outcome, bins: Int32Array, binCount: number): BinStatistics {
  const meanCount = binCount * channelsOf(outcome);
  checkLimit("class shares", meanCount, LIMITS.cells, "Use fewer bins or classes.");
  return withExtras((space, kernels) => {
    const counts = space.zeros(Int32Array, binCount);
    const weights = space.zeros(Float64Array, binCount);
    const means = space.zeros(Float64Array, meanCount);
    kernels.measureBins(putTarget(space, outcome), space.put(bins), binCount, counts, weights, means);
    return {
      counts: copyOut(Int32Array, counts, binCount),
      weights: copyOut(Float64Array, weights, binCount),
      means: copyOut(Float64Array, means, meanCount),
    };
  });
}

/** Each bin's standard deviation of a numeric target, with no correction for its size. */
export function binDeviations(
  outcome: Outcome,
  bins: Int32Array,
  { weights, means }: BinStatistics,
): Float64Array {
  return kernelArray(Float64Array, weights.length, (into, space, kernels) =>
    kernels.binDeviations(
      putTarget(space, outcome),
      space.put(bins),
      weights.length,
      space.put(weights),
      space.put(means),
      into,
    ),
  );
}

/** Each bin's weighted mean of the variable itself. */
export function binCentres({ x, weights }: Observations, bins: Int32Array, binCount: number): Float64Array {
  return kernelArray(Float64Array, binCount, (centres, space, kernels) =>
    kernels.binCentres(
      space.put(x),
      putWeights(space, weights),
      space.put(bins),
      x.length,
      binCount,
      centres,
    ),
  );
}

export function measureBetween(data: Observations, cuts: Float64Array): BinStatistics {
  return measureBins(data, locate(data.x, cuts), cuts.length + 1);
}

/** How many rows the bins stand for. A weight counts as that many rows, unless the weights are too small to be counts. */
export function effectiveRowCount({ counts, weights }: BinStatistics): number {
  return Math.max(sum(weights), sum(counts));
}

/** The weight of a bin that just has `minBinShare`. */
export function leastBinWeight(bins: BinStatistics, options: Resolved<ColumnCutOptions>): number {
  return leastShare(options, effectiveRowCount(bins)) * sum(bins.weights) * (1 - 1e-10);
}

/** How many rows each bin stands for. */
export function effectiveRowCounts(bins: BinStatistics): Float64Array {
  const [rowCount, total] = [effectiveRowCount(bins), sum(bins.weights)];
  return bins.weights.map((weight) => (rowCount === total ? weight : (weight / total) * rowCount));
}

/** The means of all the rows together. */
export function overallMeans({ weights, means }: BinStatistics): Float64Array {
  const total = sum(weights);
  const overall = new Float64Array(means.length / weights.length);
  for (let at = 0; at < means.length; at++) {
    overall[at % overall.length] += means[at] * (weights[Math.floor(at / overall.length)] / total);
  }
  return overall;
}

/** Each bin's mean target, or its share of the positive class. */
export function reportedMeans({ weights, means }: BinStatistics, positive: number): Float64Array {
  const channels = means.length / weights.length;
  return weights.map((_, bin) => means[bin * channels + (channels > 1 ? positive : 0)]);
}

/** The weighted squared error of predicting `means` for rows in `bins`: for classes, the Brier score. */
export function squaredError(outcome: Outcome, bins: Int32Array, { weights, means }: BinStatistics): number {
  return withExtras((space, kernels) =>
    kernels.binnedError(putTarget(space, outcome), space.put(bins), weights.length, space.put(means)),
  );
}

function putTarget(space: Workspace, outcome: Outcome): number {
  return space.putStruct(BinTarget, {
    rowCount: outcome.values.length,
    values: space.put(outcome.values),
    weights: putWeights(space, outcome.weights),
    channels: channelsOf(outcome),
    isNumeric: outcome.classes.length === 0,
  });
}

function putWeights(space: Workspace, weights: Float64Array | null): number {
  return weights ? space.put(weights) : 0;
}
