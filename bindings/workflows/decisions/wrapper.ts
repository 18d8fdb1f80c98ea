// What the models of this folder share: they learn from out-of-fold predictions, then fit their estimator on all rows.

import { CoppiceError } from "../../base/errors.js";
import type { Run } from "../../base/progress.js";
import { type Rule, rule } from "../../base/rules.js";
import { show } from "../../base/text.js";
import { classTotals, type EncodedLabels } from "../../data/labels.js";
import { takeRows } from "../../data/list.js";
import { Probabilities } from "../../data/matrix.js";
import type { Table } from "../../data/table.js";
import type { Task } from "../../data/task.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import { probabilitiesOf } from "../../metrics/scoring.js";
import { type Estimator, isEstimator } from "../../models/base/estimator.js";
import type { Classifier } from "../../models/base/mixins.js";
import { fittedCopy, stateOf } from "../../models/base/model.js";
import { SELF_SCORING, type SelfScoring } from "../../models/base/self-scoring.js";
import type { SavedState } from "../../persistence/snapshot.js";
import type { Work } from "../../runtime/job.js";
import type { CrossValOptions } from "../validation/cross-validation.js";
import { alignedProbabilities } from "../validation/out-of-fold.js";
import {
  type AnyEstimator,
  aFittedEstimator,
  anEstimator,
  cloneOf,
  declaredTask,
} from "../validation/parts.js";
import { fitOn } from "../validation/steps.js";
import { schemaOf, Workflow, type WorkflowState } from "../validation/workflow.js";

export interface WrapperOptions<E extends AnyEstimator = Estimator> extends Pick<CrossValOptions, "cv"> {
  /** The model to wrap, which is cloned and never changed. */
  estimator: E;
}

/** The rule of the option `estimator`. */
export function anEstimatorFor<E extends AnyEstimator>(task: Task): Rule<E> {
  const example =
    task === "regression"
      ? "a regressor, such as new RandomForestRegressor()"
      : "a classifier, such as new RandomForestClassifier()";
  const members = task === "regression" ? "fit and predict" : "fit, predict and predictProba";
  return rule(
    `${example}, or an object with the task "${task}", clone, ${members}`,
    (value) =>
      anEstimator().accepts(value) &&
      (declaredTask(value) ?? task) === task &&
      (task === "regression" || typeof Object(value).predictProba === "function"),
  );
}

export abstract class Wrapper<
  E extends AnyEstimator,
  Options extends WrapperOptions<E>,
  State extends WorkflowState<E>,
> extends Workflow<E, Options, State> {
  /** The wrapped model, fitted on all rows. It is a copy, so refitting it does not change this model. */
  get estimator(): E {
    return fittedCopy(this.state.estimator);
  }

  /** @internal The estimator's own probabilities, checked, with a column for each of `classes`. */
  protected estimatorProbabilities(X: Table): Probabilities {
    const { classes, state } = this;
    return new Probabilities(alignedProbabilities(probabilitiesOf(state.estimator, X), classes), classes);
  }

  /** @internal Progress counts one fit. */
  protected *fitEstimator(problem: EncodedProblem, run: Run): Work<WorkflowState<E>> {
    const estimator = yield* fitOn(cloneOf<E>(this.options.estimator), problem, run);
    const { classes } = problem.target;
    if (
      classes.length > 0 &&
      isEstimator(estimator) &&
      (estimator as Classifier).classes.length < classes.length
    ) {
      throw new CoppiceError(
        "INVALID_OPTION",
        `${this.kind}: the estimator leaves out a class of y. Give every class a positive classWeight, or drop its rows.`,
      );
    }
    run.advance();
    return { schema: schemaOf(estimator, problem), estimator };
  }

  /** @internal */
  protected loadEstimator(saved: SavedState): WorkflowState<E> {
    const estimator = saved.get("estimator", aFittedEstimator<E & Estimator>());
    saved.require(
      estimator.kind === (this.options.estimator as Estimator).kind && estimator.task === this.declaredTask(),
      "its fitted estimator is of another kind",
    );
    return { schema: stateOf(estimator).schema, estimator };
  }

  /** @internal */
  get [SELF_SCORING](): SelfScoring {
    return { by: "the folds", remedy: `Give the ${this.kind} a Pipeline that holds the sampler.` };
  }
}

/** The true classes of the rows that the folds tested. */
export interface TestedClasses extends EncodedLabels {
  readonly weights: Float64Array;
}

/** Refuses rows that lack a class, as nothing could be learned about it. */
export function testedClasses(owner: string, problem: EncodedProblem, rows: Int32Array): TestedClasses {
  const { classes, indices: all } = problem.target as EncodedLabels;
  const indices = takeRows(all, rows);
  const untested = classTotals(indices, classes.length, null).indexOf(0);
  if (classes.length < 2 || untested >= 0) {
    const fault =
      untested < 0 ? `y has only ${show(classes[0])}` : `no test fold has ${show(classes[untested])}`;
    throw new CoppiceError(
      "INVALID_TARGET",
      `${owner} needs held-out rows of every class, and two classes or more, but ${fault}.`,
    );
  }
  const weights = problem.weights ? takeRows(problem.weights, rows) : new Float64Array(rows.length).fill(1);
  return { classes, indices, weights };
}
