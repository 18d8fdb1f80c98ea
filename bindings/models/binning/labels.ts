// Names for bins: short, and never the same for two bins of one variable. They are saved, since a later step of a
// pipeline may have been fitted on them.

import { ALL_DIGITS } from "../../base/text.js";
import { formatDate } from "../../data/describe.js";
import type { Field } from "../../data/schema.js";
import { timeScaleOf } from "../../data/times.js";
import { OTHER } from "../trees/conditions.js";
import type { NamedSpecial } from "./given.js";
import { countBins, type Layout } from "./layout.js";

export const MISSING_LABEL = "(missing)";

const SHOWN_CATEGORIES = 6;
const LEAST_DIGITS = 6;
/** Rounding may move a cut by this share of the narrower bin beside it. */
const CUT_TOLERANCE = 1e-4;
/** And by no more than this, so that a cut between whole numbers stays between them. */
const MAX_SHIFT = 0.05;

interface Named extends Layout {
  readonly field: Field;
  readonly counts: Int32Array;
  readonly range: Float64Array;
  readonly commonest: Int32Array;
}

/** `x` holds the ordinary values of training. */
export function nameBins(
  bins: Named & { readonly specials: readonly NamedSpecial[] },
  x: Float64Array,
): string[] {
  const { field, specials } = bins;
  const labels = ordinaryLabels(bins, timeTexts(bins, x));
  for (const { name, values } of specials) {
    let label = name ?? `= ${valueText(field, values[0])}`;
    while (label === MISSING_LABEL || labels.includes(label)) label += " (special)";
    labels.push(label);
  }
  return withMissingLabel(bins, labels);
}

/** Format 1 saved no labels. It wrote dates in full and durations as numbers. */
export function formatOneLabels(bins: Named): string[] {
  const dates =
    bins.field.type === "date" ? Array.from(bins.cuts, (cut) => formatDate(Math.floor(cut))) : null;
  return withMissingLabel(bins, ordinaryLabels(bins, dates));
}

/** The codes in each ordinary bin, the commonest first. */
export function categoriesByBin(bins: Layout & Pick<Named, "commonest">): number[][] {
  const codes = Array.from({ length: countBins(bins) }, (): number[] => []);
  for (const code of bins.commonest) codes[bins.groups[code]].push(code);
  return codes;
}

export function categoryName(field: Field, code: number): string {
  return field.categories[code] ?? OTHER;
}

/** Quotes keep a category apart from the commas between categories, and from the names in brackets. */
export function quotedCategory(field: Field, code: number): string {
  const name = field.categories[code];
  if (name === undefined) return OTHER;
  return /^[(\s]|[,"]|\s$/.test(name) ? JSON.stringify(name) : name;
}

function withMissingLabel({ counts }: Named, labels: string[]): string[] {
  return counts.length > labels.length ? [...labels, MISSING_LABEL] : labels;
}

/** The cuts are written as `times`, unless two of those are alike. */
function ordinaryLabels(bins: Named, times: readonly string[] | null): string[] {
  const { field, cuts } = bins;
  if (field.type === "text") return categoriesByBin(bins).map((codes) => listLabel(field, codes));
  if (cuts.length === 0) return ["(any)"];
  if (field.type === "boolean" && cuts.length === 1 && cuts[0] >= 0 && cuts[0] < 1) return ["false", "true"];
  const texts =
    times && new Set(times).size === cuts.length
      ? times
      : tolerancesOf(bins).map((room, i) => shorten(cuts[i], room));
  const between = texts.slice(1).map((upper, i) => `(${texts[i]}, ${upper}]`);
  return [`<= ${texts[0]}`, ...between, `> ${texts[texts.length - 1]}`];
}

function listLabel(field: Field, codes: readonly number[]): string {
  const names = codes.slice(0, SHOWN_CATEGORIES).map((code) => quotedCategory(field, code));
  const rest = codes.length - names.length;
  return `${names.join(", ") || OTHER}${rest > 0 ? ` and ${rest} more` : ""}`;
}

/** How far rounding may move each cut. */
function tolerancesOf({ cuts, range }: Named): number[] {
  const edges = [range[0], ...cuts, range[1]];
  return Array.from(cuts, (cut, i) => Math.min(cut - edges[i], edges[i + 2] - cut) * CUT_TOLERANCE);
}

function shorten(cut: number, tolerance: number): string {
  for (let digits = LEAST_DIGITS; digits < ALL_DIGITS; digits++) {
    const short = Number(cut.toPrecision(digits));
    if (Math.abs(short - cut) <= Math.min(tolerance, MAX_SHIFT)) return String(short);
  }
  return String(cut);
}

/**
 * Cuts of dates or durations, rounded down to the largest unit that is harmless. Where every value is a whole day, a
 * cut at noon divides them as its day does.
 */
function timeTexts(bins: Named, x: Float64Array): string[] | null {
  const scale = timeScaleOf(bins.field);
  if (!scale) return null;
  const tolerance = Math.min(...tolerancesOf(bins));
  const unit = scale.units.find(
    (each) => each <= tolerance || x.every((value) => scale.isWhole(value, each)),
  );
  return Array.from(bins.cuts, (cut) => scale.write(cut, unit));
}

function valueText(field: Field, value: number): string {
  if (field.type === "text") return quotedCategory(field, value);
  // A code such as -1 in a column of durations stays a code.
  return (value >= 0 || field.type === "date" ? timeScaleOf(field)?.write(value) : null) ?? String(value);
}
