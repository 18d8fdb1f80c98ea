// Cholesky factors of the Hessian, and what they tell of collinear columns.

import { copyIn, copyOut, view } from "../../runtime/memory.js";
import type { Preconditioner } from "./conjugate-gradients.js";
import type { Objective, Point } from "./objective.js";
import { MAX_PARAMETERS_WITH_ERRORS, type Optimum } from "./optimum.js";
import { centerOutputs } from "./vectors.js";

/** Factors may take 128 MiB: 4,096 terms for one output, or 129 for a thousand. */
const MAX_FACTOR_CELLS = 2 ** 24;
/** With more terms than this and than rows, the null space is too large to list. */
const MAX_NULL_TERMS = 1024;

/** What factorising costs, in products with the Hessian. It is infinite where the factors would not fit. */
export function factorCost({ scaling, outputCount, entriesPerRow }: Objective): number {
  const { slotCount: slots, denseCount: dense, features, isPenalized } = scaling;
  const rows = features.rowCount;
  if (outputCount * slots * slots > MAX_FACTOR_CELLS) return Number.POSITIVE_INFINITY;
  if (!isPenalized && slots > Math.max(rows, MAX_NULL_TERMS)) return Number.POSITIVE_INFINITY;
  if (entriesPerRow !== null) {
    const products = rows * entriesPerRow * entriesPerRow;
    return (products + (slots * slots * slots) / 3) / (rows * (2 * entriesPerRow + 16));
  }
  // In multiplications of dense cells. A category's scattered addition costs about eight.
  const text = features.names.length + 1 - dense;
  const gram = rows * ((dense * dense) / 2 + 8 * text * (dense + text / 2));
  return (gram + (slots * slots * slots) / 3) / (rows * (2 * dense + 16 * text + 16));
}

/** Rounding error grows with the steps of a factorisation, and as a random walk with the rows. */
export function rankTolerance(size: number, rowCount: number): number {
  return 4 * Number.EPSILON * (size + 4 * Math.sqrt(rowCount));
}

/** Factors of the Hessian at the point that was evaluated last before `update`. */
export abstract class Factors implements Preconditioner {
  /** How many slots the latest factors left out as dependent on others, on average over the outputs. */
  protected dependentCount = 0;
  protected readonly objective: Objective;
  /** Scratch for one matrix, and for one vector of parameters. */
  protected readonly matrix: number;
  protected readonly vector: number;
  /** Each covers an equal run of the parameters. */
  protected readonly factors: readonly number[];

  protected constructor(objective: Objective, count: number) {
    const { space, kernels, size } = objective;
    this.objective = objective;
    this.factors = Array.from({ length: count }, () => kernels.createCholesky(size / count));
    this.matrix = space.reserve(8 * (size / count) * (size / count));
    this.vector = space.reserve(8 * size);
  }

  abstract update(): this;

  /** A factor with room for one output's slots. It may be one of `factors`. */
  protected abstract spareFactor(): number;

  solve(vector: Float64Array): Float64Array {
    const { kernels, scaling } = this.objective;
    copyIn(this.vector, vector);
    this.factors.forEach((factor, output) => {
      kernels.solveCholesky(factor, this.vector + 8 * output * scaling.slotCount);
    });
    return copyOut(Float64Array, this.vector, vector.length);
  }

  /** A copy of the matrix behind the latest factor, which must be the only one and not yet overwritten. */
  curvatureAt({ loss }: Point): Optimum["curvature"] {
    const { size } = this.objective;
    return size > MAX_PARAMETERS_WITH_ERRORS
      ? null
      : { loss, hessian: copyOut(Float64Array, this.matrix, size * size) };
  }

  /** Whether the latest factors left out more than the columns' own collinearity explains. It overwrites them. */
  hasLostCurvature(): boolean {
    // The looser tolerance keeps columns on the edge of collinearity from counting on one side only.
    return this.dependentCount > 0 && this.dependentCount > this.factorizeBlock(this.spareFactor(), -1, 1e4);
  }

  /**
   * Where columns are collinear, the smallest coefficients that give the scores of `point`. It overwrites the factors.
   */
  smallest(point: Point, lossTolerance: number): Float64Array {
    if (this.dependentCount <= 0) return point.parameters;
    const { objective, vector } = this;
    const { space, kernels, outputCount, scaling } = objective;
    const { units, slotCount } = scaling;
    const factor = this.spareFactor();
    if (this.factorizeBlock(factor, -1) === 0) return point.parameters;
    copyIn(
      vector,
      point.parameters.map((parameter, at) => parameter * units[at % slotCount]),
    );
    kernels.removeNullSpace(factor, space.put(units), vector, outputCount, this.matrix);
    const smallest = objective.withCoefficients(point, copyOut(Float64Array, vector, objective.size));
    // Columns that are only nearly collinear, in very different units, could trade fit for size.
    return objective.evaluate(smallest).loss <= point.loss + lossTolerance ? smallest : point.parameters;
  }

  /** Factorises one output's block, or for -1 the columns' own products. Returns the count of dependent slots. */
  protected factorizeBlock(factor: number, output: number, looseness = 1): number {
    const { kernels, design, scaling } = this.objective;
    const { slotCount, hasIntercept } = scaling;
    view(Float64Array, this.matrix, slotCount * slotCount).fill(0);
    kernels.addGram(design, output, this.matrix);
    const rank = this.factorize(factor, this.objective.dampedRidge(), looseness);
    return Math.max(0, slotCount - rank - Number(!hasIntercept));
  }

  /** Factorises `matrix` with `ridge` on its diagonal, and returns the rank. */
  protected factorize(factor: number, ridge: Float64Array, looseness = 1): number {
    const { kernels, scaling } = this.objective;
    const tolerance = rankTolerance(ridge.length, scaling.features.rowCount);
    copyIn(this.vector, ridge);
    return kernels.factorize(factor, this.matrix, this.vector, looseness * tolerance);
  }
}

/** A factor of each output's own block. With one output, that is the whole Hessian. */
export class BlockFactors extends Factors {
  constructor(objective: Objective) {
    super(objective, objective.outputCount);
  }

  update(): this {
    const total = this.factors.reduce(
      (count, factor, output) => count + this.factorizeBlock(factor, output),
      0,
    );
    this.dependentCount = total / this.factors.length;
    return this;
  }

  protected spareFactor(): number {
    return this.factors[0];
  }
}

/** One factor for several classes together. Its matrix takes a product with the Hessian per parameter. */
export class JointFactor extends Factors {
  constructor(objective: Objective) {
    super(objective, 1);
  }

  update(): this {
    const { objective } = this;
    const { size, outputCount, scaling } = objective;
    const unit = new Float64Array(size);
    for (let at = 0; at < size; at++) {
      copyIn(this.matrix + 8 * at * size, objective.timesHessian(unit.fill(0).fill(1, at, at + 1)));
    }
    const rank = this.factorize(this.factors[0], unit.fill(0));
    // Without a penalty, one class's worth of parameters is always dependent.
    const freeCount = outputCount - Number(!scaling.isPenalized);
    this.dependentCount = scaling.slotCount - Number(!scaling.hasIntercept) - rank / freeCount;
    return this;
  }

  override solve(vector: Float64Array): Float64Array {
    return centerOutputs(super.solve(vector), this.objective.scaling.slotCount);
  }

  protected spareFactor(): number {
    return this.objective.kernels.createCholesky(this.objective.scaling.slotCount);
  }
}
