// Chooses the nodes to draw. A "tip" is a drawn node without drawn children: a leaf, or a folded branch.

import { CoppiceError } from "../../../bindings/base/errors.js";
import { counted, grouped } from "../../../bindings/base/text.js";
import { LEAF, parentsOf, spanStarts, type TreeNodes } from "../../../bindings/engine/nodes.js";

export interface Branch {
  /** Its position in the tree's arrays. */
  readonly node: number;
  readonly isOnPath: boolean;
  /** Empty at a tip. */
  readonly children: Branch[];
  /** The leaves at or below it, drawn or not. */
  leafCount: number;
  /** By class, its weight in those leaves. Empty unless leaves hold classes. */
  readonly classWeights: Map<number, number>;
}

export interface Outline {
  /** Parents before their children. */
  readonly branches: readonly Branch[];
  readonly depth: number;
}

/** Without a `maxDepth`, levels are drawn for as long as they end in no more tips than this. */
const AUTO_TIPS = 16;
const MAX_BRANCHES = 20_000;
/** The depth of a node that is not in the branch. */
const OUTSIDE = -1;

/** The branch below `root`, folded after `maxDepth` levels, except on the way to the leaf `target`, if there is one. */
export function outline(
  nodes: TreeNodes,
  root: number,
  maxDepth: number | "auto" | null,
  target: number | null,
): Outline {
  const parents = parentsOf(nodes);
  const depths = depthsBelow(root, parents);
  const depth = depths.reduce((a, b) => Math.max(a, b));
  const limit = maxDepth === "auto" ? autoDepth(nodes, depths, depth) : (maxDepth ?? depth);
  const path = new Set<number>();
  for (let node = target ?? -1; node >= 0; node = parents[node]) path.add(node);

  const branches: Branch[] = [];
  // For each node, the position in `branches` of the drawn node that stands for it.
  const owners = new Int32Array(depths.length);
  const starts = spanStarts(nodes);
  for (let node = root; node < depths.length; node++) {
    if (depths[node] === OUTSIDE) continue;
    const parent = parents[node];
    if (depths[node] <= limit || path.has(parent)) {
      const branch = { node, isOnPath: path.has(node), children: [], leafCount: 0, classWeights: new Map() };
      if (node > root) branches[owners[parent]].children.push(branch);
      owners[node] = branches.push(branch) - 1;
      if (branches.length > MAX_BRANCHES) throw tooLarge(depths.length);
    } else owners[node] = owners[parent];
    if (nodes.left[node] !== LEAF) continue;
    const owner = branches[owners[node]];
    owner.leafCount++;
    for (let entry = starts[node]; entry < starts[node] + nodes.span[node]; entry++)
      addWeight(owner, nodes.leafClasses[entry], nodes.leafWeights[entry]);
  }
  for (const branch of branches.toReversed()) {
    for (const child of branch.children) {
      branch.leafCount += child.leafCount;
      for (const [k, weight] of child.classWeights) addWeight(branch, k, weight);
    }
  }
  return { branches, depth };
}

export function isFolded({ children, leafCount }: Branch): boolean {
  return children.length === 0 && leafCount > 1;
}

/** A parent comes before its children, so one pass will do. */
function depthsBelow(root: number, parents: Int32Array): Int32Array {
  const depths = new Int32Array(parents.length).fill(OUTSIDE);
  depths[root] = 0;
  for (let node = root + 1; node < depths.length; node++) {
    if (depths[parents[node]] !== OUTSIDE) depths[node] = depths[parents[node]] + 1;
  }
  return depths;
}

function autoDepth({ left }: TreeNodes, depths: Int32Array, depth: number): number {
  const splits = new Int32Array(depth + 1);
  depths.forEach((level, node) => {
    if (level !== OUTSIDE && left[node] !== LEAF) splits[level]++;
  });
  let level = 0;
  for (let tips = 1; level < depth && tips + splits[level] <= AUTO_TIPS; level++) tips += splits[level];
  return level;
}

function addWeight({ classWeights }: Branch, k: number, weight: number): void {
  classWeights.set(k, (classWeights.get(k) ?? 0) + weight);
}

function tooLarge(nodeCount: number): CoppiceError {
  return new CoppiceError(
    "LIMIT_EXCEEDED",
    `plotTree draws at most ${grouped(MAX_BRANCHES)} nodes, but this tree has ${counted(nodeCount, "node")}. Lower maxDepth.`,
  );
}
