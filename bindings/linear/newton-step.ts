// Finds the step that minimises the objective's quadratic model: directly where the Hessian is worth
// factorising, and otherwise by conjugate gradients, which need only its products.

import type { Objective } from "./objective.js";
import type { Preconditioner } from "./preconditioners.js";
import { centerOutputs, dot, plusScaled } from "./vectors.js";

/** Factors may take 128 MiB: 4,096 terms for one output, or 129 for a thousand. */
const MAX_FACTOR_CELLS = 2 ** 24;
/** With more terms than this and than rows, the null space is too large to list. */
const MAX_NULL_TERMS = 1024;

/** What factorising costs, in products with the Hessian. It is infinite where the factors would not fit. */
export function factorCost({ scaling, outputCount }: Objective): number {
  const { slotCount: slots, denseCount: dense, features, isPenalized } = scaling;
  const rows = features.rowCount;
  if (outputCount * slots * slots > MAX_FACTOR_CELLS) return Number.POSITIVE_INFINITY;
  if (!isPenalized && slots > Math.max(rows, MAX_NULL_TERMS)) return Number.POSITIVE_INFINITY;
  // In multiplications of dense cells. A category's scattered addition costs about eight.
  const text = features.names.length + 1 - dense;
  const gram = rows * ((dense * dense) / 2 + 8 * text * (dense + text / 2));
  return (gram + (slots * slots * slots) / 3) / (rows * (2 * dense + 16 * text + 16));
}

export interface Accuracy {
  /** The search ends when the squared residual, as the preconditioner measures it, is at most this of its start. */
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
