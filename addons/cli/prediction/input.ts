// Reads each part of a file as the model's columns, so that the parts together give what the whole file would.

import { foldText, show, showList } from "../../../bindings/base/text.js";
import { type Column, columnValues } from "../../../bindings/data/column.js";
import { ColumnIndex } from "../../../bindings/data/names.js";
import type { Schema } from "../../../bindings/data/schema.js";
import { SOURCE } from "../../../bindings/data/source.js";
import { hasNames, Table } from "../../../bindings/data/table.js";
import type { Pass } from "../../../bindings/data/value-reader.js";
import { cellsOf } from "../../../bindings/data/written.js";
import type { Component } from "../../../bindings/models/base/component.js";
import { TableModel, type TableState } from "../../../bindings/models/base/estimator.js";
import { stateOf } from "../../../bindings/models/base/model.js";
import { TreeBinner } from "../../../bindings/models/binning/tree-binner.js";
import { neededSchema } from "../../../bindings/workflows/validation/workflow.js";
import type { OutputColumn } from "../../csv/write.js";
import { misuse } from "../wording.js";
import { makesNoPredictions } from "./answers.js";

/** The columns to read. Reasons and intervals need them all, also those that a selector dropped. */
export function inputSchema(model: Component, needsAll: boolean): Schema {
  if (!(model instanceof TableModel || model instanceof TreeBinner)) throw makesNoPredictions(model);
  return needsAll ? stateOf<TableState>(model).schema : neededSchema(model);
}

export class ModelInput {
  readonly #folds: ReadonlySet<string>;
  /** What earlier parts showed of the file's notation. */
  #passes: Pass[] = [];
  /** The text columns that have had none of the model's categories so far, each with its first text. */
  readonly #unmatched = new Map<number, string | undefined>();

  /** `kept` names the columns that are copied to the output. */
  constructor(
    private readonly schema: Schema,
    private readonly kept: readonly string[] | "all",
  ) {
    this.#folds = new Set(schema.names.map(fold));
    // If training pooled rare values that may have been codes, unknown codes are to be expected.
    schema.fields.forEach((field, j) => {
      if (field.categories.length > 0 && (field.poolsWords ?? !field.pooled))
        this.#unmatched.set(j, undefined);
    });
  }

  /** Whether a column of the file may be one of the model's, or is to be copied. Without names, any may. */
  get needs(): ((name: string) => boolean) | undefined {
    const { schema, kept } = this;
    if (!schema.hasNames) return undefined;
    return (name) => kept === "all" || kept.includes(name) || this.#folds.has(fold(name));
  }

  /** Checks the file's names before any row is read. */
  readonly onNames = (names: readonly string[]): void => {
    const index = new ColumnIndex(names);
    for (const name of this.kept === "all" ? [] : this.kept) index.find(name, " Check --keep.");
  };

  features(part: Table): Table {
    const { schema } = this;
    // A model that was fitted on a file without a header knows its columns as x0, x1 and so on. `select` makes those real names.
    const hasPositionalNames =
      !hasNames(part) && schema.hasNames && schema.names.every((name) => part.names.includes(name));
    if (!schema.hasNames && part.names.length !== schema.names.length) {
      throw misuse(
        `The model has ${schema.names.length} columns without names, and the file has ${part.names.length}. ` +
          "List the model's columns in order with --columns.",
      );
    }
    const columns = schema.readColumns(
      (hasPositionalNames ? part.select(part.names) : part)[SOURCE],
      this.#passes,
    );
    this.#passes = firstOfEachKind(this.#passes);
    for (const [j, first] of this.#unmatched) {
      const known = new Set(schema.fields[j].categories);
      if (columns[j].categories.some((text) => known.has(text))) this.#unmatched.delete(j);
      else this.#unmatched.set(j, first ?? columns[j].categories[0]);
    }
    return new Table(columns, part.rowCount, schema.hasNames);
  }

  /** No single cell tells a new category from a known one in another form, but a whole column of them is suspect. */
  warnings(): string[] {
    return [...this.#unmatched].flatMap(([j, text]) => {
      const { name, categories } = this.schema.fields[j];
      return text === undefined
        ? []
        : `Column ${show(name)} has texts such as ${show(text)}, and none of the model's: ${showList(categories)}. ` +
            "All were taken as unseen. If they stand for the model's, write them as it does.";
    });
  }

  /** The columns to copy: as they were written, or for JSON as values. */
  copied(part: Table, asValues: boolean): OutputColumn[] {
    const columns = (this.kept === "all" ? part : part.select(this.kept))[SOURCE]
      .columns as readonly Column[];
    return columns.map((column) => ({
      name: column.name,
      cells: asValues ? columnValues(column) : cellsOf(column),
    }));
  }
}

/** Names that `Schema` would match have the same fold. */
function fold(name: string): string {
  return foldText(name).replaceAll("_", "");
}

/** Keeps the list short. The check of notation needs only one pass with each combination of findings. */
function firstOfEachKind(passes: readonly Pass[]): Pass[] {
  const kinds = new Map<string, Pass>();
  for (const pass of passes) {
    const kind = [pass.choice, pass.assumed === undefined, pass.foreign === undefined].join();
    if (!kinds.has(kind)) kinds.set(kind, pass);
  }
  return [...kinds.values()];
}
