import { CoppiceError } from "../base/errors.js";
import { type Rule, rule } from "../base/rules.js";
import { counted, foldText, show, showList } from "../base/text.js";
import { isMissing } from "./cells.js";
import type { Cell } from "./column.js";
import { checkLimit, LIMITS } from "./limits.js";
import { checkLength, type List, toList } from "./list.js";

/** Text such as "1.5" may name this many classes. */
const MAX_FRACTIONAL_NAMES = 20;
/** More whole numbers than this are codes of classes only if they lie close together. */
const MAX_SCATTERED_CODES = 100;
/** A spelling is rare with at most this share of the rows of the commonest one. */
const RARE_SPELLING_SHARE = 0.2;

/** The name of a class. Labels are never converted: they come back as they went in. */
export type Label = string | number | boolean | bigint;

/** `y`: one label or number per row. A column of a `Table` fits as it is; a missing value in it is an error. */
export type Target = List<Cell>;

export interface EncodedLabels<L extends Label = Label> {
  /** Sorted: numbers by size and strings by code unit. */
  readonly classes: readonly L[];
  /** For each row, its position in `classes`. */
  readonly indices: Int32Array;
}

export function isLabel(value: unknown): value is Label {
  if (typeof value === "number") return Number.isFinite(value);
  return ["string", "boolean", "bigint"].includes(typeof value) && value !== "";
}

export const aLabel: Rule<Label> = rule("a label", isLabel);

/** Finds the distinct labels in `y`, however many. `name` is what errors call it. */
export function encodeLabels<L extends Label = Label>(y: unknown, name = "y"): EncodedLabels<L> {
  const labels = toList(y, name, "INVALID_TARGET") as ArrayLike<L>;
  const firstSeen = new Map<L, number>();
  const indices = new Int32Array(labels.length);
  for (let row = 0; row < labels.length; row++) {
    let index = firstSeen.get(labels[row]);
    if (index === undefined) {
      checkLabel(labels, row, name);
      index = firstSeen.size;
      firstSeen.set(labels[row], index);
    }
    indices[row] = index;
  }
  const classes = [...firstSeen.keys()].sort((a, b) => (a < b ? -1 : 1));
  const ranks = new Int32Array(classes.length);
  for (let rank = 0; rank < classes.length; rank++) ranks[firstSeen.get(classes[rank]) as number] = rank;
  for (let row = 0; row < indices.length; row++) indices[row] = ranks[indices[row]];
  return { classes: Object.freeze(classes), indices };
}

/** Encodes the target of a classifier, which must not be a measurement in disguise. */
export function readClasses<L extends Label = Label>(y: unknown, rowCount: number): EncodedLabels<L> {
  const encoded = encodeLabels<L>(y);
  const { classes, indices } = encoded;
  checkLength("y", indices.length, rowCount);
  const measurement = findMeasurement(classes);
  if (measurement !== undefined) {
    throw new CoppiceError(
      "INVALID_TARGET",
      `y looks continuous: it has ${counted(classes.length, "different value")}, such as ${show(measurement)}. ` +
        "Use a regressor, or give the classes names.",
    );
  }
  const areNumbers = classes.every((label) => Number.isFinite(Number(label)));
  const advice = areNumbers ? "If y is continuous, use a regressor." : "Merge the rare classes.";
  checkLimit("classes", classes.length, LIMITS.classes, advice);
  return encoded;
}

/**
 * A label that shows `classes` to be measurements. Counts of rows play no part, and fewer classes never look more
 * like measurements, so any part of a target that passes also passes.
 */
function findMeasurement(classes: readonly Label[]): Label | undefined {
  const fractions = classes.filter((label) => Math.abs(Number(label) % 1) > 0);
  if (typeof classes[0] === "string")
    return fractions.length > MAX_FRACTIONAL_NAMES ? fractions[0] : undefined;
  const last = classes[classes.length - 1];
  if (classes.length > MAX_SCATTERED_CODES && Number(last) - Number(classes[0]) >= LIMITS.classes)
    return last;
  // Two numbers are two classes, whatever they are.
  return classes.length > 2 ? fractions[0] : undefined;
}

/** The rows, or with `weights` the summed weight, of each class. */
export function classTotals(
  indices: ArrayLike<number>,
  classCount: number,
  weights: Float64Array | null,
): Float64Array {
  const totals = new Float64Array(classCount);
  for (let row = 0; row < indices.length; row++) totals[indices[row]] += weights ? weights[row] : 1;
  return totals;
}

/** Refuses a rare label that is a common one but for letter case, spacing or Unicode width. */
export function checkSpellings(classes: readonly Label[], indices: ArrayLike<number>): void {
  if (typeof classes[0] === "string")
    checkSpellingCounts(classes, classTotals(indices, classes.length, null), indices);
}

/** `checkSpellings` from the rows of each class. With `indices`, its error also says where the rare label is. */
export function checkSpellingCounts(
  classes: readonly Label[],
  counts: Float64Array,
  indices?: ArrayLike<number>,
): void {
  const commonest = new Map<string, number>();
  for (const k of [...classes.keys()].sort((a, b) => counts[b] - counts[a])) {
    const folded = foldText(String(classes[k]));
    const usual = commonest.get(folded) ?? k;
    commonest.set(folded, usual);
    if (counts[k] > RARE_SPELLING_SHARE * counts[usual]) continue;
    const place = indices ? `, first at row ${Array.prototype.indexOf.call(indices, k)}` : "";
    throw new CoppiceError(
      "INVALID_TARGET",
      `y has ${show(classes[usual])} in ${counted(counts[usual], "row")} and ${show(classes[k])} in ` +
        `${counted(counts[k], "row")}${place}. ` +
        "Spell them alike or, if they are two classes, give them names that differ by more than case and spacing.",
    );
  }
}

/** The position of `label` among `classes`. */
export function findClass(classes: readonly Label[], label: unknown): number {
  const position = classes.indexOf(label as Label);
  if (position >= 0) return position;
  throw new CoppiceError(
    "INVALID_TARGET",
    `There is no class ${show(label)}. The classes are ${showList(classes)}.`,
  );
}

function checkLabel(labels: ArrayLike<unknown>, row: number, name: string): void {
  const label = labels[row];
  let advice: string;
  if (isMissing(label)) advice = "Drop the rows whose label is missing.";
  else if (!isLabel(label)) advice = "A label is a string, a finite number, a boolean or a bigint.";
  else if (typeof label !== typeof labels[0])
    advice = `Row 0 has ${show(labels[0])}: use one type for all labels.`;
  else return;
  throw new CoppiceError("INVALID_TARGET", `${name} has ${show(label)} at row ${row}. ${advice}`);
}
