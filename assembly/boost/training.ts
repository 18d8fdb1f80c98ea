// What all the trees and threads of one gradient-boosting fit share.

import { Dataset } from "../encode/dataset";
import { create } from "../memory/reserve";
import { Bins } from "./bins";
import { FeatureGroups } from "./feature-groups";
import { Loss, Objective } from "./loss";
import { ParallelFor } from "./parallel-for";
import { BoostSettings } from "./settings";
import { View } from "../memory/view";

const MIN_STRIPE_ROWS = 4096;
const MAX_STRIPES = 64;
/** A partition notes each node's place in each stripe, so huge trees get fewer stripes. */
const MAX_STRIPED_LEAVES = 1 << 20;


@final
@unmanaged
export class Training {
  dataset: Dataset;
  settings: BoostSettings;
  bins: Bins;
  groups: FeatureGroups;
  objective: Objective;
  parallel: ParallelFor;
  maxLeaves: i32;
  /** Rows are shared out in stripes. Their number follows from the data, so float sums do not depend on the threads. */
  stripeCount: i32;
  /** The bits of a hessian that count rows. */
  countBits: i32;
  minHessian: f64;
  /** The weight of every training row, or 0 if they differ. */
  commonWeight: f64;

  static create(
    dataset: Dataset,
    rows: View<i32>,
    rowCount: i32,
    trainCount: i32,
    settings: BoostSettings,
  ): Training {
    const training = create<Training>();
    const outputCount = settings.loss == Loss.multinomial ? dataset.classCount : 1;
    training.dataset = dataset;
    training.settings = settings;
    training.bins = Bins.create(dataset, rows, rowCount, trainCount);
    training.groups = FeatureGroups.create(training.bins, dataset.featureCount);
    training.objective = Objective.create(settings.loss, settings.quantile, outputCount, rowCount);
    training.parallel = create<ParallelFor>();
    training.maxLeaves = min(
      min(settings.maxLeaves, max(trainCount / settings.minLeafRows, 1)),
      1 << min(settings.maxDepth, 30),
    );
    const stripes = min(
      min(trainCount / MIN_STRIPE_ROWS, MAX_STRIPES),
      MAX_STRIPED_LEAVES / training.maxLeaves,
    );
    // Rounded down to a power of two, and at least 1, so that a shift divides by it.
    training.stripeCount = 1 << (31 - clz(stripes | 1));
    training.countBits = 32 - clz(trainCount);
    return training;
  }

  /** A stripe's first training position, which is also the end of the stripe before. */
  @inline
  trainStart(stripe: i32): i32 {
    return <i32>((<i64>stripe * this.bins.trainCount) >> ctz(this.stripeCount));
  }


  @inline
  validationStart(stripe: i32): i32 {
    const trainCount = this.bins.trainCount;
    return trainCount + <i32>((<i64>stripe * (this.bins.rowCount - trainCount)) >> ctz(this.stripeCount));
  }
}
