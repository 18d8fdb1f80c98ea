import { create, reserve } from "../memory/reserve";
import { View } from "../memory/view";
import { createTree, LEAF, Tree } from "../tree/tree";

const DROPPED = -1;

/** Copies a tree, with some splits turned into leaves and everything below them dropped. */
@final
@unmanaged
export class Collapser {
  /** By node of the tree to copy. */
  isCollapsed: View<u8>;
  private result: Tree;
  private newIds: View<i32>;
  private spanStarts: View<i32>;
  private stack: View<i32>;
  /** All zero between merges. */
  private classWeights: View<f64>;

  static create(nodes: i32, setBytes: i32, leafEntries: i32, classCount: i32): Collapser {
    const collapser = create<Collapser>();
    collapser.isCollapsed = reserve<u8>(nodes);
    collapser.result = createTree(nodes, setBytes, leafEntries);
    collapser.newIds = reserve<i32>(nodes);
    collapser.spanStarts = reserve<i32>(nodes);
    collapser.stack = reserve<i32>(nodes);
    collapser.classWeights = reserve<f64>(classCount);
    collapser.classWeights.clear(classCount);
    return collapser;
  }

  collapse(tree: Tree): Tree {
    const result = this.result;
    result.empty();
    result.nodeCount = this.number(tree);
    tree.locateSpans(this.spanStarts);
    for (let node = 0; node < tree.nodeCount; node++) {
      const id = this.newIds[node];
      if (id == DROPPED) continue;
      result.makeLeaf(id);
      result.rows[id] = tree.rows[node];
      result.weight[id] = tree.weight[node];
      result.impurity[id] = tree.impurity[node];
      result.value[id] = tree.value[node];
      if (!tree.isLeaf(node) && !this.isCollapsed[node]) this.copySplit(tree, node, id);
      else if (tree.leafEntries > 0) this.mergeClasses(tree, node, id);
    }
    return result;
  }

  /** Numbers the nodes that stay, in their old order, and returns their count. */
  private number(tree: Tree): i32 {
    const newIds = this.newIds;
    let count = 0;
    newIds[0] = 0;
    for (let node = 0; node < tree.nodeCount; node++) {
      const stays = newIds[node] != DROPPED;
      if (stays) newIds[node] = count++;
      const left = tree.left[node];
      if (left != LEAF) newIds[left] = newIds[left + 1] = stays && !this.isCollapsed[node] ? 0 : DROPPED;
    }
    return count;
  }

  private copySplit(tree: Tree, node: i32, id: i32): void {
    const result = this.result;
    const span = tree.span[node];
    result.left[id] = this.newIds[tree.left[node]];
    result.feature[id] = tree.feature[node];
    result.threshold[id] = tree.threshold[node];
    result.missing[id] = tree.missing[node];
    result.span[id] = span;
    result.sets.from(result.setBytes).copyFrom(tree.sets.from(this.spanStarts[node]), span);
    result.setBytes += span;
  }

  /** Gives leaf `id` the classes of all the leaves under `top`. */
  private mergeClasses(tree: Tree, top: i32, id: i32): void {
    const result = this.result;
    const weights = this.classWeights;
    const first = result.leafEntries;
    let size = 0;
    this.stack[size++] = top;
    while (size > 0) {
      const node = this.stack[--size];
      if (!tree.isLeaf(node)) {
        this.stack[size++] = tree.left[node];
        this.stack[size++] = tree.left[node] + 1;
        continue;
      }
      for (let entry = this.spanStarts[node], end = entry + tree.span[node]; entry < end; entry++) {
        const label = tree.leafClasses[entry];
        if (weights[label] == 0.0) result.addLeafClass(id, label, 0.0);
        weights[label] += tree.leafWeights[entry];
      }
    }
    for (let entry = first; entry < result.leafEntries; entry++) {
      result.leafWeights[entry] = weights[result.leafClasses[entry]];
      weights[result.leafClasses[entry]] = 0.0;
    }
    result.settleTinyLeaf(id);
  }
}
