// Reads the special values and cuts that the options give as the numbers or codes of a column.

import { isAscending } from "../../base/arrays.js";
import { CoppiceError } from "../../base/errors.js";
import type { Resolved } from "../../base/options.js";
import { show } from "../../base/text.js";
import { FieldReader, typeOfCodes } from "../../data/field-reader.js";
import { checkLimit, LIMITS } from "../../data/limits.js";
import type { Field } from "../../data/schema.js";
import { groupLayout, type Layout, type Special, singleBin } from "./layout.js";
import type { BinValue, ColumnCutOptions, Cuts, SpecialValues } from "./options.js";

export interface NamedSpecial extends Special {
  /** `null` for a bin that is named by its one value. */
  readonly name: string | null;
}

type Given = Pick<Resolved<ColumnCutOptions>, "specialValues" | "cuts">;

const CONTENTS = { number: "numbers", text: "text", boolean: "booleans", date: "dates" } as const;

/** `field` with a category for each that the options name, however rare it is or whether it has rows at all. */
export function withNamedCategories(field: Field, { specialValues, cuts }: Given): Field {
  if (field.type !== "text") return field;
  const named = [
    ...Object.values(specialValues),
    ...Array.from<BinValue | readonly BinValue[]>(cuts ?? []),
  ].flat();
  if (named.length === 0) return field;
  const reader = new FieldReader(field);
  const isNew = (value: BinValue): boolean =>
    !((reader.encodeCell(value) as number) < field.categories.length) && !isMarkedMissing(field, value);
  const categories = [...new Set([...field.categories, ...named.filter(isNew).map(String)])].sort();
  checkLimit(
    "categories",
    categories.length,
    LIMITS.categories,
    `Name fewer of those of ${show(field.name)}.`,
  );
  return categories.length > field.categories.length ? { ...field, categories } : field;
}

/** Of the special values that all columns share, those of this column's type. */
export function specialValuesFor(field: Field, shared: SpecialValues): SpecialValues {
  const { type, categories } = field;
  const reader = new FieldReader(field);
  const suits = (value: BinValue): boolean => {
    if (type !== "text") return Number.isFinite(readValue(field, reader, value));
    const isOfType = typeof value === (typeOfCodes(categories) === "number" ? "number" : "string");
    return (isOfType || categories.includes(String(value))) && !isMarkedMissing(field, value);
  };
  if (Array.isArray(shared)) return shared.filter(suits);
  const groups = Object.entries(shared as Record<string, BinValue[]>).map(
    ([name, values]) => [name, values.filter(suits)] as const,
  );
  return Object.fromEntries(groups.filter(([, values]) => values.length > 0));
}

export function readSpecials(field: Field, given: SpecialValues): NamedSpecial[] {
  const isList = Array.isArray(given);
  const groups = readGroups(
    field,
    "specialValues",
    isList ? given.map((value) => [value]) : Object.values(given),
  );
  return groups.map((values, i) => ({ name: isList ? null : Object.keys(given)[i], values }));
}

/** `weights` is by code. Categories that no group lists share one more bin if they have rows. */
export function readLayout(field: Field, cuts: Cuts, weights: Float64Array): Layout {
  const items = Array.from<BinValue | readonly BinValue[]>(cuts);
  if (items.length === 0) return singleBin(weights.length);
  if ((field.type === "text") !== Array.isArray(items[0])) {
    throw invalid(
      field,
      field.type === "text"
        ? 'holds text, so cuts must list the categories of each bin, as in [["a", "b"], ["c"]].'
        : `holds ${CONTENTS[field.type]}, so cuts must be a flat list. To group codes, set categorical.`,
    );
  }
  if (field.type !== "text") {
    const [values] = readGroups(field, "cuts", [items as BinValue[]]);
    if (isAscending(values)) return { ...singleBin(0), cuts: values };
    throw invalid(field, "has cuts that do not ascend. Sort them.");
  }
  const rest = items.length;
  const groups = new Int32Array(weights.length).fill(rest);
  for (const [bin, codes] of readGroups(field, "cuts", items as BinValue[][]).entries()) {
    for (const code of codes) groups[code] = bin;
  }
  return groupLayout(groups, weights, (code) => groups[code] < rest || weights[code] > 0);
}

function readGroups(
  field: Field,
  option: keyof Given,
  groups: readonly (readonly BinValue[])[],
): Float64Array[] {
  if (groups.length === 0) return [];
  const reader = new FieldReader(field);
  const seen = new Set<number>();
  const read = (value: BinValue): number => {
    // A binner's own cuts of a date or a boolean are numbers.
    const isCut = option === "cuts" && field.type !== "text" && typeof value === "number";
    const cell = isCut ? value : readValue(field, reader, value);
    if (cell === undefined || !Number.isFinite(cell)) {
      const fault = Number.isNaN(cell)
        ? `reads ${show(value)} as a missing value, and those have a bin already`
        : `holds ${CONTENTS[field.type]}, and so cannot hold ${show(value)}`;
      throw invalid(field, `${fault}. Check the option ${option}.`);
    }
    if (seen.has(cell)) throw invalid(field, `has ${show(value)} twice in ${option}. List it once.`);
    seen.add(cell);
    return cell;
  };
  return groups.map((values) => Float64Array.from(values, read));
}

/** `NaN` if the column reads `value` as missing, and `undefined` if it cannot hold it. A code such as -999 is no date. */
function readValue({ type }: Field, reader: FieldReader, value: BinValue): number | undefined {
  if (type === "boolean" || (type === "date" && typeof value === "number")) return undefined;
  try {
    return reader.encode(reader.read([value], []))[0];
  } catch (error) {
    if (error instanceof CoppiceError && error.code === "INVALID_CELL") return undefined;
    throw error;
  }
}

function isMarkedMissing({ notation: { missing = [], invalid = [] } }: Field, value: BinValue): boolean {
  return ["", ...missing, ...invalid].includes(String(value).trim());
}

function invalid({ name }: Field, fault: string): CoppiceError {
  return new CoppiceError("INVALID_OPTION", `Column ${show(name)} ${fault}`);
}
