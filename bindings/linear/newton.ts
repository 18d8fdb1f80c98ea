// Newton's method for the log loss.
//
// A step's gain is what its slope promises. Near an optimum the loss is quadratic, so a step uses up its slope and the
// next gains far less. Where classes are separable the loss falls like exp(-t) instead, and each step leaves 1/e of
// its slope however small the gain: that is how a missing optimum is recognised.

import { CoppiceError } from "../base/errors.js";
import { conjugateGradients, factorCost } from "./newton-step.js";
import type { Objective, Point } from "./objective.js";
import { BlockFactors, Diagonal } from "./preconditioners.js";
import { dot, plusScaled } from "./vectors.js";

/** After a step that gains this share of the loss, the error left is about its square. */
const FINAL_GAIN = 1e-12;
/** Below this share, a step is well inside the range where the loss is quadratic, if it has an optimum. */
const SMALL_GAIN = 1e-6;
/** Below this share, a slope is rounding error. */
const LEAST_GAIN = 1e-18;
/** Losses that differ by this share are equal but for rounding. */
const LOSS_NOISE = 1e-14;
/** A step that leaves this share of its slope fell short. */
const SHORT = 0.2;
/** Factors that cost no more products than this are made afresh for each step. */
const CHEAP_FACTORS = 12;
/** The first damping, per unit of the gradient's length. Damping halved the time that handwritten digits took. */
const FIRST_CAUTION = 0.1;

/** Minimises the log loss from `cold`, or from `warm` if that is better. */
export function solveLogistic(
  objective: Objective,
  cold: Float64Array,
  warm: Float64Array | null,
  maxIter: number,
): { parameters: Float64Array; iterations: number } {
  const { isPenalized, shares } = objective.scaling;
  const steps = new StepFinder(objective);
  let point = objective.evaluate(cold);
  const coldLoss = point.loss;
  if (warm) point = objective.evaluate(warm);
  if (!(point.loss <= coldLoss)) point = objective.evaluate(cold);
  // A row on the wrong side costs at least ln 2 times its weight.
  const separatedLoss = shares.reduce((least, share) => (share > 0 && share < least ? share : least), 1) / 2;
  let dependentCount = Number.POSITIVE_INFINITY;
  let isDrifting = false;
  for (let iterations = 1; iterations <= maxIter; iterations++) {
    const step = steps.find(point);
    // A direction that drifts loses its curvature, and the factors then drop it as if it were collinear.
    if (isDrifting && (steps.factors?.dependentCount ?? 0) > dependentCount) throw separableError();
    dependentCount = steps.factors?.dependentCount ?? 0;
    const gain = dot(point.gradient, step);
    const share = gain / point.loss;
    if (gain > 0) {
      const found = searchLine(objective, point, step, gain);
      point = found.point;
      steps.learn(found.length);
    }
    const fellShort = share > LEAST_GAIN && dot(point.gradient, step) > SHORT * gain;
    isDrifting = !isPenalized && fellShort && share < SMALL_GAIN;
    if (!isPenalized && (point.loss < separatedLoss || (isDrifting && share <= FINAL_GAIN)))
      throw separableError();
    if (!fellShort && !(share > FINAL_GAIN)) {
      return {
        parameters: steps.factors?.shortest(point, FINAL_GAIN * coldLoss) ?? point.parameters,
        iterations,
      };
    }
  }
  throw new CoppiceError(
    "NO_OPTIMUM",
    `LogisticRegression did not reach its optimum in ${maxIter} steps. Raise maxIter, lower C, or set standardize: true.`,
  );
}

/** Halves the step until the loss falls. Under a penalty, it doubles a step that fell short while that helps. */
function searchLine(
  objective: Objective,
  start: Point,
  step: Float64Array,
  gain: number,
): { point: Point; length: number } {
  const at = (length: number): Point => objective.evaluate(plusScaled(start.parameters, -length, step));
  let length = 1;
  let point = at(length);
  while (length > 0 && !(point.loss <= start.loss * (1 + LOSS_NOISE) - 1e-4 * length * gain)) {
    length = length > 1e-30 ? length / 2 : 0;
    point = at(length);
  }
  if (length < 1 || !objective.scaling.isPenalized) return { point, length };
  for (let left = SHORT; dot(point.gradient, step) > left * gain; left *= left, length *= 2) {
    const further = at(2 * length);
    if (!(further.loss < point.loss)) return { point: at(length), length };
    point = further;
  }
  return { point, length };
}

/** Rents or buys: it factorises once the products spent since the last factors have cost as much as new ones. */
class StepFinder {
  factors: BlockFactors | null = null;
  readonly #objective: Objective;
  readonly #cost: number;
  #spent = 0;
  #caution = FIRST_CAUTION;

  constructor(objective: Objective) {
    this.#objective = objective;
    this.#cost = factorCost(objective);
  }

  /** Damps more after a step that had to be shortened, and less after any other. */
  learn(length: number): void {
    this.#caution =
      length < 1
        ? (Math.max(this.#caution, FIRST_CAUTION / 10) * 2) / Math.max(length, 1e-3)
        : this.#caution / (1.5 * length);
  }

  /** The step to subtract from `point`, which was evaluated last. */
  find({ gradient, loss }: Point): Float64Array {
    const objective = this.#objective;
    const cost = this.#cost;
    // Only exact steps tell collinear columns and separable classes apart from slow progress.
    const needsExact = !objective.scaling.isPenalized && Number.isFinite(cost);
    const isAlwaysFresh = needsExact || cost <= CHEAP_FACTORS;
    objective.damping =
      isAlwaysFresh || !objective.scaling.isPenalized
        ? 0
        : this.#caution * Math.sqrt(dot(gradient, gradient));
    if (isAlwaysFresh || this.#spent >= cost) {
      this.factors = (this.factors ?? new BlockFactors(objective)).update();
      this.#spent = 0;
      if (objective.outputCount === 1) return this.factors.solve(gradient);
    }
    const { step, products } = conjugateGradients(
      objective,
      this.factors ?? new Diagonal(objective),
      gradient,
      {
        // Far from the optimum, a rough step does as well.
        target: (start) => start * (needsExact ? 1e-12 : Math.min(0.05, Math.sqrt(start / loss))),
        maxProducts: Math.min(1000, Math.max(200, cost)),
      },
    );
    this.#spent += products;
    return step;
  }
}

function separableError(): CoppiceError {
  return new CoppiceError(
    "NO_OPTIMUM",
    "LogisticRegression has no optimum without a penalty: the columns separate some rows' classes perfectly, so " +
      'their coefficients would grow without end. Use penalty: "l2".',
  );
}
