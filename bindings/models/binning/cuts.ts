// Cuts a variable whose values are in order, with bins of a least size and means that follow a trend.

import type { Resolved } from "../../base/options.js";
import { allKernels } from "../../runtime/extras.js";
import { type Constraints, type CutsByCount, greedyCuts } from "./greedy.js";
import {
  aroundDominantValue,
  type BinStatistics,
  locate,
  measureBins,
  type Observations,
  rowCountOf,
  sliceCuts,
  squaredError,
  totalWeight,
} from "./observations.js";
import { optimalCuts } from "./optimal.js";
import { type ColumnCutOptions, ENOUGH_ROWS, TRENDS, type Trend } from "./options.js";
import { channelsOf } from "./outcome.js";

export interface Cutting {
  readonly cuts: Float64Array;
  /** The trend that was imposed or found. */
  readonly trend: Trend | null;
}

/** A cutting with how well it fits the rows that it was learned from. */
interface Trial extends Cutting {
  readonly error: number;
  /** From each bin to the next, 1 if the mean rises and -1 if it falls. */
  readonly steps: readonly number[];
}

type ByCount<T> = (binCount: number) => T;
type Limits = Omit<Constraints, "trend">;

/** Means closer than this, relative to their size, differ by rounding alone. */
const SAME_MEAN = 16 * Number.EPSILON;
/** How many slices, and how many of a tree's cuts, the greedy method chooses among to straighten a zigzag. */
const FEW_CANDIDATES = 64;
/** A value with this share of the weight is cut from the others even where they fall short of the least share. */
const DOMINANT_SHARE = 0.8;

/** For a count of bins up to the limit, the cuts that make at most so many. */
export function cuttingsOf(
  given: Observations,
  options: Resolved<ColumnCutOptions>,
  wanted: Limits,
): ByCount<Cutting> {
  const { monotonic, method, maxCandidates } = options;
  const { data, limits } = allowForDominantValue(given, wanted);
  const slices = once(() => sliceCuts(data, maxCandidates));
  const trialsUnder = (trend: Trend | null): ByCount<Trial> => {
    const constraints = { ...limits, trend };
    const greedy = greedyCuts(data, constraints);
    if (method === "greedy" && turnsOf(trend) === 0) return trials(data, greedy, trend);
    return trials(data, optimalCuts(data, union(slices(), greedy(limits.binLimit)), constraints), trend);
  };
  if (monotonic === "auto") {
    const [rising, falling] = [trialsUnder("increasing"), trialsUnder("decreasing")];
    return (binCount) => cheapest([rising(binCount), falling(binCount)], ({ error }) => error);
  }
  if (monotonic !== "simplest") return trialsUnder(monotonic);
  const free = trialsUnder(null);
  if (channelsOf(data) > 1) return free;

  const candidates = once(() =>
    method === "optimal"
      ? union(slices(), free(limits.binLimit).cuts)
      : union(sliceCuts(data, FEW_CANDIDATES), free(Math.min(limits.binLimit, FEW_CANDIDATES)).cuts),
  );
  const shaped = TRENDS.map((trend) => ({
    turns: turnsOf(trend),
    trialFor: once(() => trials(data, optimalCuts(data, candidates(), { ...limits, trend }), trend)),
  }));
  return (binCount) => {
    const freest = free(binCount);
    const simpler = shaped.filter(({ turns }) => turns < countTurns(freest) && freest.error > 0);
    const best = simplest(
      data,
      freest,
      simpler.map(({ trialFor }) => trialFor()(binCount)),
    );
    return { cuts: best.cuts, trend: trendOf(best) };
  };
}

/**
 * Where one value leaves less than the least share on both sides, no cut would be allowed. Each side then becomes a
 * single value, which may have a smaller bin if it has enough rows.
 */
function allowForDominantValue(data: Observations, limits: Limits): { data: Observations; limits: Limits } {
  const { sides, neighbours } = aroundDominantValue(data);
  const total = totalWeight(data);
  const isDominant = sides[0] + sides[1] <= (1 - DOMINANT_SHARE) * total;
  if (!isDominant || Math.max(...sides) >= limits.minShare * total) return { data, limits };
  const minShare = Math.min(limits.minShare, (ENOUGH_ROWS / rowCountOf(data)) * (1 - 1e-10));
  const [below, above] = neighbours;
  return {
    data: { ...data, x: data.x.map((value) => Math.min(Math.max(value, below), above)) },
    limits: { ...limits, minShare },
  };
}

/**
 * The best by the Bayesian information criterion, in which each change of direction costs three parameters: the two
 * ends of a bump and its height. At two, 3 of 20 samples of 1,500 rows kept a turn that was not there.
 */
function simplest(data: Observations, free: Trial, simpler: readonly Trial[]): Trial {
  const { logRatio } = allKernels();
  const rowCount = rowCountOf(data);
  const cost = (trial: Trial): number =>
    rowCount * logRatio(trial.error, free.error) + 3 * countTurns(trial) * logRatio(rowCount, 1);
  return cheapest([...simpler, free], cost);
}

/** A cut between equal means is dropped. */
function trials(data: Observations, cutsFor: CutsByCount, trend: Trend | null): ByCount<Trial> {
  return (binCount) => {
    const cuts = cutsFor(binCount);
    const rowBins = locate(data.x, cuts);
    const bins = measureBins(data, rowBins, cuts.length + 1);
    const steps = Array.from(cuts, (_, bin) => stepAfter(bins, bin));
    return {
      cuts: cuts.filter((_, bin) => steps[bin] !== 0),
      trend,
      error: squaredError(data, rowBins, bins),
      steps: steps.filter((step) => step !== 0),
    };
  };
}

/** The direction of the first channel that changes, or 0. */
function stepAfter({ weights, means }: BinStatistics, bin: number): number {
  const channels = means.length / weights.length;
  const next = means.subarray((bin + 1) * channels);
  const own = means.subarray(bin * channels, (bin + 1) * channels);
  const k = own.findIndex((mean, k) => Math.abs(mean - next[k]) > SAME_MEAN * Math.abs(mean));
  return k < 0 ? 0 : Math.sign(next[k] - own[k]);
}

function turnsOf(trend: Trend | null): number {
  return Number(trend === "peak" || trend === "valley");
}

function countTurns({ steps }: Trial): number {
  return steps.filter((step, i) => i > 0 && step !== steps[i - 1]).length;
}

function trendOf(trial: Trial): Trend | null {
  const turns = countTurns(trial);
  return trial.steps.length === 0 || turns > 1 ? null : TRENDS[2 * turns + Number(trial.steps[0] < 0)];
}

/** On a tie, the first. */
function cheapest(choices: readonly Trial[], cost: (trial: Trial) => number): Trial {
  return choices.reduce((best, next) => (cost(next) < cost(best) ? next : best));
}

export function union(a: Float64Array, b: Float64Array): Float64Array {
  return Float64Array.from(new Set([...a, ...b])).sort();
}

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}
