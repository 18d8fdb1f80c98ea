// The held-out errors of a conformal model, and the range that they give for a new row's error.

import { countWhile, isAscending } from "../../base/arrays.js";
import { CoppiceError } from "../../base/errors.js";
import { numberWhere } from "../../base/rules.js";
import { counted } from "../../base/text.js";
import { finiteNumbers, type SavedState, savedParts } from "../../persistence/snapshot.js";

/**
 * Some of the errors, ascending, with the weight of all those before and after each. Weights are in units of one new
 * row, so without `sampleWeight` they are counts.
 */
export interface ErrorQuantiles {
  readonly errors: Float64Array;
  readonly below: Float64Array;
  readonly above: Float64Array;
  readonly total: number;
}

/** The errors of each band of predictions. */
export interface ErrorBands {
  /** The least prediction of each band but the first. */
  readonly cuts: Float64Array;
  readonly bands: readonly ErrorQuantiles[];
  /** Of all rows, for a coverage so high that some band has too few. `null` where there is one band. */
  readonly pooled: ErrorQuantiles | null;
}

/** Allows for rounding: in floats, 1 − 0.9 is slightly below a tenth. */
const ROUNDING = 1e-9;

export function bandOf(cuts: Float64Array, predicted: number): number {
  return countWhile(cuts.length, (i) => cuts[i] <= predicted);
}

/** Gives, for a prediction, the range that holds its error with the chance `coverage`. */
export function errorRanges(
  { cuts, bands, pooled }: ErrorBands,
  coverage: number,
): (predicted: number) => readonly [least: number, greatest: number] {
  const ranges = bands.map((band) => errorRange(band, coverage));
  if (ranges.every((range) => range !== null)) return (predicted) => ranges[bandOf(cuts, predicted)];
  const all = pooled ?? bands[0];
  const range = errorRange(all, coverage);
  if (range) return () => range;
  const most = Math.floor((1000 * (all.total - 1)) / (all.total + 1)) / 1000;
  throw new CoppiceError(
    "TOO_FEW_ROWS",
    `A coverage of ${coverage} needs ${counted(rowsNeeded(coverage), "held-out row")}, but those of this model ` +
      `count as ${Math.floor(all.total + 1e-6)}. Fit on more rows${most > 0 ? `, or ask for at most ${most}` : ""}.`,
  );
}

export function loadErrorBands(saved: SavedState): ErrorBands {
  const cuts = saved.get("cuts", finiteNumbers());
  const bands = savedParts(saved, "bands").map(loadErrorQuantiles);
  saved.require(isAscending(cuts) && bands.length === cuts.length + 1, "its bands do not match its cuts");
  return { cuts, bands, pooled: cuts.length > 0 ? loadErrorQuantiles(saved.part("pooled")) : null };
}

function rowsNeeded(coverage: number): number {
  return Math.ceil((2 - ROUNDING) / (1 - coverage) - 1);
}

/**
 * The errors between which a new one falls with at least the chance `coverage`. The tails are equal, except that the
 * range always holds 0: what one tail cannot use goes to the other. `null` if there are too few errors.
 */
function errorRange(
  { errors, below, above, total }: ErrorQuantiles,
  coverage: number,
): [least: number, greatest: number] | null {
  // A new row ranks among the others at random, and each end gives up one rank to it.
  const spare = (1 - coverage) * (total + 1) - 2 + ROUNDING;
  if (spare < 0) return null;
  const last = errors.length - 1;
  const lowEnd = (allowed: number): number =>
    countWhile(last, (i) => below[i + 1] <= allowed && errors[i] < 0);
  const highEnd = (allowed: number): number =>
    last - countWhile(last, (i) => above[last - i - 1] <= allowed && errors[last - i] > 0);
  // The low tail takes up to half of the spare weight, the high tail the rest, and the low tail what is then left.
  const high = highEnd(spare - below[lowEnd(spare / 2)]);
  return [Math.min(errors[lowEnd(spare - above[high])], 0), Math.max(errors[high], 0)];
}

function loadErrorQuantiles(saved: SavedState): ErrorQuantiles {
  const errors = saved.get("errors", finiteNumbers());
  const [below, above] = ["below", "above"].map((name) => saved.get(name, finiteNumbers(errors.length)));
  const total = saved.get(
    "total",
    numberWhere("a positive number", (value) => value > 0),
  );
  saved.require(
    below[0] === 0 && above.at(-1) === 0 && [errors, below, above.toReversed()].every(isAscending),
    "its errors are out of order",
  );
  return { errors, below, above, total };
}
