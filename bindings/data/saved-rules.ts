// What a file may say of a model's columns and classes. Only a bundle that loads models needs these rules.

import {
  aBoolean,
  anyOf,
  arrayOf,
  aString,
  isPlainObject,
  oneOf,
  type Rule,
  rule,
  shape,
  wholeNumber,
} from "../base/rules.js";
import { aColumnType } from "./column.js";
import type { Field } from "./field.js";
import { isLabel, type Label } from "./labels.js";
import { LIMITS, MAX_IMPORTED_CATEGORIES } from "./limits.js";
import type { Notation } from "./notation.js";
import type { SavedSchema } from "./schema.js";

const NOTATION_RULES: { readonly [Key in keyof Required<Notation>]: Rule<Notation[Key]> } = {
  decimal: oneOf(".", ","),
  thousands: oneOf(true),
  unit: aString,
  durations: oneOf("m:ss", "h:mm", "h:mm:ss"),
  dateOrder: oneOf("dmy", "mdy", "ymd"),
  firstYear: wholeNumber(1000, 9900),
  compactDates: oneOf(true),
  missing: arrayOf(aString),
  invalid: arrayOf(aString),
  booleans: oneOf(true),
  unknown: oneOf(true),
};

export const aNotation: Rule<Notation> = rule(
  "a notation",
  (value) =>
    isPlainObject(value) &&
    Object.entries(value).every(
      ([key, part]) =>
        Object.hasOwn(NOTATION_RULES, key) && NOTATION_RULES[key as keyof Notation].accepts(part),
    ),
);

export const aRange = rule<readonly [number, number]>(
  "two numbers",
  (value) => Array.isArray(value) && value.length === 2 && value.every(Number.isFinite),
);

const aFieldShape = shape<Field>({
  name: aString,
  type: aColumnType,
  notation: aNotation,
  optional: aBoolean,
  categories: arrayOf(aString),
  pooled: aBoolean,
  poolsWords: oneOf(true, undefined),
  missingRange: anyOf(aRange, oneOf(undefined)),
  refusesMissing: anyOf(aString, oneOf(undefined)),
  refusesUnseen: oneOf(true, undefined),
});

const aField: Rule<Field> = rule(
  "a typed column",
  (value) =>
    aFieldShape.accepts(value) &&
    value.categories.length <= (value.type === "text" ? MAX_IMPORTED_CATEGORIES : 0) &&
    value.categories.every((text, k, all) => k === 0 || all[k - 1] < text),
);

const aSchemaShape = shape<SavedSchema>({ hasNames: aBoolean, fields: arrayOf(aField) });

export const aSavedSchema: Rule<SavedSchema> = rule(
  "a list of distinct, typed columns",
  (value) =>
    aSchemaShape.accepts(value) &&
    value.fields.length > 0 &&
    new Set(value.fields.map(({ name }) => name)).size === value.fields.length,
);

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
