// A tree as parallel arrays, and its way into and out of linear memory. assembly/tree/tree.ts explains each array.

import { sum } from "../base/arrays.js";
import { LEAF, TreeArray, TreeSize } from "../generated/kernels.js";
import { type ArrayType, copyIn, type NumberArray, view } from "../runtime/memory.js";
import { runtime } from "../runtime/runtime.js";
import type { Workspace } from "../runtime/workspace.js";

export { LEAF };

export interface TreeNodes {
  readonly left: Int32Array;
  readonly feature: Int32Array;
  readonly threshold: Float64Array;
  readonly missing: Uint8Array;
  readonly span: Uint16Array;
  readonly rows: Int32Array;
  readonly weight: Float64Array;
  readonly impurity: Float64Array;
  readonly value: Float64Array;
  readonly sets: Uint8Array;
  readonly leafClasses: Uint16Array;
  readonly leafWeights: Float64Array;
}

export type ArrayName = keyof TreeNodes;

/** Each array's type and the size that is its length. Widest first, so that all align in one buffer. */
export const ARRAYS: readonly (readonly [name: ArrayName, type: ArrayType<NumberArray>, size: number])[] = [
  ["threshold", Float64Array, TreeSize.nodes],
  ["weight", Float64Array, TreeSize.nodes],
  ["impurity", Float64Array, TreeSize.nodes],
  ["value", Float64Array, TreeSize.nodes],
  ["leafWeights", Float64Array, TreeSize.leafEntries],
  ["left", Int32Array, TreeSize.nodes],
  ["feature", Int32Array, TreeSize.nodes],
  ["rows", Int32Array, TreeSize.nodes],
  ["span", Uint16Array, TreeSize.nodes],
  ["leafClasses", Uint16Array, TreeSize.leafEntries],
  ["missing", Uint8Array, TreeSize.nodes],
  ["sets", Uint8Array, TreeSize.setBytes],
];

/** A tree's nodes, set bytes and leaf entries, in the order of `TreeSize`. */
export type Sizes = readonly [nodes: number, setBytes: number, leafEntries: number];

export function sizesOf({ left, sets, leafClasses }: TreeNodes): Sizes {
  return [left.length, sets.length, leafClasses.length];
}

/** Zeroed arrays in one buffer. */
export function allocateNodes(sizes: Sizes): TreeNodes {
  // Copies to and from a shared memory go a word at a time only between aligned addresses.
  const lengths = ARRAYS.map(([, type, size]) => Math.ceil((sizes[size] * type.BYTES_PER_ELEMENT) / 8) * 8);
  const buffer = new ArrayBuffer(sum(lengths));
  const nodes: Partial<Record<ArrayName, NumberArray>> = {};
  let offset = 0;
  ARRAYS.forEach(([name, type, size], i) => {
    nodes[name] = new type(buffer, offset, sizes[size]);
    offset += lengths[i];
  });
  return nodes as TreeNodes;
}

export function readTree(tree: number): TreeNodes {
  const { treeArray, treeSize } = runtime().kernels;
  const nodes = allocateNodes([
    treeSize(tree, TreeSize.nodes),
    treeSize(tree, TreeSize.setBytes),
    treeSize(tree, TreeSize.leafEntries),
  ]);
  for (const [name, type] of ARRAYS) {
    if (nodes[name].length > 0)
      nodes[name].set(view(type, treeArray(tree, TreeArray[name]), nodes[name].length));
  }
  return nodes;
}

/** Reserves room for the largest of `trees`. The function returned puts one there and gives its address. */
export function treeLoader(space: Workspace, trees: readonly TreeNodes[]): (nodes: TreeNodes) => number {
  const { createTree, resizeTree, treeArray } = runtime().kernels;
  const sizes = trees.map(sizesOf);
  const largest = (size: number): number => sizes.reduce((most, each) => Math.max(most, each[size]), 0);
  const tree = space.run(() => createTree(largest(0), largest(1), largest(2)));
  return (nodes) => {
    resizeTree(tree, ...sizesOf(nodes));
    for (const [name] of ARRAYS)
      if (nodes[name].length > 0) copyIn(treeArray(tree, TreeArray[name]), nodes[name]);
    return tree;
  };
}

/** Where each node's items start: in `sets` for a split, and in the leaf arrays for a leaf. */
export function spanStarts({ left, span }: TreeNodes): Int32Array {
  const starts = new Int32Array(left.length);
  let setBytes = 0;
  let entries = 0;
  for (let node = 0; node < left.length; node++) {
    starts[node] = left[node] === LEAF ? entries : setBytes;
    if (left[node] === LEAF) entries += span[node];
    else setBytes += span[node];
  }
  return starts;
}

/** Whether `category` goes right at a split whose set starts at `start`. */
export function isInSet({ sets }: TreeNodes, start: number, category: number): boolean {
  return ((sets[start + (category >> 3)] >> (category & 7)) & 1) === 1;
}

/** The categories that go left and right at a split whose set starts at `start`. Index `count` is any other text. */
export function categoriesBySide(nodes: TreeNodes, start: number, count: number): [number[], number[]] {
  const sides: [number[], number[]] = [[], []];
  for (let category = 0; category <= count; category++)
    sides[Number(isInSet(nodes, start, category))].push(category);
  return sides;
}

/** Each node's parent, and -1 for the root. */
export function parentsOf({ left }: TreeNodes): Int32Array {
  const parents = new Int32Array(left.length).fill(-1);
  left.forEach((child, node) => {
    if (child !== LEAF) parents[child] = parents[child + 1] = node;
  });
  return parents;
}

/** Each node's depth, 0 for the root. */
export function depthsOf({ left }: TreeNodes): Int32Array {
  const depths = new Int32Array(left.length);
  left.forEach((child, node) => {
    if (child !== LEAF) depths[child] = depths[child + 1] = depths[node] + 1;
  });
  return depths;
}
