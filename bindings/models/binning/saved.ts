// Saves a binning, and checks one that a file holds.

import { allRows, sum } from "../../base/arrays.js";
import {
  anyOf,
  arrayOf,
  aString,
  isPlainObject,
  oneOf,
  orNull,
  type Rule,
  rule,
  shape,
  wholeNumber,
} from "../../base/rules.js";
import { aClassList, noClasses } from "../../data/saved-rules.js";
import type { Field } from "../../data/schema.js";
import { finiteNumbers, SavedState } from "../../persistence/snapshot.js";
import { type Binning, codeCountOf } from "./binning.js";
import { smoothedEvidence } from "./evidence.js";
import { formatOneLabels } from "./labels.js";
import { countBins, type Layout, type Special } from "./layout.js";
import type { BinStatistics } from "./observations.js";
import { MAX_BINS, MAX_SPECIAL_VALUES, TRENDS } from "./options.js";
import { channelsOf } from "./outcome.js";
import type { Profile } from "./profile.js";

/** Beyond the logarithm of any ratio of two floats. */
const MAX_EVIDENCE = 1_500;

/** The field is saved with the owner's schema. */
export function saveBinning(binning: Binning): object {
  const { classes, positive, cuts, groups, trend, specials, counts, weights, means, deviations, woes } =
    binning;
  const { range, commonest, labels, profile } = binning;
  const bins = { cuts, groups, trend, specials, counts, weights, means, deviations, woes };
  return { classes, positive, ...bins, range, commonest, labels, profile };
}

/** The list `binnings`, with `null` for a column that has none. */
export function loadBinnings(saved: SavedState, fields: readonly Field[]): (Binning | null)[] {
  const parts = saved.get("binnings", arrayOf(orNull(rule<object>("a record", isPlainObject))));
  saved.require(parts.length === fields.length, "its bins do not match its columns");
  return parts.map((part, j) => part && loadBinning(new SavedState(part), fields[j]));
}

/** Where a field of the file is absent, as in format 1, it follows from the others. */
export function loadBinning(saved: SavedState, field: Field): Binning {
  const optional = <T>(name: string, fieldRule: Rule<T>): T | undefined =>
    saved.get(name, anyOf(fieldRule, oneOf(undefined)));
  const classes = Object.freeze(saved.get("classes", anyOf(aClassList, noClasses)));
  const coding = {
    classes,
    positive: saved.get("positive", wholeNumber(0, Math.max(classes.length - 1, 0))),
  };
  const codeCount = codeCountOf(field);
  const areCodes = (codes: Float64Array | Int32Array): boolean =>
    codeCount === 0 || codes.every((code) => Number.isInteger(code) && code >= 0 && code < codeCount);

  const layout = loadLayout(saved, codeCount);
  const specials = optional("specials", arrayOf(shape<Special>({ values: finiteNumbers() }))) ?? [];
  const specialValues = specials.flatMap(({ values }) => Array.from(values));
  saved.require(
    specials.every(({ values }) => values.length > 0 && areCodes(values)) &&
      specialValues.length <= MAX_SPECIAL_VALUES &&
      new Set(specialValues).size === specialValues.length,
    "its special values are impossible",
  );
  const bins = loadStatistics(saved, countBins(layout) + specials.length, channelsOf(coding));
  const binCount = bins.counts.length;
  saved.require(
    classes.length === 0 || bins.means.every((share) => share >= 0 && share <= 1),
    "a class share is not between 0 and 1",
  );
  const { cuts } = layout;
  const hasRange = codeCount === 0 && (cuts.length > 0 || bins.counts[0] > 0);
  const range = saved.get("range", finiteNumbers(hasRange ? 2 : 0));
  saved.require(
    !(range[0] > (cuts[0] ?? range[1]) || range[1] < cuts[cuts.length - 1]),
    "its cuts lie outside its range",
  );
  const commonest =
    optional("commonest", naturals()) ??
    allRows(field.categories.length + Number(field.pooled && codeCount > 0));
  saved.require(
    commonest.length <= codeCount && areCodes(commonest),
    "it lists a category that it does not have",
  );
  const deviations =
    optional("deviations", anyOf(finiteNumbers(0), finiteNumbers(binCount))) ?? new Float64Array();
  saved.require(
    deviations.every((deviation) => deviation >= 0 && deviation < 1e200),
    "a standard deviation is impossible",
  );
  // Format 1 smoothed by the count of rows, whatever they weighed.
  const woes =
    classes.length === 2
      ? (optional("woes", finiteNumbers(binCount)) ?? smoothedEvidence(bins, sum(bins.counts)))
      : new Float64Array();
  saved.require(
    woes.every((woe) => Math.abs(woe) <= MAX_EVIDENCE),
    "a weight of evidence is impossible",
  );
  const labels =
    optional("labels", arrayOf(aString)) ?? formatOneLabels({ field, ...layout, ...bins, range, commonest });
  saved.require(labels.length === binCount, "its labels do not match its bins");
  const profile = loadProfile(saved.part("profile"), channelsOf(coding));
  saved.require(areCodes(profile.positions), "its profile names a category that it does not have");
  return {
    field,
    ...coding,
    ...layout,
    ...bins,
    specials,
    woes,
    range,
    commonest,
    labels,
    deviations,
    profile,
  };
}

function loadLayout(saved: SavedState, codeCount: number): Layout {
  const cuts = saved.get("cuts", finiteNumbers(codeCount > 0 ? 0 : undefined));
  const groups = saved.get("groups", naturals(codeCount));
  const layout = { cuts, groups, trend: saved.get("trend", oneOf(...TRENDS, null)) };
  const binCount = countBins(layout);
  saved.require(
    binCount <= MAX_BINS && cuts.every((cut, i) => i === 0 || cuts[i - 1] < cut),
    "its cuts are too many or out of order",
  );
  saved.require(codeCount === 0 || new Set(groups).size === binCount, "one of its bins has no category");
  return layout;
}

/** There may be one more bin than `binCount`, for missing values. */
function loadStatistics(saved: SavedState, binCount: number, channels: number): BinStatistics {
  const counts = saved.get("counts", anyOf(naturals(binCount), naturals(binCount + 1)));
  const weights = saved.get("weights", finiteNumbers(counts.length));
  saved.require(
    sum(counts) > 0 &&
      weights.every((weight, bin) => (counts[bin] === 0 ? weight === 0 : weight > 0 && weight < 1e60)),
    "a bin's count or weight is impossible",
  );
  return { counts, weights, means: saved.get("means", finiteNumbers(counts.length * channels)) };
}

function loadProfile(saved: SavedState, channels: number): Profile {
  const positions = saved.get("positions", finiteNumbers());
  const { length } = positions;
  return {
    positions,
    counts: saved.get("counts", naturals(length)),
    means: saved.get("means", anyOf(finiteNumbers(length * channels), finiteNumbers(length))),
  };
}

function naturals(length?: number): Rule<Int32Array> {
  return rule(
    `${length ?? "a list of"} whole numbers, none negative`,
    (value) =>
      value instanceof Int32Array &&
      value.length === (length ?? value.length) &&
      value.every((each) => each >= 0),
  );
}
