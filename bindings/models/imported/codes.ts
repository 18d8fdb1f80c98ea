import { CoppiceError } from "../../base/errors.js";
import { show } from "../../base/text.js";
import { readNumber } from "../../data/cells.js";
import type { Column } from "../../data/column.js";
import { conformedColumns } from "../../data/conformed-columns.js";
import type { Features } from "../../data/features.js";
import { SOURCE } from "../../data/source.js";
import type { TableInput } from "../../data/table.js";
import type { TreeModelState } from "../../predictor/trees.js";
import type { ImportedState } from "./state.js";

/**
 * `X`, if its columns of codes hold whole numbers. The text that the codes stood for in training would otherwise
 * pass for unseen categories, and silently give wrong predictions.
 */
export function withCheckedCodes({ schema, codeColumns }: ImportedState, X: TableInput): TableInput {
  if (codeColumns.length === 0) return X;
  const table = conformedColumns(schema, X);
  for (const j of codeColumns) {
    const { name, values, categories } = (table[SOURCE].columns as Column[])[j];
    const isInvalid = categories.map((text) => !Number.isInteger(readNumber(text)));
    const row = isInvalid.includes(true) ? values.findIndex((index) => isInvalid[index]) : -1;
    if (row < 0) continue;
    throw new CoppiceError(
      "INVALID_CELL",
      `Column ${show(name)} has ${show(categories[values[row]])} at row ${row}, but the model knows its ` +
        "categories only by their codes, which are whole numbers. Pass the codes, or name them in the option " +
        "categories when you import it.",
    );
  }
  return table;
}

/** `X` as any tree model reads it, with the check on codes if the model has them. */
export function readRows(state: TreeModelState, X: TableInput): Features {
  return state.schema.read("codeColumns" in state ? withCheckedCodes(state as ImportedState, X) : X);
}
