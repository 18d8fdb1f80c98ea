// The weight of evidence of bins, for two classes.

import { sum } from "../../base/arrays.js";
import type { Resolved } from "../../base/options.js";
import { allKernels } from "../../runtime/extras.js";
import { type BinStatistics, effectiveRowCount, leastBinWeight, overallMeans } from "./observations.js";
import type { ColumnCutOptions } from "./options.js";

/** How many rows of the rarer class tempering adds to a bin. */
const PRIOR_ROWS = 2;

/** Each bin's share of all positive and of all negative weight, or `null` if one class has none. */
function classShares({
  weights,
  means,
}: BinStatistics): [positives: Float64Array, negatives: Float64Array] | null {
  const positives = weights.map((weight, bin) => weight * means[bin]);
  const negatives = weights.map((weight, bin) => weight * (1 - means[bin]));
  const [positiveTotal, negativeTotal] = [sum(positives), sum(negatives)];
  if (positiveTotal === 0 || negativeTotal === 0) return null;
  return [
    positives.map((weight) => weight / positiveTotal),
    negatives.map((weight) => weight / negativeTotal),
  ];
}

/** The first `orderedCount` bins follow a trend, which their evidence keeps. */
export function learnEvidence(bins: BinStatistics, orderedCount: number): Float64Array {
  const woes = smoothedEvidence(bins, effectiveRowCount(bins));
  // Smoothing draws a small bin of one class towards 0, which may take it past bins that have both.
  const ordered = woes.subarray(0, orderedCount);
  const [least, greatest] = [Math.min(...ordered), Math.max(...ordered)];
  for (let bin = 0; bin < orderedCount; bin++) {
    if (bins.means[bin] === 0) woes[bin] = least;
    if (bins.means[bin] === 1) woes[bin] = greatest;
  }
  return woes;
}

/** A bin that lacks a class gets one more of `rowCount` rows, split as the classes are overall, to keep it finite. */
export function smoothedEvidence(bins: BinStatistics, rowCount: number): Float64Array {
  const shares = classShares(bins);
  if (!shares) return new Float64Array(bins.weights.length);
  const [positives, negatives] = shares;
  return positives.map((positive, bin) => {
    const extra = positive > 0 && negatives[bin] > 0 ? 0 : 1 / rowCount;
    return allKernels().logRatio(positive + extra, negatives[bin] + extra);
  });
}

/**
 * The evidence for a scorecard. A bin under the least share, as one of missing values may be, gets a few more rows that
 * are split as the classes are overall, so that a handful of rows cannot swing a score.
 */
export function temperedEvidence(
  bins: BinStatistics & { readonly woes: Float64Array },
  options: Resolved<ColumnCutOptions>,
): Float64Array {
  const shares = classShares(bins);
  if (!shares) return bins.woes;
  const [positives, negatives] = shares;
  const [mean] = overallMeans(bins);
  const extra = Math.min(PRIOR_ROWS / (effectiveRowCount(bins) * Math.min(mean, 1 - mean)), 1);
  const leastWeight = leastBinWeight(bins, options);
  return bins.woes.map((woe, bin) =>
    bins.weights[bin] < leastWeight
      ? allKernels().logRatio(positives[bin] + extra, negatives[bin] + extra)
      : woe,
  );
}

export function informationValue(bins: BinStatistics, woes: Float64Array): number {
  const shares = classShares(bins);
  return shares ? sum(woes.map((woe, bin) => (shares[0][bin] - shares[1][bin]) * woe)) : 0;
}
