import type { OptionRules } from "../../base/options.js";
import { aBoolean } from "../../base/rules.js";
import { type Column, numberColumn } from "../../data/column.js";
import { aSavedSchema } from "../../data/saved-rules.js";
import { Schema } from "../../data/schema.js";
import type { Table, TableInput } from "../../data/table.js";
import { finiteNumbers, type SavedState } from "../../persistence/snapshot.js";
import { kernelArray } from "../../runtime/kernel-array.js";
import type { TableState } from "../base/estimator.js";
import { measureColumns } from "../linear/moments.js";
import { ColumnTransformer, featuresOf } from "./transformer.js";

export interface StandardScalerOptions {
  /** Subtracts each column's mean. Default `true`. */
  withMean?: boolean;
  /** Divides by each column's standard deviation. Default `true`. */
  withStd?: boolean;
}

interface ScalerState extends TableState {
  readonly means: Float64Array;
  readonly scales: Float64Array;
}

const RULES: OptionRules<StandardScalerOptions> = { withMean: [aBoolean, true], withStd: [aBoolean, true] };

/**
 * Gives each column of numbers or dates a mean of 0 and a standard deviation of 1. Text, booleans and missing
 * values pass through. Trees need no scaling.
 *
 * @example new StandardScaler().fitTransform([[1], [3]]).numbers(0); // Float64Array [-1, 1]
 */
export class StandardScaler extends ColumnTransformer<StandardScalerOptions, ScalerState> {
  /** @internal */
  static readonly kind = "StandardScaler";

  constructor(options?: StandardScalerOptions) {
    super(RULES, options);
  }

  /** What is subtracted from each column. */
  get mean(): Float64Array {
    return this.state.means.slice();
  }

  /** What each column is divided by: 1 where it is constant. */
  get scale(): Float64Array {
    return this.state.scales.slice();
  }

  transform(X: TableInput): Table {
    const { means, scales } = this.state;
    return this.mapColumns(X, (column, j) =>
      isScaled(column)
        ? numberColumn(column.name, convert("standardizeColumn", column, means[j], scales[j]))
        : column,
    );
  }

  /** Scaled columns in their original units. */
  inverseTransform(X: TableInput): Table {
    const { schema, means, scales } = this.state;
    const { hasNames, fields } = schema;
    const scaled = fields.map((field) =>
      isScaled(field) ? { ...field, type: "number" as const, notation: {} } : field,
    );
    const restore = (column: Column, j: number): Column => {
      if (!isScaled(column)) return column;
      const { type, notation } = fields[j];
      const values = convert("restoreColumn", column, means[j], scales[j]);
      return { ...column, type, notation, values: type === "date" ? values.map(Math.round) : values };
    };
    return this.mapColumns(X, restore, new Schema({ hasNames, fields: scaled }));
  }

  protected learn(schema: Schema, columns: readonly Column[], weights: Float64Array | null): ScalerState {
    const { withMean, withStd } = this.options;
    const { means, deviations } = measureColumns(featuresOf(columns), weights);
    return {
      schema,
      means: means.map((mean, j) => (withMean && isScaled(columns[j]) ? mean : 0)),
      scales: deviations.map((deviation, j) => (withStd && isScaled(columns[j]) && deviation) || 1),
    };
  }

  protected saveState({ schema, means, scales }: ScalerState): object {
    return { schema: schema.save(), means, scales };
  }

  protected loadState(saved: SavedState): ScalerState {
    const schema = new Schema(saved.get("schema", aSavedSchema));
    const scales = saved.get("scales", finiteNumbers(schema.names.length));
    saved.require(
      scales.every((scale) => scale > 0),
      "a scale is not positive",
    );
    return { schema, means: saved.get("means", finiteNumbers(schema.names.length)), scales };
  }
}

function convert(
  kernel: "standardizeColumn" | "restoreColumn",
  { values }: Column,
  mean: number,
  scale: number,
): Float64Array {
  return kernelArray(Float64Array, values.length, (into, space, kernels) =>
    kernels[kernel](space.put(values), values.length, mean, scale, into),
  );
}

export function isScaled({ type }: Pick<Column, "type">): boolean {
  return type === "number" || type === "date";
}
