// The target over fine slices of a variable, for drawing. It is saved and plotted, so it must not give rows away:
// a slice has several, and so has whatever is left of a bin once its slices are subtracted.

import { allRows } from "../../base/arrays.js";
import { classTotals } from "../../data/labels.js";
import { takeRows } from "../../data/list.js";
import { Matrix } from "../../data/matrix.js";
import { takeMatrixRows } from "../../data/matrix-rows.js";
import { union } from "./cuts.js";
import {
  binCentres,
  locate,
  measureBins,
  type Observations,
  reportedMeans,
  sliceCuts,
} from "./observations.js";

const MAX_SLICES = 128;
const MIN_SLICE_ROWS = 5;

export interface Profile {
  /** Each slice's mean value, or its category's code. */
  readonly positions: Float64Array;
  readonly counts: Int32Array;
  /** [slice][channel]. Of several channels, format 1 has only the positive class's. */
  readonly means: Float64Array;
}

export function profileOfNumbers(data: Observations, binCuts: Float64Array): Profile {
  const cuts = profileCuts(data, binCuts);
  const slices = locate(data.x, cuts);
  const totals = measureBins(data, slices, cuts.length + 1);
  const positions = binCentres(data, slices, cuts.length + 1);
  const shown = allRows(positions.length).filter((slice) => totals.counts[slice] >= MIN_SLICE_ROWS);
  return pick({ ...totals, positions }, shown);
}

/** The bins' cuts, and between them those finer ones that leave enough rows on both sides. */
function profileCuts(data: Observations, binCuts: Float64Array): Float64Array {
  const finer = sliceCuts(data, Math.max(MAX_SLICES - 1 - binCuts.length, 0));
  const cuts = union(binCuts, finer);
  const [sliceRows, binRows] = [cuts, binCuts].map((each) =>
    classTotals(locate(data.x, each), each.length + 1, null),
  );
  const kept: number[] = [];
  for (let i = 0, bin = 0, below = 0; i < cuts.length; i++) {
    below += sliceRows[i];
    binRows[bin] -= sliceRows[i];
    if (cuts[i] === binCuts[bin]) bin++;
    else if (Math.min(below, binRows[bin]) < MIN_SLICE_ROWS) continue;
    kept.push(cuts[i]);
    below = 0;
  }
  return Float64Array.from(kept);
}

/** The commonest categories, bin by bin. */
export function profileOfCategories(data: Observations, groups: Int32Array): Profile {
  const totals = measureBins(data, new Int32Array(data.x), groups.length);
  const { counts, weights } = totals;
  const means = reportedMeans(totals, data.positive);
  const commonest = allRows(groups.length)
    .filter((code) => counts[code] >= MIN_SLICE_ROWS)
    .sort((a, b) => weights[b] - weights[a] || a - b)
    .slice(0, MAX_SLICES);
  const unshown = classTotals(groups, Math.max(...groups) + 1, new Float64Array(counts));
  for (const code of commonest) unshown[groups[code]] -= counts[code];
  // Where too few rows of a bin are left over, its rarest category joins them.
  const shown = commonest.reverse().filter((code) => {
    const rest = unshown[groups[code]];
    if (rest === 0 || rest >= MIN_SLICE_ROWS) return true;
    unshown[groups[code]] += counts[code];
    return false;
  });
  shown.sort((a, b) => groups[a] - groups[b] || means[a] - means[b] || a - b);
  return pick({ ...totals, positions: new Float64Array(allRows(groups.length)) }, shown);
}

function pick({ positions, counts, means }: Profile, slices: Int32Array): Profile {
  const bySlice = new Matrix(means, [counts.length, means.length / counts.length]);
  return {
    positions: takeRows(positions, slices),
    counts: takeRows(counts, slices),
    means: takeMatrixRows(bySlice, slices).data,
  };
}
