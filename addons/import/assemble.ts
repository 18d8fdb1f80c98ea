// Turns what a reader found into an imported model.

import { CoppiceError } from "../../bindings/base/errors.js";
import type { Resolved } from "../../bindings/base/options.js";
import { counted, show } from "../../bindings/base/text.js";
import { encodeLabels, type Label } from "../../bindings/data/labels.js";
import type { Task } from "../../bindings/data/task.js";
import type { Ensemble, LinkName } from "../../bindings/engine/ensemble.js";
import { prepareLink } from "../../bindings/engine/link.js";
import { MAX_VALUE } from "../../bindings/engine/saved.js";
import { withState } from "../../bindings/models/base/model.js";
import { ImportedClassifier, ImportedRegressor } from "../../bindings/models/imported/index.js";
import { findOutputFault } from "../../bindings/models/imported/state.js";
import { type LeafWriter, TreeBuilder } from "../../bindings/models/imported/tree-builder.js";
import type { Booster, BoosterTree } from "./booster.js";
import { type Columns, settleColumns } from "./columns.js";
import type { ImportOptions } from "./options.js";

/**
 * A tie goes to the library's first class, but in `predict` to the first sorted one. Where the two orders differ, each
 * class starts this far ahead of the library's next. It is about 6e-14, which survives being added to a raw score.
 */
const TIE_MARGIN = 2 ** -44;

export function assemble(
  booster: Booster,
  options: Resolved<ImportOptions>,
): ImportedClassifier | ImportedRegressor {
  const task = chooseTask(booster, options);
  const labels = task === "classification" ? chooseLabels(booster, options.classes) : [];
  const { classes, indices: order } = encodeLabels(labels);
  const columns = settleColumns(booster, options);
  const ensemble = buildEnsemble(booster, booster.links[task] as LinkName, order, columns);
  const fault = findOutputFault(ensemble, classes.length);
  if (fault) throw booster.format.damaged(fault);
  const model = task === "classification" ? new ImportedClassifier() : new ImportedRegressor();
  return withState(model, { schema: columns.schema, codeColumns: columns.codeColumns, classes, ensemble });
}

function chooseTask(
  { format, objective, links, task: named, baseline }: Booster,
  options: Resolved<ImportOptions>,
): Task {
  if (options.task === "regression" && options.classes)
    throw format.wrongOption("a regressor takes no classes");
  const asked = options.task ?? (options.classes && "classification");
  const tasks = Object.keys(links) as Task[];
  const task = asked ?? tasks.find((each) => each === named) ?? tasks[0];
  if (!links[task]) {
    throw new CoppiceError(
      "INVALID_MODEL",
      `This ${format.library} file holds a model for ${tasks[0]}, with the objective ${show(objective)}, but the ` +
        `options ask for ${task}.`,
    );
  }
  if (baseline.length === 1 || task === "classification") return task;
  throw format.unsupported(
    `its objective, ${show(objective)}, has ${baseline.length} outputs, and a regressor has one. Train a model for each`,
  );
}

/** The labels in the order of the library's classes. */
function chooseLabels(
  { format, baseline, classes }: Booster,
  given: readonly Label[] | null,
): readonly Label[] {
  const count = Math.max(baseline.length, 2);
  if (given && given.length !== count)
    throw format.wrongOption(
      `classes has ${counted(given.length, "label")}, but the model has ${count} classes`,
    );
  return given ?? (classes?.length === count ? classes : Array.from({ length: count }, (_, k) => k));
}

/** `order[k]` is the position of the library's class `k` among the sorted classes. */
function buildEnsemble(booster: Booster, link: LinkName, order: Int32Array, columns: Columns): Ensemble {
  const { format, trees, divisor = 1, slope = 1, hasCovers } = booster;
  const isSingle = booster.baseline.length === 1;
  // A single output is the score of the second sorted class. If the library has that class first, the sign flips.
  const factor = isSingle && order[0] === 1 ? -slope : slope;
  const placeOf = (output: number): number => (isSingle ? 0 : order[output]);
  const baseline = new Float64Array(booster.baseline.length);
  const margin = order.every((place, k) => place === k) ? 0 : TIE_MARGIN;
  booster.baseline.forEach((start, output) => {
    baseline[placeOf(output)] = factor * start + (isSingle ? margin : -output * margin);
  });
  const leavesOf = (tree: BoosterTree, number: number): LeafWriter => ({
    count: () => 0,
    write(id, { value }, node) {
      value[node] = factor * tree.value(id);
      if (!(Math.abs(value[node]) < MAX_VALUE))
        throw format.damaged(`a leaf of tree ${number} has the value ${value[node]}`);
    },
  });
  const builder = new TreeBuilder(columns.schema.fields, format.damaged);
  const members = trees.map((tree, number) => {
    const split = (id: number) => {
      const found = tree.split(id);
      return found && columns.translate(found);
    };
    const source = {
      root: 0,
      size: tree.size,
      split,
      leaves: leavesOf(tree, number),
      statistics: tree.statistics,
    };
    return { nodes: builder.build(source, number), output: placeOf(tree.output), scale: 1 };
  });
  return {
    featureCount: booster.columnCount,
    members,
    baseline,
    divisor,
    link: prepareLink(link),
    ...(hasCovers && { hasCovers }),
    ...(slope !== 1 && { scoreUnit: 1 / slope }),
  };
}
