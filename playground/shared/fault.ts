// Puts an error in the page's words.

import { CoppiceError } from "../../bindings/base/errors.js";
import { reword } from "../../bindings/base/reword.js";
import { isPlainObject } from "../../bindings/base/rules.js";
import { renumberRows } from "../../bindings/base/text.js";
import { type OptionWords, READING_OPTIONS } from "./options.js";
import { keyOf } from "./requests.js";

export interface Fault {
  readonly message: string;
  /** The options that the message names, whose controls belong beside it. */
  readonly options: readonly string[];
}

const CONTROLS = new Map<string, OptionWords>([
  ...Object.entries(READING_OPTIONS),
  ["minSamplesLeaf", { label: "Smallest leaf" }],
  ["nEstimators", { label: "Trees" }],
]);

const TERMS = {
  "Use a regressor, or give the classes names": "Choose “numbers”",
  "y is continuous, use a regressor": "the target is an amount, choose “numbers”",
  "such rows, names if the header lacks one": "such rows",
  "to number the repeats, or names to replace the header": "to tell them apart",
  "Split the file, or pass its columns to Table.from": "Take a sample of its rows, or save them as Parquet",
  "Use a finite number, or null for a missing one": "Correct the cell",
  "Pass at least one": "Check the file",
  Pass: "Choose",
  pass: "choose",
  y: "the target",
  X: "the table",
  readCsv: "",
  readParquet: "",
  "Table.from": "",
  toOnnx: "",
  FeatureSelector: "Reduce",
};

export function faultOf(error: unknown): Fault {
  if (!(error instanceof CoppiceError)) return { message: plainMessage(error), options: [] };
  const options: string[] = [];
  function option(name: string, values: readonly unknown[]): string | undefined {
    const control = CONTROLS.get(name);
    if (!control) return undefined;
    options.push(name);
    const choices = values.map((value) => `“${wordsFor(value, control)}”`);
    return choices.length > 0 ? `${choices.join(" or ")} under ${control.label}` : `“${control.label}”`;
  }
  // The page counts rows from 1, and a line's number says enough.
  const message = renumberRows(error.message, (row) => row + 1).replace(
    / \((row \d+, )?counting from 0\)/g,
    "",
  );
  return { message: reword(message, { option, terms: TERMS }), options };
}

/** A value may be given for one column, as in `types: { day: "text" }`. */
function wordsFor(given: unknown, { choices = [] }: OptionWords): string {
  const value = isPlainObject(given) ? Object.values(given)[0] : given;
  return choices.find(([each]) => keyOf(each) === keyOf(value))?.[1] ?? String(value);
}

function plainMessage(error: unknown): string {
  if (error instanceof RangeError && /alloc|memory/i.test(error.message))
    return "The browser has run out of memory. Use fewer rows or columns, or a smaller model.";
  return error instanceof Error ? error.message : String(error);
}
