import type { Preconditioner } from "./conjugate-gradients.js";
import type { Objective } from "./objective.js";

/**
 * Approximates the Hessian by its diagonal, once the columns are centred. It needs no more memory than the parameters.
 */
export class Diagonal implements Preconditioner {
  readonly #slotCount: number;
  readonly #inverses: Float64Array;
  readonly #means: Float64Array;

  /**
   * Where columns are collinear, `metric` decides which solution a search from 0 finds. With `"ownUnits"` it has the
   * smallest coefficients, and with `"evenCategories"` the smallest ones for the categories. `"curvature"` is fastest.
   */
  constructor(objective: Objective, metric: "curvature" | "ownUnits" | "evenCategories" = "curvature") {
    const { features, slotCount, denseCount, variances, units, hasIntercept } = objective.scaling;
    const ridge = objective.dampedRidge();
    const leastUnit = units.reduce(
      (least, unit) => (unit > 0 && unit < least ? unit : least),
      Number.MAX_VALUE,
    );
    const meanShare = (features.names.length + 1 - denseCount) / (slotCount - denseCount);
    this.#slotCount = slotCount;
    this.#inverses = new Float64Array(objective.size);
    this.#means = new Float64Array(objective.size);
    for (let output = 0, at = 0; output < objective.outputCount; output++) {
      const { total, sums } = objective.curvatureSums(output);
      for (let slot = 0; slot < slotCount; slot++, at++) {
        const share = metric === "evenCategories" ? meanShare : sums[slot];
        const curvature = (slot < denseCount ? total * variances[slot] : share) + ridge[slot];
        const inverse =
          metric === "ownUnits" && slot > 0
            ? (leastUnit / units[slot]) * (leastUnit / units[slot])
            : 1 / curvature;
        if (Number.isFinite(inverse)) this.#inverses[at] = inverse;
        if (hasIntercept && slot > 0 && total > 0) this.#means[at] = sums[slot] / total;
      }
    }
  }

  solve(vector: Float64Array): Float64Array {
    const [inverses, means] = [this.#inverses, this.#means];
    const solution = new Float64Array(vector.length);
    for (let start = 0; start < vector.length; start += this.#slotCount) {
      let intercept = vector[start] * inverses[start];
      for (let at = start + 1; at < start + this.#slotCount; at++) {
        solution[at] = (vector[at] - means[at] * vector[start]) * inverses[at];
        intercept -= means[at] * solution[at];
      }
      solution[start] = intercept;
    }
    return solution;
  }
}
