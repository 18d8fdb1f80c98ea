// Two stand-ins for the inverse of the Hessian. Both treat each output alone.

import { copyIn, copyOut, view } from "../runtime/memory.js";
import type { Objective, Point } from "./objective.js";
import { dot } from "./vectors.js";

export interface Preconditioner {
  solve(vector: Float64Array): Float64Array;
}

/** A Cholesky factor of each output's own block. With one output, that is the whole Hessian. */
export class BlockFactors implements Preconditioner {
  /** How many parameters the latest factors left out, as dependent on others. */
  dependentCount = 0;
  readonly #objective: Objective;
  readonly #factors: number[];
  readonly #gram: number;
  readonly #ridge: number;
  readonly #vector: number;

  constructor(objective: Objective) {
    const { space, kernels, outputCount, scaling, size } = objective;
    this.#objective = objective;
    this.#factors = Array.from({ length: outputCount }, () => kernels.createCholesky(scaling.slotCount));
    this.#gram = space.reserve(8 * scaling.slotCount * scaling.slotCount);
    this.#ridge = space.reserve(8 * scaling.slotCount);
    this.#vector = space.reserve(8 * size);
  }

  /** Factorises the Hessian at the point that was evaluated last. */
  update(): this {
    this.dependentCount = this.#factors.reduce(
      (count, factor, output) => count + this.#factorize(factor, output),
      0,
    );
    return this;
  }

  solve(vector: Float64Array): Float64Array {
    const { kernels, scaling } = this.#objective;
    copyIn(this.#vector, vector);
    this.#factors.forEach((factor, output) => {
      kernels.solveCholesky(factor, this.#vector + 8 * output * scaling.slotCount);
    });
    return copyOut(Float64Array, this.#vector, vector.length);
  }

  /** Where columns are collinear, the smallest coefficients that give the scores of `point`. It spends the factors. */
  shortest(point: Point, lossTolerance: number): Float64Array {
    const objective = this.#objective;
    const { space, kernels, outputCount, scaling } = objective;
    const { units, slotCount } = scaling;
    const [factor] = this.#factors;
    if (this.dependentCount === 0 || this.#factorize(factor, -1) === 0) return point.parameters;
    copyIn(
      this.#vector,
      point.parameters.map((parameter, at) => parameter * units[at % slotCount]),
    );
    kernels.removeNullSpace(factor, space.put(units), this.#vector, outputCount, this.#gram);
    const shortest = copyOut(Float64Array, this.#vector, objective.size).map((coefficient, at) =>
      at % slotCount === 0 ? 0 : coefficient / units[at % slotCount],
    );
    // The intercept takes up what the others no longer add to the mean score.
    const { sums: means } = objective.curvatureSums(-1);
    for (let start = 0; scaling.hasIntercept && start < shortest.length; start += slotCount) {
      shortest[start] = dot(means, point.parameters.subarray(start)) - dot(means, shortest.subarray(start));
    }
    // Columns that are only nearly collinear, in very different units, could trade fit for size.
    return objective.evaluate(shortest).loss <= point.loss + lossTolerance ? shortest : point.parameters;
  }

  /** Returns the count of dependent slots. */
  #factorize(factor: number, output: number): number {
    const { kernels, design, scaling, damping } = this.#objective;
    const { slotCount, features } = scaling;
    // Rounding error grows with the steps of the factorisation, and as a random walk with the rows.
    const tolerance = 4 * Number.EPSILON * (slotCount + 4 * Math.sqrt(features.rowCount));
    view(Float64Array, this.#gram, slotCount * slotCount).fill(0);
    kernels.addGram(design, output, this.#gram);
    copyIn(
      this.#ridge,
      scaling.ridge.map((ridge) => ridge + damping),
    );
    const rank = kernels.factorize(factor, this.#gram, this.#ridge, tolerance);
    return Math.max(0, slotCount - rank - Number(!scaling.hasIntercept));
  }
}

/** About the Hessian's diagonal, once the columns are centred. It needs no more memory than the parameters. */
export class Diagonal implements Preconditioner {
  readonly #slotCount: number;
  readonly #inverses: Float64Array;
  readonly #means: Float64Array;

  /** With `inOwnUnits`, it is the identity on the coefficients instead, so that a search from 0 finds the smallest. */
  constructor(objective: Objective, inOwnUnits = false) {
    const { slotCount, denseCount, variances, ridge, units, hasIntercept } = objective.scaling;
    const leastUnit = units.reduce(
      (least, unit) => (unit > 0 && unit < least ? unit : least),
      Number.MAX_VALUE,
    );
    this.#slotCount = slotCount;
    this.#inverses = new Float64Array(objective.size);
    this.#means = new Float64Array(objective.size);
    for (let output = 0, at = 0; output < objective.outputCount; output++) {
      const { total, sums } = objective.curvatureSums(output);
      for (let slot = 0; slot < slotCount; slot++, at++) {
        const diagonal =
          (slot < denseCount ? total * variances[slot] : sums[slot]) + ridge[slot] + objective.damping;
        const inverse =
          inOwnUnits && slot > 0 ? (leastUnit / units[slot]) * (leastUnit / units[slot]) : 1 / diagonal;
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
