import { CoppiceError } from "../../../bindings/base/errors.js";
import { show } from "../../../bindings/base/text.js";
import type { Label } from "../../../bindings/data/labels.js";
import { Component, isBuiltIn } from "../../../bindings/models/base/component.js";
import type { Estimator, TableState } from "../../../bindings/models/base/estimator.js";
import { stateOf } from "../../../bindings/models/base/model.js";
import { LinearRegression, LogisticRegression } from "../../../bindings/models/linear/index.js";
import { treeStateOf } from "../../../bindings/models/trees/tree-model.js";
import { ML_DOMAIN, MODEL } from "../format.js";
import { writeNotes } from "../notes.js";
import { encode } from "../protobuf.js";
import { GraphBuilder } from "./builder.js";
import { addEnsemble } from "./ensemble.js";
import { addEquation } from "./linear.js";
import { addOutputs, type RawOutputs } from "./outputs.js";

/** The oldest versions in which tree operators have float64 thresholds, those of ONNX 1.11. */
const IR_VERSION = 8;
const OPSETS = [
  { domain: "", version: 16 },
  { domain: ML_DOMAIN, version: 3 },
];

const PREDICTING_MEMBERS = ["predict", "predictProba", "classes"];

/**
 * A fitted tree model or linear model as the bytes of an ONNX file.
 *
 * The file takes one float64 matrix, `X`, with `NaN` for a missing value. If the model has text columns, it takes an
 * input of shape `[rows, 1]` for each column instead, named after it; text is strings, with `""` for a missing one.
 * A classifier gives `label` and `probabilities`, and a regressor `prediction`.
 *
 * @example await writeFile("forest.onnx", toOnnx(new RandomForestClassifier().fit(X, y)));
 */
export function toOnnx(model: Estimator): Uint8Array<ArrayBuffer> {
  const graph = new GraphBuilder();
  const raw = addModel(graph, model);
  checkNotOverridden(model);
  const { schema, classes = [] } = stateOf<TableState & { classes?: readonly Label[] }>(model);
  addOutputs(graph, raw, classes);
  return encode(MODEL, {
    irVersion: IR_VERSION,
    producer: "coppice",
    opsets: OPSETS,
    metadata: writeNotes(schema, classes),
    graph: graph.finish(model.kind),
  });
}

function addModel(graph: GraphBuilder, model: unknown): RawOutputs {
  if (model instanceof LinearRegression) {
    return { values: addEquation(graph, stateOf(model).equation, model.options.missing), link: "Identity" };
  }
  if (model instanceof LogisticRegression) {
    const { equation } = stateOf(model);
    const link = equation.outputCount === 1 ? "Sigmoid" : "Softmax";
    return { values: addEquation(graph, equation, model.options.missing), link };
  }
  const trees = treeStateOf(model);
  if (trees) return addEnsemble(graph, trees);
  const isComponent = model instanceof Component;
  throw new CoppiceError(
    isComponent ? "UNSUPPORTED" : "INVALID_INPUT",
    `toOnnx takes a tree model or a linear model, but got ${isComponent ? `a ${model.kind}` : show(model)}.` +
      (isComponent
        ? " If it wraps one, export that and repeat its other steps where the file is served."
        : ""),
  );
}

/** A subclass is exported as its parent, which is right only if it predicts as its parent does. */
function checkNotOverridden(model: Estimator): void {
  let own: object = model;
  while (!(Object.hasOwn(own, "constructor") && isBuiltIn(own))) {
    const member = PREDICTING_MEMBERS.find((name) => Object.hasOwn(own, name));
    if (member) {
      throw new CoppiceError(
        "UNSUPPORTED",
        `toOnnx cannot export your own ${member}: its code is JavaScript. To export the ${model.kind} without it, ` +
          "pass loadModel(saveModel(model)), and repeat your code where the file is served.",
      );
    }
    own = Object.getPrototypeOf(own);
  }
}
