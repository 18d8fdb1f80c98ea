// The first pass over the files. It settles what every sample must share: the schema and the classes.

import { CoppiceError } from "../../../bindings/base/errors.js";
import { showList } from "../../../bindings/base/text.js";
import { type Column, columnValues, settled } from "../../../bindings/data/column.js";
import type { Field } from "../../../bindings/data/field.js";
import { checkSpellingCounts, type Label, readClasses } from "../../../bindings/data/labels.js";
import { ColumnIndex } from "../../../bindings/data/names.js";
import { readNumbers } from "../../../bindings/data/numbers.js";
import { findCategorical, type SavedSchema } from "../../../bindings/data/schema.js";
import { SOURCE, sourceColumn } from "../../../bindings/data/source.js";
import type { Table } from "../../../bindings/data/table.js";
import type { Forest } from "../../../bindings/models/ensembles/forest.js";
import { addCount, ColumnSurvey } from "./column-survey.js";
import { type FileFacts, type FileHost, type Reading, readFile } from "./reading.js";

export interface SurveyInput {
  /** Unfitted. It gives the task, and the option `categorical`. */
  readonly forest: Forest;
  readonly paths: readonly string[];
  readonly reading: Reading;
}

export interface Survey {
  readonly files: readonly FileFacts[];
  readonly schema: SavedSchema;
  /** Without categories, as `classes` has them all. */
  readonly target: Field;
  /** Empty for regression. */
  readonly classes: readonly Label[];
}

export async function surveyFiles({ forest, paths, reading }: SurveyInput, host: FileHost): Promise<Survey> {
  // A wrong path is found before any time goes into the others.
  for (const path of paths) await host.locate(path);
  const surveyor = new Surveyor(forest, reading.target);
  const files: FileFacts[] = [];
  const names = new Set<string>();
  const onNames = (own: readonly string[]): void => {
    for (const name of own) names.add(name);
  };
  for (const path of paths)
    files.push(await readFile(path, reading, host, { onNames }, (part) => surveyor.add(part, path)));
  const known = new ColumnIndex([...names]);
  for (const name of reading.drop) known.find(name, " Check the option drop.");
  if (files.every(({ rowCount }) => rowCount === 0))
    throw new CoppiceError("TOO_FEW_ROWS", "The files have no row with a target. Pass at least one.");
  return { files, ...surveyor.finish() };
}

class Surveyor {
  readonly #target: ColumnSurvey;
  readonly #labelCounts = new Map<Label, number>();
  #features: ColumnSurvey[] = [];
  #categorical = new Set<number>();

  constructor(
    private readonly forest: Forest,
    target: string,
  ) {
    this.#target = new ColumnSurvey(target);
  }

  add(part: Table, path: string): void {
    const source = this.#featuresOf(part)[SOURCE];
    this.#features.forEach((survey, j) => {
      survey.add(sourceColumn(source, j, survey.name, this.#categorical.has(j) ? "text" : undefined), path);
    });
    const target = sourceColumn(part.select(this.#target.name)[SOURCE], 0, this.#target.name);
    this.#target.add(target, path);
    // For regression the numbers are not needed. Reading them refuses a target that holds anything else.
    if (this.forest.task === "classification") this.#countLabels(settled(target));
    else if (!target.unsettled) readNumbers(target.type === "number" ? target.values : columnValues(target));
  }

  finish(): Omit<Survey, "files"> {
    const counts = this.#labelCounts;
    const classes = counts.size > 0 ? this.#classes() : [];
    checkSpellingCounts(
      classes,
      Float64Array.from(classes, (label) => counts.get(label) as number),
    );
    return {
      schema: { hasNames: true, fields: this.#features.map((survey) => survey.field()) },
      target: { ...this.#target.field(), categories: [], pooled: false },
      classes,
    };
  }

  /** The columns other than the target, in the order of the first file. */
  #featuresOf(part: Table): Table {
    const { names } = part.drop(this.#target.name);
    if (this.#features.length === 0) {
      if (names.length === 0)
        throw new CoppiceError("INVALID_INPUT", "There is no column beside the target.");
      this.#features = names.map((name) => new ColumnSurvey(name));
      this.#categorical = findCategorical(names, this.forest.options.categorical);
    }
    const expected = new Set(this.#features.map(({ name }) => name));
    const extra = names.filter((name) => !expected.has(name));
    if (extra.length === 0) return part.select([...expected]);
    throw new CoppiceError(
      "SHAPE_MISMATCH",
      `This file has ${showList(extra)}, which the first file lacks. Give all the same columns, or use the option drop.`,
    );
  }

  #countLabels(target: Column): void {
    const counts = this.#labelCounts;
    const known = counts.size;
    for (const label of columnValues(target) as Iterable<Label>) addCount(counts, label, 1);
    // A target that is no list of classes is refused in the first part that shows it.
    if (counts.size > known) this.#classes();
  }

  #classes(): readonly Label[] {
    return readClasses([...this.#labelCounts.keys()], this.#labelCounts.size).classes;
  }
}
