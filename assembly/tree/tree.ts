// A tree as parallel arrays, one entry per node. This is the form that growth writes, that models own and
// that files hold; predict/ensemble.ts packs it for speed.
//
// Node 0 is the root. A node's children are adjacent and come after it. Category sets and leaf classes are
// stored back to back, in node order, and `span` says how many items each node has there.

import { create, reserve } from "../memory/reserve";
import { View } from "../memory/view";

export const LEAF = -1;

/** Where a split sends a missing value, and whether training rows taught it that. */
export const enum Route {
  Left = 1,
  Learned = 2,
}

export const enum TreeArray {
  left,
  feature,
  threshold,
  missing,
  span,
  rows,
  weight,
  impurity,
  value,
  sets,
  leafClasses,
  leafWeights,
}

export const enum TreeSize {
  nodes,
  setBytes,
  leafEntries,
}

/** The fields are in the order of `TreeArray`, then of `TreeSize`. */
@final
@unmanaged
export class Tree {
  /** The left child, or `LEAF`. The right child is the next node. */
  left: View<i32>;
  feature: View<i32>;
  /** A row goes left when its value is at most this. */
  threshold: View<f64>;
  /** `Route` flags. */
  missing: View<u8>;
  /** At a split, the bytes of its category set, or 0 for a threshold. At a leaf, its number of classes. */
  span: View<u16>;
  rows: View<i32>;
  weight: View<f64>;
  impurity: View<f64>;
  /** The prediction for regression, the second class's share for two classes, and otherwise 0. */
  value: View<f64>;
  /** One bit per category, set when it goes right. */
  sets: View<u8>;
  /** With more than two classes: the classes in each leaf, and their weights there. */
  leafClasses: View<u16>;
  leafWeights: View<f64>;

  nodeCount: i32;
  setBytes: i32;
  leafEntries: i32;


  @inline
  isLeaf(node: i32): bool {
    return this.left[node] == LEAF;
  }


  @inline
  makeLeaf(node: i32): void {
    this.left[node] = LEAF;
    this.feature[node] = LEAF;
    this.threshold[node] = 0.0;
    this.missing[node] = 0;
    this.span[node] = 0;
  }

  /** Adds a class to `node`, which must be the last leaf so far. */
  @inline
  addLeafClass(node: i32, label: i32, weight: f64): void {
    const entry = this.leafEntries++;
    this.leafClasses[entry] = <u16>label;
    this.leafWeights[entry] = weight;
    this.span[node] += 1;
  }

  /** Subnormal weights are rounded coarsely, so such a last leaf takes the sum of its classes' weights as its own. */
  @inline
  settleTinyLeaf(node: i32): void {
    if (this.weight[node] >= f64.MIN_NORMAL_VALUE) return;
    this.weight[node] = 0.0;
    for (let entry = this.leafEntries - this.span[node]; entry < this.leafEntries; entry++) {
      this.leafWeights[entry] = max(this.leafWeights[entry], f64.MIN_VALUE);
      this.weight[node] += this.leafWeights[entry];
    }
  }


  @inline
  empty(): void {
    this.nodeCount = this.setBytes = this.leafEntries = 0;
  }

  /** Writes where each node's items start: in `sets` for a split, and in the leaf arrays for a leaf. */
  locateSpans(starts: View<i32>): void {
    for (let node = 0, setBytes = 0, entries = 0; node < this.nodeCount; node++) {
      const isLeaf = this.isLeaf(node);
      const span = <i32>this.span[node];
      starts[node] = select(entries, setBytes, isLeaf);
      entries += select(span, 0, isLeaf);
      setBytes += select(0, span, isLeaf);
    }
  }
}

/** A tree with room for, and for now of, this size. */
export function createTree(nodes: i32, setBytes: i32, leafEntries: i32): Tree {
  const tree = create<Tree>();
  tree.left = reserve<i32>(nodes);
  tree.feature = reserve<i32>(nodes);
  tree.threshold = reserve<f64>(nodes);
  tree.missing = reserve<u8>(nodes);
  tree.span = reserve<u16>(nodes);
  tree.rows = reserve<i32>(nodes);
  tree.weight = reserve<f64>(nodes);
  tree.impurity = reserve<f64>(nodes);
  tree.value = reserve<f64>(nodes);
  tree.sets = reserve<u8>(setBytes);
  tree.leafClasses = reserve<u16>(leafEntries);
  tree.leafWeights = reserve<f64>(leafEntries);
  resizeTree(tree, nodes, setBytes, leafEntries);
  return tree;
}

/** Lets one tree's room serve a smaller tree. */
export function resizeTree(tree: Tree, nodes: i32, setBytes: i32, leafEntries: i32): void {
  tree.nodeCount = nodes;
  tree.setBytes = setBytes;
  tree.leafEntries = leafEntries;
}

export function treeArray(tree: Tree, array: TreeArray): usize {
  return changetype<View<usize>>(tree)[array];
}

export function treeSize(tree: Tree, size: TreeSize): i32 {
  return changetype<View<i32>>(changetype<usize>(tree) + offsetof<Tree>("nodeCount"))[size];
}

/** Adds each split's drop in weighted impurity to its feature's total. */
export function addGains(tree: Tree, totals: View<f64>): void {
  const weight = tree.weight;
  const impurity = tree.impurity;
  for (let node = 0; node < tree.nodeCount; node++) {
    const left = tree.left[node];
    if (left == LEAF) continue;
    const before = weight[node] * impurity[node];
    const gain = before - weight[left] * impurity[left] - weight[left + 1] * impurity[left + 1];
    // What rounding leaves of a split that gains nothing must not become a whole tree's importance.
    if (gain > 1e-14 * abs(before)) totals[tree.feature[node]] += gain;
  }
}


@inline
export function hasBit(bits: View<u8>, index: i32): bool {
  return (((<i32>bits[index >> 3]) >> (index & 7)) & 1) == 1;
}

/** The threshold between two neighbouring values. */
export function midpoint(left: f64, right: f64): f64 {
  // Halving first avoids overflow. Between adjacent doubles the midpoint may round up to the right one.
  const middle = left / 2.0 + right / 2.0;
  return middle >= left && middle < right ? middle : left;
}
