// Trees as the `nodes_*` attributes of a tree operator.
//
// These operators have no sets. A text column becomes numeric codes, and a set becomes a *chain* of tests for
// equality that all lead to the same child, as in LightGBM's files.

import { checkLimit } from "../../../bindings/data/limits.js";
import type { Field } from "../../../bindings/data/schema.js";
import type { Ensemble } from "../../../bindings/engine/ensemble.js";
import { categoriesBySide, LEAF, spanStarts, type TreeNodes } from "../../../bindings/engine/nodes.js";
import { Route } from "../../../bindings/generated/kernels.js";
import { DataType } from "../format.js";
import { doubles } from "../tensors.js";
import type { Attributes, GraphBuilder } from "./builder.js";

/** The limit of a protocol buffer. */
const MAX_FILE_BYTES = 2 ** 31 - 1;

/**
 * The code of a column's first category. onnxruntime merges tests for the codes 1 to 64 when their subtrees look
 * alike, without comparing the classes of their leaves or the routes of missing values.
 */
const FIRST_CODE = 100;
/** A code that no cell has, for a split that parts missing values from all others. */
const NO_CODE = FIRST_CODE - 1;

/** The most that a node and a leaf's weight take in a file. */
const NODE_BYTES = 40;
const WEIGHT_BYTES = 17;

export function checkFileSize(nodeCount: number, weightCount: number): void {
  const bytes = nodeCount * NODE_BYTES + weightCount * WEIGHT_BYTES;
  checkLimit("bytes as ONNX", bytes, MAX_FILE_BYTES, "Fit fewer or smaller trees.");
}

/** Turns an input of strings into codes. Any other text gets the next code, and "" is missing. */
export function addCategoryCodes(graph: GraphBuilder, input: string, { categories }: Field): string {
  const codes = graph.add("LabelEncoder", [input], {
    keys_strings: { strings: [...categories, ""] },
    values_floats: { floats: [...categories.map((_, index) => FIRST_CODE + index), Number.NaN] },
    default_float: { float: FIRST_CODE + categories.length },
  });
  return graph.cast(codes, DataType.double);
}

/** The codes that a split sends the other way than unseen text, and whether that way is right. */
interface Chain {
  readonly codes: readonly number[];
  readonly goesRight: boolean;
}

export class NodeTable {
  /** By tree and node: its id in the file, which for a chain is that of its first test. */
  readonly ids: readonly Int32Array[];
  /** The number of nodes in the file. */
  readonly size: number;
  readonly #trees: readonly TreeNodes[];
  readonly #fields: readonly Field[];

  constructor({ members }: Ensemble, fields: readonly Field[]) {
    this.#trees = members.map(({ nodes }) => nodes);
    this.#fields = fields;
    let size = 0;
    this.ids = this.#trees.map((nodes) => {
      const ids = new Int32Array(nodes.left.length);
      const first = size;
      this.#forEachNode(nodes, (node, chain) => {
        ids[node] = size - first;
        size += chain?.codes.length ?? 1;
      });
      return ids;
    });
    this.size = size;
    checkFileSize(size, 0);
  }

  attributes(): Attributes {
    const [treeIds, nodeIds, features, trueIds, falseIds] = [0, 1, 2, 3, 4].map(
      () => new Int32Array(this.size),
    );
    const missingIsTrue = new Uint8Array(this.size);
    const values = new Float64Array(this.size);
    const modes = new Array<string>(this.size).fill("LEAF");
    let at = 0;
    this.#trees.forEach((nodes, tree) => {
      const ids = this.ids[tree];
      this.#forEachNode(nodes, (node, chain) => {
        const child = nodes.left[node];
        const trueSide = Number(chain?.goesRight ?? false);
        const missingSide = nodes.missing[node] & Route.Left ? 0 : 1;
        const tests = chain?.codes ?? [nodes.threshold[node]];
        for (let k = 0; k < tests.length; k++, at++) {
          treeIds[at] = tree;
          nodeIds[at] = ids[node] + k;
          if (child === LEAF) continue;
          modes[at] = chain ? "BRANCH_EQ" : "BRANCH_LEQ";
          features[at] = nodes.feature[node];
          values[at] = tests[k];
          trueIds[at] = ids[child + trueSide];
          falseIds[at] = k + 1 < tests.length ? nodeIds[at] + 1 : ids[child + 1 - trueSide];
          missingIsTrue[at] = Number(missingSide === trueSide);
        }
      });
    });
    return {
      nodes_treeids: { ints: treeIds },
      nodes_nodeids: { ints: nodeIds },
      nodes_modes: { strings: modes },
      nodes_featureids: { ints: features },
      nodes_values_as_tensor: { tensor: doubles(values) },
      nodes_truenodeids: { ints: trueIds },
      nodes_falsenodeids: { ints: falseIds },
      nodes_missing_value_tracks_true: { ints: missingIsTrue },
    };
  }

  #forEachNode(nodes: TreeNodes, visit: (node: number, chain: Chain | undefined) => void): void {
    spanStarts(nodes).forEach((start, node) => {
      const hasSet = nodes.left[node] !== LEAF && nodes.span[node] > 0;
      visit(node, hasSet ? chainOf(nodes, start, this.#fields[nodes.feature[node]]) : undefined);
    });
  }
}

function chainOf(nodes: TreeNodes, start: number, { categories }: Field): Chain {
  const [left, right] = categoriesBySide(nodes, start, categories.length);
  const goesRight = left.includes(categories.length);
  const codes = (goesRight ? right : left).map((index) => FIRST_CODE + index);
  return { codes: codes.length > 0 ? codes : [NO_CODE], goesRight };
}
