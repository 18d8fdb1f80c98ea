import { CoppiceError } from "../../bindings/base/errors.js";
import { checkFileKind } from "../../bindings/base/file-kind.js";
import type { Label } from "../../bindings/data/labels.js";
import { Probabilities } from "../../bindings/data/matrix.js";
import type { TableInput } from "../../bindings/data/table.js";
import type { Task } from "../../bindings/data/task.js";
import { decodeModel, type SavedModel } from "../../bindings/persistence/decode.js";
import type { IntervalOptions, Intervals } from "../../bindings/predictor/decisions/intervals.js";
import { open, Unopened } from "./kinds.js";

/** A model that can only predict. Its results and errors are identical to those of the full model. */
export interface Predictor {
  /** The name of the saved model's class. */
  readonly kind: string;
  readonly task: Task;
  /** The fitted columns' names, in order. */
  readonly featureNamesIn: readonly string[];
  /** The labels seen in `fit`, sorted. Empty for regression. */
  readonly classes: readonly Label[];
  /** Each row's class, or its number. */
  predict(X: TableInput): Label[] | Float64Array;
  /** Each row's probability of each class. For classification only. */
  predictProba(X: TableInput): Probabilities;
  /** Each row's interval. For a `ConformalRegressor` only. */
  predictInterval(X: TableInput, options?: IntervalOptions): Intervals;
}

/**
 * Opens a saved tree model for prediction only. The model may be wrapped in `CalibratedClassifierCV`,
 * `TunedThresholdClassifierCV`, `ConformalRegressor` or a search.
 *
 * @throws `"UNSUPPORTED"` for any other model, which `loadModel` opens.
 * @example const model = loadPredictor(await (await fetch("forest.coppice")).arrayBuffer());
 */
export function loadPredictor(saved: SavedModel): Predictor {
  checkFileKind("loadPredictor", "coppice", saved);
  const model = decodeModel(
    "loadPredictor",
    saved,
    (snapshot) => new Unopened(snapshot),
    (root) => {
      if (root instanceof Unopened) return open(root);
      throw new CoppiceError("INVALID_MODEL", "This file holds no model.");
    },
  );
  if (!model)
    throw new CoppiceError(
      "NOT_FITTED",
      "This model was saved before it was fitted. Fit it, and save it again.",
    );
  const { kind, schema, classes, outputs, labels, intervals } = model;
  const isClassifier = classes.length > 0;
  const lacks = (member: string) => (): never => {
    throw new CoppiceError("UNSUPPORTED", `This ${kind} has no ${member}. Use predict.`);
  };
  return Object.freeze({
    kind,
    task: isClassifier ? "classification" : "regression",
    featureNamesIn: schema.names,
    classes,
    predict: isClassifier ? labels : outputs,
    predictProba: isClassifier
      ? (X: TableInput) => new Probabilities(outputs(X), classes)
      : lacks("predictProba"),
    predictInterval: intervals ?? lacks("predictInterval"),
  });
}
