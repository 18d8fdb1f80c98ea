// Least squares on many categories, whose factors would cost the cube of their count.
//
// Conjugate gradients fit as well, but must also find the smallest coefficients where columns are collinear. To test
// for that, we multiply arbitrary parameters by the Hessian and solve for them. What is not recovered lies in the null
// space. Usually that shows only that each text column's categories add up to the intercept, which centring settles.
//
// Otherwise we use that a search from 0 finds the solution of least norm, as its preconditioner measures norms. One
// that treats all categories alike settles every collinearity among them. Numeric columns must be scaled, or the search
// would be very slow, so the few collinearities that involve them are listed and removed afterwards.

import { sum } from "../../base/arrays.js";
import { conjugateGradients } from "./conjugate-gradients.js";
import { Diagonal } from "./diagonal.js";
import type { Objective, Point } from "./objective.js";
import { dot, plusScaled } from "./vectors.js";

/** The share of its squared residual that a search leaves. */
const EXACT = 1e-25;
/** At a solution, no parameter alone would move further than this. */
const LARGEST_MOVE = 1e-10;
/** Smaller entries of a null vector are rounding error, which a column's units would magnify. */
const NULL_NOISE = 1e-8;

/** The smallest coefficients that fit best, or `null` if `budget` products with the Hessian do not find them. */
export function solveManyCategories(
  objective: Objective,
  start: Point,
  budget: number,
  lossTolerance: number,
): Float64Array | null {
  const { slotCount, denseCount, units, hasIntercept } = objective.scaling;
  const [even, diagonal] = [new Diagonal(objective, "evenCategories"), new Diagonal(objective)];
  let left = budget;
  const solve = (preconditioner: Diagonal, vector: Float64Array): Float64Array => {
    const accuracy = { target: (size: number) => size * EXACT, maxProducts: left };
    const { step, products } = conjugateGradients(objective, preconditioner, vector, accuracy);
    left -= products;
    return step;
  };
  const nullPart = (preconditioner: Diagonal, vector: Float64Array): Float64Array =>
    plusScaled(vector, -1, solve(preconditioner, objective.timesHessian(vector)));

  const unrecovered = nullPart(diagonal, probe(objective, 0, slotCount));
  const areColumnsIndependent =
    hasIntercept && isNoise(centerCategories(objective, unrecovered.slice()).subarray(1));
  const step = solve(areColumnsIndependent ? diagonal : even, start.gradient);
  if (areColumnsIndependent) centerCategories(objective, step);
  const point = objective.evaluate(plusScaled(start.parameters, -1, step));
  const isSolved = diagonal.solve(point.gradient).every((move) => Math.abs(move) <= LARGEST_MOVE);
  if (left <= 0 || !isSolved) return null;
  if (isNoise(unrecovered.subarray(1, denseCount))) return point.parameters;

  const basis: Float64Array[] = [];
  while (basis.length < denseCount - 1) {
    const direction = withoutDirections(
      nullPart(even, probe(objective, basis.length, denseCount)).fill(0, 0, 1),
      basis,
    );
    if (left <= 0) return null;
    if (isNoise(direction)) break;
    basis.push(normalized(direction));
  }
  const inUnits: Float64Array[] = [];
  for (const direction of basis) {
    const scaled = direction.map((entry, slot) => (Math.abs(entry) <= NULL_NOISE ? 0 : entry * units[slot]));
    inUnits.push(normalized(withoutDirections(scaled, inUnits)));
  }
  const coefficients = point.parameters.map((parameter, slot) => parameter * units[slot]);
  const smallest = objective.withCoefficients(point, withoutDirections(coefficients, inUnits));
  return objective.evaluate(smallest).loss <= point.loss + lossTolerance ? smallest : null;
}

/** Arbitrary parameters for the slots before `end`, unlike those of any other `index`. A constant column gets 0. */
function probe({ scaling }: Objective, index: number, end: number): Float64Array {
  const vector = new Float64Array(scaling.slotCount);
  for (let slot = 1; slot < end; slot++) {
    const fraction = (1e4 * Math.sqrt(index * end + slot + Math.PI)) % 1;
    if (scaling.variances[slot] > 0) vector[slot] = 2 * fraction - 1;
  }
  return vector;
}

/** Makes each text column's parameters sum to 0, in place. The intercept takes up the change. */
function centerCategories({ scaling: { terms, slots } }: Objective, parameters: Float64Array): Float64Array {
  terms.categoryCounts.forEach((count, j) => {
    if (count < 0) return;
    const first = slots[terms.firstTerms[j]];
    const own = parameters.subarray(first, first + terms.firstTerms[j + 1] - terms.firstTerms[j]);
    const mean = sum(own) / own.length;
    own.set(own.map((parameter) => parameter - mean));
    parameters[0] += mean;
  });
  return parameters;
}

function isNoise(vector: Float64Array): boolean {
  return vector.every((entry) => Math.abs(entry) <= NULL_NOISE);
}

/** Removes orthonormal `directions` from `vector`, in place. */
function withoutDirections(vector: Float64Array, directions: readonly Float64Array[]): Float64Array {
  for (const direction of directions) plusScaled(vector, -dot(vector, direction), direction, vector);
  return vector;
}

function normalized(vector: Float64Array): Float64Array {
  const length = Math.sqrt(dot(vector, vector));
  return vector.map((entry) => entry / length);
}
