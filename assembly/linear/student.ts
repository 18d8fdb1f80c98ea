// Student's t distribution, which is the normal one at infinite degrees of freedom.
//
// A tail is the integral of the density from t on. Substituting x = t + exp(π/2 sinh u) makes the integrand vanish so
// fast at both ends that even steps in u are exact to about 12 digits, however far out the tail is.

import { View } from "../memory/view";

const STEP = 1.0 / 32.0;
const STEP_COUNT = 144;
/** Beyond this, the distribution is normal to the last digit. */
const MOST_FREEDOM = 1e30;

/** The chance of a statistic at least as far from 0 as `t`, for each of `count` statistics, in place. */
export function twoSidedTails(statistics: View<f64>, count: i32, freedom: f64): void {
  const half = tailArea(0.0, freedom);
  for (let i = 0; i < count; i++) statistics[i] = min(tailArea(abs(statistics[i]), freedom) / half, 1.0);
}

/** The statistic whose two tails hold `chance`, which is at least 0.01. */
export function criticalValue(chance: f64, freedom: f64): f64 {
  const area = chance * tailArea(0.0, freedom);
  // The tail is convex, so Newton's steps from 0 rise to the answer and never pass it.
  let t = 0.0;
  for (let step = 1.0; step > 1e-13 * t; t += step)
    step = (tailArea(t, freedom) - area) / density(t, freedom);
  return t;
}

function tailArea(t: f64, freedom: f64): f64 {
  let area = 0.0;
  for (let i = -STEP_COUNT; i <= STEP_COUNT; i++) {
    const rising = Math.exp(<f64>i * STEP);
    const distance = Math.exp(0.25 * Math.PI * (rising - 1.0 / rising));
    area += density(t + distance, freedom) * distance * (rising + 1.0 / rising);
  }
  return 0.25 * Math.PI * STEP * area;
}

/** Without its constant factor. */
function density(x: f64, freedom: f64): f64 {
  const bounded = min(freedom, MOST_FREEDOM);
  return Math.exp(-0.5 * (bounded + 1.0) * Math.log1p((x * x) / bounded));
}
