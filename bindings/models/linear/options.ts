import { CoppiceError } from "../../base/errors.js";
import type { OptionRules } from "../../base/options.js";
import { aBoolean, oneOf } from "../../base/rules.js";
import { show } from "../../base/text.js";
import type { ColumnKey } from "../../data/names.js";
import { CATEGORICAL } from "../../data/schema.js";

export interface LinearOptions {
  /** With `false`, the intercept is 0. Default `true`. */
  fitIntercept?: boolean;
  /**
   * How missing values are treated. With `"impute"`, a missing number is its column's training mean and missing text
   * is a category of its own. Default `"error"`.
   */
  missing?: "error" | "impute";
  /** Numeric columns to treat as categorical, with one coefficient per value. Default none. */
  categorical?: readonly ColumnKey[];
}

export const LINEAR_RULES: OptionRules<LinearOptions> = {
  fitIntercept: [aBoolean, true],
  missing: [oneOf("error", "impute"), "error"],
  categorical: CATEGORICAL,
};

export function missingValueError(column: string, row: number): CoppiceError {
  return new CoppiceError(
    "INVALID_CELL",
    `Column ${show(column)} is missing at row ${row}, and a linear model needs every cell. ` +
      'Set its option missing: "impute", put a SimpleImputer before it, or drop such rows.',
  );
}
