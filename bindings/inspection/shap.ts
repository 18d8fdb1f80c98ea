import { CoppiceError, inInput } from "../base/errors.js";
import { type OptionRules, resolveOptions } from "../base/options.js";
import { rule } from "../base/rules.js";
import { show } from "../base/text.js";
import { conform } from "../data/conform.js";
import type { Features } from "../data/features.js";
import type { Label } from "../data/labels.js";
import { checkLimit, LIMITS } from "../data/limits.js";
import { Matrix } from "../data/matrix.js";
import { copyOf, type Table, type TableInput } from "../data/table.js";
import { type ClassifierState, type Estimator, isEstimator } from "../models/base/estimator.js";
import { stateOf } from "../models/base/model.js";
import { readRows } from "../models/imported/codes.js";
import { LinearModel, type LinearState } from "../models/linear/linear-model.js";
import { treeStateOf } from "../models/trees/tree-model.js";
import { kernelArray } from "../runtime/kernel-array.js";
import { CLASS, chosenClass } from "./chosen-class.js";
import { linearShap } from "./linear-shap.js";
import { treeShap } from "./tree-shap.js";
import { type OutputUnit, rawUnit } from "./units.js";
import { sourceColumns, unwrap } from "./unwrap.js";

export interface ShapOptions {
  /** The class to explain. Required with more than two classes; with two, the default is the second. */
  class?: Label | null;
  /**
   * The rows over which an unknown column is averaged. About 100 are usually enough, and the time grows with their
   * number. Default `null`: the training rows, through the statistics that the model stores.
   */
  background?: TableInput | null;
}

export interface ShapValues {
  /** A row per input row and a column per feature. With `baseValue`, a row sums to the model's output. */
  values: Matrix;
  /** The mean output. */
  baseValue: number;
  /** What the output is measured in. */
  unit: OutputUnit;
  /** The class that was explained; `null` for a regressor. */
  class: Label | null;
  features: readonly string[];
  /** The rows that were explained, in the columns of `values`. */
  data: Table;
}

/** What SHAP needs of a tree model or a linear one. */
interface Explainer {
  readonly classes: readonly Label[];
  readonly outputCount: number;
  readonly unit: OutputUnit;
  read(X: TableInput): Features;
  valuesOf(
    output: number,
    rows: Features,
    background: Features | null,
  ): { values: Float64Array; baseValue: number };
}

/** A model, and rows in its columns that the caller's later edits cannot reach. */
export interface ShapTask {
  readonly model: Estimator;
  readonly data: Table;
  readonly background: Table | null;
  readonly label: Label | null;
}

export const SHAP_RULES: OptionRules<ShapOptions> = {
  class: CLASS,
  background: [rule("rows like those of X", (value) => typeof value === "object"), null],
};

/**
 * Computes exact SHAP values: how much each column contributes to each prediction. It takes a tree model, a linear
 * model, or a pipeline, search or selector that ends in one.
 *
 * @example const { values, baseValue } = shapValues(forest, XTest);
 */
export function shapValues(model: Estimator, X: TableInput, options?: ShapOptions): ShapValues {
  return explain(shapTask(model, X, resolveOptions("shapValues", SHAP_RULES, options)));
}

export function shapTask(given: Estimator, X: TableInput, options: Required<ShapOptions>): ShapTask {
  const { estimator, prepare, isColumnwise } = unwrap(given);
  // Refuses a model that cannot be explained before any rows are read.
  explainerOf(estimator);
  const model = isColumnwise ? given : (estimator as Estimator);
  const read = (rows: TableInput): Table =>
    copyOf(conform(stateOf(model).schema, isColumnwise ? rows : prepare(rows)));
  const data = read(X);
  const background = inInput("background", () => options.background && read(options.background));
  if (background?.rowCount === 0)
    throw new CoppiceError("TOO_FEW_ROWS", "shapValues: background has no rows. Pass at least one.");
  checkLimit("SHAP values", data.rowCount * data.names.length, LIMITS.cells, "Explain the rows in batches.");
  return { model, data, background, label: options.class };
}

export function explain({ model, data, background, label }: ShapTask): ShapValues {
  const { estimator, prepare } = unwrap(model);
  const { classes, outputCount, unit, read, valuesOf } = explainerOf(estimator);
  const chosen = chosenClass("shapValues", classes, label);
  let { values, baseValue } = valuesOf(
    outputCount > 1 ? chosen : 0,
    read(prepare(data)),
    inInput("background", () => background && read(prepare(background))),
  );
  // Two classes share one output, which is that of the second. Subtracting from 0 never gives -0.
  if (classes.length === 2 && outputCount === 1 && chosen === 0) {
    values = values.map((value) => 0 - value);
    baseValue = Number(unit === "probability") - baseValue;
  }
  const { names, rowCount } = data;
  if (estimator !== model) values = sumBySource(values, sourceColumns(model, data), data);
  if (!(Number.isFinite(baseValue) && values.every(Number.isFinite))) {
    throw new CoppiceError(
      "INVALID_INPUT",
      "shapValues: X or background has numbers so large that the values overflow. Check their cells.",
    );
  }
  return {
    values: new Matrix(values, [rowCount, names.length]),
    baseValue,
    unit,
    class: classes[chosen] ?? null,
    features: names,
    data,
  };
}

function sumBySource(values: Float64Array, sources: Int32Array, { names, rowCount }: Table): Float64Array {
  return kernelArray(Float64Array, rowCount * names.length, (into, space, { addByGroup }) => {
    addByGroup(space.put(values), rowCount, sources.length, space.put(sources), names.length, into);
  });
}

function explainerOf(model: object): Explainer {
  const trees = treeStateOf(model);
  if (trees) {
    const { ensemble, classes } = trees;
    return {
      classes,
      outputCount: ensemble.baseline.length,
      unit: ensemble.scoreUnit ? "score" : rawUnit(ensemble.link, classes.length),
      read: (X) => readRows(trees, X),
      valuesOf: (...task) => treeShap(ensemble, ...task),
    };
  }
  if (model instanceof LinearModel) {
    const { equation, classes = [] }: LinearState & Partial<ClassifierState> = stateOf(model);
    const { schema, outputCount } = equation;
    return {
      classes,
      outputCount,
      unit: classes.length === 0 ? "target" : outputCount === 1 ? "log odds" : "score",
      read(X) {
        // A row that the model would refuse has no explanation either.
        (model as object as Estimator).predict(X);
        return schema.read(X);
      },
      valuesOf: (...task) => linearShap(equation, ...task),
    };
  }
  const hint =
    isEstimator(model) && "estimator" in model ? " Pass its estimator, whose output it adjusts." : "";
  throw new CoppiceError(
    "INVALID_INPUT",
    `shapValues takes a tree model, a linear model or a pipeline that ends in one, but got ${show(model)}.${hint}`,
  );
}
