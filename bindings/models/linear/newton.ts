// Newton's method for the log loss.
//
// A step's gain is what its slope promises. Near an optimum the loss is quadratic, so a step uses up its slope and the
// next gains far less. Where classes are separable the loss falls like exp(-t) instead, and each step leaves 1/e of
// its slope however small the gain: that is how a missing optimum is recognised.

import { CoppiceError } from "../../base/errors.js";
import type { Objective, Point } from "./objective.js";
import type { Optimum } from "./optimum.js";
import { StepFinder } from "./step-finder.js";
import { dot, plusScaled } from "./vectors.js";

/** After a step that gains this share of the loss, the error left is about its square. */
const FINAL_GAIN = 1e-12;
/** Below this share, a slope is rounding error. */
const LEAST_GAIN = 1e-18;
/** Losses that differ by this share are equal but for rounding. */
const LOSS_NOISE = 1e-14;
/** A step that leaves more than this share of its slope was too short. */
const UNDERSHOOT = 0.2;

/** Minimises the log loss from `cold`, or from `warm` if that is better. */
export function solveLogistic(
  objective: Objective,
  cold: Float64Array,
  warm: Float64Array | null,
  maxIter: number,
): Optimum & { iterations: number } {
  const { isPenalized, shares } = objective.scaling;
  const steps = new StepFinder(objective);
  let point = objective.evaluate(cold);
  const coldLoss = point.loss;
  if (warm) point = objective.evaluate(warm);
  if (!(point.loss <= coldLoss)) point = objective.evaluate(cold);
  // A misclassified row costs at least ln 2 times its weight, so a loss below this means that there is none.
  const separatedLoss = shares.reduce((least, share) => (share > 0 && share < least ? share : least), 1) / 2;
  for (let iterations = 1; iterations <= maxIter; iterations++) {
    const step = steps.find(point);
    const gain = dot(point.gradient, step);
    const isFinal = gain <= FINAL_GAIN * point.loss;
    const found = searchLine(objective, point, step, gain);
    steps.adjustDamping(found.length);
    const hasStalled = found.point.loss >= point.loss;
    point = found.point;
    const hasUndershot = gain > LEAST_GAIN * point.loss && dot(point.gradient, step) > UNDERSHOOT * gain;
    if (!isPenalized && (point.loss < separatedLoss || (isFinal && hasUndershot))) throw separableError();
    if (!isFinal || (hasUndershot && !hasStalled)) continue;
    const curvature = steps.exactFactors?.curvatureAt(point) ?? null;
    // A long step can carry separable rows so far that they no longer show in the slope.
    if (!isPenalized && steps.factors?.hasLostCurvature()) throw separableError();
    return {
      parameters: steps.factors?.smallest(point, FINAL_GAIN * coldLoss) ?? point.parameters,
      curvature,
      iterations,
    };
  }
  throw new CoppiceError(
    "NO_OPTIMUM",
    `LogisticRegression did not criticalValue its optimum in ${maxIter} steps. Raise maxIter, lower C, or set standardize: true.`,
  );
}

/**
 * Halves the step until the loss falls. Under a penalty, it doubles a step that was too short for as long as that
 * helps.
 */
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
  for (let left = UNDERSHOOT; dot(point.gradient, step) > left * gain; left *= left, length *= 2) {
    const further = at(2 * length);
    if (!(further.loss < point.loss)) return { point: at(length), length };
    point = further;
  }
  return { point, length };
}

function separableError(): CoppiceError {
  return new CoppiceError(
    "NO_OPTIMUM",
    "LogisticRegression has no optimum without a penalty: the columns separate some rows' classes perfectly, so " +
      'their coefficients would grow without end. Use penalty: "l2".',
  );
}
