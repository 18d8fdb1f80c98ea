// XGBoost's trees: parallel lists with an entry per node. It rounds a cell to float32, and sends it left if it is
// below the condition. At a split on categories, those listed go right.

import { wholeNumber } from "../../../bindings/base/rules.js";
import { belowInFloat32 } from "../../../bindings/models/imported/thresholds.js";
import type { BoosterSplit, BoosterTree } from "../booster.js";
import { XGBOOST } from "../format.js";
import type { Part } from "./part.js";
import type { Version } from "./version.js";

const NO_CHILD = -1;
/** XGBoost takes no larger codes, because float32 cannot tell them apart. */
const aCode = wholeNumber(0, 2 ** 24 - 1);

/** What the model's own lists say of one of its trees. */
interface TreeInfo {
  readonly output: number;
  readonly outputCount: number;
  /** What its leaves are multiplied by. */
  readonly scale: number;
}

/** A tree with a value for every output in its leaves becomes as many trees. */
export function readTree(
  tree: Part,
  { output, outputCount, scale }: TreeInfo,
  version: Version,
): BoosterTree[] {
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
    const [column, missingGoesLeft, codes] = [columns[id], defaults[id] !== 0, sets.get(id)];
    if (!codes) {
      const test = thresholdOf(Math.fround(conditions[id]));
      return { column, children: [lefts[id], rights[id]], test, missingGoesLeft, routesMissing: true };
    }
    // The builder has the listed codes on the left, so the sides change places.
    return {
      column,
      children: [rights[id], lefts[id]],
      test: codes,
      missingGoesLeft: !missingGoesLeft,
      routesMissing: true,
      leftFrom: version.isBefore(1, 7) && !missingGoesLeft ? endOfSet(codes) : undefined,
    };
  }
  const shared = { size, split, statistics: readStatistics(tree, size) };
  const width = tree.part("tree_param").parameter("size_leaf_vector", wholeNumber(0), 1);
  if (width <= 1) return [{ ...shared, output, value: (id) => scale * Math.fround(conditions[id]) }];
  if (width !== outputCount)
    throw XGBOOST.damaged(`${tree.name} has ${width} values in a leaf, for ${outputCount} outputs`);
  // From version 3.2 on, leaves have a list of their own, and a leaf's `right_children` is its position there.
  const hasOwnList = tree.has("leaf_weights");
  const values = hasOwnList
    ? tree.numbers("leaf_weights", width * Math.ceil(size / 2))
    : tree.numbers("base_weights", width * size);
  return Array.from({ length: width }, (_, k) => ({
    ...shared,
    output: k,
    value: (id) => scale * Math.fround(values[(hasOwnList ? rights[id] : id) * width + k]),
  }));
}

/** Before version 3.2, a tree with several outputs has no statistics. */
function readStatistics(tree: Part, size: number): BoosterTree["statistics"] {
  if (!tree.has("sum_hessian")) return undefined;
  const [covers, gains] = ["sum_hessian", "loss_changes"].map((key) => tree.numbers(key, size));
  return { weight: (id) => Math.fround(covers[id]), gain: (id) => Math.fround(gains[id]) };
}

/** Before version 1.7, a code beyond the last 32-bit word of a set went where a missing value does. */
function endOfSet(codes: readonly number[]): number {
  return 32 * (Math.floor(codes.reduce((a, b) => Math.max(a, b), 0) / 32) + 1);
}

/** `NaN` passes through, to be refused with the other faults of a split. */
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
