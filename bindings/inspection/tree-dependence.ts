// Partial dependence of tree models, which pass the whole grid down each tree at once.

import { sum } from "../base/arrays.js";
import { CoppiceError } from "../base/errors.js";
import type { Features } from "../data/features.js";
import { type Ensemble, predictionWidth } from "../engine/ensemble.js";
import { LEAF, Link } from "../generated/kernels.js";
import { applyLink } from "../predictor/link.js";
import { packed } from "../predictor/packed-cache.js";
import { type Kernels, withExtras } from "../runtime/extras.js";
import { copyOut, view } from "../runtime/memory.js";
import type { Workspace } from "../runtime/workspace.js";
import { mostNodes, treesOf, treeWeights } from "./members.js";

/** Rows that go down a tree together share more work, up to as many cells as stay in cache. */
const BLOCK_CELLS = 2 ** 18;
/**
 * What a pass costs that takes one row at a time, in predictions of that row: a fixed part, and a part for each value
 * of an axis that every split tests. Measured on boosting, AdaBoost and forests, with 2 to 2,500 points.
 */
const ROW_COST = 30;
const AXIS_COST = 8;

/** One or two columns, each with the cells to try as the model reads them. */
export type Grid = readonly { readonly feature: number; readonly cells: Float64Array }[];

/** Whether `dependenceOnRows` is likely to beat predicting every point. */
export function isOnePassFaster(ensemble: Ensemble, grid: Grid, keepsRows: boolean): boolean {
  if (canAverageFirst(ensemble, keepsRows)) return true;
  const valueCounts = new Int32Array(ensemble.featureCount);
  for (const { feature, cells } of grid) valueCounts[feature] = cells.length;
  let [splitCount, testedValues] = [0, 0];
  for (const { nodes } of ensemble.members) {
    // A split counts by the share of rows that reach it, as if every split halved them.
    const shares = new Float64Array(nodes.left.length).fill(1);
    nodes.left.forEach((child, node) => {
      if (child === LEAF) return;
      shares[child] = shares[child + 1] = shares[node] / 2;
      splitCount += shares[node];
      testedValues += shares[node] * valueCounts[nodes.feature[node]];
    });
  }
  return ROW_COST + (AXIS_COST * testedValues) / (splitCount || 1) < pointCountOf(grid);
}

/** Under a linear link, the mean prediction is the prediction from the mean raw output. */
function canAverageFirst({ link }: Ensemble, keepsRows: boolean): boolean {
  return (link === "Identity" || link === "Share") && !keepsRows;
}

/**
 * The mean of prediction number `chosen` at each point, over rows whose weights add up to at most 1. `individual`, if
 * given, gets each row's own predictions.
 */
export function dependenceOnRows(
  ensemble: Ensemble,
  chosen: number,
  grid: Grid,
  features: Features,
  rowWeights: Float64Array,
  individual: Float64Array | null,
): Float64Array {
  const { featureCount, baseline, link } = ensemble;
  const [pointCount, width] = [pointCountOf(grid), predictionWidth(ensemble)];
  const averagesFirst = canAverageFirst(ensemble, individual !== null);
  const total = sum(rowWeights);
  const blockRows = Math.min(Math.ceil(BLOCK_CELLS / featureCount), features.rowCount);
  return withExtras((space, kernels) => {
    const dependence = createDependence(ensemble, grid, blockRows, space, kernels);
    const outputs = (link === "Softmax" ? [...baseline.keys()] : [Math.min(chosen, baseline.length - 1)]).map(
      (output) => {
        const trees = treesOf(ensemble, output);
        const explainer = kernels.createExplainer(packed(ensemble).address, output, 0, 0, 0, 0);
        return { output, explainer, trees: space.put(trees), treeCount: trees.length };
      },
    );
    const cells = space.reserve(8 * blockRows * featureCount);
    const weights = space.put(averagesFirst ? rowWeights : Float64Array.of(1));
    const results = space.zeros(Float64Array, pointCount * width);
    const predictions = view(Float64Array, results, pointCount * width);
    const sums = space.zeros(Float64Array, pointCount);
    const take = (output: number): void =>
      kernels.takeDependence(
        dependence,
        baseline[output],
        averagesFirst ? total : 1,
        results + 8 * output,
        baseline.length,
      );
    const addPredictions = (weight: number): void => {
      applyLink(Link[link], results, pointCount, baseline.length);
      kernels.addWeighted(results + 8 * chosen, width, weight, sums, pointCount);
    };
    for (let start = 0; start < features.rowCount; start += blockRows) {
      const count = Math.min(blockRows, features.rowCount - start);
      features.writeRows(cells, start, start + count);
      if (averagesFirst) {
        const [{ explainer, trees, treeCount }] = outputs;
        kernels.addDependenceByRows(
          dependence,
          explainer,
          trees,
          treeCount,
          cells,
          weights + 8 * start,
          count,
        );
        continue;
      }
      for (let row = start; row < start + count; row++) {
        const own = cells + 8 * (row - start) * featureCount;
        for (const { output, explainer, trees, treeCount } of outputs) {
          kernels.addDependenceByRows(dependence, explainer, trees, treeCount, own, weights, 1);
          take(output);
        }
        addPredictions(rowWeights[row]);
        for (let point = 0; individual && point < pointCount; point++)
          individual[row * pointCount + point] = predictions[point * width + chosen];
      }
    }
    if (averagesFirst) {
      take(outputs[0].output);
      addPredictions(total);
    }
    const average = copyOut(Float64Array, sums, pointCount).map((value) => value / total);
    if (average.every(Number.isFinite)) return average;
    throw new CoppiceError("INVALID_MODEL", "partialDependence: a prediction on this grid overflows.");
  });
}

/** The mean raw output for class `chosen` at each point, over the training rows as the nodes' weights count them. */
export function dependenceByRecursion(ensemble: Ensemble, chosen: number, grid: Grid): Float64Array {
  const output = Math.min(chosen, ensemble.baseline.length - 1);
  const average = withExtras((space, kernels) => {
    const dependence = createDependence(ensemble, grid, 0, space, kernels);
    const explainer = kernels.createExplainer(packed(ensemble).address, output, 0, 0, 0, 0);
    const weightsOf = treeWeights(ensemble, space);
    for (const tree of treesOf(ensemble, output))
      kernels.addDependenceByWeights(dependence, explainer, tree, weightsOf(tree));
    const results = space.reserve(8 * pointCountOf(grid));
    kernels.takeDependence(dependence, ensemble.baseline[output], 1, results, 1);
    return copyOut(Float64Array, results, pointCountOf(grid));
  });
  // Two classes share one output, which is that of the second.
  const isFirstOfTwo = chosen === 0 && predictionWidth(ensemble) > ensemble.baseline.length;
  return isFirstOfTwo ? average.map((value) => Number(ensemble.link === "Share") - value) : average;
}

function createDependence(
  ensemble: Ensemble,
  grid: Grid,
  rowCount: number,
  space: Workspace,
  kernels: Kernels,
): number {
  // A single column gets a second axis of one point.
  const [outer, inner] = [...grid, { feature: -1, cells: new Float64Array(1) }].map(({ feature, cells }) =>
    kernels.createAxis(feature, space.put(cells), cells.length),
  );
  // No tree is deeper than it has splits.
  return kernels.createDependence(outer, inner, mostNodes(ensemble) >> 1, rowCount);
}

function pointCountOf(grid: Grid): number {
  return grid.reduce((count, { cells }) => count * cells.length, 1);
}
