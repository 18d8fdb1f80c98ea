import type { Run } from "../../base/progress.js";
import { conform } from "../../data/conform.js";
import { copyOf, type TableInput } from "../../data/table.js";
import type { Problem } from "../../engine/problem.js";
import type { Work } from "../../runtime/job.js";
import { BaseEstimator, type TableState } from "../base/estimator.js";
import { asOneTask, callOnWorker } from "../base/fit-jobs.js";
import { SELF_SCORING } from "../base/self-scoring.js";
import type { Equation } from "./equation.js";
import type { LinearOptions } from "./options.js";

export interface LinearState extends TableState {
  readonly equation: Equation;
}

/** What linear and logistic regression share. A fit or a prediction is one task, on one thread. */
export abstract class LinearModel<
  Options extends LinearOptions = LinearOptions,
  State extends LinearState = LinearState,
> extends BaseEstimator<Options, State> {
  /** What each coefficient multiplies: a column's name, or `column=category`. */
  get coefNames(): readonly string[] {
    return this.state.equation.terms.names;
  }

  /** @internal */
  protected abstract learn(problem: Problem): State;

  /** @internal */
  protected train(problem: Problem, run: Run): Work<State> {
    return asOneTask(this, problem, run, {
      learn: () => this.learn(problem),
      load: (saved) => this.loadState(saved),
    });
  }

  /** @internal */
  protected outputWork(X: TableInput): Work<Float64Array> {
    return callOnWorker(this, "outputs", copyOf(conform(this.state.schema, X)));
  }

  /** @internal */
  get [SELF_SCORING](): null {
    return null;
  }
}
