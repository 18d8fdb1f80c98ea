// What a workflow needs to know of the models that it is given, which may be Coppice's or the user's own.

import { CoppiceError } from "../../base/errors.js";
import { isPlainObject, type Rule, rule } from "../../base/rules.js";
import type { Cell } from "../../data/column.js";
import type { Label } from "../../data/labels.js";
import type { Probabilities } from "../../data/matrix.js";
import type { Table, TableInput } from "../../data/table.js";
import { inferTask, type Task } from "../../data/task.js";
import { Component } from "../../models/base/component.js";
import { type Estimator, isEstimator, TableModel } from "../../models/base/estimator.js";
import { SELF_SCORING, type SelfScoring } from "../../models/base/self-scoring.js";

/** The key of a workflow's task as its options give it, or `null` where the target is to settle it. */
export const DECLARED_TASK = Symbol("coppice.declaredTask");

/** What a model or step of your own needs. It runs on the calling thread, and cannot be saved. */
export interface OwnModel {
  /** An unfitted copy. A search passes the options to change. */
  clone(overrides?: never): OwnModel;
  fit(X: Table, y: ArrayLike<Cell>, options: { sampleWeight: Float64Array | null }): unknown;
}

export interface OwnEstimator extends OwnModel {
  readonly task: Task;
  predict(X: Table): readonly Label[] | Float64Array;
  /** For scores such as `"roc_auc"`. */
  predictProba?(X: Table): Probabilities;
}

export interface OwnTransformer extends OwnModel {
  /** A table with a row for each row of `X`. */
  transform(X: Table): TableInput;
}

export type AnyEstimator = Estimator | OwnEstimator;

/** The options of a model, which for one of your own may be any. */
export type OptionsOf<M> = M extends Component ? M["options"] : Record<string, unknown>;

export function isOwnModel(value: unknown, method: "predict" | "transform" | "fit"): value is OwnModel {
  const members = Object(value);
  return (
    !(value instanceof Component) &&
    ["clone", "fit", method].every((name) => typeof members[name] === "function")
  );
}

export function anEstimator<E extends AnyEstimator = AnyEstimator>(): Rule<E> {
  return rule(
    "an estimator, such as new LogisticRegression(), or an object with task, clone, fit and predict",
    (value) =>
      isEstimator(value) ||
      (isOwnModel(value, "predict") &&
        ["classification", "regression"].includes((value as OwnEstimator).task)),
  );
}

export function aFittedEstimator<E extends AnyEstimator = Estimator>(): Rule<E> {
  return rule("a fitted estimator", (value) => isEstimator(value) && value.isFitted);
}

export function declaredTask(model: AnyEstimator): Task | null {
  return DECLARED_TASK in model ? (model[DECLARED_TASK] as Task | null) : model.task;
}

export function taskOf(model: AnyEstimator, settled: Task | null): (y: ArrayLike<unknown>) => Task {
  return (y) => declaredTask(model) ?? settled ?? inferTask(y);
}

/** The options of one of Coppice's models, and none for the user's own. */
export function optionsOf(model: object): Readonly<Record<string, unknown>> {
  return model instanceof Component ? model.options : {};
}

export function selfScoringOf(model: object): SelfScoring | null {
  return model instanceof TableModel ? model[SELF_SCORING] : null;
}

/** An unfitted copy. */
export function cloneOf<M extends object>(model: M, overrides?: object): M {
  const copy = (model as { clone(overrides?: object): M }).clone(overrides);
  if (model instanceof Component || (copy !== model && isOwnModel(copy, "fit"))) return copy;
  throw new CoppiceError(
    "INVALID_OPTION",
    "The clone method of your own model must return a new, unfitted model.",
  );
}

/** A clone with some options changed. An object given for an option that is a model changes that model's options. */
export function cloneWith<M extends object>(model: M, changes: object): M {
  return cloneOf(model, model instanceof Component ? nestedOverrides(model, changes) : changes);
}

export function nestedOverrides(component: Component, changes: object): object {
  const options = component.options as Record<string, unknown>;
  const entries = Object.entries(changes).map(([name, change]) => {
    const part = options[name];
    const isModel = part instanceof Component || isOwnModel(part, "fit");
    return [
      name,
      isModel && isPlainObject(change) && !isOwnModel(change, "fit") ? cloneWith(part, change) : change,
    ];
  });
  return Object.fromEntries(entries);
}

/** Refuses a model that would score itself on a sampler's rows, whose relatives it was also fitted on. */
export function checkAfterSampler(owner: string, sampler: Component, model: object): void {
  const scoring = selfScoringOf(model);
  if (scoring === null || scoring.holdOut) return;
  throw new CoppiceError(
    "INVALID_OPTION",
    `${owner}: after ${sampler.kind}, ${scoring.by} of a ${(model as Component).kind} would score rows ` +
      `after training on synthetic rows made from them, so even noise would score well. ${scoring.remedy}`,
  );
}
