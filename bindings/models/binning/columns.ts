// Settles the columns of a table that are to be binned, and the options of each.

import { CoppiceError } from "../../base/errors.js";
import type { Resolved } from "../../base/options.js";
import { show } from "../../base/text.js";
import { positionalNames } from "../../data/column.js";
import type { Features } from "../../data/features.js";
import { ColumnIndex, type ColumnKey } from "../../data/names.js";
import { type Field, learnSchema, Schema } from "../../data/schema.js";
import { SOURCE, type Source } from "../../data/source.js";
import { specialValuesFor, withNamedCategories } from "./given.js";
import { type BinningOptions, type ByColumn, binningOptionsOf } from "./options.js";

export interface TableBinning extends Resolved<BinningOptions> {
  readonly categorical: readonly ColumnKey[];
  readonly byColumn: ByColumn;
  /** Every column, unless this lists some. */
  readonly columns?: readonly ColumnKey[] | null;
}

export interface BinnedColumns {
  readonly schema: Schema;
  readonly features: Features;
  /** By column; `null` for one that is not binned. */
  readonly settings: readonly (Resolved<BinningOptions> | null)[];
}

export function learnColumns(
  source: Source,
  weights: Float64Array | null,
  options: TableBinning,
): BinnedColumns {
  const { byColumn, columns } = options;
  const named = Object.keys(byColumn);
  const names = source.names ?? positionalNames(source.columnCount);
  const index = new ColumnIndex(names);
  const chosen = columns && new Set(columns.map((key) => index.find(key, " Check the option columns.")));
  for (const name of named) {
    const position = index.find(name, " Check the option byColumn.");
    if (!chosen || chosen.has(position)) continue;
    throw new CoppiceError(
      "INVALID_OPTION",
      `byColumn has options for ${show(name)}, but columns leaves it out. Add it there, or drop its options.`,
    );
  }
  const categorical = [...options.categorical, ...named.filter((name) => byColumn[name].categorical)];
  const learned = learnSchema(source, categorical, weights);
  const settings = learned.schema.fields.map((field, j) =>
    !chosen || chosen.has(j) ? columnSettings(field, options) : null,
  );
  return { ...withCategoriesOf(settings, learned, source), settings };
}

/** A column's own options, over those that all columns share. */
export function columnSettings(field: Field, options: TableBinning): Resolved<BinningOptions> {
  const own = Object.hasOwn(options.byColumn, field.name) ? options.byColumn[field.name] : {};
  return binningOptionsOf({
    ...options,
    specialValues: specialValuesFor(field, options.specialValues),
    ...own,
  });
}

/** The columns of `source` once more, if their settings name categories that the schema lacks. */
export function withCategoriesOf(
  settings: BinnedColumns["settings"],
  learned: Omit<BinnedColumns, "settings">,
  source: Source,
): Omit<BinnedColumns, "settings"> {
  const { hasNames, fields: known } = learned.schema;
  const fields = known.map((field, j) => (settings[j] ? withNamedCategories(field, settings[j]) : field));
  if (fields.every((field, j) => field === known[j])) return learned;
  const schema = new Schema({ hasNames, fields });
  return { schema, features: schema.read({ [SOURCE]: source }) };
}
