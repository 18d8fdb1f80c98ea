import { sum } from "../base/arrays.js";
import { CoppiceError, inInput } from "../base/errors.js";
import { check, type OptionRules, resolveOptions } from "../base/options.js";
import { arrayOf, numberFrom, oneOf, type Rule, recordOf, rule, wholeNumber } from "../base/rules.js";
import { show } from "../base/text.js";
import { type Cell, type Column, type ColumnValues, columnValues } from "../data/column.js";
import { conform } from "../data/conform.js";
import type { Label } from "../data/labels.js";
import { isList } from "../data/list.js";
import { Matrix } from "../data/matrix.js";
import { aColumnKey, ColumnIndex, type ColumnKey } from "../data/names.js";
import { withPresentRows } from "../data/present.js";
import { Schema } from "../data/schema.js";
import { columnsOf, type Table, type TableInput } from "../data/table.js";
import { SAMPLE_WEIGHT, type Weights } from "../data/weights.js";
import { hasStatistics } from "../engine/ensemble.js";
import { isBuiltIn } from "../models/base/component.js";
import type { Estimator } from "../models/base/estimator.js";
import type { Classifier } from "../models/base/mixins.js";
import { stateOf } from "../models/base/model.js";
import { readRows } from "../models/imported/codes.js";
import { dot } from "../models/linear/vectors.js";
import { treeStateOf } from "../models/trees/tree-model.js";
import { allocateResults } from "../predictor/predict.js";
import type { TreeModelState } from "../predictor/trees.js";
import { CLASS, chosenClass } from "./chosen-class.js";
import { fittedColumns, withValues } from "./inputs.js";
import { dependenceByRecursion, dependenceOnRows, type Grid, isOnePassFaster } from "./tree-dependence.js";
import { type OutputUnit, rawUnit } from "./units.js";

export interface PartialDependenceOptions {
  /** The most values to try per column. A text column tries its commonest categories. Default 100. */
  gridResolution?: number;
  /** The quantiles between which the grid runs, where a column has more values than that. Default `[0.05, 0.95]`. */
  percentiles?: readonly number[];
  /** The values to try, by column name, instead of a grid. They are read as cells of that column are. */
  customValues?: Readonly<Record<string, ArrayLike<Cell>>>;
  /** `"both"` also keeps each row's own curve. Default `"average"`. */
  kind?: "average" | "both";
  /**
   * `"brute"` predicts every row at every grid point. `"auto"`, the default, gives the same result, and is usually
   * faster for tree models. `"recursion"` averages a tree model over its training rows, using the weights in its nodes.
   * It uses `X` only for the grid, and for boosting gives the raw score.
   */
  method?: "auto" | "brute" | "recursion";
  /**
   * The class whose probability is averaged. Required with more than two classes; with two, the default is the second.
   */
  class?: Label | null;
  sampleWeight?: Weights | null;
}

export interface PartialDependence {
  features: string[];
  /** For each feature, the values that were tried. */
  gridValues: ColumnValues[];
  /** The mean prediction or probability at each point. With two features, the second varies fastest. */
  average: Float64Array;
  /** What `average` is measured in. */
  unit: OutputUnit;
  /** The class whose output was averaged; `null` for a regressor. */
  class: Label | null;
  /** With `kind: "both"`, a row per input row and a column per point. */
  individual: Matrix | null;
}

const aShareList = arrayOf(numberFrom(0, 1));
const aCellList: Rule<ArrayLike<Cell>> = rule(
  "a list of values",
  (value) => isList(value) && value.length > 0,
);

const RULES: OptionRules<PartialDependenceOptions> = {
  gridResolution: [wholeNumber(2, 10_000), 100],
  percentiles: [
    rule(
      "two rising shares",
      (value) => aShareList.accepts(value) && value.length === 2 && value[0] < value[1],
    ),
    [0.05, 0.95],
  ],
  customValues: [recordOf(aCellList), {}],
  kind: [oneOf("average", "both"), "average"],
  method: [oneOf("auto", "brute", "recursion"), "auto"],
  class: CLASS,
  sampleWeight: SAMPLE_WEIGHT,
};

/**
 * The model's mean prediction over `X` as one column, or a pair, is set to each value of a grid.
 *
 * @example const { gridValues, average } = partialDependence(forest, X, "Age");
 */
export function partialDependence(
  model: Estimator,
  X: TableInput,
  features: ColumnKey | readonly ColumnKey[],
  options?: PartialDependenceOptions,
): PartialDependence {
  const resolved = resolveOptions("partialDependence", RULES, options);
  return withPresentRows(X, resolved.sampleWeight, (rows, { weights }) =>
    dependenceOf(model, fittedColumns("partialDependence", model, rows), features, weights, resolved),
  );
}

function dependenceOf(
  model: Estimator,
  table: Table,
  features: ColumnKey | readonly ColumnKey[],
  sampleWeight: Float64Array | null,
  resolved: Required<PartialDependenceOptions>,
): PartialDependence {
  const index = new ColumnIndex(table.names);
  const positions = check("partialDependence", "features", arrayOf(aColumnKey), [features].flat()).map(
    (key) => index.find(key),
  );
  if (![1, 2].includes(positions.length) || positions[0] === positions[1]) {
    throw new CoppiceError(
      "INVALID_OPTION",
      "partialDependence: features must be one column or two different ones.",
    );
  }
  const custom = new Map(
    Object.entries(resolved.customValues).map(([name, cells]) => [index.find(name), cells]),
  );
  const grids = positions.map((j) => {
    const cells = custom.get(j);
    return cells ? customGrid(model, j, cells) : gridOf(columnsOf(table)[j], resolved);
  });
  const classes = model.task === "classification" ? (model as Classifier).classes : [];
  const chosen = chosenClass("partialDependence", classes, resolved.class);
  const { rowCount } = table;
  const given = sampleWeight ?? new Float64Array(rowCount).fill(1);
  // Weights that sum to at most 1 keep a sum of huge predictions finite. Scaling by a power of two changes no digit.
  const scale = 2 ** -Math.max(Math.ceil(Math.log2(sum(given))), -1000);
  const weights = given.map((weight) => scale * weight);
  const pointCount = grids.reduce((count, { values }) => count * values.length, 1);
  const average = allocateResults(pointCount, 1);
  const individual = resolved.kind === "both" ? allocateResults(rowCount, pointCount) : null;
  const axes = new Map(positions.map((j, axis) => [j, grids[axis]]));
  const trees = treeStateOf(model);
  // A user's subclass may predict something other than its trees do.
  const grid = trees && resolved.method === "auto" && isBuiltIn(model) && encodeGrid(trees, table, axes);
  let unit: OutputUnit = classes.length > 0 ? "probability" : "target";
  if (resolved.method === "recursion") {
    checkRecursion(trees, resolved);
    unit = rawUnit(trees.ensemble.link, classes.length);
    average.set(dependenceByRecursion(trees.ensemble, chosen, encodeGrid(trees, table, axes)));
  } else if (grid && isOnePassFaster(trees.ensemble, grid, individual !== null)) {
    average.set(dependenceOnRows(trees.ensemble, chosen, grid, readRows(trees, table), weights, individual));
  } else {
    predictEveryPoint(outputOf(model, chosen), table, axes, weights, average, individual);
  }
  return {
    features: grids.map(({ name }) => name),
    gridValues: grids.map(columnValues),
    average,
    unit,
    class: classes[chosen] ?? null,
    individual: individual && new Matrix(individual, [rowCount, pointCount]),
  };
}

/** By the position of a column, the values to try. */
type Axes = ReadonlyMap<number, Column>;

function predictEveryPoint(
  output: (X: Table) => Float64Array,
  table: Table,
  axes: Axes,
  weights: Float64Array,
  average: Float64Array,
  individual: Float64Array | null,
): void {
  const { rowCount } = table;
  const total = sum(weights);
  const inner = [...axes.values()][1]?.values.length ?? 1;
  for (let point = 0; point < average.length; point++) {
    const steps = [Math.floor(point / inner), point % inner];
    const fixed = Array.from(
      axes,
      ([j, { values, categories }], axis) =>
        [j, { categories, values: new Float64Array(rowCount).fill(values[steps[axis]]) }] as const,
    );
    const outputs = output(withValues(table, new Map(fixed)));
    if (individual)
      for (let row = 0; row < rowCount; row++) individual[row * average.length + point] = outputs[row];
    average[point] = dot(weights, outputs) / total;
  }
}

function outputOf(model: Estimator, chosen: number): (X: Table) => Float64Array {
  if (model.task === "classification") return (X) => (model as Classifier).predictProba(X).column(chosen);
  return (X) => model.predict(X) as Float64Array;
}

/** Reads each axis as the model would, in copies of the first row. */
function encodeGrid(trees: TreeModelState, table: Table, axes: Axes): Grid {
  return Array.from(axes, ([feature, { values, categories }]) => {
    const copies = table.take(new Int32Array(values.length));
    const rows = withValues(copies, new Map([[feature, { values, categories }]]));
    return { feature, cells: readRows(trees, rows).column(feature) };
  });
}

function checkRecursion(
  trees: TreeModelState | undefined,
  { kind, sampleWeight }: Required<PartialDependenceOptions>,
): asserts trees is TreeModelState {
  const refuse = (reason: string): never => {
    throw new CoppiceError("INVALID_OPTION", `partialDependence: method "recursion" ${reason}. Use "auto".`);
  };
  if (!trees) refuse("needs a tree model");
  else if (!hasStatistics(trees.ensemble))
    refuse("needs the trees' row counts, which this model does not have");
  if (kind === "both") refuse('does not read the rows, so it cannot give kind "both"');
  if (sampleWeight) refuse("does not read the rows, so it takes no sampleWeight");
}

/** Reads `cells` as the model reads its column `j`. */
function customGrid(model: Estimator, j: number, cells: ArrayLike<Cell>): Column {
  const field = stateOf(model).schema.fields[j];
  const schema = new Schema({ hasNames: true, fields: [field] });
  return inInput("customValues", () => columnsOf(conform(schema, { [field.name]: cells }))[0]);
}

function gridOf(column: Column, { gridResolution, percentiles }: Required<PartialDependenceOptions>): Column {
  const sorted = column.values.filter((value) => !Number.isNaN(value)).sort();
  if (sorted.length === 0) {
    throw new CoppiceError(
      "INVALID_INPUT",
      `Column ${show(column.name)} is missing in every row. Pass customValues.`,
    );
  }
  const distinct = sorted.filter((value, i) => value !== sorted[i - 1]);
  if (distinct.length <= gridResolution) return { ...column, values: distinct };
  if (column.type === "text") {
    const counts = new Int32Array(column.categories.length);
    for (const category of sorted) counts[category]++;
    return {
      ...column,
      values: distinct
        .sort((a, b) => counts[b] - counts[a])
        .slice(0, gridResolution)
        .sort(),
    };
  }
  let [low, high] = percentiles.map((share) => {
    // Cunnane's plotting positions, as scikit-learn's grid has them.
    const at = Math.min(Math.max(share * (sorted.length + 0.2) - 0.6, 0), sorted.length - 1);
    return sorted[Math.floor(at)] * (1 - (at % 1)) + sorted[Math.ceil(at)] * (at % 1);
  });
  // A column that is nearly all one value has no range between its quantiles.
  if (low === high) [low, high] = [sorted[0], sorted[sorted.length - 1]];
  const steps = Float64Array.from({ length: gridResolution }, (_, i) => i / (gridResolution - 1));
  return { ...column, values: steps.map((step) => low * (1 - step) + high * step) };
}
