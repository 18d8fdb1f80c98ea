// What there is to say of each node.

import { ALL_DIGITS, counted } from "../../../bindings/base/text.js";
import { hasStatistics } from "../../../bindings/engine/ensemble.js";
import { LEAF, type TreeNodes } from "../../../bindings/engine/nodes.js";
import { Conditions } from "../../../bindings/models/trees/conditions.js";
import type { TreeModelState } from "../../../bindings/predictor/trees.js";
import { formatSize } from "../draw/numbers.js";
import type { Outcome, Outcomes } from "./outcomes.js";
import type { Branch } from "./outline.js";

export interface Facts {
  /** At a drawn split: the column's name, and what holds of it on the "yes" side. */
  readonly question?: readonly [column: string, test: string];
  readonly outcome?: Outcome;
  /** Such as "891 rows" and "gini 0.473". */
  readonly statistics: readonly string[];
  readonly tooltip: string;
}

const IMPURITY_NAMES: Readonly<Record<string, string>> = {
  gini: "gini",
  entropy: "entropy",
  log_loss: "entropy",
  squared_error: "MSE",
  absolute_error: "MAE",
  poisson: "half deviance",
};

export function nodeFacts(
  { schema: { fields }, ensemble }: TreeModelState,
  nodes: TreeNodes,
  outcomes: Outcomes,
  criterion: string | undefined,
  digits: number,
): (branch: Branch) => Facts {
  const [short, exact] = [digits, ALL_DIGITS].map((each) => new Conditions(nodes, fields, each));

  function statisticsOf(node: number): string[] {
    if (!hasStatistics(ensemble)) return [];
    const { rows, impurity, weight, left } = nodes;
    const count = ensemble.hasCovers ? `cover ${formatSize(weight[node])}` : counted(rows[node], "row");
    if (criterion) return [count, `${IMPURITY_NAMES[criterion]} ${formatSize(impurity[node])}`];
    // A boosted node's impurity has a meaning only against its children's.
    if (left[node] === LEAF) return [count];
    const [whole, yes, no] = [node, left[node], left[node] + 1].map((each) => weight[each] * impurity[each]);
    return [count, `gain ${formatSize(Math.max(whole - yes - no, 0))}`];
  }

  return (branch) => {
    const { node, children } = branch;
    const outcome = outcomes.of(branch);
    const facts = { outcome, statistics: statisticsOf(node) };
    const summary = `Node ${node}. ${outcome?.details ?? outcome?.figure ?? ""}`;
    if (children.length === 0) return { ...facts, tooltip: summary };
    const { name } = fields[nodes.feature[node]];
    const test = short
      .of(node)[0]
      .slice(name.length + 1)
      .replace(/^(<=?) -/, "$1 −")
      .replace(/^<=/, "≤");
    return { ...facts, question: [name, test], tooltip: `${exact.of(node)[0]}? ${summary}` };
  };
}
