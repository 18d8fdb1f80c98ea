import { CoppiceError } from "../../base/errors.js";
import type { OptionRules } from "../../base/options.js";
import type { AsyncOptions, Run } from "../../base/progress.js";
import { conform } from "../../data/conform.js";
import { toSource } from "../../data/forms.js";
import type { Label, Target } from "../../data/labels.js";
import type { Probabilities } from "../../data/matrix.js";
import { learnSchema, type Schema } from "../../data/schema.js";
import { SOURCE } from "../../data/source.js";
import { copyOf, Table, type TableInput } from "../../data/table.js";
import type { Task } from "../../data/task.js";
import { EncodedProblem } from "../../engine/encoded-problem.js";
import type { Problem } from "../../engine/problem.js";
import { type Predictor, probabilitiesOf } from "../../metrics/scoring.js";
import {
  defaultScore,
  type Estimator,
  INNER,
  type Inner,
  isEstimator,
  TableModel,
  type TableState,
} from "../../models/base/estimator.js";
import { callOnWorker } from "../../models/base/fit-jobs.js";
import { GROUPED_FIT_RULES, type GroupedFitOptions } from "../../models/base/fit-options.js";
import { type FitOptions, OWN_FIT_RULES } from "../../models/base/learner.js";
import { type Classifier, hasOwnSyncOnly, predictOnWorkers } from "../../models/base/mixins.js";
import { type Model, stateOf } from "../../models/base/model.js";
import type { Work } from "../../runtime/job.js";
import { type AnyEstimator, DECLARED_TASK, taskOf } from "./parts.js";

export interface WorkflowState<E extends AnyEstimator = Estimator> extends TableState {
  /** The fitted model that makes the predictions. */
  readonly estimator: E;
  /** Set where that model is the user's own, which need not have `classes`. */
  readonly classes?: readonly Label[];
}

/** The label type that an estimator predicts. */
export type PredictedLabel<E> = E extends { readonly classes: readonly (infer L extends Label)[] }
  ? L
  : Label;

/**
 * An estimator that fits other models, and predicts through one of them. It never changes those it was given.
 * In `fitAsync`, progress counts fits.
 */
export abstract class Workflow<
  E extends AnyEstimator,
  Options extends object,
  State extends WorkflowState<E>,
  Fit extends GroupedFitOptions = GroupedFitOptions,
> extends TableModel<Options, State, Fit> {
  /** @internal */
  get [DECLARED_TASK](): Task | null {
    return this.declaredTask();
  }

  /** @internal */
  override get [OWN_FIT_RULES](): OptionRules<GroupedFitOptions> {
    return GROUPED_FIT_RULES;
  }

  /** @internal */
  get [INNER](): Inner | null {
    const { estimator, transformers = [] }: State & Partial<Inner> = this.state;
    return this.predictor() === estimator
      ? { estimator, transformers, prepare: (X) => this.#input(X) }
      : null;
  }

  protected abstract declaredTask(): Task | null;

  /** @internal */
  protected abstract fitParts(problem: EncodedProblem, run: Run): Work<State>;

  /** @internal */
  protected *train(given: Problem, run: Run): Work<State> {
    const problem = EncodedProblem.from(given, taskOf(this, given.task));
    const state = yield* this.fitParts(problem, run);
    return isEstimator(state.estimator) ? state : { ...state, classes: problem.target.classes };
  }

  /** `X` as the final estimator takes it. */
  protected prepare(X: TableInput): TableInput {
    return X;
  }

  /** What makes the predictions from the prepared `X`. */
  protected predictor(): Predictor {
    return this.state.estimator;
  }

  /** Where no option settles it, it is known only after `fit`. */
  get task(): Task {
    return this.declaredTask() ?? this.state.estimator.task;
  }

  /** The labels seen in `fit`, sorted. For classification only. */
  get classes(): readonly PredictedLabel<E>[] {
    this.#requireClasses("classes");
    return (this.state.classes ??
      (this.state.estimator as Classifier).classes) as readonly PredictedLabel<E>[];
  }

  predict(X: TableInput): ReturnType<E["predict"]> {
    return this.predictor().predict(this.#input(X)) as ReturnType<E["predict"]>;
  }

  /** Each row's probability of each class. For classification only. */
  predictProba(X: TableInput): Probabilities<PredictedLabel<E>> {
    this.#requireClasses("predictProba");
    return probabilitiesOf(this.predictor(), this.#input(X)) as Probabilities<PredictedLabel<E>>;
  }

  /** `predict` on workers. It copies `X` before it returns. */
  async predictAsync(X: TableInput, options?: AsyncOptions): Promise<ReturnType<E["predict"]>> {
    return (await this.#onWorkers("predict", X, options)) as ReturnType<E["predict"]>;
  }

  /** `predictProba` on workers. It copies `X` before it returns. */
  async predictProbaAsync(X: TableInput, options?: AsyncOptions): Promise<Probabilities<PredictedLabel<E>>> {
    this.#requireClasses("predictProba");
    return (await this.#onWorkers("predictProba", X, options)) as Probabilities<PredictedLabel<E>>;
  }

  /** Accuracy for a classifier and R² for a regressor. */
  score(X: TableInput, y: Target, options?: FitOptions): number {
    return defaultScore(this, X, y, options);
  }

  /** The user's own estimator is promised a `Table`, in the fitted columns. */
  #input(X: TableInput): Table {
    return (
      this.state.classes ? Table.from(this.prepare(copyOf(conform(this.state.schema, X)))) : this.prepare(X)
    ) as Table;
  }

  /** One worker prepares the rows. If one of Coppice's estimators takes them from there, it uses all the workers. */
  async #onWorkers(
    method: "predict" | "predictProba",
    X: TableInput,
    options?: AsyncOptions,
  ): Promise<unknown> {
    if (hasOwnSyncOnly(this, Workflow, method)) return this[method](X);
    const [predictor, source] = [this.predictor(), toSource(X)];
    const schema = source.names ? neededSchema(this) : this.state.schema;
    const table = copyOf(conform(schema, { [SOURCE]: source }));
    const call = <Result>(name: string): Promise<Result> =>
      predictOnWorkers(this.kind, () => callOnWorker<Result>(this, name, table), options);
    if (!isEstimator(predictor)) return call(method);
    const input = this.prepare === Workflow.prototype.prepare ? table : await call<Table>("prepare");
    return (predictor as Classifier)[`${method}Async`](input, options);
  }

  #requireClasses(member: string): void {
    if (this.state.estimator.task === "classification") return;
    throw new CoppiceError(
      "UNSUPPORTED",
      `This ${this.kind} predicts numbers, so it has no ${member}. Use predict.`,
    );
  }
}

/** The columns that `model.predict` reads from input with names. A selector that comes first reads the kept ones only. */
export function neededSchema(model: Model<object, TableState>): Schema {
  const state: Partial<WorkflowState & Inner & { kept: Schema }> & TableState = stateOf(model);
  const { schema, classes, kept, transformers = [], estimator } = state;
  if (classes || !schema.hasNames) return schema;
  const first = transformers[0] ?? estimator;
  return kept ?? (first instanceof TableModel ? neededSchema(first) : schema);
}

/** The columns that `model` was fitted on. The user's own keeps no schema, so that is learned from `problem`. */
export function schemaOf(model: object, problem: Problem): Schema {
  return model instanceof TableModel ? stateOf(model).schema : learnSchema(problem.source).schema;
}
