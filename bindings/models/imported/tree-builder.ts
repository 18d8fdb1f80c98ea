// Lays another library's tree out in the engine's nodes. Every format that Coppice imports comes through here.

import type { CoppiceError } from "../../base/errors.js";
import { checkLimit } from "../../data/limits.js";
import type { Field } from "../../data/schema.js";
import { allocateNodes, LEAF, type TreeNodes } from "../../engine/nodes.js";
import { checkNodeCount, nodeCountOf, setBytesOf } from "../../engine/saved.js";
import { Route } from "../../generated/kernels.js";

/** A set has a bit for every category of its column, so a small file could ask for far more than its own size. */
const MAX_SET_BYTES = 1_000_000_000;
/** The weight of a node that no training row reached, as a share of its parent's. SHAP divides by weights. */
const LEAST_SHARE = 1e-12;
/** A file's statistics are clamped to these, so that their sums and products stay finite. */
const LEAST_WEIGHT = 1e-100;
const MAX_WEIGHT = 1e50;
const MAX_GAIN = 1e100;
const MAX_ROWS = 2 ** 31 - 1;

export interface Split {
  readonly column: number;
  /** The ids of the left and right child. */
  readonly children: readonly [number, number];
  /** For numbers, the highest that goes left. For text, the indices of the categories that go left. */
  readonly test: number | Iterable<number>;
  readonly missingGoesLeft: boolean;
  /** Whether the route of missing values was chosen, and is not just where a failed test leads. */
  readonly routesMissing: boolean;
}

/** Writes the leaves of one tree. */
export interface LeafWriter {
  /** How many classes the leaf `id` needs room for. */
  count(id: number): number;
  /** Its classes start at `entry`. */
  write(id: number, nodes: TreeNodes, node: number, entry: number): void;
}

/** What training left in the nodes of a tree whose leaves hold one value each. */
export interface NodeStatistics {
  /** The rows at a node, or what stands for them in SHAP. */
  weight(id: number): number;
  gain(id: number): number;
}

/** A tree as its file has it. Its nodes have the `size` ids from `root` on, and need not all be reachable. */
export interface SourceTree {
  readonly root: number;
  readonly size: number;
  /** `undefined` at a leaf. A split that stands for several of the file's nodes passes the others to `visit`. */
  split(id: number, visit: (id: number) => void): Split | undefined;
  readonly leaves: LeafWriter;
  readonly statistics?: NodeStatistics;
}

/** Builds the trees of one model, and applies the limits to their total size. */
export class TreeBuilder {
  #nodeCount = 0;
  #setBytes = 0;

  /** `damaged` makes the format's error from a reason. */
  constructor(
    private readonly fields: readonly Field[],
    private readonly damaged: (reason: string) => CoppiceError,
  ) {}

  /** `number` names the tree in errors. */
  build(tree: SourceTree, number: number): TreeNodes {
    const { ids, splits } = this.#walk(tree, number);
    const spans = splits.map((split, node) =>
      split ? setBytesOf(this.fields[split.column]) : tree.leaves.count(ids[node]),
    );
    const nodes = this.#allocate(splits, spans);
    nodes.span.set(spans);
    nodes.weight.fill(1);
    for (let node = 0, child = 1, start = 0, entry = 0; node < ids.length; node++) {
      const split = splits[node];
      nodes.left[node] = split ? child : LEAF;
      nodes.feature[node] = split?.column ?? LEAF;
      if (!split) {
        tree.leaves.write(ids[node], nodes, node, entry);
        entry += spans[node];
        continue;
      }
      nodes.missing[node] =
        (split.missingGoesLeft ? Route.Left : 0) | (split.routesMissing ? Route.Learned : 0);
      if (typeof split.test === "number") nodes.threshold[node] = split.test;
      else writeSet(nodes.sets.subarray(start, start + spans[node]), split.test);
      start += spans[node];
      child += 2;
    }
    if (tree.statistics) writeStatistics(nodes, ids, tree.statistics);
    return nodes;
  }

  /** The reachable nodes, breadth first, which puts a split's children side by side. */
  #walk(tree: SourceTree, number: number): { ids: number[]; splits: (Split | undefined)[] } {
    const isVisited = new Uint8Array(tree.size);
    const visit = (id: number): void => {
      const position = id - tree.root;
      if (!(position in isVisited)) throw this.damaged(`tree ${number} refers to a node that it lacks`);
      if (isVisited[position]) throw this.damaged(`tree ${number} has a circle, or a node with two parents`);
      isVisited[position] = 1;
    };
    const ids = [tree.root];
    const splits: (Split | undefined)[] = [];
    for (const id of ids) {
      visit(id);
      const split = tree.split(id, visit);
      if (split) ids.push(...split.children);
      splits.push(split);
    }
    return { ids, splits };
  }

  #allocate(splits: readonly (Split | undefined)[], spans: readonly number[]): TreeNodes {
    let [setBytes, entries] = [0, 0];
    spans.forEach((span, node) => {
      if (splits[node]) setBytes += span;
      else entries += span;
    });
    this.#setBytes += setBytes;
    this.#nodeCount += nodeCountOf({
      left: spans,
      sets: { length: setBytes },
      leafClasses: { length: entries },
    });
    checkLimit("bytes for sets of categories", this.#setBytes, MAX_SET_BYTES, "Merge the rare categories.");
    checkNodeCount(this.#nodeCount);
    return allocateNodes([spans.length, setBytes, entries]);
  }
}

/** A set has the bit of each category that goes right. */
function writeSet(set: Uint8Array, leftIndices: Iterable<number>): void {
  set.fill(0xff);
  for (const index of leftIndices) set[index >> 3] &= ~(1 << (index & 7));
}

/**
 * As in Coppice's own boosting, a split's value is the weighted mean of its leaves. Its impurity is the gain of all
 * the splits from it down, divided by its weight.
 */
function writeStatistics(nodes: TreeNodes, ids: readonly number[], statistics: NodeStatistics): void {
  const { left, rows, weight, impurity, value } = nodes;
  const setWeight = (node: number, least: number, most: number): void => {
    weight[node] = clamp(statistics.weight(ids[node]), Math.max(least, LEAST_WEIGHT), most);
    // A root without rows would mark the tree as having no statistics.
    rows[node] = clamp(Math.round(weight[node]), Number(node === 0), MAX_ROWS);
  };
  setWeight(0, 0, MAX_WEIGHT);
  left.forEach((child, node) => {
    for (let k = 0; child !== LEAF && k < 2; k++)
      setWeight(child + k, LEAST_SHARE * weight[node], weight[node]);
  });
  for (let node = left.length - 1; node >= 0; node--) {
    const [a, b] = [left[node], left[node] + 1];
    if (a === LEAF) continue;
    const gain = clamp(statistics.gain(ids[node]), 0, MAX_GAIN);
    impurity[node] = (gain + weight[a] * impurity[a] + weight[b] * impurity[b]) / weight[node];
    value[node] = (weight[a] * value[a] + weight[b] * value[b]) / (weight[a] + weight[b]);
  }
}

/** `NaN` becomes `least`. */
function clamp(value: number, least: number, most: number): number {
  return value > least ? Math.min(value, most) : least;
}
