import { type Ensemble, forEachLeafValue } from "../../../bindings/engine/ensemble.js";
import { doubles } from "../tensors.js";
import type { Attributes } from "./builder.js";
import { checkFileSize, type NodeTable } from "./splits.js";

type TakeWeight = (tree: number, node: number, output: number, weight: number) => void;

/** Passes every weight of every leaf to `take`, in order. */
export type LeafWeights = (take: TakeWeight) => void;

/** ONNX calls what a leaf adds to an output a weight. */
export function forEachWeight({ members }: Ensemble, take: TakeWeight): void {
  members.forEach((member, tree) => {
    forEachLeafValue(member, (leaf, output, value) => take(tree, leaf, output, value));
  });
}

/** A classifier's attributes start with "class" and a regressor's with "target". */
export function leafAttributes(
  prefix: "class" | "target",
  table: NodeTable,
  weights: LeafWeights,
): Attributes {
  let count = 0;
  weights(() => count++);
  checkFileSize(table.size, count);
  const [trees, nodes, outputs] = [0, 1, 2].map(() => new Int32Array(count));
  const values = new Float64Array(count);
  let at = 0;
  weights((tree, node, output, weight) => {
    trees[at] = tree;
    nodes[at] = table.ids[tree][node];
    outputs[at] = output;
    values[at++] = weight;
  });
  return {
    [`${prefix}_treeids`]: { ints: trees },
    [`${prefix}_nodeids`]: { ints: nodes },
    [`${prefix}_ids`]: { ints: outputs },
    [`${prefix}_weights_as_tensor`]: { tensor: doubles(values) },
  };
}
