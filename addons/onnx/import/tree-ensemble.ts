// The TreeEnsemble of ai.onnx.ml 5, restated as the TreeEnsembleRegressor that it replaces. It lists splits and leaves
// apart, lets splits share a leaf, and has sets, which become chains of tests for equality.

import { type Attribute, damagedFile } from "../format.js";
import { readNumbers } from "../tensors.js";
import { Operator } from "./operator.js";

const MODES = ["LEQ", "LT", "GTE", "GT", "EQ", "NEQ"].map((test) => `BRANCH_${test}`);
const MEMBER = MODES.length;
const AGGREGATES = ["AVERAGE", "SUM", "MIN", "MAX"];
const TRANSFORMS = ["NONE", "SOFTMAX", "LOGISTIC", "SOFTMAX_ZERO", "PROBIT"];

/** A node of the older operator. Its id is its position among all of them. */
interface Row {
  readonly tree: number;
  readonly mode: string;
  readonly feature: number;
  readonly value: number;
  readonly route: number;
  readonly children: [whenTrue: number, whenFalse: number];
  /** At a leaf, its position in the file's lists of leaves. */
  readonly leaf?: number;
}

export function asRegressor(operator: Operator): Operator {
  const rows = listRows(operator);
  const leaves = rows.flatMap(({ tree, leaf }, id) => (leaf === undefined ? [] : { tree, leaf, id }));
  const [targets, weights] = [operator.ints("leaf_targetids"), tensorIn(operator, "leaf_weights")];
  if (leaves.some(({ leaf }) => !(leaf in targets && leaf in weights)))
    throw damagedFile("it refers to a leaf that does not exist");
  const named = (names: readonly string[], attribute: string, fallback: number): Attribute => {
    const code = operator.number(attribute, fallback);
    return { name: attribute, string: names[code] ?? String(code) };
  };
  const attributes: Attribute[] = [
    { name: "nodes_treeids", ints: rows.map(({ tree }) => tree) },
    { name: "nodes_nodeids", ints: [...rows.keys()] },
    { name: "nodes_modes", strings: rows.map(({ mode }) => mode) },
    { name: "nodes_featureids", ints: rows.map(({ feature }) => feature) },
    { name: "nodes_values", floats: rows.map(({ value }) => value) },
    { name: "nodes_missing_value_tracks_true", ints: rows.map(({ route }) => route) },
    { name: "nodes_truenodeids", ints: rows.map(({ children }) => children[0]) },
    { name: "nodes_falsenodeids", ints: rows.map(({ children }) => children[1]) },
    { name: "target_treeids", ints: leaves.map(({ tree }) => tree) },
    { name: "target_nodeids", ints: leaves.map(({ id }) => id) },
    { name: "target_ids", ints: leaves.map(({ leaf }) => targets[leaf]) },
    { name: "target_weights", floats: leaves.map(({ leaf }) => weights[leaf]) },
    { name: "n_targets", int: operator.number("n_targets", 1) },
    named(AGGREGATES, "aggregate_function", 1),
    named(TRANSFORMS, "post_transform", 0),
  ];
  return new Operator({ operator: operator.type, attributes });
}

function tensorIn(operator: Operator, name: string): Float64Array {
  const tensor = operator.tensor(name);
  return tensor ? readNumbers(tensor) : new Float64Array();
}

/** Each set, by the position of its split. `NaN` ends a set. */
function readSets(modes: Float64Array, members: Float64Array): Map<number, Float64Array> {
  const sets = new Map<number, Float64Array>();
  let start = 0;
  modes.forEach((mode, split) => {
    if (mode !== MEMBER) return;
    let end = start;
    while (end < members.length && !Number.isNaN(members[end])) end++;
    if (end === start) throw damagedFile("a split by a set has no members");
    sets.set(split, members.subarray(start, end));
    start = end + 1;
  });
  return sets;
}

/** Walks each tree from its root. */
function listRows(operator: Operator): Row[] {
  const [modes, splits] = ["modes", "splits"].map((name) => tensorIn(operator, `nodes_${name}`));
  const ints = (name: string): ArrayLike<number> => operator.list("ints", `nodes_${name}`, modes.length);
  const features = ints("featureids");
  const routes =
    operator.ints("nodes_missing_value_tracks_true").length > 0 ? ints("missing_value_tracks_true") : [];
  const sides = ["true", "false"].map((side) => ({
    ids: ints(`${side}nodeids`),
    areLeaves: ints(`${side}leafs`),
  }));
  const sets = readSets(modes, tensorIn(operator, "membership_values"));
  const visits = new Uint8Array(modes.length);
  const rows: Row[] = [];
  operator.ints("tree_roots").forEach((root, tree) => {
    const pending: Branch[] = [{ id: root, isLeaf: false, parents: [], side: 0 }];
    for (const { id, isLeaf, parents, side } of pending) {
      for (const parent of parents) parent.children[side] = rows.length;
      if (isLeaf) {
        rows.push({ tree, mode: "LEAF", feature: 0, value: 0, route: 0, children: [0, 0], leaf: id });
        continue;
      }
      if (visits[id]++ !== 0 || !(id in splits))
        throw damagedFile(`tree ${tree} has a circle, or a node that is shared or absent`);
      const set = sets.get(id);
      const mode = set ? "BRANCH_EQ" : (MODES[modes[id]] ?? String(modes[id]));
      const chain = Array.from(set ?? [splits[id]], (value, k): Row => {
        return {
          tree,
          mode,
          feature: features[id],
          value,
          route: routes[id] ?? 0,
          children: [0, rows.length + k + 1],
        };
      });
      for (const row of chain) rows.push(row);
      sides.forEach(({ ids, areLeaves }, next) => {
        pending.push({
          id: ids[id],
          isLeaf: areLeaves[id] !== 0,
          parents: next === 0 ? chain : chain.slice(-1),
          side: next,
        });
      });
    }
  });
  return rows;
}

/** A node that is still to be written, and the rows that lead to it. */
interface Branch {
  readonly id: number;
  readonly isLeaf: boolean;
  readonly parents: readonly Row[];
  readonly side: number;
}
