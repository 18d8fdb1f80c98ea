import { resolveOptions } from "../../base/options.js";
import type { AsyncOptions, Run } from "../../base/progress.js";
import { encodeLabels, type Label, type Target } from "../../data/labels.js";
import { toList } from "../../data/list.js";
import { likeliest, Probabilities } from "../../data/matrix.js";
import { withPresentRows } from "../../data/present.js";
import type { Schema } from "../../data/schema.js";
import type { TableInput } from "../../data/table.js";
import type { Task } from "../../data/task.js";
import { accuracyScore } from "../../metrics/accuracy.js";
import { checkSharedLabels } from "../../metrics/labels.js";
import { r2Score } from "../../metrics/regression.js";
import type { Work } from "../../runtime/job.js";
import { FIT_RULES, type FitOptions, Learner } from "./learner.js";
import { SELF_SCORING, type SelfScoring } from "./self-scoring.js";

export interface TableState {
  readonly schema: Schema;
}

export interface ClassifierState<L extends Label = Label> extends TableState {
  readonly classes: readonly L[];
}

/** A model that is fitted on the columns of a table. */
export abstract class TableModel<
  Options extends object = object,
  State extends TableState = TableState,
  Fit extends FitOptions = FitOptions,
> extends Learner<Options, State, Fit> {
  /** @internal Abstract, so that no class can omit it and then follow a sampler unchecked. */
  abstract get [SELF_SCORING](): SelfScoring | null;

  /** The fitted columns' names, in order. Input without names gets `x0`, `x1` and so on. */
  get featureNamesIn(): readonly string[] {
    return this.state.schema.names;
  }
}

/** A model that predicts `y` from `X`. */
export interface Estimator<Options extends object = object, State extends TableState = TableState>
  extends TableModel<Options, State> {
  readonly task: Task;
  predict(X: TableInput): readonly Label[] | Float64Array;
  /** `predict` on workers. It copies `X` before it returns. */
  predictAsync(X: TableInput, options?: AsyncOptions): Promise<readonly Label[] | Float64Array>;
  /** Accuracy for a classifier and R² for a regressor. */
  score(X: TableInput, y: Target, options?: FitOptions): number;
}

export function isEstimator(value: unknown): value is Estimator {
  return value instanceof TableModel && "predict" in value;
}

/** What the classifier and the regressor of one family share. `classifierOf` or `regressorOf` makes it an estimator. */
export abstract class BaseEstimator<
  Options extends object = object,
  State extends TableState = TableState,
  Fit extends FitOptions = FitOptions,
> extends TableModel<Options, State, Fit> {
  declare readonly task: Task;

  /** @internal Each row's number, or its probability of each class. */
  protected abstract outputs(X: TableInput): Float64Array;

  /** @internal The work of `outputs`, for workers. It copies `X` before its first batch. */
  protected abstract outputWork(X: TableInput, run: Run): Work<Float64Array>;

  /** @internal Each row's likeliest class. For classifiers only. */
  protected labels(X: TableInput): Label[] {
    return likeliest(new Probabilities(this.outputs(X), (this.state as State & ClassifierState).classes));
  }

  /** Accuracy for a classifier and R² for a regressor. */
  score(X: TableInput, y: Target, options?: FitOptions): number {
    return defaultScore(this as unknown as Estimator, X, y, options);
  }
}

export function defaultScore(model: Estimator, X: TableInput, y: Target, options?: FitOptions): number {
  const { sampleWeight } = resolveOptions(`${model.kind}.score`, FIT_RULES, options);
  return withPresentRows(X, sampleWeight, (rows, present) => {
    const predicted = model.predict(rows);
    const truth = toList(present.ofList(y, "y"), "y", "INVALID_TARGET");
    const metric = model.task === "classification" ? accuracyScore : r2Score;
    const score = metric(truth as Target, predicted, { sampleWeight: present.weights });
    checkKnownLabels(model, truth);
    return score;
  });
}

/** Refuses to score a fitted classifier on labels that cannot be its own. */
export function checkKnownLabels(model: { readonly task: Task }, truth: ArrayLike<unknown>): void {
  const classes = model.task === "classification" && (model as { classes?: readonly Label[] }).classes;
  if (classes) checkSharedLabels(encodeLabels(truth, "truth").classes, classes);
}

/** The key of a workflow's `Inner`, or of `null` if it changes what its model predicts. */
export const INNER = Symbol("coppice.inner");

/** The fitted model whose predictions a workflow passes on. */
export interface Inner {
  readonly estimator: object;
  /** `X` as that model takes it. */
  prepare(X: TableInput): TableInput;
  /** The fitted steps that `prepare` runs. */
  readonly transformers: readonly object[];
}

/** For the error of a function that looks inside a model and was given a workflow. */
export function innerModelHint(value: unknown): string {
  if (!isEstimator(value)) return "";
  if ("bestEstimator" in value) return " Pass its bestEstimator.";
  return "namedSteps" in value
    ? " Pass one of its namedSteps, which sees the columns as the steps before it leave them."
    : "";
}
