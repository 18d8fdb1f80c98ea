import { CoppiceError } from "../../../bindings/base/errors.js";
import { Component, isBuiltIn } from "../../../bindings/models/base/component.js";
import { stateOf } from "../../../bindings/models/base/model.js";
import { LinearRegression, LogisticRegression } from "../../../bindings/models/linear/index.js";
import { treeStateOf } from "../../../bindings/models/trees/tree-model.js";
import {
  CalibratedClassifierCV,
  ConformalRegressor,
  TunedThresholdClassifierCV,
} from "../../../bindings/workflows/decisions/index.js";
import { Scorecard } from "../../../bindings/workflows/scorecard/index.js";
import { SegmentedModel } from "../../../bindings/workflows/segments/segmented.js";
import { FeatureSelector } from "../../../bindings/workflows/selection/index.js";
import { Pipeline } from "../../../bindings/workflows/validation/index.js";
import { SearchCV } from "../../../bindings/workflows/validation/search-cv.js";
import type { Frame } from "../input/values.js";
import type { Query } from "../query.js";
import { addInterval, applyThreshold, calibrate, reweigh } from "./decisions.js";
import { writeLinear } from "./linear.js";
import { writeScorecard } from "./scorecard.js";
import type { Scores } from "./scores.js";
import { writeSegments } from "./segments.js";
import { selectColumns, writeStep } from "./steps.js";
import { writeTrees } from "./trees.js";

/** The scores that a fitted estimator gives to `frame`. */
export function writeModel(query: Query, model: object, frame: Frame): Scores {
  requireBuiltIn(model);
  const inner = (state: { readonly estimator: object }, columns = frame): Scores =>
    writeModel(query, state.estimator, columns);
  if (model instanceof LinearRegression)
    return writeLinear(query, stateOf(model).equation, model.options, [], frame);
  if (model instanceof LogisticRegression) {
    return writeLinear(query, stateOf(model).equation, model.options, model.classes, frame);
  }
  if (model instanceof Pipeline) {
    const state = stateOf(model);
    const step = (columns: Frame, each: object): Frame =>
      writeStep(query, requireBuiltIn(each), columns) ?? refuse(each);
    return inner(state, state.transformers.reduce(step, frame));
  }
  if (model instanceof FeatureSelector) {
    const state = stateOf(model);
    const scores = inner(state, selectColumns(query, model, frame));
    return state.classFactors ? reweigh(query, state.classFactors, scores) : scores;
  }
  if (model instanceof Scorecard) return writeScorecard(query, model, frame);
  if (model instanceof SearchCV) return inner(stateOf(model));
  if (model instanceof SegmentedModel) return writeSegments(query, stateOf(model), frame, writeModel);
  if (model instanceof CalibratedClassifierCV) return calibrate(query, model, inner(stateOf(model)));
  if (model instanceof TunedThresholdClassifierCV) return applyThreshold(query, model, inner(stateOf(model)));
  if (model instanceof ConformalRegressor) return addInterval(query, model, inner(stateOf(model)), frame);
  const trees = treeStateOf(model);
  return trees ? writeTrees(query, trees, frame) : refuse(model);
}

/** A subclass may have changed what its parent computes. */
export function requireBuiltIn(model: object): object {
  if (isBuiltIn(model)) return model;
  const name = model.constructor?.name;
  const kind = model instanceof Component ? `subclass of ${model.kind}` : "model or step";
  throw new CoppiceError(
    "UNSUPPORTED",
    `toSql cannot write your own ${kind}${name && name !== "Object" ? `, ${name}` : ""}: its code is JavaScript. Use Coppice's own classes.`,
  );
}

export function refuse(model: object): never {
  throw new CoppiceError(
    "UNSUPPORTED",
    `toSql takes a model that predicts, or bins, but got a ${(model as Component).kind}. A step can be part of a Pipeline.`,
  );
}
