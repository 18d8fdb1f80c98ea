// Standard errors, from the curvature of the loss at its optimum.
//
// The categories of a column, and several classes, have more parameters than the rows can settle. So a coefficient is
// treated as the contrast that it is: its category against the column's average one, and its class against the average.

import { sum } from "../../base/arrays.js";
import { isResampled } from "../../data/source.js";
import type { Problem } from "../../engine/problem.js";
import { withExtras } from "../../runtime/extras.js";
import { copyIn, copyOut } from "../../runtime/memory.js";
import { rankTolerance } from "./factors.js";
import { Objective } from "./objective.js";
import { MAX_PARAMETERS_WITH_ERRORS, type Optimum } from "./optimum.js";
import type { Scaling } from "./scaling.js";
import type { StandardErrors } from "./statistics.js";

/** Residuals whose mean square is below this share of the target's variance are rounding error. */
const EXACT_FIT = 1e-26;
/** Allows for rounding in `isSeparated`, whose two sums are nearly equal for a separated category. */
const SEPARATION_SLACK = 1.01;

export interface Fit extends Optimum {
  readonly scaling: Scaling;
  /** As `Objective` takes them. */
  readonly targets: Float64Array;
  readonly classCount: number;
  /** What the targets were divided by. */
  readonly targetScale: number;
}

/** All that the errors need of the columns, so that the rows can be let go. */
type Layout = Pick<
  Scaling,
  | "terms"
  | "slots"
  | "scales"
  | "ridge"
  | "means"
  | "deviations"
  | "hasIntercept"
  | "isPenalized"
  | "totalWeight"
> & {
  readonly rowCount: number;
};

interface Sums {
  readonly loss: number;
  /** It includes the penalty. Only the upper triangle is read. */
  readonly hessian: Float64Array;
  /** The products of the rows' gradients, where weights are not counts of rows. */
  readonly gradientProducts?: Float64Array;
}

/**
 * The function that finds a fit's errors, or `null` if it has none. It holds the Hessian where the solver left that.
 * Otherwise it holds the rows, since summing them would slow a fit whose errors nobody reads.
 */
export function deferErrors(problem: Problem, fit: Fit): (() => StandardErrors | null) | null {
  const { source, groups, weights } = problem;
  const { scaling, parameters, curvature } = fit;
  const areRowsRelated = groups || isResampled(source);
  if (areRowsRelated || parameters.length > MAX_PARAMETERS_WITH_ERRORS) return null;
  const areCounts = weights?.every(Number.isInteger) ?? true;
  const { features, shares: _, ...columns } = scaling;
  const finish = findErrors.bind(
    null,
    { ...columns, rowCount: features.rowCount },
    parameters,
    fit.classCount,
    fit.targetScale,
  );
  // A closure here would share its scope with the one below, and so keep the rows in memory. A bound function does not.
  if (curvature && areCounts) return finish.bind(null, curvature);
  // A table's columns never change, but other input may be the caller's own arrays.
  if (!source.columns) scaling.copyRows();
  return () => finish(sumRows(fit, areCounts));
}

function sumRows({ scaling, targets, classCount, parameters }: Fit, areCounts: boolean): Sums {
  const size = parameters.length;
  return withExtras((space, kernels) => {
    const objective = new Objective(space, kernels, scaling, targets, classCount);
    const { loss } = objective.evaluate(parameters);
    const matrix = space.reserve(8 * size * size);
    const products = (ofGradients: boolean): Float64Array => {
      kernels.sumRowProducts(objective.design, ofGradients, matrix);
      return copyOut(Float64Array, matrix, size * size);
    };
    const hessian = products(false);
    for (let at = 0; at < size; at++) hessian[at * (size + 1)] += scaling.ridge[at % scaling.slotCount];
    return { loss, hessian, gradientProducts: areCounts ? undefined : products(true) };
  });
}

function findErrors(
  layout: Layout,
  parameters: Float64Array,
  classCount: number,
  targetScale: number,
  { loss, hessian, gradientProducts }: Sums,
): StandardErrors | null {
  const { terms, slots, scales, rowCount, totalWeight } = layout;
  const size = parameters.length;
  const outputCount = size / scales.length;
  return withExtras((space, kernels) => {
    const [factor, contrast] = [kernels.createCholesky(size), space.zeros(Float64Array, size)];
    const rank = kernels.factorize(factor, space.put(hessian), contrast, rankTolerance(size, rowCount));
    let [degreesOfFreedom, dispersion] = [Number.POSITIVE_INFINITY, 1];
    if (classCount === 1) {
      const count = gradientProducts ? rowCount : totalWeight;
      degreesOfFreedom = count - rank;
      if (degreesOfFreedom < 1 || loss < EXACT_FIT) return null;
      dispersion = (count / degreesOfFreedom) * (gradientProducts ? 1 : 2 * loss);
    }
    const ridge = space.put(parameters.map((_, at) => layout.ridge[at % scales.length]));
    const products = gradientProducts ? space.put(gradientProducts) : 0;
    const values = new Float64Array(outputCount * terms.count);
    slots.forEach((slot, term) => {
      if (isSeparated(layout, term, parameters, hessian)) return;
      const own = termContrast(layout, term);
      for (let output = 0; output < outputCount; output++) {
        copyIn(contrast, againstOtherOutputs(own, output, outputCount));
        const variance = kernels.contrastVariance(factor, ridge, products, totalWeight, contrast);
        const error = (Math.sqrt(dispersion * variance) * targetScale) / scales[slot];
        if (Number.isFinite(error)) values[output * terms.count + term] = error;
      }
    });
    return { values, degreesOfFreedom };
  });
}

/** By slot, the combination of parameters that is `term`'s coefficient among the smallest that fit. */
function termContrast({ terms, slots, scales, hasIntercept }: Layout, term: number): Float64Array {
  const contrast = new Float64Array(scales.length);
  contrast[slots[term]] = 1;
  const own = terms.columns[term];
  if (terms.categoryCounts[own] < 0) return contrast;
  const shares = Float64Array.from(terms.categoryCounts, (count, j) =>
    count < 0 ? 0 : 1 / (terms.firstTerms[j + 1] - terms.firstTerms[j]),
  );
  // Without an intercept, the text columns share its part.
  const part = hasIntercept ? 0 : shares[own] / sum(shares);
  terms.columns.forEach((j, other) => {
    contrast[slots[other]] += shares[j] * (part - Number(j === own));
  });
  return contrast;
}

function againstOtherOutputs(contrast: Float64Array, output: number, outputCount: number): Float64Array {
  if (outputCount === 1) return contrast;
  const whole = new Float64Array(contrast.length * outputCount);
  for (let k = 0, at = 0; k < outputCount; k++) {
    for (const entry of contrast) whole[at++] = entry * (Number(k === output) - 1 / outputCount);
  }
  return whole;
}

/**
 * Whether only the penalty keeps the coefficient of a category or a 0/1 column finite. At the optimum the penalty's
 * slope balances the sum of the rows' residuals. If they all lack a class, that is a sum of p, and exceeds their
 * curvature, the sum of p(1 - p).
 */
function isSeparated(layout: Layout, term: number, parameters: Float64Array, hessian: Float64Array): boolean {
  const { terms, slots, scales, ridge, means, deviations, isPenalized } = layout;
  const [j, slot, size] = [terms.columns[term], slots[term], parameters.length];
  const isBinary = Math.abs(deviations[j] ** 2 - means[j] * (1 - means[j])) < 1e-9 * means[j];
  if (!isPenalized || !(terms.categoryCounts[j] >= 0 || isBinary)) return false;
  for (let intercept = 0, at = slot; at < size; intercept += scales.length, at += scales.length) {
    const ofIntercept = hessian[intercept * size + at] ** 2 / hessian[intercept * (size + 1)] || 0;
    const curvature = hessian[at * (size + 1)] - ridge[slot] - ofIntercept;
    if (curvature * scales[slot] <= SEPARATION_SLACK * Math.abs(ridge[slot] * parameters[at])) return true;
  }
  return false;
}
