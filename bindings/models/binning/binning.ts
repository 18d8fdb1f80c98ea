// All that is learned about one variable, and how it is learned and applied.

import { CoppiceError } from "../../base/errors.js";
import type { Resolved } from "../../base/options.js";
import { classTotals } from "../../data/labels.js";
import type { Field } from "../../data/schema.js";
import { kernelArray } from "../../runtime/kernel-array.js";
import { learnEvidence } from "./evidence.js";
import { type NamedSpecial, readLayout, readSpecials } from "./given.js";
import { nameBins } from "./labels.js";
import { assignBins, countBins, findLayout, type Layout, type Special, singleBin } from "./layout.js";
import {
  type BinStatistics,
  binDeviations,
  measureBins,
  type Observations,
  observationsIn,
  overallMeans,
  rowCountOf,
  totalWeight,
} from "./observations.js";
import { asksForTrend, type BinningOptions, leastShare } from "./options.js";
import { type Coding, channelsOf } from "./outcome.js";
import { type Profile, profileOfCategories, profileOfNumbers } from "./profile.js";

/** What a missing value is given when there is no bin for it. */
export const NO_BIN = -1;

/**
 * The bins of ordinary values, then those of `specials`, and last one for missing values if training had any. A bin
 * without rows has the overall means.
 */
export interface Bins extends Layout, BinStatistics {
  readonly specials: readonly Special[];
  /** Each bin's weight of evidence. Empty unless there are two classes. */
  readonly woes: Float64Array;
}

/** Bins with all that describes them. */
export interface Binning extends Coding, Bins {
  readonly field: Field;
  readonly labels: readonly string[];
  /** The least and the greatest of the ordinary values and the cuts. Empty for categories, and where there are none. */
  readonly range: Float64Array;
  /** The codes of the ordinary categories, the commonest first. Empty for numbers. */
  readonly commonest: Int32Array;
  /** Each bin's standard deviation of a numeric target. Empty for classes, and in a model from format 1. */
  readonly deviations: Float64Array;
  readonly profile: Profile;
}

export interface BinSettings extends Resolved<BinningOptions> {
  /** Gives missing values a bin even if training has none. */
  readonly expectsMissing?: boolean;
}

/** What the search for bins leaves, beside them. */
interface Findings {
  readonly bins: Bins & { readonly specials: readonly NamedSpecial[] };
  readonly ordinary: Observations;
  readonly rowBins: Int32Array;
}

/** `data.x` holds the field's numbers or codes. */
export function findBins(field: Field, data: Observations, settings: BinSettings): Findings {
  if (asksForTrend(settings) && channelsOf(data) > 1) {
    throw new CoppiceError(
      "INVALID_OPTION",
      `monotonic needs numbers or two classes, but y has ${data.classes.length} classes, and so no one trend.`,
    );
  }
  const codeCount = codeCountOf(field);
  const specials = readSpecials(field, settings.specialValues);
  const missingKind = specials.length + 1;
  const kinds = assignBins(singleBin(codeCount), data.x, specials, missingKind);
  const ordinary = observationsIn(data, kinds, 0);
  const minShare =
    leastShare(settings, rowCountOf(data)) * (totalWeight(data) / (totalWeight(ordinary) || 1));
  const layout = settings.cuts
    ? readLayout(field, settings.cuts, codeWeights(ordinary, codeCount))
    : findLayout(ordinary, { options: settings, codeCount, minShare });

  const missing = countBins(layout) + specials.length;
  const rowBins = assignBins(layout, data.x, specials, missing);
  const hasMissingBin = settings.expectsMissing || kinds.includes(missingKind);
  const statistics = measureBins(data, rowBins, missing + Number(hasMissingBin));
  const overall = overallMeans(statistics);
  for (const [bin, count] of statistics.counts.entries()) {
    if (count === 0) statistics.means.set(overall, bin * overall.length);
  }
  const orderedCount = layout.trend ? countBins(layout) : 0;
  const woes = data.classes.length === 2 ? learnEvidence(statistics, orderedCount) : new Float64Array();
  return { bins: { ...layout, ...statistics, specials, woes }, ordinary, rowBins };
}

/** `findBins`, with their description. */
export function learnBinning(field: Field, data: Observations, settings: BinSettings): Binning {
  const { bins, ordinary, rowBins } = findBins(field, data, settings);
  const { classes, positive } = data;
  const isText = field.type === "text";
  const order = {
    range: isText ? new Float64Array() : rangeOf(ordinary.x, bins.cuts),
    commonest: commonestCodes(field, ordinary, bins.specials),
  };
  return {
    field,
    classes,
    positive,
    ...bins,
    ...order,
    specials: bins.specials.map(({ values }) => ({ values })),
    labels: nameBins({ field, ...bins, ...order }, ordinary.x),
    deviations: classes.length === 0 ? binDeviations(data, rowBins, bins) : new Float64Array(),
    profile: isText ? profileOfCategories(ordinary, bins.groups) : profileOfNumbers(ordinary, bins.cuts),
  };
}

/** The bin of each of a field's numbers or codes. */
export function binsOf(bins: Bins, x: Float64Array): Int32Array {
  return assignBins(bins, x, bins.specials, missingBin(bins));
}

export function missingBin(bins: Bins): number {
  const count = countBins(bins) + bins.specials.length;
  return bins.counts.length > count ? count : NO_BIN;
}

/** A text field has a code for each category, and one for any other text. */
export function codeCountOf({ type, categories }: Field): number {
  return type === "text" ? categories.length + 1 : 0;
}

function codeWeights({ x, weights }: Observations, codeCount: number): Float64Array {
  return codeCount > 0 ? classTotals(x, codeCount, weights) : new Float64Array();
}

/** The code of any other text is left out unless it had rows. */
function commonestCodes(field: Field, ordinary: Observations, specials: readonly Special[]): Int32Array {
  const weights = codeWeights(ordinary, codeCountOf(field));
  const isListed = (code: number): boolean =>
    weights[code] > 0 ||
    (code < field.categories.length && !specials.some(({ values }) => values.includes(code)));
  return Int32Array.from(weights.keys())
    .filter(isListed)
    .sort((a, b) => weights[b] - weights[a] || a - b);
}

function rangeOf(x: Float64Array, cuts: Float64Array): Float64Array {
  const ends = [...cuts];
  if (x.length > 0) {
    ends.push(
      ...kernelArray(Float64Array, 2, (range, space, kernels) =>
        kernels.valueRange(space.put(x), x.length, range),
      ),
    );
  }
  return Float64Array.from(ends.length > 0 ? [Math.min(...ends), Math.max(...ends)] : []);
}
