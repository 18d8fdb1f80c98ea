// What TreeEnsembleRegressor and TreeEnsembleClassifier give.

import { show } from "../../../bindings/base/text.js";
import type { Label } from "../../../bindings/data/labels.js";
import { checkLimit, LIMITS } from "../../../bindings/data/limits.js";
import { damagedFile, unsupportedFile } from "../format.js";
import { exactIntegers } from "../tensors.js";
import type { Feed } from "./feed.js";
import type { Operator } from "./operator.js";
import { shareBehind } from "./rounding.js";
import { TreeTable } from "./tree-table.js";
import { type Labels, mixed, type Scores } from "./values.js";

export function readRegressor(operator: Operator, feeds: readonly Feed[]): Scores {
  const targetCount = operator.number("n_targets", 1);
  if (!Number.isInteger(targetCount) || targetCount < 1) throw damagedFile(`it has ${targetCount} targets`);
  checkLimit("targets", targetCount, LIMITS.classes, "Export a model for each target.");
  const table = new TreeTable(operator, "target", targetCount, feeds);
  const aggregate = operator.string("aggregate_function", "SUM");
  if (aggregate !== "SUM" && aggregate !== "AVERAGE") {
    throw unsupportedFile(`its trees are combined by ${show(aggregate)}, not by a sum or an average`);
  }
  return {
    kind: "scores",
    parts: [{ table, factor: 1 }],
    baseline: readBaseline(operator, targetCount),
    divisor: aggregate === "SUM" ? 1 : table.roots.length,
    link: readLink(operator, targetCount),
    isPair: false,
  };
}

export function readClassifier(operator: Operator, feeds: readonly Feed[]): [Labels, Scores] {
  const classes = classLabels(operator);
  if (classes.length === 0) throw damagedFile(`${operator.type} has no classes`);
  checkLimit("classes", classes.length, LIMITS.classes, "Merge the rare classes.");
  const table = new TreeTable(operator, "class", classes.length, feeds);
  // Of two classes, converters write the second one's score alone, under the id of either.
  const isPair = classes.length === 2 && table.targets.every((target) => target === table.targets[0]);
  const outputCount = isPair ? 1 : classes.length;
  const hasBoth = isPair && operator.floats("base_values").length === 2;
  const baseline = hasBoth
    ? [readBaseline(operator, 2)[table.targets[0]]]
    : readBaseline(operator, outputCount);
  const link = readLink(operator, outputCount);
  const isForest = link === "Identity" && operator.floats("base_values").length === 0;
  const divisor = isForest ? restoreShares(table) : 1;
  const each: Scores = {
    kind: "scores",
    parts: [{ table, factor: 1 }],
    baseline,
    divisor,
    link,
    isPair,
    classes,
  };
  const scores = isPair ? mixed(each, [1, 1]) : each;
  return [{ kind: "labels", scores, classes }, scores];
}

/** The classes that a TreeEnsembleClassifier or a ZipMap names. */
export function classLabels(operator: Operator): readonly Label[] {
  const texts = operator.strings("classlabels_strings");
  return texts.length > 0 ? texts : Array.from(exactIntegers(operator.ints("classlabels_int64s")));
}

function readBaseline(operator: Operator, outputCount: number): number[] {
  // Converters write zeros in any number.
  if (operator.floats("base_values").every((value) => value === 0))
    return new Array<number>(outputCount).fill(0);
  return Array.from(operator.list("floats", "base_values", outputCount));
}

function readLink(operator: Operator, outputCount: number): Scores["link"] {
  const transform = operator.string("post_transform", "NONE");
  if (transform === "NONE") return "Identity";
  if (transform === "LOGISTIC") return outputCount === 1 ? "Sigmoid" : "Logistic";
  if (transform === "SOFTMAX" && outputCount > 1) return "Softmax";
  throw unsupportedFile(
    `${operator.type} has the post_transform ${show(transform)} on ${outputCount} of its scores`,
  );
}

/** If the weights are shares that were divided among the trees, multiplies them back. Gives their divisor. */
function restoreShares(table: TreeTable): number {
  const treeCount = table.roots.length;
  const most = Math.fround(1 / treeCount);
  if (!table.weights.every((weight) => weight >= 0 && weight <= most)) return 1;
  table.weights = new Float64Array(table.weights).map((weight) => weight && shareBehind(weight, treeCount));
  return treeCount;
}
