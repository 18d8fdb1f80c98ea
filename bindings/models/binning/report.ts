// A binning as users read it.

import { CoppiceError } from "../../base/errors.js";
import { counted } from "../../base/text.js";
import { takeValues } from "../../data/column.js";
import { type Binning, type Bins, missingBin, NO_BIN } from "./binning.js";
import { meanInterval, shareInterval } from "./intervals.js";
import { categoriesByBin, categoryName } from "./labels.js";
import { assignBins, countBins } from "./layout.js";
import { effectiveRowCounts } from "./observations.js";
import type { BinValue } from "./options.js";
import { type Coding, channelsOf } from "./outcome.js";

/** One bin, with what the training rows in it add up to. */
export interface Bin {
  /** Such as `"(52.5, 70.5]"`, `"S, Q"`, `"= -999"` or `"(missing)"`. No two bins share one. */
  label: string;
  /** The cut below the bin, or the least value for the first. `NaN` for categories, special and missing values. */
  lower: number;
  /** The cut above the bin, which belongs to it, or the greatest value for the last. `NaN` as for `lower`. */
  upper: number;
  /**
   * All the categories in the bin, commonest first. `"(other)"` stands for the pooled rare ones. Empty unless the
   * variable is text.
   */
  categories: string[];
  /** The special values in the bin, which for dates are milliseconds since 1970. Empty for any other bin. */
  specialValues: BinValue[];
  /** Whether this is the bin of missing values. */
  isMissing: boolean;
  /** Its rows. */
  count: number;
  /** Their total weight. */
  weight: number;
  /** Their mean target, or the share of the positive class. */
  mean: number;
  /** The lower end of the 95% interval of `mean`. `null` where the rows are too few to give one. */
  meanLower: number | null;
  /** Its upper end. */
  meanUpper: number | null;
  /** The share of each of `classes`. Empty for regression. */
  shares: number[];
  /** The weight of evidence: ln(share of all positives / share of all negatives). `null` unless there are two classes. */
  woe: number | null;
}

/** A thin slice of the variable. */
export interface ProfilePoint {
  /** The slice's mean value; for text, its position in the profile. */
  x: number;
  /** The slice's one category, or `null` unless the variable is text. */
  category: string | null;
  /** The position in `bins` of the bin that holds this point. */
  bin: number;
  count: number;
  /** The mean target, or the share of the positive class. */
  mean: number;
}

export function edgesOf({ range, cuts }: Binning): Float64Array {
  return range.length === 0 ? new Float64Array() : Float64Array.from([range[0], ...cuts, range[1]]);
}

/** The means are those of the class at position `shown`. */
export function describeBins(binning: Binning, shown = binning.positive): Bin[] {
  const { field, classes, counts, weights, woes, specials, deviations } = binning;
  const edges = edgesOf(binning);
  const rowCounts = effectiveRowCounts(binning);
  const isText = field.type === "text";
  const ordinaryCodes = isText ? categoriesByBin(binning) : [];
  const [ordinaryCount, missing] = [countBins(binning), missingBin(binning)];
  return binning.labels.map((label, bin) => {
    const special = Array.from(specials[bin - ordinaryCount]?.values ?? []);
    const categories = isText ? (ordinaryCodes[bin] ?? special).map((code) => categoryName(field, code)) : [];
    const shares = classShares(binning, bin);
    const mean = shares[shown] ?? binning.means[bin];
    const [meanLower, meanUpper] =
      classes.length > 0
        ? shareInterval(mean, rowCounts[bin])
        : meanInterval(mean, deviations[bin], rowCounts[bin]);
    return {
      label,
      lower: bin + 1 < edges.length ? edges[bin] : Number.NaN,
      upper: edges[bin + 1] ?? Number.NaN,
      categories,
      specialValues: isText && special.length > 0 ? [...categories] : special,
      isMissing: bin === missing,
      count: counts[bin],
      weight: weights[bin],
      mean,
      meanLower,
      meanUpper,
      shares,
      woe: woes[bin] ?? null,
    };
  });
}

/** As for `describeBins`. A profile from format 1 may lack that class, and then has no points. */
export function describeProfile(binning: Binning, shown = binning.positive): ProfilePoint[] {
  const { field, profile, positive } = binning;
  const { positions, counts, means } = profile;
  const hasEveryClass = means.length === positions.length * channelsOf(binning);
  if (shown !== positive && !hasEveryClass) return [];
  const isText = field.type === "text";
  return Array.from(assignBins(binning, positions), (bin, i) => ({
    x: isText ? i : positions[i],
    category: isText ? categoryName(field, positions[i]) : null,
    bin,
    count: counts[i],
    mean: (hasEveryClass ? classShares({ ...binning, means }, i)[shown] : undefined) ?? means[i],
  }));
}

export function classShares(bins: Coding & Pick<Bins, "means">, bin: number): number[] {
  const { classes, positive, means } = bins;
  if (channelsOf(bins) > 1)
    return Array.from(means.subarray(bin * classes.length, (bin + 1) * classes.length));
  return classes.map((_, k) => (k === positive ? means[bin] : 1 - means[bin]));
}

/** The weight of evidence of each of `bins`. A missing value that has no bin is no evidence: 0. */
export function toEvidence(binning: Binning, bins: Int32Array): Float64Array {
  requireTwoClasses(binning);
  return takeValues(
    [0, ...binning.woes],
    bins.map((bin) => bin - NO_BIN),
  );
}

export function requireTwoClasses({ classes: { length } }: Coding): void {
  if (length === 2) return;
  const found = length > 0 ? counted(length, "class", "classes") : "numbers";
  throw new CoppiceError(
    "INVALID_OPTION",
    `output: "woe" needs two classes, but y has ${found}. Use "index" or "label".`,
  );
}
