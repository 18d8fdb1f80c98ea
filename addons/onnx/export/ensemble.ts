// An ensemble as one tree operator of ai.onnx.ml 3, followed by its divisor and link in float64.
//
// These operators compare and add in float64 but return float32. Each kind of model below has its own way to keep
// that rounding from mattering. The newer TreeEnsemble returns float64, but its leaves have one output each, and onnxruntime copies a
// subtree once for every category that leads to it.

import { sum } from "../../../bindings/base/arrays.js";
import { CoppiceError } from "../../../bindings/base/errors.js";
import { show } from "../../../bindings/base/text.js";
import type { Field } from "../../../bindings/data/schema.js";
import { targetKindOf } from "../../../bindings/data/target.js";
import { predictionWidth } from "../../../bindings/engine/ensemble.js";
import type { TreeModelState } from "../../../bindings/predictor/trees.js";
import { DataType } from "../format.js";
import { doubles, int64s } from "../tensors.js";
import type { Attributes, GraphBuilder } from "./builder.js";
import { addInputs } from "./inputs.js";
import { forEachWeight, type LeafWeights, leafAttributes } from "./leaves.js";
import type { RawOutputs } from "./outputs.js";
import { addCategoryCodes, NodeTable } from "./splits.js";

/** A float32 holds every whole number up to twice this. */
const WHOLE_BITS = 23;

interface Trees {
  readonly graph: GraphBuilder;
  readonly state: TreeModelState;
  /** The matrix of the columns. */
  readonly cells: string;
  readonly table: NodeTable;
}

export function addEnsemble(graph: GraphBuilder, state: TreeModelState): RawOutputs {
  const { schema, classes, ensemble } = state;
  checkAcceptsAll(schema.fields);
  const columns = addInputs(graph, schema).map((input, j) =>
    schema.fields[j].type === "text" ? addCategoryCodes(graph, input, schema.fields[j]) : input,
  );
  const cells = graph.join(columns);
  const trees = { graph, state, cells, table: new NodeTable(ensemble, schema.fields) };
  if (classes.length === 0) return addValue(trees);
  return targetKindOf(predictionWidth(ensemble)) === "multiclass"
    ? addManyClasses(trees)
    : addFewClasses(trees);
}

/** A tree operator has no way to refuse a cell. */
function checkAcceptsAll(fields: readonly Field[]): void {
  const strict = fields.find(({ refusesMissing, refusesUnseen }) => refusesMissing || refusesUnseen);
  if (!strict) return;
  const cells = strict.refusesMissing ? "missing values" : "unseen categories";
  throw new CoppiceError(
    "UNSUPPORTED",
    `toOnnx: this model refuses ${cells} in ${show(strict.name)}, and its export would not. ` +
      "Serve the file that it was imported from.",
  );
}

/**
 * Each leaf is written as a whole number of units and a fraction of one. The unit is a power of two so large that
 * the sum of the whole numbers is exact in float32, and so only the sum of the fractions is rounded.
 */
function addValue(trees: Trees): RawOutputs {
  const { graph } = trees;
  const { ensemble } = trees.state;
  const largest = new Float64Array(ensemble.members.length);
  forEachWeight(ensemble, (tree, _node, _output, weight) => {
    largest[tree] = Math.max(largest[tree], Math.abs(weight));
  });
  const bound = sum(largest) || 1;
  const unit = Math.max(2 ** (Math.min(Math.ceil(Math.log2(bound)), 1024) - WHOLE_BITS), Number.MIN_VALUE);
  const parts = addSums(trees, [0, 0], (take) =>
    forEachWeight(ensemble, (tree, node, _output, weight) => {
      const whole = Math.round(weight / unit);
      take(tree, node, 0, whole);
      if (weight / unit !== whole) take(tree, node, 1, weight / unit - whole);
    }),
  );
  const total = graph.add("Mul", [graph.add("ReduceSum", [parts, int64s([1])]), unit]);
  const values = graph.add("Add", [graph.add("Div", [total, ensemble.divisor]), ensemble.baseline[0]]);
  return { values, link: ensemble.link };
}

/**
 * The sum is measured from the point at which two classes tie, so that rounding cannot change its side.
 * TreeEnsembleClassifier is no use here: runtimes disagree on what it means with two classes.
 */
function addFewClasses(trees: Trees): RawOutputs {
  const { graph } = trees;
  const { ensemble } = trees.state;
  const { baseline, divisor, link } = ensemble;
  const tie = link === "Share" ? 0.5 : 0;
  const starts = Array.from(baseline, (value) => (value - tie) * divisor);
  const sums = addSums(trees, starts, (take) => forEachWeight(ensemble, take));
  const margins = graph.add("Div", [sums, divisor]);
  return { values: tie ? graph.add("Add", [margins, tie]) : margins, link };
}

/** TreeEnsembleClassifier finds the likeliest class before it rounds. */
function addManyClasses({ graph, state: { ensemble }, cells, table }: Trees): RawOutputs {
  const { baseline, divisor, link } = ensemble;
  const [classIndex, sums] = graph.addMany(2, "TreeEnsembleClassifier", [cells], {
    ...table.attributes(),
    ...leafAttributes("class", table, (take) => forEachWeight(ensemble, take)),
    base_values_as_tensor: { tensor: doubles(baseline.map((value) => value * divisor)) },
    classlabels_int64s: { ints: Array.from(baseline.keys()) },
  });
  return { values: graph.add("Div", [graph.cast(sums, DataType.double), divisor]), link, classIndex };
}

/** A float64 matrix with a column for each of `starts`: that number plus the leaves' weights. */
function addSums({ graph, cells, table }: Trees, starts: readonly number[], weights: LeafWeights): string {
  const attributes: Attributes = {
    ...table.attributes(),
    ...leafAttributes("target", table, weights),
    base_values_as_tensor: { tensor: doubles(starts) },
    n_targets: { int: starts.length },
  };
  return graph.cast(graph.add("TreeEnsembleRegressor", [cells], attributes), DataType.double);
}
