// Starts a tree on one stripe: draws its rows, and turns their derivatives into integers.

import { View } from "../memory/view";
import { Random } from "../random/random";
import { GradientPair, roundToPair } from "./gradient-pair";
import { TreeLearner } from "./tree-learner";

/** Fills the root of both partitions. Each stripe draws the same share of its rows. */
export function drawRows(learner: TreeLearner, stripe: i32, random: Random): void {
  const training = learner.training;
  const start = training.trainStart(stripe);
  const count = training.trainStart(stripe + 1) - start;
  const validationStart = training.validationStart(stripe);
  const validationCount = training.validationStart(stripe + 1) - validationStart;
  const subsample = training.settings.subsample;
  const drawn = max(<i32>(nearest(subsample * <f64>(start + count)) - nearest(subsample * <f64>start)), 1);
  learner.inBag.place(stripe, 0, start, drawn);
  const othersStart = start + validationStart - training.bins.trainCount;
  learner.outOfBag.place(stripe, 0, othersStart, count - drawn + validationCount);
  const inBag = learner.inBag.positionsOf(stripe, 0);
  const outOfBag = learner.outOfBag.positionsOf(stripe, 0);
  random.start(learner.rowSeed, stripe);
  let taken = 0;
  let seen = 0;
  // Each row is taken with the chance that leaves `drawn` in the end.
  for (; seen - taken < count - drawn; seen++) {
    inBag[taken] = outOfBag[seen - taken] = start + seen;
    taken += i32(random.below(count - seen) < drawn - taken);
  }
  countUp(inBag.from(taken), start + seen, count - seen);
  countUp(outOfBag.from(count - drawn), validationStart, validationCount);
}

function countUp(positions: View<i32>, first: i32, count: i32): void {
  let i = 0;
  for (; i + 4 <= count; i += 4) positions.setVector(i, i32x4.add(i32x4.splat(first + i), i32x4(0, 1, 2, 3)));
  for (; i < count; i++) positions[i] = first + i;
}

/** Turns the drawn rows' derivatives into gradient pairs, and sums them. Every row keeps some hessian. */
export function quantise(learner: TreeLearner, stripe: i32): void {
  const gradients = learner.gradients;
  const positions = learner.inBag.positionsOf(stripe, 0);
  const scales = learner.scales;
  const countMask = <i64>learner.limits.countMask;
  const kept = i64x2(-1, ~countMask);
  // A count of 1, and the bit just above the count, which is the least hessian.
  const oneRow = i64x2(0, countMask + 2);
  let total = i64x2.splat(0);
  let squares = f64x2.splat(0.0);
  for (let i = 0, count = learner.inBag.countOf(stripe, 0); i < count; i++) {
    const position = positions[i];
    const scaled = f64x2.mul(gradients[position], scales);
    const pair: GradientPair = v128.or(v128.and(roundToPair(scaled), kept), oneRow);
    gradients[position] = pair;
    total = i64x2.add(total, pair);
    squares = f64x2.add(squares, f64x2.mul(scaled, scaled));
  }
  learner.stripeSums[stripe] = total;
  learner.stripeSquares[stripe] = f64x2.extract_lane(squares, 0);
}
