import type { OptionRules } from "../../base/options.js";
import { isPlainObject, orNull, rule } from "../../base/rules.js";
import type { Target } from "../../data/labels.js";
import type { Validation } from "../../engine/problem.js";
import { FIT_RULES, type FitOptions } from "./learner.js";

export interface GroupedFitOptions extends FitOptions {
  /** One label per row, such as a patient's id. Rows with the same label are never on both sides of a fold. */
  groups?: Target | null;
  /** A number or a date per row. Every split then fits on earlier rows and scores later ones. */
  time?: Target | null;
}

export interface ValidatedFitOptions extends GroupedFitOptions {
  /** Validation rows for the last step's early stopping. Earlier steps transform them, and samplers skip them. */
  validation?: Validation | null;
}

export const GROUPED_FIT_RULES: OptionRules<GroupedFitOptions> = {
  ...FIT_RULES,
  groups: [
    rule<Target | null>("an array with one label per row", (value) => typeof value === "object"),
    null,
  ],
  time: [
    rule<Target | null>("an array with one number or date per row", (value) => typeof value === "object"),
    null,
  ],
};

const aValidationSet = rule<Validation>(
  "{ X, y }, with sampleWeight if the rows have weights",
  (value) =>
    isPlainObject(value) &&
    "X" in value &&
    "y" in value &&
    Object.keys(value).every((key) => ["X", "y", "sampleWeight"].includes(key)),
);

export const VALIDATED_FIT_RULES: OptionRules<ValidatedFitOptions> = {
  ...GROUPED_FIT_RULES,
  validation: [orNull(aValidationSet), null],
};
