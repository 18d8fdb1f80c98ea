import { CoppiceError } from "../../base/errors.js";
import type { OptionRules } from "../../base/options.js";
import { aBoolean, aFiniteNumber, anyOf, arrayOf, oneOf, rule } from "../../base/rules.js";
import type { Column, ColumnType } from "../../data/column.js";
import { textColumn } from "../../data/convert.js";
import { aSavedSchema } from "../../data/saved-rules.js";
import { Schema } from "../../data/schema.js";
import type { Table, TableInput } from "../../data/table.js";
import { countByThreshold } from "../../metrics/thresholds.js";
import type { SavedState } from "../../persistence/snapshot.js";
import type { TableState } from "../base/estimator.js";
import { measureColumns } from "../linear/moments.js";
import { ColumnTransformer, featuresOf } from "./transformer.js";

export interface SimpleImputerOptions {
  /** What to fill in. Under `"mean"`, the default, and `"median"`, text and booleans get their commonest value. */
  strategy?: "mean" | "median" | "most_frequent" | "constant";
  /** For `"constant"`: the value for the columns of its own type. Others get 0, `"missing_value"` or `false`. */
  fillValue?: number | string | boolean | null;
  /** Adds a boolean column, such as `"Age missing"`, after each column with missing values in `fit`. Default `false`. */
  addIndicator?: boolean;
}

/** Text for a text column, and otherwise the number that a table stores. */
type Fill = number | string;

interface ImputerState extends TableState {
  readonly fills: readonly Fill[];
  readonly hadMissing: readonly boolean[];
}

const aText = rule<string>(
  "a string that is not empty",
  (value) => typeof value === "string" && value !== "",
);

const RULES: OptionRules<SimpleImputerOptions> = {
  strategy: [oneOf("mean", "median", "most_frequent", "constant"), "mean"],
  fillValue: [anyOf(aFiniteNumber, aText, oneOf(true, false, null)), null],
  addIndicator: [aBoolean, false],
};

/**
 * Fills missing values with a value learned from each column. Trees need no imputing.
 *
 * @example new SimpleImputer().fitTransform([[1], [null], [3]]).numbers(0); // Float64Array [1, 2, 3]
 */
export class SimpleImputer extends ColumnTransformer<SimpleImputerOptions, ImputerState> {
  /** @internal */
  static readonly kind = "SimpleImputer";

  constructor(options?: SimpleImputerOptions) {
    super(RULES, options);
    if (this.options.fillValue === null || this.options.strategy === "constant") return;
    throw new CoppiceError("INVALID_OPTION", 'SimpleImputer: fillValue needs strategy: "constant".');
  }

  /** What fills each column's missing values. */
  get statistics(): (number | string | boolean | Date)[] {
    const { schema, fills } = this.state;
    return schema.fields.map(({ type }, j) => {
      if (type === "boolean") return fills[j] === 1;
      return type === "date" ? new Date(fills[j]) : fills[j];
    });
  }

  transform(X: TableInput): Table {
    const { fills, hadMissing } = this.state;
    return this.mapColumns(X, (column, j) => {
      if (!this.options.addIndicator || !hadMissing[j]) return filled(column, fills[j]);
      const values = column.values.map((value) => Number(Number.isNaN(value)));
      return [
        filled(column, fills[j]),
        { name: `${column.name} missing`, type: "boolean", values, categories: [] },
      ];
    });
  }

  protected learn(schema: Schema, columns: readonly Column[], weights: Float64Array | null): ImputerState {
    const { strategy, fillValue } = this.options;
    const { means, firstMissingRows } = measureColumns(featuresOf(columns), weights);
    const fills = columns.map(({ type, values, categories }, j): Fill => {
      if (strategy === "constant") return constantFor(type, fillValue);
      const isOrdered = type === "number" || type === "date";
      const summarise = strategy === "median" && isOrdered ? median : mode;
      const value = strategy === "mean" && isOrdered ? means[j] : summarise(distribution(values, weights));
      if (Number.isNaN(value)) return constantFor(type, null);
      return type === "text" ? categories[value] : type === "date" ? Math.round(value) : value;
    });
    return { schema, fills, hadMissing: Array.from(firstMissingRows, (row) => row >= 0) };
  }

  protected saveState({ schema, fills, hadMissing }: ImputerState): object {
    // Files of format 1 have it under this name.
    return { schema: schema.save(), fills, hadGaps: hadMissing };
  }

  protected loadState(saved: SavedState): ImputerState {
    const schema = new Schema(saved.get("schema", aSavedSchema));
    const fills = saved.get("fills", arrayOf(anyOf(aFiniteNumber, aText)));
    const hadMissing = saved.get("hadGaps", arrayOf(aBoolean));
    const rules = { text: aText, boolean: oneOf(0, 1), number: aFiniteNumber, date: aFiniteNumber };
    saved.require(
      schema.fields.every(({ type }, j) => j < hadMissing.length && rules[type].accepts(fills[j])),
      "its fill values do not match its columns",
    );
    return { schema, fills, hadMissing };
  }
}

function constantFor(type: ColumnType, fillValue: number | string | boolean | null): Fill {
  if (type === "text") return typeof fillValue === "string" ? fillValue : "missing_value";
  return typeof fillValue === (type === "boolean" ? "boolean" : "number") ? Number(fillValue) : 0;
}

/** A column's distinct values, highest first, and the weight at or above each. */
interface Distribution {
  readonly values: Float64Array;
  readonly reached: Float64Array;
}

function distribution(values: Float64Array, weights: Float64Array | null): Distribution {
  const counted = values.map((value, row) => (Number.isNaN(value) ? 0 : (weights?.[row] ?? 1)));
  const { thresholds, truePositives } = countByThreshold(values, new Int32Array(values.length), 0, counted);
  return { values: thresholds, reached: truePositives };
}

/** `NaN` for an empty column. */
function median({ values, reached }: Distribution): number {
  const half = reached[reached.length - 1] / 2;
  const upper = values[reached.findIndex((weight) => weight >= half)];
  const lower = values[reached.findIndex((weight) => weight > half)];
  return upper / 2 + lower / 2;
}

/** The lowest of the commonest values, or `NaN` for an empty column. */
function mode({ values, reached }: Distribution): number {
  const weightAt = (i: number): number => reached[i] - (i > 0 ? reached[i - 1] : 0);
  let best = 0;
  for (let i = 1; i < values.length; i++) if (weightAt(i) >= weightAt(best)) best = i;
  return values[best] ?? Number.NaN;
}

function filled(column: Column, fill: Fill): Column {
  const { name, values, categories } = column;
  if (typeof fill === "number")
    return { ...column, values: values.map((value) => (Number.isNaN(value) ? fill : value)) };
  const texts = categories.includes(fill) ? categories : [...categories, fill];
  return textColumn(name, filled(column, texts.indexOf(fill)).values, texts);
}
