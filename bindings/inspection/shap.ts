import { sum } from "../base/arrays.js";
import { CoppiceError } from "../base/errors.js";
import { type OptionRules, resolveOptions } from "../base/options.js";
import { rule } from "../base/rules.js";
import { show } from "../base/text.js";
import { conform } from "../data/conform.js";
import type { Features } from "../data/features.js";
import type { Label } from "../data/labels.js";
import { Matrix } from "../data/matrix.js";
import { copyOf, type Table, type TableInput } from "../data/table.js";
import { type Ensemble, hasStatistics } from "../engine/ensemble.js";
import { depthsOf } from "../engine/nodes.js";
import { type Estimator, innerModelHint } from "../models/base/estimator.js";
import { treeStateOf } from "../models/trees/tree-model.js";
import { packed } from "../predictor/packed-cache.js";
import { allocateResults, type Block, forEachBlock, predict } from "../predictor/predict.js";
import type { TreeModelState } from "../predictor/trees.js";
import { allKernels } from "../runtime/extras.js";
import { view } from "../runtime/memory.js";
import { type Workspace, withWorkspace } from "../runtime/workspace.js";
import { CLASS, chosenClass } from "./chosen-class.js";
import { gaussLegendre } from "./gauss-legendre.js";
import { treesOf, treeWeights } from "./members.js";

export interface ShapOptions {
  /** The class to explain. Needed beyond two classes; with two, the default is the second. */
  class?: Label | null;
  /**
   * Rows that stand for "this column is not known". About 100 are usually enough, and time grows with their number.
   * Default `null`: the training rows, as the trees' weights remember them.
   */
  background?: TableInput | null;
}

export interface ShapValues {
  /** A row per input row and a column per feature. With `baseValue`, a row sums to the model's output. */
  values: Matrix;
  /** The mean output: a prediction, a probability, or for boosting the raw score. */
  baseValue: number;
  /** The class that was explained; `null` for a regressor. */
  class: Label | null;
  features: readonly string[];
  /** The rows that were explained, in the columns of `values`. */
  data: Table;
}

/** How one tree adds its values for a block of rows. */
interface Method {
  readonly baseValue: number;
  add(tree: number, block: Block): void;
}

export const SHAP_RULES: OptionRules<ShapOptions> = {
  class: CLASS,
  background: [rule("rows like those of X", (value) => typeof value === "object"), null],
};

/**
 * Shares out each prediction of a tree model among the columns, exactly, by TreeSHAP.
 *
 * @example const { values, baseValue } = shapValues(forest, XTest);
 */
export function shapValues(model: Estimator, X: TableInput, options?: ShapOptions): ShapValues {
  const { class: label, background } = resolveOptions("shapValues", SHAP_RULES, options);
  const { ensemble, schema, classes } = explainedState(model);
  if (!background && !hasStatistics(ensemble)) {
    throw new CoppiceError(
      "INVALID_OPTION",
      "shapValues needs the option background: a compact model, or one from ONNX, has no row counts.",
    );
  }
  const chosen = chosenClass("shapValues", classes, label);
  const output = ensemble.baseline.length > 1 ? chosen : 0;
  const features = schema.read(X);
  const width = ensemble.featureCount;
  const values = allocateResults(features.rowCount, width);
  const trees = treesOf(ensemble, output);
  let baseValue = withWorkspace((space) => {
    const method = background
      ? byBackground(space, ensemble, output, schema.read(background))
      : byWeights(space, ensemble, output, trees);
    const take = (block: Float64Array, start: number): void => values.set(block, start * width);
    forEachBlock(ensemble, features, Float64Array, width, take, (_kernels, _model, block) => {
      view(Float64Array, block.results, block.rowCount * width).fill(0);
      for (const tree of trees) method.add(tree, block);
    });
    return method.baseValue;
  });
  // Two classes share one output, which speaks for the second.
  if (classes.length === 2 && ensemble.baseline.length === 1 && chosen === 0) {
    for (let i = 0; i < values.length; i++) values[i] = 0 - values[i];
    baseValue = Number(ensemble.link === "Share") - baseValue;
  }
  const { scoreUnit = 1 } = ensemble;
  for (let i = 0; scoreUnit !== 1 && i < values.length; i++) values[i] *= scoreUnit;
  baseValue *= scoreUnit;
  const data = copyOf(conform(schema, X));
  return {
    values: new Matrix(values, [features.rowCount, width]),
    baseValue,
    class: classes[chosen] ?? null,
    features: schema.names,
    data,
  };
}

export function explainedState(model: Estimator): TreeModelState {
  const state = treeStateOf(model);
  if (state) return state;
  throw new CoppiceError(
    "INVALID_INPUT",
    `shapValues takes a tree model, but got ${show(model)}.${innerModelHint(model)}`,
  );
}

function byWeights(space: Workspace, ensemble: Ensemble, output: number, trees: Int32Array): Method {
  const { createExplainer, expectedOutput, addShapByWeights } = allKernels();
  const depth = deepest(ensemble);
  // A path's polynomial has a factor per distinct column. Points go in pairs, one vector each.
  const pointCount = 2 * Math.ceil(Math.min(depth, ensemble.featureCount) / 4);
  const { points, weights } = gaussLegendre(pointCount);
  const explainer = createExplainer(
    packed(ensemble).address,
    output,
    depth,
    space.put(points),
    space.put(weights),
    pointCount,
  );
  const weightsOf = treeWeights(ensemble, space);
  return {
    baseValue: trees.reduce(
      (sum, tree) =>
        sum + expectedOutput(explainer, tree, weightsOf(tree), ensemble.members[tree].nodes.left.length),
      ensemble.baseline[output],
    ),
    add: (tree, { cells, rowCount, results }) =>
      addShapByWeights(explainer, tree, weightsOf(tree), cells, rowCount, results),
  };
}

function byBackground(space: Workspace, ensemble: Ensemble, output: number, background: Features): Method {
  const { createExplainer, addShapByBackground } = allKernels();
  const count = background.rowCount;
  if (count === 0)
    throw new CoppiceError("TOO_FEW_ROWS", "shapValues: background has no rows. Pass at least one.");
  const raw = new Matrix(predict(ensemble, background, "Identity"), [count, ensemble.baseline.length]);
  const explainer = createExplainer(packed(ensemble).address, output, deepest(ensemble), 0, 0, 0);
  const address = space.reserve(8 * count * ensemble.featureCount);
  background.writeRows(address, 0, count);
  return {
    baseValue: sum(raw.column(output)) / count,
    add: (tree, { cells, rowCount, results }) =>
      addShapByBackground(explainer, tree, address, count, cells, rowCount, results),
  };
}

function deepest({ members }: Ensemble): number {
  return members.reduce((most, { nodes }) => depthsOf(nodes).reduce((a, b) => Math.max(a, b), most), 0);
}
