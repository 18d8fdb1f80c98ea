// Minimal cost-complexity pruning: collapses, again and again, the split that gains least per extra leaf.

import { create, reserve } from "../memory/reserve";
import { View } from "../memory/view";
import { Heap } from "../sort/heap";
import { LEAF, Tree } from "../tree/tree";


@final
@unmanaged
export class Pruner {
  /** After each collapse: the alpha at which it happens, and the tree's total impurity. Step 0 is the whole tree. */
  alphas: View<f64>;
  impurities: View<f64>;
  private parents: View<i32>;
  /** By node: the summed risk of the leaves under it, and their number. A risk is a loss over the root's weight. */
  private leafRisks: View<f64>;
  private leafCounts: View<i32>;
  private heap: Heap;

  static create(nodes: i32): Pruner {
    const pruner = create<Pruner>();
    pruner.alphas = reserve<f64>(nodes);
    pruner.impurities = reserve<f64>(nodes);
    pruner.parents = reserve<i32>(nodes);
    pruner.leafRisks = reserve<f64>(nodes);
    pruner.leafCounts = reserve<i32>(nodes);
    pruner.heap = Heap.create(nodes);
    return pruner;
  }

  /** Marks in `isCollapsed` every split that goes at or below `maxAlpha`. Returns the number of steps. */
  prune(tree: Tree, isCollapsed: View<u8>, maxAlpha: f64): i32 {
    const heap = this.heap;
    this.start(tree, isCollapsed);
    this.alphas[0] = 0.0;
    this.impurities[0] = this.leafRisks[0];
    let steps = 1;
    while (heap.size > 0) {
      const key = heap.lowestKey;
      const node = heap.pop();
      const alpha = this.alphaOf(tree, node);
      // Collapses only raise their ancestors' alphas, so a stale key is found out when it comes up.
      if (alpha > key) {
        heap.push(alpha, node);
      } else if (alpha > maxAlpha) {
        break;
      } else if (!this.isCutOff(node, isCollapsed)) {
        isCollapsed[node] = 1;
        this.becomeLeaf(node, risk(tree, node));
        this.alphas[steps] = max(alpha, this.alphas[steps - 1]);
        this.impurities[steps++] = this.leafRisks[0];
      }
    }
    return steps;
  }

  private start(tree: Tree, isCollapsed: View<u8>): void {
    this.heap.size = 0;
    this.parents[0] = -1;
    for (let node = tree.nodeCount - 1; node >= 0; node--) {
      const left = tree.left[node];
      if (left == LEAF || isCollapsed[node]) {
        this.leafRisks[node] = risk(tree, node);
        this.leafCounts[node] = 1;
      } else {
        this.parents[left] = this.parents[left + 1] = node;
        this.leafRisks[node] = this.leafRisks[left] + this.leafRisks[left + 1];
        this.leafCounts[node] = this.leafCounts[left] + this.leafCounts[left + 1];
        this.heap.push(this.alphaOf(tree, node), node);
      }
    }
  }

  private alphaOf(tree: Tree, node: i32): f64 {
    return (risk(tree, node) - this.leafRisks[node]) / <f64>(this.leafCounts[node] - 1);
  }

  private isCutOff(node: i32, isCollapsed: View<u8>): bool {
    for (let above = this.parents[node]; above >= 0; above = this.parents[above]) {
      if (isCollapsed[above]) return true;
    }
    return false;
  }

  private becomeLeaf(node: i32, ownRisk: f64): void {
    const addedRisk = ownRisk - this.leafRisks[node];
    const lostLeaves = this.leafCounts[node] - 1;
    for (let above = node; above >= 0; above = this.parents[above]) {
      this.leafRisks[above] += addedRisk;
      this.leafCounts[above] -= lostLeaves;
    }
  }
}


@inline
function risk(tree: Tree, node: i32): f64 {
  return (tree.weight[node] / tree.weight[0]) * tree.impurity[node];
}

/** Prunes `tree` down to its root, writing each step's alpha and total impurity. Returns the number of steps. */
export function pruningPath(tree: Tree, alphas: View<f64>, impurities: View<f64>): i32 {
  const pruner = Pruner.create(tree.nodeCount);
  const isCollapsed = reserve<u8>(tree.nodeCount);
  isCollapsed.clear(tree.nodeCount);
  pruner.alphas = alphas;
  pruner.impurities = impurities;
  return pruner.prune(tree, isCollapsed, Infinity);
}
