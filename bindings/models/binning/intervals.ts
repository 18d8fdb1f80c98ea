// The 95% interval of a bin's mean.

import { allKernels } from "../../runtime/extras.js";

const TAILS = 0.05;
/** The normal deviate that leaves those tails. */
const Z = 1.959963984540054;

export type Interval = readonly [lower: number | null, upper: number | null];

const NO_INTERVAL: Interval = [null, null];

/** Wilson's, which stays between 0 and 1 and keeps a width at both ends. */
export function shareInterval(share: number, rowCount: number): Interval {
  if (rowCount === 0) return NO_INTERVAL;
  const added = (Z * Z) / (rowCount + Z * Z);
  const centre = share + added * (0.5 - share);
  const half = Math.sqrt(added * ((1 - added) * share * (1 - share) + added / 4));
  return [Math.max(Math.min(centre - half, share), 0), Math.min(Math.max(centre + half, share), 1)];
}

/** Student's. `deviation` is not corrected for the count of rows. */
export function meanInterval(mean: number, deviation: number | undefined, rowCount: number): Interval {
  if (deviation === undefined || rowCount < 2) return NO_INTERVAL;
  const half = (allKernels().criticalValue(TAILS, rowCount - 1) * deviation) / Math.sqrt(rowCount - 1);
  return [mean - half, mean + half];
}
