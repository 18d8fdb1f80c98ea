// Chooses the bins of one variable. Categories are first put in an order, after which they are cut like numbers.

import { allRows, sum } from "../../base/arrays.js";
import type { Resolved } from "../../base/options.js";
import { recode } from "../../data/column.js";
import { classTotals } from "../../data/labels.js";
import { kernelArray } from "../../runtime/kernel-array.js";
import { cuttingsOf } from "./cuts.js";
import { leafPlaces } from "./greedy.js";
import {
  foldsOfRows,
  locate,
  measureBins,
  type Observations,
  reportedMeans,
  squaredError,
  takeObservations,
} from "./observations.js";
import type { BinningOptions, Trend } from "./options.js";
import { channelsOf } from "./outcome.js";

/** Which bin an ordinary value belongs to: one that is neither missing nor special. */
export interface Layout {
  /** Empty for categories. */
  readonly cuts: Float64Array;
  /** Each category's bin. Empty for numbers. */
  readonly groups: Int32Array;
  /** The trend that was imposed or found. */
  readonly trend: Trend | null;
}

/** The numbers or codes that share one bin of their own. */
export interface Special {
  readonly values: Float64Array;
}

export interface LayoutSettings {
  readonly options: Resolved<BinningOptions>;
  /** How many codes `x` runs through, or 0 if it holds numbers. */
  readonly codeCount: number;
  /** The least share of the rows' weight in a bin. */
  readonly minShare: number;
}

type LayoutByCount = (binCount: number) => Layout;

const TINY_TARGET = 2 ** -380;
const TINY_TARGET_SCALE = 2 ** 700;

/** The count of bins of ordinary values. */
export function countBins({ cuts, groups }: Layout): number {
  return groups.reduce((last, bin) => Math.max(last, bin), cuts.length) + 1;
}

export function singleBin(codeCount: number): Layout {
  return { cuts: new Float64Array(), groups: new Int32Array(codeCount), trend: null };
}

/** The bin of each number or code. The bins of `specials` follow the ordinary ones. */
export function assignBins(
  layout: Layout,
  x: Float64Array,
  specials: readonly Special[] = [],
  missingBin = 0,
): Int32Array {
  const { cuts, groups } = layout;
  return kernelArray(Int32Array, x.length, (bins, space, kernels) => {
    const cells = space.put(x);
    if (groups.length > 0) kernels.locateCodes(cells, x.length, space.put(groups), missingBin, bins);
    else kernels.locateValues(cells, x.length, space.put(cuts), cuts.length, missingBin, bins);
    for (const [i, { values }] of specials.entries()) {
      for (const value of values) kernels.moveValueToBin(cells, x.length, value, countBins(layout) + i, bins);
    }
  });
}

/** Categories in the bins `groups`, but for those that `isPlaced` refuses. They join the heaviest, as in a tree. */
export function groupLayout(
  groups: Int32Array,
  weights: Float64Array,
  isPlaced: (code: number) => boolean,
): Layout {
  const totals = classTotals(groups, Math.max(...groups) + 1, weights);
  const heaviest = totals.indexOf(Math.max(...totals));
  return { ...singleBin(0), groups: groups.map((bin, code) => (isPlaced(code) ? bin : heaviest)) };
}

/** `data` has only ordinary values. */
export function findLayout(given: Observations, settings: LayoutSettings): Layout {
  const { nBins } = settings.options;
  const data = magnified(given);
  const binCount = nBins === "auto" ? chooseBinCount(data, settings) : nBins;
  return layoutsUpTo(binCount, data, settings)(binCount);
}

/** The squares of a tiny target would vanish. Scaling it by a power of two moves no cut. */
function magnified(data: Observations): Observations {
  const isTiny = data.values.every((value) => Math.abs(value) < TINY_TARGET);
  return isTiny ? { ...data, values: data.values.map((value) => value * TINY_TARGET_SCALE) } : data;
}

/** The fewest bins whose held-out error is within one standard error of the least, compared fold by fold. */
function chooseBinCount(data: Observations, settings: LayoutSettings): number {
  const { maxBins } = settings.options;
  const folds = foldsOfRows(data, settings.options);
  if (folds.length === 0) return 1;
  const errors = folds.map((fold) => {
    const [train, test] = [takeObservations(data, fold.train), takeObservations(data, fold.test)];
    const layoutFor = layoutsUpTo(maxBins, train, settings);
    return Array.from({ length: maxBins }, (_, index) => {
      const layout = layoutFor(index + 1);
      const learned = measureBins(train, assignBins(layout, train.x), countBins(layout));
      return squaredError(test, assignBins(layout, test.x), learned);
    });
  });
  const totals = errors[0].map((_, index) => sum(Float64Array.from(errors, (fold) => fold[index])));
  const best = totals.indexOf(Math.min(...totals));
  const isAsGood = (total: number, index: number): boolean => {
    if (total === totals[best]) return true;
    // In units of their mean, the folds' excesses cannot overflow when squared.
    const mean = (total - totals[best]) / folds.length;
    const offsets = Float64Array.from(errors, (fold) => (fold[index] - fold[best]) / mean - 1);
    return sum(offsets.map((offset) => offset * offset)) >= folds.length * (folds.length - 1);
  };
  return totals.findIndex(isAsGood) + 1;
}

function layoutsUpTo(binLimit: number, data: Observations, settings: LayoutSettings): LayoutByCount {
  const { options, codeCount, minShare } = settings;
  if (binLimit === 1 || data.x.length < 2 || minShare > 0.5) return () => singleBin(codeCount);
  if (codeCount > 0) return categoryLayouts(binLimit, data, settings);
  const cuttingFor = cuttingsOf(data, options, { binLimit, minShare });
  return (binCount) => {
    const { cuts, trend } = cuttingFor(binCount);
    return { cuts, groups: new Int32Array(), trend };
  };
}

/**
 * With one channel, the best groups are runs of the categories in order of their means (Fisher, 1958). More
 * classes have no such order, so there the categories that share a leaf of a tree are put side by side.
 */
function categoryLayouts(binLimit: number, data: Observations, settings: LayoutSettings): LayoutByCount {
  const { options, codeCount, minShare } = settings;
  const constraints = { binLimit, minShare, trend: null };
  const byCode = measureBins(data, new Int32Array(data.x), codeCount);
  const means = reportedMeans(byCode, data.positive);
  const places = channelsOf(data) > 1 ? leafPlaces(data, codeCount, constraints) : new Int32Array(codeCount);
  const order = allRows(codeCount).sort((a, b) => places[a] - places[b] || means[a] - means[b] || a - b);
  const ranks = new Float64Array(codeCount);
  for (let rank = 0; rank < codeCount; rank++) ranks[order[rank]] = rank;

  const ranked = { ...data, x: recode(data.x, ranks) };
  const cuttingFor = cuttingsOf(ranked, { ...options, monotonic: null }, constraints);
  return (binCount) =>
    groupLayout(locate(ranks, cuttingFor(binCount).cuts), byCode.weights, (code) => byCode.counts[code] > 0);
}
