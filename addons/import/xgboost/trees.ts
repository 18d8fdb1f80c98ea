// XGBoost's trees: parallel lists with an entry per node. It rounds a cell to float32, and sends it left if it is
// below the condition. At a split on categories, those listed go right.

import { wholeNumber } from "../../../bindings/base/rules.js";
import { belowInFloat32 } from "../../../bindings/models/imported/thresholds.js";
import type { BoosterSplit, BoosterTree } from "../booster.js";
import { XGBOOST } from "../format.js";
import type { Part } from "./part.js";

const NO_CHILD = -1;
/** Float32 tells no later codes apart, so XGBoost takes none. */
const aCode = wholeNumber(0, 2 ** 24 - 1);

/**
 * The tree that adds to `output`, with its leaves multiplied by `scale`. A tree with a value for each of the
 * `outputCount` outputs in its leaves becomes as many trees.
 */
export function readTree(tree: Part, output: number, scale: number, outputCount: number): BoosterTree[] {
  const lefts = tree.numbers("left_children");
  const size = lefts.length;
  const [rights, columns, conditions, defaults] = [
    "right_children",
    "split_indices",
    "split_conditions",
    "default_left",
  ].map((key) => tree.numbers(key, size));
  const sets = readSets(tree, size);
  function split(id: number): BoosterSplit | undefined {
    if (lefts[id] === NO_CHILD) return undefined;
    const codes = sets.get(id);
    // The builder wants the listed codes on the left.
    return {
      column: columns[id],
      children: codes ? [rights[id], lefts[id]] : [lefts[id], rights[id]],
      test: codes ?? thresholdOf(Math.fround(conditions[id])),
      missingGoesLeft: (defaults[id] !== 0) === !codes,
      routesMissing: true,
    };
  }
  const [covers, gains] = ["sum_hessian", "loss_changes"].map((key) => tree.numbers(key, size));
  const shared = {
    size,
    split,
    weight: (id: number) => Math.fround(covers[id]),
    gain: (id: number) => Math.fround(gains[id]),
  };
  const width = tree.part("tree_param").parameter("size_leaf_vector", wholeNumber(0), 1);
  if (width <= 1) return [{ ...shared, output, value: (id) => scale * Math.fround(conditions[id]) }];
  if (width !== outputCount)
    throw XGBOOST.damaged(`${tree.name} has ${width} values in a leaf, for ${outputCount} outputs`);
  // Such a leaf has its place in this list where a split has its right child.
  const values = tree.numbers("leaf_weights");
  return Array.from({ length: width }, (_, k) => ({
    ...shared,
    output: k,
    value: (id) => scale * Math.fround(values[rights[id] * width + k]),
  }));
}

function thresholdOf(condition: number): number {
  return Number.isNaN(condition) ? condition : belowInFloat32(condition);
}

/** The codes listed at each split on categories. */
function readSets(tree: Part, size: number): Map<number, number[]> {
  const sets = new Map<number, number[]>();
  if (!tree.has("split_type")) return sets;
  const types = tree.numbers("split_type", size);
  for (let id = 0; id < size; id++) if (types[id] !== 0) sets.set(id, []);
  if (sets.size === 0) return sets;
  const codes = tree.numbers("categories");
  const nodes = tree.numbers("categories_nodes");
  const [starts, lengths] = ["categories_segments", "categories_sizes"].map((key) =>
    tree.numbers(key, nodes.length),
  );
  for (let i = 0, end = 0; i < nodes.length; i++) {
    const set = sets.get(nodes[i]);
    // Sets that overlapped could take far more memory than their file.
    if (starts[i] !== end)
      throw XGBOOST.damaged(`the sets of categories in ${tree.name} do not follow each other`);
    for (; end < starts[i] + lengths[i]; end++) {
      if (!aCode.accepts(codes[end]))
        throw XGBOOST.damaged(`${tree.name} lists the category ${codes[end]}, which is no code`);
      set?.push(codes[end]);
    }
  }
  return sets;
}
