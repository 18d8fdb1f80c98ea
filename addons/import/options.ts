import type { OptionRules } from "../../bindings/base/options.js";
import { anyOf, oneOf, orNull, wholeNumber } from "../../bindings/base/rules.js";
import type { Label } from "../../bindings/data/labels.js";
import type { Task } from "../../bindings/data/task.js";
import type { ImportedClassifier, ImportedRegressor } from "../../bindings/models/imported/index.js";
import { distinctLabels, IMPORT_RULES } from "../../bindings/models/imported/options.js";

/** The content of a model's file, as bytes or as text. */
export type ModelFile = Uint8Array | ArrayBuffer | string;

export interface ImportOptions<L extends Label = Label> {
  /**
   * The task that you expect. It is checked against the file, and sets the result's type. Default `null`: the file's.
   */
  task?: Task | null;
  /**
   * A name for each column, in the file's order. Default `null`: the file's own names, and where it has none, columns
   * are matched by position.
   */
  columns?: readonly string[] | null;
  /**
   * For a column of category codes, the text that each of the codes 0, 1, 2… stands for. The model then takes that
   * text. Default: the categories in the file, and where it has none, the model takes the codes.
   */
  categories?: Readonly<Record<string, readonly string[]>>;
  /**
   * The label of each of the classes 0, 1, 2…, as in Python's `classes_`. Default `null`: the file's labels, and where
   * it has none, those numbers.
   */
  classes?: readonly L[] | null;
  /** How many rounds of boosting to keep. Default `"best"`: up to the best iteration if the file has one, or else all. */
  iterations?: number | "best" | "all";
}

/** Opens a library's file. `L` is the type of the labels. */
export interface Importer<File, Extra = unknown> {
  <L extends Label = Label>(
    file: File,
    options: ImportOptions<L> & Extra & ({ task: "classification" } | { classes: readonly L[] }),
  ): ImportedClassifier<L>;
  (file: File, options: ImportOptions & Extra & { task: "regression" }): ImportedRegressor;
  (file: File, options?: ImportOptions & Extra): ImportedClassifier | ImportedRegressor;
}

export const RULES: OptionRules<ImportOptions> = {
  ...IMPORT_RULES,
  classes: [orNull(distinctLabels), null],
  iterations: [anyOf(wholeNumber(1), oneOf("best", "all")), "best"],
};
