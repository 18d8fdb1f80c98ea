import { ColumnFeatures } from "../../data/features.js";
import { readNumbers } from "../../data/numbers.js";
import type { TableInput } from "../../data/table.js";
import type { Problem } from "../../engine/problem.js";
import type { SavedState } from "../../persistence/snapshot.js";
import { withExtras } from "../../runtime/extras.js";
import { regressorOf } from "../base/mixins.js";
import { Equation } from "./equation.js";
import { solveLeastSquares } from "./least-squares.js";
import { LinearModel, type LinearState } from "./linear-model.js";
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
export class LinearRegression extends /* @__PURE__ */ regressorOf(LinearModel<LinearOptions>) {
  /** @internal */
  static readonly kind = "LinearRegression";

  constructor(options?: LinearOptions) {
    super(LINEAR_RULES, options);
  }

  /** The change in the prediction per unit of each of `coefNames`. */
  get coef(): Float64Array {
    return this.state.equation.coef();
  }

  /** Each coefficient with its name, standard error, 95% interval and p-value. `console.table` prints it well. */
  get coefficients(): Coefficient[] {
    return this.state.equation.describe();
  }

  get intercept(): number {
    return this.options.fitIntercept ? this.state.equation.intercepts()[0] : 0;
  }

  /** @internal */
  protected outputs(X: TableInput): Float64Array {
    return this.state.equation.apply(X, this.options.missing);
  }

  /** @internal */
  protected learn(problem: Problem): LinearState {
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
      const equation = scaling.toEquation(optimum.parameters, statistics, scale).shifted([center]);
      return { schema: equation.schema, equation };
    });
  }

  protected saveState({ equation }: LinearState): object {
    return equation.save();
  }

  protected loadState(saved: SavedState): LinearState {
    const equation = Equation.load(saved, 1);
    return { schema: equation.schema, equation };
  }
}
