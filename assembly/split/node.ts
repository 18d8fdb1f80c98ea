// The node that is being split: its rows, gathered once for all its features, and their statistics.

import { Dataset } from "../encode/dataset";
import { create, reserve } from "../memory/reserve";
import { View } from "../memory/view";
import { Criterion, divergence } from "./criterion";
import { noRows, pair } from "./pair";
import { labelAt, padTerms, WeightedTarget, targetAt, weightAt } from "./weighted-target";


@final
@unmanaged
export class Node {
  criterion: Criterion;
  hasClassLeaves: bool;
  private isRegression: bool;

  count: i32;
  /** Followed by three copies of the first, so that a gather can work in whole vectors. */
  rows: View<i32>;
  targets: View<WeightedTarget>;
  weight: f64;
  value: f64;
  loss: f64;
  isPure: bool;
  /** The range that monotonic constraints leave to the children's values. */
  lowestValue: f64;
  highestValue: f64;

  /** The classes present. Searches number them from 0, so deep nodes of a many-class tree stay cheap. */
  classCount: i32;
  classes: View<i32>;
  classWeights: View<f64>;
  /** A class's factor in the quadratic score: 1 for Gini, and the inverse of its share for entropy. */
  classFactors: View<f64>;
  /** The cells of a histogram's bin: a pair, or the classes rounded up to whole vectors. */
  binSize: i32;
  private weightByLabel: View<f64>;
  private indexByLabel: View<i32>;

  /** With up to two classes, a pair per row. With more, a weighted target whose class is numbered within the node. */
  terms: View<v128>;
  lowestResidual: f64;
  highestResidual: f64;

  /** Searches rank splits by a *score*, which is the gain divided by this. */
  gainPerScore: f64;

  static create(dataset: Dataset, criterion: Criterion): Node {
    const node = create<Node>();
    const classCount = dataset.classCount;
    node.criterion = criterion;
    node.hasClassLeaves = classCount > 2;
    node.rows = reserve<i32>(dataset.usableRowCount);
    node.terms = reserve<v128>(dataset.usableRowCount);
    node.classes = reserve<i32>(classCount);
    node.classWeights = reserve<f64>(classCount);
    node.classFactors = reserve<f64>(classCount);
    node.indexByLabel = reserve<i32>(classCount);
    node.isRegression = classCount == 0;
    node.weightByLabel = reserve<f64>(classCount);
    node.weightByLabel.clear(classCount);
    return node;
  }


  @inline
  get usesPairs(): bool {
    return this.classCount <= 2;
  }

  /** Works out the statistics of these rows. */
  summarise(targets: View<WeightedTarget>, count: i32): void {
    this.targets = targets;
    this.count = count;
    if (this.hasClassLeaves) this.summariseClasses();
    else if (this.isRegression) this.summariseTargets();
    else this.summariseTwoClasses();
  }

  /** Readies an impure node for its search. */
  prepare(rows: View<i32>): void {
    const count = this.count;
    const own = this.rows;
    for (let i = 0; i < count; i += 4) own.setVector(i, rows.vectorAt(i));
    own.setVector(count, i32x4.splat(rows[0]));
    // `& ~1` rounds down to even.
    this.binSize = max((this.classCount + 1) & ~1, 2);
    if (!this.usesPairs) this.writeClassTerms();
    else if (this.hasClassLeaves) this.writeClassPairs();
    else if (!this.isRegression) this.writeTwoClassPairs();
    padTerms(this.terms, count);
  }

  private summariseTwoClasses(): void {
    const end = this.targets.addressOf(this.count);
    let next = this.targets.addressOf(0);
    let sums = noRows();
    for (; next + 48 < end; next += 64) {
      const firstTwo = f64x2.add(v128.load(next), v128.load(next, 16));
      sums = f64x2.add(sums, f64x2.add(firstTwo, f64x2.add(v128.load(next, 32), v128.load(next, 48))));
    }
    for (; next < end; next += 16) sums = f64x2.add(sums, v128.load(next));
    const first = f64x2.extract_lane(sums, 0);
    const second = f64x2.extract_lane(sums, 1);
    this.weight = first + second;
    this.isPure = first == 0.0 || second == 0.0;
    this.setShare(second / (first + second));
  }

  /** Sets what follows from the second of two classes having this share of the weight. */
  private setShare(share: f64): void {
    this.value = share;
    this.lowestResidual = -share;
    this.highestResidual = 1.0 - share;
    this.setPairLoss(0.0);
  }

  private writeTwoClassPairs(): void {
    const first = pair(1.0, this.lowestResidual);
    const second = pair(1.0, this.highestResidual);
    const end = this.targets.addressOf(this.count);
    // Up to three terms too many are written, and then replaced by padding.
    for (
      let next = this.targets.addressOf(0), term = this.terms.addressOf(0);
      next < end;
      next += 64, term += 64
    ) {
      v128.store(term, twoClassPair(next, 0, first, second));
      v128.store(term, twoClassPair(next, 16, first, second), 16);
      v128.store(term, twoClassPair(next, 32, first, second), 32);
      v128.store(term, twoClassPair(next, 48, first, second), 48);
    }
  }

  private summariseTargets(): void {
    const targets = this.targets;
    const count = this.count;
    // Sums are taken about one of the targets, so that a large offset costs no precision.
    const origin = targetAt(targets, 0);
    let weight = 0.0;
    let offset = 0.0;
    let lowest = targets[0];
    let highest = lowest;
    for (let i = 0; i < count; i++) {
      weight += weightAt(targets, i);
      offset += weightAt(targets, i) * (targetAt(targets, i) - origin);
      lowest = f64x2.pmin(lowest, targets[i]);
      highest = f64x2.pmax(highest, targets[i]);
    }
    const lowestTarget = f64x2.extract_lane(lowest, 1);
    const highestTarget = f64x2.extract_lane(highest, 1);
    this.weight = weight;
    this.isPure = lowestTarget == highestTarget;
    if (this.isPure) {
      this.value = lowestTarget;
      this.loss = 0.0;
      return;
    }
    const centre = this.criterion == Criterion.absolute_error ? this.median() - origin : offset / weight;
    this.value = origin + centre;
    this.lowestResidual = lowestTarget - origin - centre;
    this.highestResidual = highestTarget - origin - centre;
    this.setPairLoss(this.writePairs(origin, centre));
  }

  /** Returns the weighted sum of squared residuals. */
  private writePairs(origin: f64, centre: f64): f64 {
    const targets = this.targets;
    const terms = this.terms;
    let squares = 0.0;
    for (let i = 0, count = this.count; i < count; i++) {
      const weight = weightAt(targets, i);
      const residual = targetAt(targets, i) - origin - centre;
      terms[i] = pair(weight, weight * residual);
      squares += weight * residual * residual;
    }
    return squares;
  }

  private setPairLoss(squares: f64): void {
    const weight = this.weight;
    const mean = this.value;
    const criterion = this.criterion;
    if (criterion == Criterion.squared_error) {
      this.loss = squares;
      this.gainPerScore = weight;
    } else if (criterion == Criterion.gini) {
      this.loss = 2.0 * weight * mean * (1.0 - mean);
      this.gainPerScore = 2.0 * weight;
    } else if (criterion == Criterion.entropy) {
      this.loss = (-weight * (divergence(mean, 1.0) + divergence(1.0 - mean, 1.0))) / Math.LN2;
      this.gainPerScore = weight / (max(mean * (1.0 - mean), f64.EPSILON) * Math.LN2);
    } else {
      this.loss = this.sumOfDeviations();
      this.gainPerScore = criterion == Criterion.poisson ? weight / mean : 1.0;
    }
  }

  private sumOfDeviations(): f64 {
    let sum = 0.0;
    for (let i = 0; i < this.count; i++) {
      const target = targetAt(this.targets, i);
      const deviation =
        this.criterion == Criterion.poisson ? divergence(target, this.value) : abs(target - this.value);
      sum += weightAt(this.targets, i) * deviation;
    }
    return max(sum, 0.0);
  }

  /** The rows are in the order of their targets. Where the weight halves exactly, the midpoint. */
  private median(): f64 {
    const targets = this.targets;
    const half = 0.5 * this.weight;
    let middle = 0;
    let below = weightAt(targets, 0);
    while (below < half && middle + 1 < this.count) below += weightAt(targets, ++middle);
    const next = min(middle + i32(below == half), this.count - 1);
    return 0.5 * (targetAt(targets, middle) + targetAt(targets, next));
  }

  private summariseClasses(): void {
    const targets = this.targets;
    const weightByLabel = this.weightByLabel;
    const classes = this.classes;
    let classCount = 0;
    for (let i = 0, count = this.count; i < count; i++) {
      const label = labelAt(targets, i);
      const before = weightByLabel[label];
      weightByLabel[label] = before + weightAt(targets, i);
      classes[classCount] = label;
      // Weights are positive, so a sum whose bits are all 0 has had no row yet.
      classCount += i32(reinterpret<u64>(before) == 0);
    }
    let weight = 0.0;
    for (let k = 0; k < classCount; k++) {
      const label = classes[k];
      const own = weightByLabel[label];
      this.classWeights[k] = own;
      weight += own;
      weightByLabel[label] = 0.0;
      this.indexByLabel[label] = k;
    }
    let loss = 0.0;
    for (let k = 0; k < classCount; k++) {
      const own = this.classWeights[k];
      loss +=
        this.criterion == Criterion.gini ? own * (1.0 - own / weight) : -divergence(own, weight) / Math.LN2;
    }
    this.classCount = classCount;
    this.weight = weight;
    this.value = 0.0;
    // Adding 0 turns -0 into 0.
    this.loss = loss + 0.0;
    this.isPure = classCount == 1;
  }

  /** Two classes are left, so the node is searched as if they were 0 and 1. */
  private writeClassPairs(): void {
    const targets = this.targets;
    const terms = this.terms;
    this.setShare(this.classWeights[1] / this.weight);
    const residuals = this.classFactors;
    residuals[0] = this.lowestResidual;
    residuals[1] = this.highestResidual;
    for (let i = 0, count = this.count, second = this.classes[1]; i < count; i++) {
      const weight = weightAt(targets, i);
      terms[i] = pair(weight, weight * residuals[i32(labelAt(targets, i) == second)]);
    }
  }

  private writeClassTerms(): void {
    const targets = this.targets;
    const terms = this.terms;
    const indexByLabel = this.indexByLabel;
    for (let i = 0, count = this.count; i < count; i++) {
      terms[i] = i32x4.replace_lane(targets[i], 2, indexByLabel[labelAt(targets, i)]);
    }
    const isGini = this.criterion == Criterion.gini;
    const classCount = this.classCount;
    for (let k = 0; k < classCount; k++)
      this.classFactors[k] = isGini ? 1.0 : this.weight / this.classWeights[k];
    // Class loops work in whole vectors.
    this.classFactors[classCount] = this.classWeights[classCount] = 0.0;
    this.gainPerScore = isGini ? 1.0 : 1.0 / Math.LN2;
  }
}

/** The pair of the row at `targets + offset`, given each class's pair for a weight of 1. */
@inline
function twoClassPair(targets: usize, offset: usize, first: v128, second: v128): v128 {
  const address = targets + offset;
  return f64x2.add(
    f64x2.mul(v128.load64_splat(address), first),
    f64x2.mul(v128.load64_splat(address, 8), second),
  );
}
