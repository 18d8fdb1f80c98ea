// Minimises the objective's quadratic model from products with the Hessian alone.

import type { Objective } from "./objective.js";
import { centerOutputs, dot, plusScaled } from "./vectors.js";

/** An approximate inverse of the Hessian. */
export interface Preconditioner {
  solve(vector: Float64Array): Float64Array;
}

export interface Accuracy {
  /** From the first squared residual, the one at which to stop. Both are measured through the preconditioner. */
  target(start: number): number;
  readonly maxProducts: number;
}

/** The step to subtract from the parameters, and the count of products that it took. */
export function conjugateGradients(
  objective: Objective,
  preconditioner: Preconditioner,
  gradient: Float64Array,
  accuracy: Accuracy,
): { step: Float64Array; products: number } {
  const { slotCount } = objective.scaling;
  const residual = gradient.slice();
  const precondition = (): Float64Array =>
    centerOutputs(preconditioner.solve(centerOutputs(residual, slotCount)), slotCount);
  const step = new Float64Array(gradient.length);
  const direction = precondition();
  let size = dot(residual, direction);
  const target = accuracy.target(size);
  let products = 0;
  while (size > target && products < accuracy.maxProducts) {
    const product = objective.timesHessian(direction);
    products++;
    const length = size / dot(direction, product);
    if (!(length > 0 && Number.isFinite(length))) break;
    plusScaled(step, length, direction, step);
    plusScaled(residual, -length, product, residual);
    const descent = precondition();
    const nextSize = dot(residual, descent);
    plusScaled(descent, nextSize / size, direction, direction);
    size = nextSize;
  }
  return { step, products };
}
