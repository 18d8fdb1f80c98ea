import { sum } from "../base/arrays.js";
import { CoppiceError } from "../base/errors.js";
import type { Features } from "../data/features.js";
import { Matrix } from "../data/matrix.js";
import { type Ensemble, hasStatistics } from "../engine/ensemble.js";
import { depthsOf } from "../engine/nodes.js";
import { packed } from "../predictor/packed-cache.js";
import { allocateResults, type Block, forEachBlock, predict } from "../predictor/predict.js";
import { allKernels } from "../runtime/extras.js";
import { view } from "../runtime/memory.js";
import { type Workspace, withWorkspace } from "../runtime/workspace.js";
import { gaussLegendre } from "./gauss-legendre.js";
import { treesOf, treeWeights } from "./members.js";

/** How one tree adds its values for a block of rows. */
interface Method {
  readonly baseValue: number;
  add(tree: number, block: Block): void;
}

/** The SHAP values of one raw output, [row][column], by TreeSHAP. */
export function treeShap(
  ensemble: Ensemble,
  output: number,
  features: Features,
  background: Features | null,
): { values: Float64Array; baseValue: number } {
  if (!background && !hasStatistics(ensemble)) {
    throw new CoppiceError(
      "INVALID_OPTION",
      "shapValues needs the option background: a compact model, or one from ONNX, has no row counts.",
    );
  }
  const width = ensemble.featureCount;
  const values = allocateResults(features.rowCount, width);
  const { scoreUnit = 1 } = ensemble;
  const trees = treesOf(ensemble, output);
  return withWorkspace((space) => {
    const method = background
      ? byBackground(space, ensemble, output, background)
      : byWeights(space, ensemble, output, trees);
    const take = (block: Float64Array, start: number): void => values.set(block, start * width);
    forEachBlock(ensemble, features, Float64Array, width, take, (_kernels, _model, block) => {
      view(Float64Array, block.results, block.rowCount * width).fill(0);
      for (const tree of trees) method.add(tree, block);
    });
    const scaled = scoreUnit === 1 ? values : values.map((value) => value * scoreUnit);
    return { values: scaled, baseValue: method.baseValue * scoreUnit };
  });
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
