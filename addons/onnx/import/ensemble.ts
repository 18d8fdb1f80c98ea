// Turns the scores that a graph computes into an ensemble whose classes are sorted and whose scales are 1.

import { counted, showList } from "../../../bindings/base/text.js";
import { encodeLabels } from "../../../bindings/data/labels.js";
import { checkLimit, LIMITS } from "../../../bindings/data/limits.js";
import { targetKindOf } from "../../../bindings/data/target.js";
import { type Ensemble, EVERY_CLASS, type LinkName, type Member } from "../../../bindings/engine/ensemble.js";
import { prepareLink } from "../../../bindings/engine/link.js";
import { checkNodeCount } from "../../../bindings/engine/saved.js";
import { distinctLabels } from "../../../bindings/models/imported/options.js";
import { findOutputFault, type ImportedState } from "../../../bindings/models/imported/state.js";
import { type LeafWriter, TreeBuilder } from "../../../bindings/models/imported/tree-builder.js";
import { damagedFile, unsupportedFile } from "../format.js";
import type { ImportedColumns } from "./columns.js";
import type { GraphModel } from "./graph.js";
import { SplitConverter } from "./splits.js";
import { mixed, type Part, type Scores, scaled, shifted, widthOf } from "./values.js";

export function buildState(model: GraphModel, columns: ImportedColumns): ImportedState {
  if (model.classes.length > 0 && !distinctLabels.accepts(model.classes))
    throw damagedFile(`its classes, ${showList(model.classes)}, are not distinct labels`);
  const { classes, indices } = encodeLabels(model.classes);
  checkOutputs(model.scores, classes.length);
  let scores = { ...model.scores, link: chooseLink(model) };
  if (classes.length === 2) {
    // One share stands for both only if they add up to 1. Assembling them checks that.
    if (scores.link === "Identity") assemble(scores, [0, 1], columns, 2);
    scores = scoreOfSecond(scores, model.classes[0] !== classes[0]);
  }
  const outputs = targetKindOf(classes.length) === "multiclass" ? [...indices] : [0];
  const { schema, codeColumns } = columns;
  return { schema, classes, codeColumns, ensemble: assemble(scores, outputs, columns, classes.length) };
}

/** `outputs[k]` is the ensemble's output for score `k`. */
function assemble(
  scores: Scores,
  outputs: readonly number[],
  columns: ImportedColumns,
  classCount: number,
): Ensemble {
  const { parts, divisor } = scores;
  const link = prepareLink(scores.link);
  if (!(divisor > 0 && Number.isFinite(divisor))) throw damagedFile(`it divides by ${divisor}`);
  const baseline = new Float64Array(outputs.length);
  outputs.forEach((output, target) => {
    baseline[output] = scores.baseline[target];
  });
  const members = buildMembers(parts, outputs, columns);
  const ensemble = { featureCount: columns.schema.fields.length, members, baseline, divisor, link };
  const fault = findOutputFault(ensemble, classCount);
  if (fault) throw damagedFile(fault);
  return ensemble;
}

function checkOutputs(scores: Scores, classCount: number): void {
  const width = widthOf(scores);
  if (classCount === 0 && width > 1) {
    throw unsupportedFile(`it predicts ${width} targets, and a model has one. Export a model for each`);
  }
  if (classCount > 0 && classCount !== width) {
    throw damagedFile(`it has ${counted(width, "score")} for ${counted(classCount, "class", "classes")}`);
  }
  const suits =
    classCount === 0
      ? scores.link !== "Softmax"
      : scores.link === "Identity" || (classCount > 1 && scores.link !== "Exp");
  if (!suits) {
    throw unsupportedFile(`it ends in ${scores.link}, which its kind of model does not have in Coppice`);
  }
}

/** A classifier without a link gives shares or, if any of its numbers is negative, the raw scores of boosting. */
function chooseLink({ scores: { link, parts, baseline, isPair }, classes }: GraphModel): LinkName {
  if (link === "Sigmoid" && classes.length === 0) return "Logistic";
  if (link !== "Identity" || classes.length < 2) return link;
  const lists = [baseline, ...parts.map(({ table }) => table.weights)];
  if (lists.some((list) => list.some((value) => value < 0))) return isPair ? "Sigmoid" : "Softmax";
  return isPair ? "Share" : "Identity";
}

/** With two classes, the engine has one output: the share or the log odds of the later class. */
function scoreOfSecond(scores: Scores, isSwapped: boolean): Scores {
  const { link } = scores;
  if (link === "Softmax") return { ...mixed(scores, isSwapped ? [1, -1] : [-1, 1]), link: "Sigmoid" };
  if (link === "Logistic") {
    if (!areOpposite(scores))
      throw unsupportedFile("each of its two classes has a score of its own, as under one against all");
    return { ...mixed(scores, isSwapped ? [1, 0] : [0, 1]), link: "Sigmoid" };
  }
  if (link === "Identity") return { ...mixed(scores, isSwapped ? [1, 0] : [0, 1]), link: "Share" };
  return isSwapped ? shifted(scaled(scores, -1), link === "Share" ? 1 : 0) : scores;
}

/** Whether the first class's score is always the second's, negated, as CatBoost writes them. */
function areOpposite({ baseline, parts }: Scores): boolean {
  const cancels = (table: Part["table"], row: number): boolean => {
    let total = 0;
    table.forEachWeight(row, (_, weight) => {
      total += weight;
    });
    return total === 0;
  };
  return (
    baseline[0] === -baseline[1] &&
    parts.every(({ table }) => table.modes.every((_, row) => cancels(table, row)))
  );
}

function buildMembers(
  parts: readonly Part[],
  outputs: readonly number[],
  columns: ImportedColumns,
): Member[] {
  checkNodeCount(parts.reduce((count, { table }) => count + table.modes.length, 0));
  const targets = parts.map(({ table, mix }) =>
    table.roots.map((_, tree) => (mix ? 0 : soleTarget(table, tree))),
  );
  checkLimit("trees", targets.flat().length, LIMITS.trees, "Export a smaller model.");
  const hasClassLeaves = targets.some((each) => each.includes(EVERY_CLASS));
  const converter = new SplitConverter(columns.domains);
  const builder = new TreeBuilder(columns.schema.fields, damagedFile);
  return parts.flatMap((part, i) => {
    const leaves = hasClassLeaves ? classLeaves(part, outputs) : valueLeaves(part);
    return targets[i].map((target, tree) => ({
      nodes: builder.build(converter.sourceTree(part.table, tree, leaves), tree),
      output: hasClassLeaves ? EVERY_CLASS : outputs[target],
      scale: 1,
    }));
  });
}

/** The one target that a tree's leaves add to, or `EVERY_CLASS`. */
function soleTarget(table: Part["table"], tree: number): number {
  let sole: number | undefined;
  for (let row = table.roots[tree]; row < (table.roots[tree + 1] ?? table.modes.length); row++) {
    table.forEachWeight(row, (target) => {
      sole = (sole ?? target) === target ? target : EVERY_CLASS;
    });
  }
  return sole ?? 0;
}

function valueLeaves({ table, factor, mix }: Part): LeafWriter {
  return {
    count: () => 0,
    write(row, { value }, node) {
      table.forEachWeight(row, (target, weight) => {
        value[node] += weight * (mix?.[target] ?? 1);
      });
      value[node] *= factor;
    },
  };
}

function classLeaves({ table, factor }: Part, outputs: readonly number[]): LeafWriter {
  const classesOf = (row: number): Map<number, number> => {
    const sums = new Map<number, number>();
    table.forEachWeight(row, (target, weight) => {
      if (weight !== 0) sums.set(outputs[target], (sums.get(outputs[target]) ?? 0) + weight * factor);
    });
    // The engine needs at least one class in each such leaf.
    return sums.size > 0 ? sums : sums.set(0, 0);
  };
  return {
    count: (row) => classesOf(row).size,
    write(row, { leafClasses, leafWeights }, _node, entry) {
      const sums = classesOf(row);
      leafClasses.set([...sums.keys()], entry);
      leafWeights.set([...sums.values()], entry);
    },
  };
}
