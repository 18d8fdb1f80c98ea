// What a model remembers of the columns it was fitted on, and how later input is matched to them.

import { CoppiceError } from "../base/errors.js";
import { arrayOf } from "../base/rules.js";
import { type Column, positionalNames, settled } from "./column.js";
import { ColumnFeatures, DenseFeatures, type Features, LoneRow } from "./features.js";
import { type Field, learnField, plainField } from "./field.js";
import { FieldReader } from "./field-reader.js";
import { isRecord, toSource } from "./forms.js";
import { isList } from "./list.js";
import { matchColumns } from "./match.js";
import { aColumnKey, ColumnIndex, type ColumnKey } from "./names.js";
import { type Source, sourceColumn } from "./source.js";
import { checkOneNotation, type Pass } from "./value-reader.js";

export { type Field, plainField };

export interface SavedSchema {
  readonly hasNames: boolean;
  readonly fields: readonly Field[];
}

/** The `categorical` option: columns of numeric codes that are to be read as text. */
export const CATEGORICAL = [arrayOf(aColumnKey), []] as const;

/** The positions of the columns that the `categorical` option lists. */
export function findCategorical(names: readonly string[], categorical: readonly ColumnKey[]): Set<number> {
  const index = new ColumnIndex(names);
  return new Set(categorical.map((key) => index.find(key, " Check the option categorical.")));
}

export class Schema implements SavedSchema {
  readonly hasNames: boolean;
  readonly fields: readonly Field[];
  readonly names: readonly string[];
  readonly #readers: readonly FieldReader[];
  readonly #takesNumbers: boolean;
  readonly #trainingNames: readonly string[];

  /** `trainingNames` is for a schema of some columns only, which must then be matched by name. */
  constructor({ hasNames, fields }: SavedSchema, trainingNames?: readonly string[]) {
    this.hasNames = hasNames;
    this.fields = fields;
    this.names = Object.freeze(fields.map(({ name }) => name));
    this.#trainingNames = trainingNames ?? this.names;
    this.#readers = fields.map((field) => new FieldReader(field));
    this.#takesNumbers = this.#readers.every(({ takesNumbers }) => takesNumbers);
  }

  /** `X` as numbers, in the fitted columns' order. */
  read(X: unknown): Features {
    const lone = Array.isArray(X) && X.length === 1 ? this.#readLoneRow(X[0]) : undefined;
    if (lone) return lone;
    const source = toSource(X);
    const isInOrder = this.#takesNumbers && source.columnCount === this.fields.length;
    const dense = isInOrder ? source.dense?.() : undefined;
    if (dense) return new DenseFeatures(this.names, source.rowCount, dense);
    return this.encode(this.#match(source), source.rowCount);
  }

  /**
   * The columns of `source` with the fitted names, order and types, and their unseen categories. The parts of one file
   * share `passes`, so that they are held to one notation.
   */
  readColumns(source: Source, passes?: Pass[]): Column[] {
    return this.#match(source, passes).map((column, j) => this.#readers[j].respell(column));
  }

  save(): SavedSchema {
    return { hasNames: this.hasNames, fields: this.fields };
  }

  /** Gives up on anything but a row whose cells all suit their fields. The general way then converts or explains. */
  #readLoneRow(row: unknown): LoneRow | undefined {
    const { fields } = this;
    const isByPosition = isList(row);
    if (isByPosition ? row.length !== fields.length : !(this.hasNames && isRecord(row))) return undefined;
    const cells = new Array<number>(fields.length);
    let hasMissing = false;
    for (let j = 0; j < fields.length; j++) {
      const { name } = fields[j];
      const reader = this.#readers[j];
      if (!isByPosition && !Object.hasOwn(row as object, name)) return undefined;
      const cell = isByPosition ? row[j] : (row as Record<string, unknown>)[name];
      const value = reader.takesNumbers && typeof cell === "number" ? cell : reader.encodeCell(cell);
      if (value === undefined || Math.abs(value) === Number.POSITIVE_INFINITY) return undefined;
      hasMissing ||= Number.isNaN(value);
      cells[j] = value;
    }
    return new LoneRow(this.names, cells, hasMissing);
  }

  #match(source: Source, passes: Pass[] = []): Column[] {
    const inputOf =
      source.rowCount === 0 ? () => [] : matchColumns(this.#trainingNames, this.hasNames, source);
    const columns = this.#readers.map((reader, j) => reader.read(inputOf(this.fields[j], j), passes));
    checkOneNotation(passes);
    return columns;
  }

  /** `columns`, which have the fitted types and order, as numbers. */
  encode(columns: readonly Column[], rowCount: number): Features {
    const encoded = columns.map((column, j) => this.#readers[j].encode(column));
    return new ColumnFeatures(this.names, rowCount, encoded);
  }
}

/** Settles the columns of training data. `source` comes from `trainingSource`. */
export function learnSchema(
  source: Source,
  categorical: readonly ColumnKey[] = [],
  weights: Float64Array | null = null,
): { schema: Schema; features: Features } {
  const names = source.names ?? positionalNames(source.columnCount);
  const hasNames = source.names !== null;
  const coded = findCategorical(names, categorical);
  const dense = coded.size === 0 ? source.dense?.() : undefined;
  if (dense) {
    const fields = names.map((name) => plainField(name, "number"));
    return {
      schema: new Schema({ hasNames, fields }),
      features: new DenseFeatures(names, source.rowCount, dense),
    };
  }
  const columns = names.map((name, j) =>
    settled(sourceColumn(source, j, name, coded.has(j) ? "text" : undefined)),
  );
  const fields = columns.map((column) => learnField(column, hasNames, weights));
  const schema = new Schema({ hasNames, fields });
  return { schema, features: schema.encode(columns, source.rowCount) };
}

/** Recognises `X` and checks that there is something to learn from. */
export function trainingSource(X: unknown): Source {
  const source = toSource(X);
  if (source.rowCount === 0) throw new CoppiceError("TOO_FEW_ROWS", "X has no rows. Pass at least one.");
  if (source.columnCount === 0)
    throw new CoppiceError("INVALID_INPUT", "X has no columns. Pass at least one.");
  return source;
}
