import { conjugateGradients } from "./conjugate-gradients.js";
import { Diagonal } from "./diagonal.js";
import { BlockFactors, type Factors, factorCost, JointFactor } from "./factors.js";
import type { Objective, Point } from "./objective.js";
import { centerOutputs, dot } from "./vectors.js";

/** Factors that cost no more products than this are made afresh for each step. */
const CHEAP_FACTORS = 12;
/** Several classes get one joint factor where that takes about a millisecond, or where products have proved slow. */
const CHEAP_JOINT_CELLS = 2e6;
const MAX_JOINT_SIZE = 1024;
const SLOW_STEPS = 30;
/** The first damping, per unit of the gradient's length. On handwritten digits, damping halved the time of a fit. */
const FIRST_DAMPING_RATE = 0.1;
/**
 * Solving with factors costs several products of sparse rows, so there only recent steps count towards new factors.
 * They then come late, when the Hessian has settled.
 */
const SPARSE_MEMORY = 0.5;
/** Without a penalty, sparse rows take rough steps until one gains this share of the loss, or for this many. */
const ROUGH_GAIN = 1e-4;
const MAX_ROUGH_STEPS = 40;
/** The smallest share of its squared residual that a step is asked to leave. */
const EXACT = 1e-12;
/** The largest such share. */
const ROUGHEST = 0.05;

/**
 * Finds Newton steps for the log loss. Where factorising is expensive, it uses conjugate gradients. It factorises
 * again once their products with the Hessian have cost as much as new factors would.
 */
export class StepFinder {
  factors: Factors | null = null;
  readonly #objective: Objective;
  readonly #cost: number;
  /** Only exact steps tell collinear columns and separable classes apart from slow progress. */
  readonly #needsExact: boolean;
  readonly #isAlwaysFresh: boolean;
  /** No direction has more curvature than this. */
  readonly #curvatureBound: number;
  /** Whether exact steps can wait. Classes that are wholly separable are found out without any. */
  #isFar: boolean;
  /** Products with the Hessian since the last factors. */
  #spent = 0;
  #stepCount = 0;
  #dampingRate = FIRST_DAMPING_RATE;

  constructor(objective: Objective) {
    const { isPenalized, ridge, slotCount } = objective.scaling;
    this.#objective = objective;
    this.#cost = factorCost(objective);
    this.#needsExact = !isPenalized && Number.isFinite(this.#cost);
    this.#isAlwaysFresh = this.#needsExact || this.#cost <= CHEAP_FACTORS;
    this.#isFar = this.#needsExact && objective.entriesPerRow !== null;
    this.#curvatureBound = 2 * slotCount + ridge.reduce((most, each) => Math.max(most, each));
  }

  /** The step to subtract from `point`, which was evaluated last. */
  find(point: Point): Float64Array {
    this.#stepCount++;
    const step = this.#roughStep(point) ?? this.#newtonStep(point);
    // A true Newton step gains more than this gradient step. One that rounding has spoilt must not pass for
    // convergence.
    const safe = centerOutputs(
      point.gradient.map((slope) => slope / this.#curvatureBound),
      this.#objective.scaling.slotCount,
    );
    const gain = dot(step, point.gradient);
    return Number.isFinite(gain) && gain >= dot(safe, point.gradient) ? step : safe;
  }

  /** The factors, if the latest step made them of the whole Hessian, with no damping and no row left out. */
  get exactFactors(): Factors | null {
    const { outputCount, entriesPerRow } = this.#objective;
    const isWhole = this.factors instanceof JointFactor || (this.#isAlwaysFresh && outputCount === 1);
    return isWhole && entriesPerRow === null ? this.factors : null;
  }

  /** Damps more after a step that had to be shortened to `length`, and less after any other. */
  adjustDamping(length: number): void {
    if (length < 1)
      this.#dampingRate = (2 * Math.max(this.#dampingRate, FIRST_DAMPING_RATE / 10)) / Math.max(length, 1e-3);
    else this.#dampingRate /= 1.5 * length;
  }

  #roughStep({ gradient, loss }: Point): Float64Array | null {
    if (!this.#isFar) return null;
    const objective = this.#objective;
    objective.damping = this.#dampingRate * Math.sqrt(dot(gradient, gradient));
    const accuracy = { target: (start: number) => start * ROUGHEST, maxProducts: 200 };
    const { step } = conjugateGradients(objective, new Diagonal(objective), gradient, accuracy);
    this.#isFar = this.#stepCount <= MAX_ROUGH_STEPS && dot(step, gradient) > ROUGH_GAIN * loss;
    return this.#isFar ? step : null;
  }

  #wantsJoint(): boolean {
    const { outputCount, size, scaling } = this.#objective;
    if (outputCount === 1 || size > MAX_JOINT_SIZE) return false;
    return this.#stepCount > SLOW_STEPS || scaling.features.rowCount * size * size <= CHEAP_JOINT_CELLS;
  }

  #newtonStep({ gradient, loss }: Point): Float64Array {
    const objective = this.#objective;
    if (this.#wantsJoint()) {
      objective.damping = 0;
      this.factors = this.factors instanceof JointFactor ? this.factors : new JointFactor(objective);
      return this.factors.update().solve(gradient);
    }
    const isDirect = this.#isAlwaysFresh && objective.outputCount === 1;
    const isDamped = objective.scaling.isPenalized && !isDirect;
    objective.damping = isDamped ? this.#dampingRate * Math.sqrt(dot(gradient, gradient)) : 0;
    objective.dropNegligibleRows();
    if (this.#isAlwaysFresh || this.#spent >= this.#cost) {
      this.factors = (this.factors ?? new BlockFactors(objective)).update();
      this.#spent = 0;
      if (objective.outputCount === 1) return this.factors.solve(gradient);
    }
    // Far from the optimum, a rough step does as well.
    const roughness = (gain: number): number =>
      Math.min(ROUGHEST, this.#isAlwaysFresh ? gain : Math.sqrt(gain));
    const { step, products } = conjugateGradients(
      objective,
      this.factors ?? new Diagonal(objective),
      gradient,
      {
        target: (start) => start * (this.#needsExact ? EXACT : Math.max(EXACT, roughness(start / loss))),
        maxProducts: Math.min(1000, Math.max(200, this.#cost)),
      },
    );
    this.#spent = this.#spent * (objective.entriesPerRow === null ? 1 : SPARSE_MEMORY) + products;
    return step;
  }
}
