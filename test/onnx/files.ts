// Writes small ONNX files by hand.

import { AttributeType, DataType, ML_DOMAIN, MODEL } from "../../addons/onnx/format";
import { encode } from "../../addons/onnx/protobuf";
import { doubles } from "../../addons/onnx/tensors";
import { seeded, times } from "../support/random";

const FLOATS = /values$|weights$/;

export function node(operator, inputs, outputs, attributes = {}) {
  const list = Object.entries(attributes).map(([name, value]) => {
    const first = Array.isArray(value) ? value[0] : value;
    const item =
      { string: "string", object: "tensor" }[typeof first] ?? (FLOATS.test(name) ? "float" : "int");
    const field = Array.isArray(value) ? `${item}s` : item;
    return { name, type: AttributeType[field], [field]: value };
  });
  return {
    operator,
    inputs,
    outputs,
    attributes: list,
    domain: operator.startsWith("Tree") ? ML_DOMAIN : "",
  };
}

export function port(name, dataType, ...sizes) {
  return { name, type: { tensor: { dataType, shape: { dims: sizes.map((size) => ({ size })) } } } };
}

export function file(graph, mlVersion = 3) {
  const opsets = [
    { domain: "", version: 16 },
    { domain: ML_DOMAIN, version: mlVersion },
  ];
  return encode(MODEL, { irVersion: 8, opsets, graph: { name: "test", ...graph } });
}

const STUMP = {
  nodes_treeids: [0, 0, 0],
  nodes_nodeids: [0, 1, 2],
  nodes_modes: ["BRANCH_LEQ", "LEAF", "LEAF"],
  nodes_featureids: [0, 0, 0],
  nodes_values: [0.5, 0, 0],
  nodes_truenodeids: [1, 0, 0],
  nodes_falsenodeids: [2, 0, 0],
};

/** A node that gives 1 where column 0 passes its test, and otherwise 2. */
export function stump(input, output, changes = {}) {
  const leaves = {
    target_treeids: [0, 0],
    target_nodeids: [1, 2],
    target_ids: [0, 0],
    target_weights: [1, 2],
  };
  return node("TreeEnsembleRegressor", [input], [output], { ...STUMP, ...leaves, n_targets: 1, ...changes });
}

export function regressorFile(changes = {}, input = port("X", DataType.float, undefined, 1)) {
  return file({
    inputs: [input],
    nodes: [stump("X", "y", changes)],
    outputs: [port("y", DataType.float, undefined, 1)],
  });
}

/** A stump with these weights for the classes of each of its two leaves. */
export function classifierFile(classes, [yes, no], changes = {}) {
  const attributes = {
    ...STUMP,
    classlabels_strings: classes,
    class_treeids: [...yes, ...no].map(() => 0),
    class_nodeids: [...yes.map(() => 1), ...no.map(() => 2)],
    class_ids: [...yes.keys(), ...no.keys()],
    class_weights: [...yes, ...no],
    ...changes,
  };
  return file({
    inputs: [port("X", DataType.float, undefined, 1)],
    nodes: [node("TreeEnsembleClassifier", ["X"], ["label", "scores"], attributes)],
    outputs: [{ name: "label" }, { name: "scores" }],
  });
}

/**
 * A TreeEnsemble of six random trees, and one that is a single leaf, which gives "y". The last of its three columns has
 * codes from 100, since onnxruntime merges sets of small ones that only look alike.
 */
export function treeEnsembleFile(
  seed,
  { targetCount = 1, changes = {}, constants = [], after = [], outputs = ["y"] } = {},
) {
  const random = seeded(seed);
  const [splits, members, leaves] = [[], [], []];
  const leaf = () => ({ isLeaf: 1, id: leaves.push([random.below(targetCount), random.normal()]) - 1 });
  const grow = (depth) => {
    if (depth === 0) return leaf();
    const mode = random.pick([0, 1, 2, 3, 4, 5, 6, 6]);
    const isCoded = mode >= 4;
    const split = {
      mode,
      feature: isCoded ? 2 : random.below(2),
      route: random.below(2),
      value: isCoded ? 100 + random.below(6) : random.below(8) / 4,
    };
    const id = splits.push(split) - 1;
    if (mode === 6) members.push(...new Set(times(3, () => 100 + random.below(6))), Number.NaN);
    split.children = [grow(depth - 1), grow(random.below(depth))];
    return { isLeaf: 0, id };
  };
  const roots = times(6, () => grow(4).id);
  const only = leaf();
  roots.push(splits.push({ mode: 0, feature: 0, route: 0, value: 0, children: [only, only] }) - 1);
  const trees = node("TreeEnsemble", ["X"], ["y"], {
    n_targets: targetCount,
    tree_roots: roots,
    nodes_modes: { dims: [splits.length], dataType: DataType.uint8, int32s: splits.map(({ mode }) => mode) },
    nodes_featureids: splits.map(({ feature }) => feature),
    nodes_splits: doubles(splits.map(({ value }) => value)),
    nodes_missing_value_tracks_true: splits.map(({ route }) => route),
    nodes_truenodeids: splits.map(({ children }) => children[0].id),
    nodes_trueleafs: splits.map(({ children }) => children[0].isLeaf),
    nodes_falsenodeids: splits.map(({ children }) => children[1].id),
    nodes_falseleafs: splits.map(({ children }) => children[1].isLeaf),
    membership_values: doubles(members),
    leaf_targetids: leaves.map(([target]) => target),
    leaf_weights: doubles(leaves.map(([, weight]) => weight)),
    ...changes,
  });
  const inputs = [port("X", DataType.double, undefined, 3)];
  return file({ inputs, constants, nodes: [trees, ...after], outputs: outputs.map((name) => ({ name })) }, 5);
}
