// The losses that boosting lowers, as functions of the raw scores.

import { exponentiate } from "../linear/exponential";
import { create, reserve, reserveGrid } from "../memory/reserve";
import { View } from "../memory/view";

/** Exponentials are taken this many at a time. */
export const BLOCK_ROWS = 256;
/** Just above the logarithm of the largest target, so that an overshoot cannot make a gradient infinite. */
const MAX_EXPONENT = 240.0;

/** Absolute error is the quantile loss at one half, doubled. */
export const enum Loss {
  squared_error,
  quantile,
  poisson,
  gamma,
  binomial,
  multinomial,
}

/** Every array is by position: the training rows, then the validation rows. */
@final
@unmanaged
export class Objective {
  loss: Loss;
  quantile: f64;
  outputCount: i32;
  rowCount: i32;
  /** Under the gamma loss, their logarithms once the scores have been started. */
  targets: View<f64>;
  weights: View<f64>;
  private scores: View<f64>;
  /** For many classes: the logarithm of the sum of the scores' exponentials, as the round began. */
  private normalisers: View<f64>;

  static create(loss: Loss, quantile: f64, outputCount: i32, rowCount: i32): Objective {
    const objective = create<Objective>();
    objective.loss = loss;
    objective.quantile = quantile;
    objective.outputCount = outputCount;
    objective.rowCount = rowCount;
    objective.targets = reserve<f64>(rowCount);
    objective.weights = reserve<f64>(rowCount);
    objective.scores = reserveGrid<f64>(outputCount, rowCount);
    objective.normalisers = reserve<f64>(rowCount);
    return objective;
  }


  @inline
  scoresOf(output: i32): View<f64> {
    return this.scores.from(output * this.rowCount);
  }

  /** Writes each row's weighted gradient and hessian. Returns the sums of their magnitudes. */
  differentiate(output: i32, start: i32, end: i32, derivatives: View<v128>, exponentials: View<f64>): v128 {
    let sums = f64x2.splat(0.0);
    for (let first = start; first < end; first += BLOCK_ROWS) {
      const count = min(BLOCK_ROWS, end - first);
      if (this.loss > Loss.quantile) this.writeExponentials(output, first, count, exponentials);
      sums = f64x2.add(
        sums,
        this.differentiateBlock(output, first, count, derivatives.from(first), exponentials),
      );
    }
    return sums;
  }

  /** The one exponential that each row's derivatives need. */
  private writeExponentials(output: i32, first: i32, count: i32, exponentials: View<f64>): void {
    const loss = this.loss;
    const scores = this.scoresOf(output).from(first);
    const targets = this.targets.from(first);
    const normalisers = this.normalisers.from(first);
    const highest = f64x2.splat(MAX_EXPONENT);
    for (let i = 0; i < count; i += 2) {
      let exponents = scores.vectorAt(i);
      if (loss == Loss.multinomial) exponents = f64x2.sub(exponents, normalisers.vectorAt(i));
      else if (loss == Loss.binomial) exponents = f64x2.neg(exponents);
      else if (loss == Loss.gamma) exponents = f64x2.sub(targets.vectorAt(i), exponents);
      exponentials.setVector(i, f64x2.pmin(exponents, highest));
    }
    exponentiate(exponentials, count);
  }

  /** Works on two rows at a time. */
  private differentiateBlock(
    output: i32,
    first: i32,
    count: i32,
    derivatives: View<v128>,
    exponentials: View<f64>,
  ): v128 {
    const loss = this.loss;
    const scores = this.scoresOf(output).from(first);
    const targets = this.targets.from(first);
    const weights = this.weights.from(first);
    const one = f64x2.splat(1.0);
    const quantile = f64x2.splat(this.quantile);
    const label = f64x2.splat(loss == Loss.binomial ? 1.0 : <f64>output);
    let sums = f64x2.splat(0.0);
    for (let i = 0; i < count; i += 2) {
      const target = targets.vectorAt(i);
      let gradient: v128;
      let hessian = one;
      if (loss >= Loss.binomial) {
        let share = exponentials.vectorAt(i);
        if (loss == Loss.binomial) share = f64x2.div(one, f64x2.add(one, share));
        // A true comparison is all ones, so the `and` gives 1 or 0.
        gradient = f64x2.sub(share, v128.and(one, f64x2.eq(target, label)));
        hessian = f64x2.mul(share, f64x2.sub(one, share));
      } else if (loss == Loss.squared_error) {
        gradient = f64x2.sub(scores.vectorAt(i), target);
      } else if (loss == Loss.quantile) {
        // A row that is predicted exactly pulls neither way, or it could not be told from those on one side of it.
        const score = scores.vectorAt(i);
        gradient = v128.and(
          f64x2.sub(v128.and(one, f64x2.gt(score, target)), quantile),
          f64x2.ne(score, target),
        );
      } else {
        hessian = exponentials.vectorAt(i);
        gradient = loss == Loss.poisson ? f64x2.sub(hessian, target) : f64x2.sub(one, hessian);
      }
      gradient = f64x2.mul(gradient, weights.vectorAt(i));
      hessian = f64x2.mul(hessian, weights.vectorAt(i));
      const even = v128.shuffle<f64>(gradient, hessian, 0, 2);
      const odd = v128.shuffle<f64>(gradient, hessian, 1, 3);
      derivatives[i] = even;
      if (i + 1 == count) return f64x2.add(sums, f64x2.abs(even));
      derivatives[i + 1] = odd;
      sums = f64x2.add(sums, f64x2.add(f64x2.abs(even), f64x2.abs(odd)));
    }
    return sums;
  }

  /**
   * The part of Newton's `step` for a leaf to take: `rate` times it, but never so much that the loss could rise.
   *
   * Under the logistic, Poisson and gamma losses, moving a score by t multiplies its hessian by at most e^|t|. So a leaf's
   * loss changes by at most H·(e^|t| - 1 - |t| - |step·t|), which is least at |t| = ln(1 + |step|). Where the hessian
   * has all but vanished, the step is huge and its logarithm is not.
   */
  damp(step: f64, rate: f64): f64 {
    const loss = this.loss;
    const lowersHessian = (loss == Loss.poisson && step < 0.0) || (loss == Loss.gamma && step > 0.0);
    if (loss <= Loss.quantile || lowersHessian) return rate * step;
    let limit = Math.log1p(abs(step));
    // A round moves all the classes at once, which can do what twice each move would do alone. This is half of
    // a t at which the bound is still below 0.
    if (loss == Loss.multinomial) limit = 0.5 * (limit + Math.log1p(limit));
    return copysign(min(rate * abs(step), limit), step);
  }

  /** The weighted mean loss of the rows from `start` on. */
  meanLoss(start: i32, scratch: View<f64>): f64 {
    const loss = this.loss;
    if (loss == Loss.multinomial) this.normalise(start, this.rowCount, scratch);
    let sum = 0.0;
    let weight = 0.0;
    for (let i = start; i < this.rowCount; i++) {
      const own =
        loss == Loss.multinomial
          ? this.normalisers[i] - this.scoresOf(<i32>this.targets[i])[i]
          : this.lossAt(i, this.scores[i]);
      sum += this.weights[i] * own;
      weight += this.weights[i];
    }
    return sum / weight;
  }

  /** The loss of position `i` at `score`, where there is one output. */
  @inline
  lossAt(i: i32, score: f64): f64 {
    const loss = this.loss;
    const target = this.targets[i];
    if (loss == Loss.squared_error) return 0.5 * (score - target) * (score - target);
    if (loss == Loss.quantile) return (score - target) * (f64(score > target) - this.quantile);
    if (loss == Loss.poisson) return Math.exp(min(score, MAX_EXPONENT)) - target * score;
    if (loss == Loss.gamma) return Math.exp(min(target - score, MAX_EXPONENT)) - (target - score) - 1.0;
    return max(score, 0.0) + Math.log(1.0 + Math.exp(-abs(score))) - target * score;
  }

  /** Sets the normalisers. `scratch` has room for two blocks. */
  normalise(start: i32, end: i32, scratch: View<f64>): void {
    for (let first = start; first < end; first += BLOCK_ROWS)
      this.normaliseBlock(first, min(BLOCK_ROWS, end - first), scratch, scratch.from(BLOCK_ROWS));
  }

  private normaliseBlock(first: i32, count: i32, exponentials: View<f64>, sums: View<f64>): void {
    const highest = this.normalisers.from(first);
    highest.copyFrom(this.scores.from(first), count);
    for (let k = 1; k < this.outputCount; k++) {
      const scores = this.scoresOf(k).from(first);
      // The place after an odd count is another thread's.
      for (let i = 1; i < count; i += 2)
        highest.setVector(i - 1, f64x2.pmax(highest.vectorAt(i - 1), scores.vectorAt(i - 1)));
      highest[count - 1] = max(highest[count - 1], scores[count - 1]);
    }
    sums.clear(count);
    for (let k = 0; k < this.outputCount; k++) {
      this.writeExponentials(k, first, count, exponentials);
      for (let i = 0; i < count; i += 2)
        sums.setVector(i, f64x2.add(sums.vectorAt(i), exponentials.vectorAt(i)));
    }
    for (let i = 0; i < count; i++) highest[i] += Math.log(sums[i]);
  }
}
