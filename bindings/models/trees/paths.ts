import type { TableInput } from "../../data/table.js";
import { requireFull } from "../../engine/ensemble.js";
import { parentsOf } from "../../engine/nodes.js";
import { findLeaves } from "../../predictor/predict.js";
import type { TreeModelState } from "../../predictor/trees.js";
import { Conditions } from "./conditions.js";

/** One row's way through a tree. */
export interface DecisionPath {
  /** From the root to the leaf. */
  nodes: number[];
  /** The condition that the row met at each split, such as `"Age <= 17.5"`. */
  conditions: string[];
}

export function decisionPaths({ ensemble, schema }: TreeModelState, X: TableInput): DecisionPath[] {
  const features = schema.read(X);
  const [{ nodes: tree }] = requireFull(ensemble, "decisionPath").members;
  const parents = parentsOf(tree);
  const describer = new Conditions(tree, schema.fields);
  const texts: [string, string][] = [];
  const columns: Float64Array[] = [];

  function conditionAt(node: number, child: number, row: number): string {
    const j = tree.feature[node];
    const { name, type, categories, pooled } = schema.fields[j];
    columns[j] ??= features.column(j);
    if (Number.isNaN(columns[j][row])) return `${name} is missing`;
    if (type === "text" && !pooled && columns[j][row] === categories.length)
      return `${name} is an unseen category`;
    texts[node] ??= describer.of(node);
    return texts[node][child - tree.left[node]];
  }

  return Array.from(findLeaves(ensemble, features), (leaf, row) => {
    const nodes: number[] = [];
    for (let node = leaf; node >= 0; node = parents[node]) nodes.push(node);
    nodes.reverse();
    return { nodes, conditions: nodes.slice(1).map((child, i) => conditionAt(nodes[i], child, row)) };
  });
}
