import { CoppiceError } from "../../base/errors.js";
import { conjugateGradients } from "./conjugate-gradients.js";
import { Diagonal } from "./diagonal.js";
import { BlockFactors, factorCost } from "./factors.js";
import { solveManyCategories } from "./many-categories.js";
import type { Objective } from "./objective.js";
import type { Optimum } from "./optimum.js";
import { dot, plusScaled } from "./vectors.js";

// Gains are in units of the target's variance.
/** The square of rounding error: nothing smaller can be gained. */
const LEAST_GAIN = 1e-28;
/** A fit that still gains this much in its last round has not converged. */
const LARGE_GAIN = 1e-10;
const MAX_ROUNDS = 8;
/** Factors that cost no more products than this are faster than conjugate gradients. */
const CHEAP_FACTORS = 40;

/**
 * The parameters of least squared error, for targets of about unit size. One Newton step would be exact but for
 * rounding, which the normal equations magnify, so steps are repeated on the true residuals until they gain nothing.
 */
export function solveLeastSquares(objective: Objective): Optimum {
  const { slotCount, denseCount, features } = objective.scaling;
  let point = objective.evaluate(new Float64Array(slotCount));
  const cost = factorCost(objective);
  if (cost > CHEAP_FACTORS && slotCount > 2 * denseCount) {
    const budget = Number.isFinite(cost) ? cost : 10 * slotCount;
    const parameters = solveManyCategories(objective, point, budget, LARGE_GAIN);
    if (parameters) return { parameters, curvature: null };
  }
  const factors = Number.isFinite(cost) ? new BlockFactors(objective).update() : null;
  const accuracy = {
    target: (start: number) => Math.max(start * 1e-24, LEAST_GAIN),
    maxProducts: 100 + 2 * Math.min(slotCount, features.rowCount),
  };
  let gain = Number.POSITIVE_INFINITY;
  for (let round = 0; round < MAX_ROUNDS && gain > LEAST_GAIN; round++) {
    // Without factors, the first round seeks the smallest coefficients and the rest, better scaled, converge.
    const step =
      factors?.solve(point.gradient) ??
      conjugateGradients(
        objective,
        new Diagonal(objective, round === 0 ? "ownUnits" : "curvature"),
        point.gradient,
        accuracy,
      ).step;
    const next = objective.evaluate(plusScaled(point.parameters, -1, step));
    gain = round === 0 ? 1 : dot(step, point.gradient);
    if (next.loss <= point.loss * (1 + 1e-12)) point = next;
    else if (round > 0) break;
  }
  if (gain <= LARGE_GAIN) {
    const curvature = factors?.curvatureAt(point) ?? null;
    return { parameters: factors?.smallest(point, LARGE_GAIN) ?? point.parameters, curvature };
  }
  throw new CoppiceError(
    "NO_OPTIMUM",
    "LinearRegression did not converge: its columns are too many and too nearly collinear. Select fewer.",
  );
}
