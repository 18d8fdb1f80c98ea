// Trees in a saved model: every tree's arrays joined end to end, with the sizes that part them again.

import { sum } from "../base/arrays.js";
import { instanceOf, isPlainObject, type Rule } from "../base/rules.js";
import { checkLimit, LIMITS } from "../data/limits.js";
import type { Field } from "../data/schema.js";
import { targetKindOf } from "../data/target.js";
import { Route } from "../generated/kernels.js";
import { Joined, type SavedState } from "../persistence/snapshot.js";
import type { ArrayType, NumberArray } from "../runtime/memory.js";
import { ARRAYS, allocateNodes, LEAF, type Sizes, sizesOf, type TreeNodes } from "./nodes.js";

/** Beyond any value that a fit gives, and small enough that the sums over a model's nodes stay finite. */
export const MAX_VALUE = 1e140;
const MAX_LOSS = 1e300;
/** How far rounding may take a sum of weights, as a share of it. */
const ROUNDING = 1e-6;

/** The most that a node takes in a file, on average over a tree, and the most that a class in a leaf takes. */
const NODE_BYTES = 42;
const ENTRY_BYTES = 10;

export function saveTrees(trees: readonly TreeNodes[]): object {
  const arrays = ARRAYS.map(([name]) => [name, new Joined(trees.map((nodes) => nodes[name]))]);
  return { sizes: Int32Array.from(trees.flatMap(sizesOf)), ...Object.fromEntries(arrays) };
}

/** The trees that `saveTrees` was given, if it made `value`. */
export function treesOf(value: unknown): TreeNodes[] | undefined {
  if (!isPlainObject(value) || !(value.left instanceof Joined)) return undefined;
  const arrays = (tree: number) => ARRAYS.map(([name]) => [name, (value[name] as Joined).parts[tree]]);
  return value.left.parts.map((_, tree) => Object.fromEntries(arrays(tree)));
}

/** The reverse of `saveTrees`. Its trees are still to be checked. */
export function loadTrees(saved: SavedState): TreeNodes[] {
  const sizes = saved.get("sizes", instanceOf(Int32Array, "a list of sizes"));
  saved.require(
    sizes.length > 0 && sizes.length % 3 === 0 && sizes.every((size) => size >= 0),
    "its tree sizes are wrong",
  );
  const totals = [0, 0, 0];
  sizes.forEach((size, i) => {
    totals[i % 3] += size;
  });
  checkNodeCount(totals[0]);
  const joined = ARRAYS.map(([name, type, size]) => {
    const array = savedArray(saved, name, type);
    saved.require(array.length === totals[size], `its array "${name}" has the wrong length`);
    return array;
  });
  const ends = ARRAYS.map(() => 0);
  return Array.from({ length: sizes.length / 3 }, (_, index) => {
    const nodes = allocateNodes(Array.from(sizes.subarray(3 * index, 3 * index + 3)) as unknown as Sizes);
    ARRAYS.forEach(([name], i) => {
      nodes[name].set(joined[i].subarray(ends[i], ends[i] + nodes[name].length));
      ends[i] += nodes[name].length;
    });
    return nodes;
  });
}

export function savedArray<T extends NumberArray>(saved: SavedState, name: string, type: ArrayType<T>): T {
  return saved.get(name, instanceOf(type as never, "an array of the right type") as Rule<T>);
}

/** A tree's size for `checkNodeCount`. Sets and leaf classes count by their bytes, so all that passes fits a file. */
export function nodeCountOf({
  left,
  sets,
  leafClasses,
}: Record<"left" | "sets" | "leafClasses", { length: number }>): number {
  return left.length + (sets.length + ENTRY_BYTES * leafClasses.length) / NODE_BYTES;
}

export function checkTreeSizes(trees: readonly TreeNodes[]): void {
  checkNodeCount(sum(trees.map(nodeCountOf)));
}

export function checkNodeCount(count: number): void {
  checkLimit("nodes", Math.round(count), LIMITS.nodes, "Use fewer trees, or raise minSamplesLeaf.");
}

/** The bytes of a category set for `field`, whose indices run up to and including its number of categories. */
export function setBytesOf({ type, categories }: Field): number {
  return type === "text" ? (categories.length >> 3) + 1 : 0;
}

/**
 * Says what would make `nodes` unsafe for a kernel or wrong to predict from, if anything does. `leafClassCount` is the
 * number of classes if leaves hold classes, and otherwise 0.
 */
export function findFault(
  nodes: TreeNodes,
  fields: readonly Field[],
  leafClassCount: number,
): string | undefined {
  const { left, feature, threshold, missing, span, rows, weight, impurity, value, leafClasses, leafWeights } =
    nodes;
  const hasParent = new Uint8Array(left.length);
  let setBytes = 0;
  let entries = 0;
  if (left.length === 0) return "there is no root";
  for (let node = 0; node < left.length; node++) {
    const child = left[node];
    if (node > 0 && !hasParent[node]) return `node ${node} has no parent`;
    const isInRange = Math.abs(value[node]) < MAX_VALUE && Math.abs(weight[node] * impurity[node]) < MAX_LOSS;
    if (!(weight[node] > 0 && rows[node] >= 0 && isInRange)) return `node ${node} has impossible statistics`;
    if (child === LEAF) {
      if (span[node] > 0 !== leafClassCount > 0) return `leaf ${node} has the wrong kind of value`;
      for (const end = entries + span[node]; entries < end; entries++) {
        const share = leafWeights[entries] / weight[node];
        if (!(leafClasses[entries] < leafClassCount && Number.isFinite(share)))
          return `leaf ${node} has an unknown class`;
      }
      continue;
    }
    // Children come after their parent and have no other, so no path can return to a node.
    if (child <= node) return `node ${node} points back to node ${child}, which makes a circle`;
    if (child + 1 >= left.length) return `node ${node} points out of range`;
    if (hasParent[child]++ || hasParent[child + 1]++) return `node ${node} shares a child with another node`;
    if (Math.max(weight[child], weight[child + 1]) > weight[node] * (1 + ROUNDING))
      return `node ${node} weighs less than its child`;
    const field = fields[feature[node]];
    if (!field) return `node ${node} tests a column that is out of range`;
    if (
      span[node] !== setBytesOf(field) ||
      Number.isNaN(threshold[node]) ||
      missing[node] > (Route.Left | Route.Learned)
    ) {
      return `node ${node} has a test that does not suit its column`;
    }
    setBytes += span[node];
  }
  return setBytes === nodes.sets.length && entries === leafClasses.length
    ? undefined
    : "the sizes disagree with the nodes";
}

/** Whether every leaf of a tree that was grown for `classCount` classes gives shares that add up to 1. */
export function holdsShares(
  { left, span, value, weight, leafWeights }: TreeNodes,
  classCount: number,
): boolean {
  if (targetKindOf(classCount) !== "multiclass")
    return value.every((share) => share >= 0 && share <= (classCount - 1) * (1 + ROUNDING));
  for (let node = 0, entry = 0; node < left.length; node++) {
    if (left[node] !== LEAF) continue;
    let total = 0;
    for (const end = entry + span[node]; entry < end; entry++) total += leafWeights[entry];
    if (Math.abs(total / weight[node] - 1) > ROUNDING) return false;
  }
  return leafWeights.every((each) => each >= 0);
}
