import { CoppiceError } from "../base/errors.js";
import { type OptionRules, resolveOptions } from "../base/options.js";
import { orNull, wholeNumber } from "../base/rules.js";
import { counted, rounded, show } from "../base/text.js";
import { requireFull } from "../engine/ensemble.js";
import { depthsOf, LEAF } from "../engine/nodes.js";
import { innerModelHint } from "../models/base/estimator.js";
import { stateOf } from "../models/base/model.js";
import { Conditions } from "../models/trees/conditions.js";
import { DecisionTree } from "../models/trees/decision-tree.js";
import { nodeValues } from "../models/trees/structure.js";
import type { TreeModelState } from "../predictor/trees.js";

export interface ExportTextOptions {
  /** How many levels of questions to print; deeper branches are folded. `null` prints all. Default 10. */
  maxDepth?: number | null;
  /** The significant digits of a threshold. Default 10. */
  digits?: number;
}

const RULES: OptionRules<ExportTextOptions> = {
  maxDepth: [orNull(wholeNumber(0)), 10],
  digits: [wholeNumber(1, 17), 10],
};

/**
 * A fitted tree as indented text, in the names and categories of its data.
 *
 * @example console.log(exportText(new DecisionTreeClassifier({ maxDepth: 2 }).fit(X, y)));
 */
export function exportText(model: DecisionTree, options?: ExportTextOptions): string {
  const { maxDepth, digits } = resolveOptions("exportText", RULES, options);
  if (!(model instanceof DecisionTree)) {
    throw new CoppiceError(
      "INVALID_INPUT",
      `exportText takes a decision tree, but got ${show(model)}.` +
        (innerModelHint(model) || " For a forest or a boosted model, pass one of its estimators."),
    );
  }
  const { schema, classes, ensemble } = stateOf<TreeModelState>(model);
  const [{ nodes }] = requireFull(ensemble, "exportText").members;
  const conditions = new Conditions(nodes, schema.fields, digits);
  const depths = depthsOf(nodes);
  const value = nodeValues(nodes, classes.length);

  function prediction(node: number): string {
    const rows = counted(nodes.rows[node], "row");
    if (classes.length === 0) return `${rounded(nodes.value[node])} (${rows})`;
    const shares = value.row(node);
    const highest = shares.reduce((a, b) => Math.max(a, b));
    return `class ${classes[shares.indexOf(highest)]} (${rounded(100 * highest, 3)}% of ${rows})`;
  }

  const lines: string[] = [];
  const pending = [{ node: 0, lead: "", indent: "", label: "all rows" }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { node, lead, indent, label } = next;
    const left = nodes.left[node];
    const isFolded = left !== LEAF && depths[node] === maxDepth;
    const outcome =
      left === LEAF || isFolded ? `: ${prediction(node)}${isFolded ? ", splits further" : ""}` : "";
    // A line break in a name would pass for a branch.
    lines.push(lead + `${label}${outcome}`.replace(/\p{Cc}/gu, " "));
    if (outcome) continue;
    const [leftLabel, rightLabel] = conditions.of(node);
    pending.push(
      { node: left + 1, lead: `${indent}└─ `, indent: `${indent}   `, label: rightLabel },
      { node: left, lead: `${indent}├─ `, indent: `${indent}│  `, label: leftLabel },
    );
  }
  return lines.join("\n");
}
