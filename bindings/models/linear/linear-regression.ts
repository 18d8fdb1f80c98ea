import type { Run } from "../../base/progress.js";
import { ColumnFeatures } from "../../data/features.js";
import { readNumbers } from "../../data/numbers.js";
import type { TableInput } from "../../data/table.js";
import { Table } from "../../data/table.js";
import type { Problem } from "../../engine/problem.js";
import type { SavedState } from "../../persistence/snapshot.js";
import { withExtras } from "../../runtime/extras.js";
import type { Work } from "../../runtime/job.js";
import { BaseEstimator } from "../base/estimator.js";
import { asOneTask, callOnWorker } from "../base/fit-jobs.js";
import { regressorOf } from "../base/mixins.js";
import { SELF_SCORING } from "../base/self-scoring.js";
import { Equation } from "./equation.js";
import { solveLeastSquares } from "./least-squares.js";
import { measureColumns } from "./moments.js";
import { Objective } from "./objective.js";
import { LINEAR_RULES, type LinearOptions } from "./options.js";
import { Scaling } from "./scaling.js";
import { deferErrors } from "./standard-errors.js";
import { Statistics } from "./statistics.js";
import type { Coefficient } from "./terms.js";

/**
 * Least squares. A text column gets a coefficient per category. Where columns are collinear, it finds the smallest
 * coefficients that fit best.
 *
 * @example new LinearRegression().fit([[1], [2], [3]], [3, 5, 7]).coef; // Float64Array [2]
 */
export class LinearRegression extends /* @__PURE__ */ regressorOf(BaseEstimator<LinearOptions, Equation>) {
  /** @internal */
  static readonly kind = "LinearRegression";

  constructor(options?: LinearOptions) {
    super(LINEAR_RULES, options);
  }

  /** The change in the prediction per unit of each of `coefNames`. */
  get coef(): Float64Array {
    return this.state.coef();
  }

  /** The name of each coefficient: a column's, or `column=category`. */
  get coefNames(): readonly string[] {
    return this.state.terms.names;
  }

  /** Each coefficient with its name, standard error, 95% interval and p-value. `console.table` prints it well. */
  get coefficients(): Coefficient[] {
    return this.state.describe();
  }

  get intercept(): number {
    return this.options.fitIntercept ? this.state.intercepts()[0] : 0;
  }

  /** @internal */
  protected train(problem: Problem, run: Run): Work<Equation> {
    return asOneTask(this, problem, run, {
      learn: () => this.#learn(problem),
      load: (saved) => this.loadState(saved),
    });
  }

  /** @internal */
  protected outputs(X: TableInput): Float64Array {
    return this.state.apply(X, this.options.missing);
  }

  /** @internal */
  protected outputWork(X: TableInput): Work<Float64Array> {
    return callOnWorker(this, "outputs", Table.from(X));
  }

  #learn(problem: Problem): Equation {
    const { source, weights } = problem;
    const values = readNumbers(problem.y, source.rowCount);
    const scaling = new Scaling(source, weights, this.options, { strength: 0, standardize: false });
    const { means, deviations } = measureColumns(new ColumnFeatures(["y"], values.length, [values]), weights);
    const center = this.options.fitIntercept ? means[0] : 0;
    const scale = Math.max(deviations[0], Math.abs(means[0] - center)) || 1;
    const targets = values.map((value, row) => (scaling.shares[row] > 0 ? (value - center) / scale : 0));
    return withExtras((space, kernels) => {
      const objective = new Objective(space, kernels, scaling, targets, 1);
      const optimum = solveLeastSquares(objective);
      const errors = deferErrors(problem, {
        ...optimum,
        scaling,
        targets,
        classCount: 1,
        targetScale: scale,
      });
      const statistics = new Statistics(scaling.deviations, objective.termShares, errors);
      return scaling.toEquation(optimum.parameters, statistics, scale).shifted([center]);
    });
  }

  protected saveState(equation: Equation): object {
    return equation.save();
  }

  protected loadState(saved: SavedState): Equation {
    return Equation.load(saved, 1);
  }

  /** @internal */
  get [SELF_SCORING](): null {
    return null;
  }
}
