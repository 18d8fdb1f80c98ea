import { concatenate } from "../../base/arrays.js";
import { CoppiceError } from "../../base/errors.js";
import { type OptionRules, RANDOM_STATE, type Resolved } from "../../base/options.js";
import { Random } from "../../base/random.js";
import { aBoolean } from "../../base/rules.js";
import { counted, show } from "../../base/text.js";
import type { Column } from "../../data/column.js";
import { checkFinite } from "../../data/features.js";
import { checkSpellings, type Label, readClasses, type Target } from "../../data/labels.js";
import { checkTableSize } from "../../data/limits.js";
import { takeRows } from "../../data/list.js";
import type { ColumnKey } from "../../data/names.js";
import { rowsByIndex } from "../../data/rows.js";
import { CATEGORICAL, findCategorical, trainingSource } from "../../data/schema.js";
import { columnsOf, hasNames, Table, type TableInput } from "../../data/table.js";
import type { ClassSizes } from "../base/self-scoring.js";
import { axesOf, type Variable } from "./axes.js";
import { type Growth, NeighborSearch } from "./neighbor-search.js";
import { nameRare, poolRare } from "./rare-categories.js";
import { type LabelOf, type Resampled, Sampler } from "./sampler.js";
import { aSamplingStrategy, rowsToAdd, type SamplingStrategy } from "./strategy.js";
import { appendSyntheticRows, type Parents } from "./synthetic-rows.js";

/** The options that `SMOTE`, `BorderlineSMOTE` and `ADASYN` share. */
export interface OversamplerOptions {
  /** Which classes grow, and how far. Default `"auto"`: every class, to the size of the largest. */
  samplingStrategy?: SamplingStrategy;
  /** Standardises the columns to find neighbours, so that their units do not matter. Default `true`. */
  standardize?: boolean;
  /** Columns of numeric codes, which like text and booleans are never blended. Default none. */
  categorical?: readonly ColumnKey[];
  /** The seed. Default 0. */
  randomState?: number;
}

export const OVERSAMPLER_RULES: OptionRules<OversamplerOptions> = {
  samplingStrategy: [aSamplingStrategy, "auto"],
  standardize: [aBoolean, true],
  categorical: CATEGORICAL,
  randomState: RANDOM_STATE,
};

/** A sampler that puts new rows between existing ones. Its subclasses choose between which. */
export abstract class Oversampler<Options extends OversamplerOptions> extends Sampler<Options> {
  /** @internal The parents of the new rows, for each growing class. */
  protected abstract chooseParents(search: NeighborSearch): Parents[];

  fitResample<Y extends Target>(X: TableInput, y: Y): Resampled<LabelOf<Y>> {
    const { samplingStrategy, standardize, categorical, randomState } = this
      .options as Resolved<OversamplerOptions>;
    const table = Table.from(X);
    trainingSource(table);
    const variables = readVariables(table, categorical);
    const { classes, indices } = readClasses<LabelOf<Y>>(y, table.rowCount);
    checkSpellings(classes, indices);
    const growths = this.#findGrowths(samplingStrategy, classes, indices);
    const rowCount = growths.reduce((sum, { added }) => sum + added, table.rowCount);
    checkTableSize(rowCount, variables.length);

    const random = new Random(randomState, this.kind);
    const search = new NeighborSearch(this.kind, axesOf(variables, standardize), indices, growths, random);
    const parents = growths.length === 0 ? [] : this.chooseParents(search);
    const extended = appendSyntheticRows(variables, indices, parents, random);
    const columns = columnsOf(table).map((column, j) => withNewRows(column, extended[j]));
    const newIndices = growths.map(({ rows, added }) => new Int32Array(added).fill(indices[rows[0]]));
    const labels = takeRows(classes, concatenate([indices, ...newIndices]));
    return { X: new Table(columns, rowCount, hasNames(table)), y: labels };
  }

  /** @internal */
  sizesAfter({ classes, sizes }: ClassSizes): number[] {
    const { samplingStrategy } = this.options as Resolved<OversamplerOptions>;
    return rowsToAdd(samplingStrategy, classes, sizes).map((added, k) => sizes[k] + added);
  }

  #findGrowths<L extends Label>(
    strategy: SamplingStrategy,
    classes: readonly L[],
    indices: Int32Array,
  ): Growth<L>[] {
    if (classes.length < 2) {
      throw new CoppiceError(
        "INVALID_TARGET",
        `${this.kind} needs two classes or more, but y has ${counted(indices.length, "row")} of ${show(classes[0])} alone.`,
      );
    }
    const members = rowsByIndex(indices, classes.length);
    const sizes = members.map(({ length }) => length);
    return rowsToAdd(strategy, classes, sizes).flatMap((added, index) =>
      added > 0 ? [{ label: classes[index], rows: Int32Array.from(members[index]), added }] : [],
    );
  }
}

function readVariables(table: Table, categorical: readonly ColumnKey[]): Variable[] {
  const coded = findCategorical(table.names, categorical);
  return columnsOf(table).map((column, j) => {
    const { name, type, values } = column;
    checkFinite(name, values);
    if (type === "text") return { values: poolRare(column), isCategorical: true };
    return { values, isCategorical: type === "boolean" || coded.has(j) };
  });
}

/** The original rows get back their rare categories. New dates are whole milliseconds. */
function withNewRows(column: Column, extended: Float64Array): Column {
  const values = column.type === "date" ? extended.map(Math.round) : extended;
  values.set(column.values);
  const whole = column.type === "text" ? nameRare({ ...column, values }) : { ...column, values };
  return values.length > column.values.length ? { ...whole, isResampled: true } : whole;
}
