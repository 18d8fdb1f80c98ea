// The best way to join a row of slices into bins, by dynamic programming.
//
// A bin is a run of slices, from `start` up to `end`. It scores Σ sum² / weight over its target channels, so
// the highest total is the least squared error or, with a channel per class, the least Gini impurity. Under a
// trend, what may follow depends on the last bin's mean, so the table is kept per last bin, not per end.
//
// A bin's level is its mean times the trend, so levels rise. Where they may turn once, as in a peak or a valley, a
// second table holds the totals of bins whose levels rise and then fall.

import { create, reserve, reserveGrid } from "../memory/reserve";
import { View } from "../memory/view";


@final
@unmanaged
class CutTable {
  sliceCount: i32;
  channels: i32;
  binLimit: i32;
  /** 1 if the first channel's mean must rise from bin to bin, -1 if it must fall, 0 if it is free. */
  trend: f64;
  minWeight: f64;
  weights: View<f64>;
  /** [slice][channel] */
  sums: View<f64>;
  /** By bin: its mean times the trend. A bin may follow any whose level is not higher. */
  levels: View<f64>;
  /** [bin][n]: the best total that ends with this bin after `n` others, or -∞ if the rules allow none. */
  totals: View<f64>;
  /** As `totals`, where the levels may have turned. `null` if they may not. */
  turnedTotals: View<f64> | null;
  /** The bins that end at the current junction, by rising level. */
  order: View<i32>;
  /** [rank][n]: the best total of `n` bins whose last is among the first `rank` of `order`. */
  leaders: View<f64>;
  /** [rank][n]: the best of `turnedTotals` for `n` bins whose last is not among the first `rank` of `order`. */
  turnedLeaders: View<f64>;
  binSums: View<f64>;

  /** Fills `order` and the leaders. Levels that follow the trend arrive nearly sorted. */
  rankBinsEndingAt(junction: i32): void {
    const order = this.order;
    for (let start = 0; start < junction; start++) {
      const bin = binIndex(start, junction);
      let rank = start;
      for (; rank > 0 && this.levels[order[rank - 1]] > this.levels[bin]; rank--)
        order[rank] = order[rank - 1];
      order[rank] = bin;
    }
    const limit = this.binLimit;
    const leaders = this.leaders;
    for (let n = 0; n < limit; n++) leaders[n] = n == 0 && junction == 0 ? 0.0 : -Infinity;
    for (let rank = 0; rank < junction; rank++) {
      const totals = this.totals.from(order[rank] * limit);
      const before = leaders.from(rank * limit);
      const after = before.from(limit);
      after[0] = -Infinity;
      for (let n = 1; n < limit; n++) after[n] = max(before[n], totals[n - 1]);
    }
    const turnedTotals = this.turnedTotals;
    if (!turnedTotals) return;
    for (let n = 0; n < limit; n++) this.turnedLeaders[junction * limit + n] = -Infinity;
    for (let rank = junction - 1; rank >= 0; rank--) {
      const totals = turnedTotals.from(order[rank] * limit);
      const here = this.turnedLeaders.from(rank * limit);
      here[0] = -Infinity;
      for (let n = 1; n < limit; n++) here[n] = max(here[limit + n], totals[n - 1]);
    }
  }
}


@inline
function binIndex(start: i32, end: i32): i32 {
  return ((end * (end - 1)) >> 1) + start;
}

/** Call `extendCutTable` for each slice in turn, then `traceCutTable`. */
export function createCutTable(
  weights: View<f64>,
  sums: View<f64>,
  sliceCount: i32,
  channels: i32,
  binLimit: i32,
  minWeight: f64,
  trend: f64,
  mayTurn: bool,
): CutTable {
  const table = create<CutTable>();
  const binCount = binIndex(0, sliceCount + 1);
  table.weights = weights;
  table.sums = sums;
  table.sliceCount = sliceCount;
  table.channels = channels;
  table.binLimit = binLimit;
  table.minWeight = minWeight;
  table.trend = trend;
  table.totals = reserveGrid<f64>(binCount, binLimit);
  table.levels = reserve<f64>(binCount);
  table.order = reserve<i32>(sliceCount);
  table.leaders = reserveGrid<f64>(sliceCount, binLimit);
  table.turnedTotals = null;
  if (mayTurn) {
    table.turnedTotals = reserveGrid<f64>(binCount, binLimit);
    table.turnedLeaders = reserveGrid<f64>(sliceCount, binLimit);
  }
  table.binSums = reserve<f64>(channels);
  return table;
}

/** Scores every bin that begins at slice `start`. */
export function extendCutTable(table: CutTable, start: i32): void {
  const channels = table.channels;
  const limit = table.binLimit;
  const levels = table.levels;
  const order = table.order;
  const binSums = table.binSums;
  table.rankBinsEndingAt(start);
  binSums.clear(channels);
  let weight = 0.0;
  let rank = 0;
  for (let end = start + 1; end <= table.sliceCount; end++) {
    weight += table.weights[end - 1];
    const sums = table.sums.from((end - 1) * channels);
    let score = 0.0;
    for (let channel = 0; channel < channels; channel++) {
      const sum = binSums[channel] + sums[channel];
      binSums[channel] = sum;
      score += (sum / weight) * sum;
    }
    const isLegal = weight > 0.0 && weight >= table.minWeight;
    const level = isLegal ? table.trend * (binSums[0] / weight) : 0.0;
    while (rank < start && levels[order[rank]] <= level) rank++;
    while (rank > 0 && levels[order[rank - 1]] > level) rank--;

    const bin = binIndex(start, end);
    const leaders = table.leaders.from(rank * limit);
    const totals = table.totals.from(bin * limit);
    levels[bin] = level;
    for (let n = 0; n < limit; n++) totals[n] = isLegal ? leaders[n] + score : -Infinity;
    const turnedTotals = table.turnedTotals;
    if (!turnedTotals) continue;
    const higher = table.turnedLeaders.from(rank * limit);
    const turned = turnedTotals.from(bin * limit);
    for (let n = 0; n < limit; n++) turned[n] = isLegal ? max(totals[n], higher[n] + score) : -Infinity;
  }
}

/** Writes the first slice of each of the best `binCount` bins. Returns their total: -∞ if the rules allow none. */
export function traceCutTable(table: CutTable, binCount: i32, starts: View<i32>): f64 {
  let whole = 0.0;
  let end = table.sliceCount;
  // Going back from the last bin, levels rise until the turn and fall from there.
  let totals = table.turnedTotals ? table.turnedTotals! : table.totals;
  let floor = -Infinity;
  let ceiling = Infinity;
  for (let n = binCount - 1; n >= 0; n--) {
    let best = -Infinity;
    for (let start = 0; start < end; start++) {
      const bin = binIndex(start, end);
      const total = totals[bin * table.binLimit + n];
      if (total <= best || table.levels[bin] > ceiling || table.levels[bin] <= floor) continue;
      best = total;
      starts[n] = start;
    }
    if (best == -Infinity) return best;
    if (n == binCount - 1) whole = best;
    const chosen = binIndex(starts[n], end);
    const hasTurned = table.totals[chosen * table.binLimit + n] < best;
    if (!hasTurned) totals = table.totals;
    floor = hasTurned ? table.levels[chosen] : -Infinity;
    ceiling = hasTurned ? Infinity : table.levels[chosen];
    end = starts[n];
  }
  return whole;
}
