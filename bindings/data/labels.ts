import { CoppiceError } from "../base/errors.js";
import { type Rule, rule } from "../base/rules.js";
import { counted, show, showList } from "../base/text.js";
import { isMissing } from "./cells.js";
import type { Cell } from "./column.js";
import { checkLimit, LIMITS } from "./limits.js";
import { checkLength, type List, toList } from "./list.js";

/** The name of a class. Labels are never converted: they come back as they went in. */
export type Label = string | number | boolean | bigint;

/** `y`: one label or number per row. A column of a `Table` fits as it is; a gap in it is an error. */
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

/** Checks the classes of a saved model. */
export const aClassList: Rule<readonly Label[]> = rule(
  "sorted, distinct labels of one type",
  (value) =>
    Array.isArray(value) &&
    value.length > 0 &&
    value.length <= LIMITS.classes &&
    value.every(
      (label, k) => isLabel(label) && typeof label === typeof value[0] && (k === 0 || value[k - 1] < label),
    ),
);

/** The classes of a saved regressor. */
export const noClasses: Rule<readonly Label[]> = rule(
  "empty",
  (value) => Array.isArray(value) && value.length === 0,
);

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

/** Some rows of a target that passed as classes. They pass too, although in a small part most labels may be unique. */
export const partsOfClasses = new WeakSet<object>();

/** Encodes the target of a classifier, which must not be a measurement in disguise. */
export function readClasses<L extends Label = Label>(y: unknown, rowCount: number): EncodedLabels<L> {
  const encoded = encodeLabels<L>(y);
  const { classes, indices } = encoded;
  checkLength("y", indices.length, rowCount);
  const fraction = classes.find((label) => typeof label !== "boolean" && Math.abs(Number(label) % 1) > 0);
  const areNumbers = classes.every((label) => Number.isFinite(Number(label)));
  const areMostlyUnique =
    classes.length > 100 && classes.length > rowCount / 2 && !partsOfClasses.has(y as object);
  if (
    areNumbers &&
    (areMostlyUnique || (fraction !== undefined && classes.length > mostFractionalClasses(classes)))
  ) {
    throw new CoppiceError(
      "INVALID_TARGET",
      `y looks continuous: it has ${counted(classes.length, "different number")}, such as ` +
        `${show(fraction ?? classes[1])}. Use a regressor, or give the classes names.`,
    );
  }
  const advice = areNumbers ? "If y is continuous, use a regressor." : "Merge the rare classes.";
  checkLimit("classes", classes.length, LIMITS.classes, advice);
  return encoded;
}

/** Two numbers are two classes whatever they are. Text such as "1.5" may name a few more. */
function mostFractionalClasses(classes: readonly Label[]): number {
  return typeof classes[0] === "string" ? 20 : 2;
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
