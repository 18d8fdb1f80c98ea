// The options that every importer takes, and the checks that they share.

import { CoppiceError } from "../../base/errors.js";
import { arrayOf, aString, oneOf, orNull, recordOf, rule } from "../../base/rules.js";
import { counted } from "../../base/text.js";
import { isLabel, type Label } from "../../data/labels.js";
import { checkLimit, MAX_IMPORTED_CATEGORIES } from "../../data/limits.js";
import { ColumnIndex } from "../../data/names.js";
import { aClassList } from "../../data/saved-rules.js";

export interface Naming {
  readonly columns: readonly string[] | null;
  readonly categories: Readonly<Record<string, readonly string[]>>;
}

export const distinctNames = rule<readonly string[]>(
  "an array of distinct strings that are not empty",
  (value) => arrayOf(aString).accepts(value) && new Set(["", ...value]).size === value.length + 1,
);

export const distinctLabels = rule<readonly Label[]>(
  "an array of distinct labels of one type",
  (value) =>
    Array.isArray(value) &&
    value.every(isLabel) &&
    aClassList.accepts(value.toSorted((a, b) => (a < b ? -1 : 1))),
);

export const IMPORT_RULES = {
  task: [oneOf("classification", "regression", null), null],
  columns: [orNull(distinctNames), null],
  categories: [recordOf(distinctNames), {}],
} as const;

/** Checks that the option `columns` names each of a file's columns. */
export function checkColumnCount(reader: string, given: readonly string[] | null, count: number): void {
  if (!given || given.length === count) return;
  throw new CoppiceError(
    "SHAPE_MISMATCH",
    `${reader}: columns has ${counted(given.length, "name")}, but the file has ${counted(count, "column")}.`,
  );
}

export function checkCategoryCount(count: number): void {
  checkLimit("categories in a column", count, MAX_IMPORTED_CATEGORIES, "Merge the rare ones.");
}

/** The option `categories`, by the columns' positions. */
export function categoriesByPosition(
  names: readonly string[],
  categories: Naming["categories"],
): Map<number, readonly string[]> {
  const entries = Object.entries(categories);
  const index = new ColumnIndex(entries.length > 0 ? names : []);
  return new Map(entries.map(([name, texts]) => [index.find(name, " Check the option categories."), texts]));
}
