// The distribution of held-out errors, from which conformal intervals take their ends.

import { allRows, sum } from "../../base/arrays.js";
import type { ErrorQuantiles } from "../../predictor/decisions/error-ranges.js";

/** Neighbouring kept errors differ by at most this share of the tail beyond them. A million rows keep about 2,000. */
const RESOLUTION = 1 / 100;

/** The weight to expect of a new row, which is drawn in proportion to weight. */
function newRowWeight(weights: Float64Array): number {
  return sum(weights.map((weight) => weight * weight)) / sum(weights);
}

/** Kish's effective sample size: the count of equally weighted rows that would be as informative. */
export function effectiveRows(weights: Float64Array): number {
  return sum(weights) / newRowWeight(weights);
}

/** Sorts the errors, and keeps all in the tails but only some in the middle. */
export function errorQuantiles(errors: Float64Array, weights: Float64Array): ErrorQuantiles {
  const order = allRows(errors.length).sort((a, b) => errors[a] - errors[b] || a - b);
  const unit = newRowWeight(weights);
  const sorted = Float64Array.from(order, (row) => weights[row] / unit);
  const total = sum(sorted);
  const kept: [error: number, below: number, above: number][] = [];
  let [below, skipped] = [0, 0];
  sorted.forEach((weight, i) => {
    const above = i === sorted.length - 1 ? 0 : Math.max(total - below - weight, 0);
    skipped += weight;
    if (skipped >= RESOLUTION * Math.min(below, above)) {
      kept.push([errors[order[i]], below, above]);
      skipped = 0;
    }
    below += weight;
  });
  const column = (j: number): Float64Array => Float64Array.from(kept, (entry) => entry[j]);
  return { errors: column(0), below: column(1), above: column(2), total };
}
