// Packs trees for inference. One engine serves every tree model: a row's raw output is
// `baseline + Σ scale · leaf / divisor`, and a link turns that into predictions.

import { create, reserve } from "../memory/reserve";
import { View } from "../memory/view";
import { LEAF, Route, Tree } from "../tree/tree";
import { FLAG_BITS, HAS_SET, IS_SPLIT, MISSING_GOES_RIGHT, NODE_BYTES, PackedNode } from "./packed";

/** The `output` of a tree whose leaves hold class shares, which add to every output. */
export const EVERY_CLASS = -1;


@final
@unmanaged
export class Ensemble {
  featureCount: i32;
  outputCount: i32;
  baseline: View<f64>;
  divisor: f64;
  treeCount: i32;
  roots: View<PackedNode>;
  nodeCounts: View<i32>;
  outputs: View<i32>;
  scales: View<f64>;
  hasSets: bool;
  nodeBytes: f64;
}

/** An ensemble with room for `capacity` trees. It keeps `baseline`. */
export function createEnsemble(
  capacity: i32,
  featureCount: i32,
  outputCount: i32,
  baseline: View<f64>,
  divisor: f64,
): Ensemble {
  const ensemble = create<Ensemble>();
  ensemble.featureCount = featureCount;
  ensemble.outputCount = outputCount;
  ensemble.baseline = baseline;
  ensemble.divisor = divisor;
  ensemble.roots = reserve<PackedNode>(capacity);
  ensemble.nodeCounts = reserve<i32>(capacity);
  ensemble.outputs = reserve<i32>(capacity);
  ensemble.scales = reserve<f64>(capacity);
  return ensemble;
}

/** Adds a packed copy of `tree`, which needs no row counts or impurities. */
export function addTree(ensemble: Ensemble, tree: Tree, output: i32, scale: f64): void {
  const nodes = reserve<v128>(tree.nodeCount);
  let set = reserve<u8>(tree.setBytes);
  set.copyFrom(tree.sets, tree.setBytes);
  let shares = reserve<f64>(2 * tree.leafEntries);
  for (let id = 0, entry = 0; id < tree.nodeCount; id++) {
    const node = changetype<PackedNode>(nodes.addressOf(id));
    const left = tree.left[id];
    const span = <i32>tree.span[id];
    const isLeaf = left == LEAF;
    const flags =
      IS_SPLIT | (tree.missing[id] & Route.Left ? 0 : MISSING_GOES_RIGHT) | (span > 0 ? HAS_SET : 0);
    node.payload = load<f64>(select(tree.value, tree.threshold, isLeaf).addressOf(id));
    node.left = nodes.addressOf(select(id, left, isLeaf));
    // The 3 turns the feature into its byte offset in a row.
    node.info = select(0, (tree.feature[id] << (FLAG_BITS + 3)) | flags, isLeaf);
    if (span == 0) continue;
    if (!isLeaf) {
      node.refer(set.addressOf(0), 0);
      set = set.from(span);
    } else if (span == 1 && tree.leafWeights[entry] == tree.weight[id]) {
      node.refer(tree.leafClasses[entry++], 0);
    } else {
      node.refer(shares.addressOf(0), span);
      for (let k = 0; k < span; k++, entry++) {
        node.shares[k] = tree.leafWeights[entry] / tree.weight[id];
        node.classes[k] = tree.leafClasses[entry];
      }
      shares = shares.from(2 * span);
    }
  }
  const index = ensemble.treeCount++;
  ensemble.roots[index] = changetype<PackedNode>(nodes);
  ensemble.nodeCounts[index] = tree.nodeCount;
  ensemble.outputs[index] = output;
  ensemble.scales[index] = scale;
  ensemble.nodeBytes += <f64>tree.nodeCount * <f64>NODE_BYTES;
  if (tree.setBytes > 0) ensemble.hasSets = true;
}

/** Adds what `leaf` predicts to one row's `sums`. */
@inline
export function addLeaf(leaf: PackedNode, output: i32, scale: f64, sums: View<f64>): void {
  if (output != EVERY_CLASS) {
    sums[output] += scale * leaf.payload;
  } else if (leaf.classCount == 0) {
    sums[<i32>leaf.reference] += scale;
  } else {
    for (let k = 0; k < leaf.classCount; k++) sums[leaf.classes[k]] += scale * leaf.shares[k];
  }
}
