// What a model remembers of the columns it was fitted on, and how later input is matched to them.

import { CoppiceError } from "../base/errors.js";
import { aBoolean, arrayOf, aString, oneOf, type Rule, rule, shape } from "../base/rules.js";
import { counted } from "../base/text.js";
import { type Categories, CategoryIndex, chooseCategories } from "./categories.js";
import { type CellReader, READERS, readText } from "./cells.js";
import { type Column, type ColumnType, positionalNames, recode } from "./column.js";
import type { DurationFormat } from "./durations.js";
import { ColumnFeatures, DenseFeatures, type Features, LoneRow } from "./features.js";
import { durationColumn, durationReader } from "./infer.js";
import { LIMITS } from "./limits.js";
import { isList } from "./list.js";
import { aColumnKey, ColumnIndex, type ColumnKey } from "./names.js";
import { isRecord, type Source, sourceColumn, toSource } from "./source.js";
import { aColumnType, Table } from "./table.js";

/** A fitted column. A text column's values are indices into `categories`, or its length for any other text. */
export interface Field extends Categories {
  readonly name: string;
  readonly type: ColumnType;
  /** How to read a duration in a column of minutes; `null` where it was not fitted on durations. */
  readonly durations: DurationFormat | null;
}

/** A field that is not text, and was not written as durations. */
export function plainField(name: string, type: ColumnType): Field {
  return { name, type, durations: null, categories: [], pooled: false };
}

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

const aSchemaShape = shape<SavedSchema>({
  hasNames: aBoolean,
  fields: arrayOf(
    shape<Field>({
      name: aString,
      type: aColumnType,
      durations: oneOf("m:ss", "h:mm", null),
      categories: arrayOf(aString),
      pooled: aBoolean,
    }),
  ),
});

export const aSavedSchema: Rule<SavedSchema> = rule(
  "a list of distinct, typed columns",
  (value) =>
    aSchemaShape.accepts(value) &&
    value.fields.length > 0 &&
    new Set(value.fields.map(({ name }) => name)).size === value.fields.length &&
    value.fields.every(
      ({ type, durations, categories }) =>
        (durations === null || type === "number") &&
        categories.length <= (type === "text" ? LIMITS.categories : 0) &&
        categories.every((text, k) => k === 0 || categories[k - 1] < text),
    ),
);

export class Schema implements SavedSchema {
  readonly hasNames: boolean;
  readonly fields: readonly Field[];
  readonly names: readonly string[];
  readonly #categoryIndices: (CategoryIndex | undefined)[];
  readonly #readers: CellReader[];
  readonly #takesNumbers: boolean;

  constructor({ hasNames, fields }: SavedSchema) {
    this.hasNames = hasNames;
    this.fields = fields;
    this.names = Object.freeze(fields.map(({ name }) => name));
    this.#categoryIndices = fields.map(({ type, categories }) =>
      type === "text" ? new CategoryIndex(categories) : undefined,
    );
    this.#readers = fields.map(({ type, durations }, j) => {
      if (type === "text") return categoryReader(this.#categoryIndices[j] as CategoryIndex);
      return durations ? durationReader(durations) : READERS[type];
    });
    this.#takesNumbers = fields.every(({ type }) => type === "number" || type === "date");
  }

  /** Settles the columns of training data. `source` comes from `trainingSource`. */
  static learn(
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
    const columns = names.map((name, j) => sourceColumn(source, j, name, coded.has(j) ? "text" : undefined));
    const fields = columns.map((column) => ({
      ...plainField(column.name, column.type),
      durations: (column.type === "number" && column.durations) || null,
      ...(column.type === "text" && chooseCategories(column, weights)),
    }));
    const schema = new Schema({ hasNames, fields });
    return { schema, features: schema.#encode(columns, source.rowCount) };
  }

  /** `X` as numbers, in the fitted columns' order. */
  read(X: unknown): Features {
    const lone = Array.isArray(X) && X.length === 1 ? this.#readLoneRow(X[0]) : undefined;
    if (lone) return lone;
    const source = toSource(X);
    const isInOrder = this.#takesNumbers && source.columnCount === this.fields.length;
    const dense = isInOrder ? source.dense?.() : undefined;
    if (dense) return new DenseFeatures(this.names, source.rowCount, dense);
    return this.#encode(this.#match(source), source.rowCount);
  }

  /** `X` as a table with the fitted names, order and types, and all its own categories. It may borrow from `X`. */
  conform(X: unknown): Table {
    const source = toSource(X);
    return new Table(this.#match(source), source.rowCount, this.hasNames);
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
    let hasGaps = false;
    for (let j = 0; j < fields.length; j++) {
      const { name, type } = fields[j];
      if (!isByPosition && !Object.hasOwn(row as object, name)) return undefined;
      const cell = isByPosition ? row[j] : (row as Record<string, unknown>)[name];
      const value = type === "number" && typeof cell === "number" ? cell : this.#readers[j](cell);
      if (value === undefined || Math.abs(value) === Number.POSITIVE_INFINITY) return undefined;
      hasGaps ||= Number.isNaN(value);
      cells[j] = value;
    }
    return new LoneRow(this.names, cells, hasGaps);
  }

  #match(source: Source): Column[] {
    if (source.rowCount === 0) {
      return this.fields.map(({ name, type }) => ({
        name,
        type,
        values: new Float64Array(),
        categories: [],
      }));
    }
    const index = this.hasNames && source.names ? new ColumnIndex(source.names) : undefined;
    if (!index && source.columnCount !== this.fields.length) {
      throw new CoppiceError(
        "SHAPE_MISMATCH",
        `X has ${counted(source.columnCount, "column")}, but the model was fitted on ${this.fields.length}. ` +
          "Without names on both sides, columns are matched by position.",
      );
    }
    const advice =
      " The model was fitted on it. If it is the target, drop it from X and fit again; if it is unknown, write null.";
    return this.fields.map(({ name, type, durations }, j) => {
      const position = index?.find(name, advice) ?? j;
      return durations && source.columns?.[position].type !== "number"
        ? durationColumn(name, source.cells(position), durations)
        : sourceColumn(source, position, name, type);
    });
  }

  #encode(columns: readonly Column[], rowCount: number): Features {
    const encoded = columns.map(({ values, categories }, j) => {
      const index = this.#categoryIndices[j];
      if (!index) return values;
      return recode(
        values,
        categories.map((text) => index.find(text)),
      );
    });
    return new ColumnFeatures(this.names, rowCount, encoded);
  }
}

function categoryReader(index: CategoryIndex): CellReader {
  return (cell) => {
    const text = readText(cell);
    return text === null ? Number.NaN : text === undefined ? undefined : index.find(text);
  };
}

/** Recognises `X` and checks that there is something to learn from. */
export function trainingSource(X: unknown): Source {
  const source = toSource(X);
  if (source.rowCount === 0) throw new CoppiceError("TOO_FEW_ROWS", "X has no rows. Pass at least one.");
  if (source.columnCount === 0)
    throw new CoppiceError("INVALID_INPUT", "X has no columns. Pass at least one.");
  return source;
}
