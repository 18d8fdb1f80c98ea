// A scorecard as a table of points: how it follows from a logistic model, and how it scores rows.

import { sum } from "../../base/arrays.js";
import type { Features } from "../../data/features.js";
import type { ClassifierState } from "../../models/base/estimator.js";
import { type Binning, binsOf } from "../../models/binning/binning.js";
import { allKernels } from "../../runtime/extras.js";
import { kernelArray } from "../../runtime/kernel-array.js";
import type { EvidenceModel } from "./learn.js";

export interface Card extends ClassifierState {
  /** By column. Each has a bin for missing values, so every cell has a bin. */
  readonly binnings: readonly Binning[];
  /** By column, the coefficient of its weight of evidence. */
  readonly coefs: Float64Array;
  /** [column][bin]. They alone settle a row's score, and so its probability. */
  readonly points: readonly Float64Array[];
}

/** A score is `offset` plus `factor` times the log odds of the positive class. */
export interface Scale {
  readonly offset: number;
  readonly factor: number;
}

export function scaleOf(options: { baseScore: number; baseOdds: number; pointsToDouble: number }): Scale {
  const factor = options.pointsToDouble / Math.LN2;
  return { offset: options.baseScore - factor * allKernels().logRatio(options.baseOdds, 1), factor };
}

/** The points of the intercept are shared evenly among the columns. */
export function toPoints(
  { binnings, intercept, coefs }: EvidenceModel,
  { offset, factor }: Scale,
): Float64Array[] {
  const share = (offset + factor * intercept) / binnings.length;
  return binnings.map(({ woes }, j) => woes.map((woe) => share + factor * coefs[j] * woe));
}

/** What rounding adds to one column's mean is taken from the next, so the mean score moves by at most half a point. */
export function toWholePoints(binnings: readonly Binning[], points: readonly Float64Array[]): Float64Array[] {
  let excess = 0;
  return binnings.map(({ weights }, j) => {
    const whole = points[j].map((each) => Math.round(each - excess) + 0);
    excess += sum(weights.map((weight, bin) => weight * (whole[bin] - points[j][bin]))) / sum(weights);
    return whole;
  });
}

export function scoreRows({ binnings, points }: Card, features: Features): Float64Array {
  const { rowCount } = features;
  return binnings.reduce<Float64Array>((scores, binning, j) => {
    const bins = binsOf(binning, features.column(j));
    return kernelArray(Float64Array, rowCount, (totals, space, kernels) =>
      kernels.addBinValues(space.put(bins), rowCount, space.put(points[j]), space.put(scores), totals),
    );
  }, new Float64Array(rowCount));
}

/** For each score, the probabilities of both classes in their order. */
export function toProbabilities(
  scores: Float64Array,
  { offset, factor }: Scale,
  positive: number,
): Float64Array {
  const logOdds = scores.map((score) => (score - offset) / (positive === 1 ? factor : -factor));
  return kernelArray(Float64Array, 2 * scores.length, (probabilities, space, kernels) =>
    kernels.softmaxRows(space.put(logOdds), scores.length, 2, probabilities),
  );
}
