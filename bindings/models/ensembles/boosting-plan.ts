// The work of a gradient-boosting fit.

import { allRows, median, sum } from "../../base/arrays.js";
import { CoppiceError } from "../../base/errors.js";
import type { Resolved } from "../../base/options.js";
import type { Run } from "../../base/progress.js";
import { checkLimit, LIMITS } from "../../data/limits.js";
import { type Relations, readRelations } from "../../data/relations.js";
import { outputCountOf } from "../../data/target.js";
import { BOOST_JOB, type BoostInput, type Round } from "../../engine/boost-jobs.js";
import type { Ensemble } from "../../engine/ensemble.js";
import type { TreeNodes } from "../../engine/nodes.js";
import type { Problem } from "../../engine/problem.js";
import { checkNodeCount, nodeCountOf } from "../../engine/saved.js";
import { Loss } from "../../generated/kernels.js";
import { boostedEnsemble } from "../../predictor/boosted.js";
import { runBatch, type Work } from "../../runtime/job.js";
import { holdOutRows } from "../base/hold-out.js";
import type { HoldOut } from "../base/self-scoring.js";
import { withDataset } from "../trees/grow.js";
import { featureCountOf, growthSeed, UNLIMITED } from "../trees/options.js";
import { checkCounts, type TrainingSet } from "../trees/training.js";
import type { BoostingOptions, BoostingRegressorOptions } from "./boosting-options.js";
import { withValidationRows } from "./validation-rows.js";

const EARLY_STOPPING_ROWS = 10_000;
/** On twelve small tables, 0, 1 and 3 gave 1.21, 1.10 and 1.07 times CatBoost's loss. */
const AUTO_L2 = 3;
/** Far beyond any target, and far enough from overflow that the next round is still finite. */
const MAX_STEP = 1e120;

export type LossOptions = Resolved<BoostingOptions> & {
  readonly loss: "log_loss" | Required<BoostingRegressorOptions>["loss"];
  readonly quantile?: number | null;
  /** The share of the columns that each tree draws, from which its splits draw `maxFeatures`. Default 1. */
  readonly treeFeatureShare?: number;
};

export interface Boosted {
  readonly ensemble: Ensemble;
  readonly validationScore: Float64Array;
}

export function* boost(options: LossOptions, given: TrainingSet, problem: Problem, run: Run): Work<Boosted> {
  const { validation } = problem;
  const training = validation ? withValidationRows(given, validation) : given;
  const relations = readRelations(problem, given.dataset.targets.length);
  const input = boostInput(options, given, divideRows(options, training, given, relations));
  const all = yield* withDataset(training, run, (dataset) => growRounds({ ...input, dataset }, options, run));
  return bestOfFirst(all, options.maxIter);
}

/** Every round, up to `maxIter` or until the held-out loss no longer falls. */
export function* growRounds(input: BoostInput, options: LossOptions, run: Run): Work<Boosted> {
  const validates = input.trainCount < input.rows.length;
  const trees: TreeNodes[] = [];
  const losses: number[] = [];
  let baseline = new Float64Array();
  let nodeCount = 0;
  function take(result: Round | null, index: number): boolean {
    const round = result as Round;
    if (index === 0) baseline = Float64Array.from(round.baseline);
    for (const nodes of round.trees) {
      checkConverging(nodes, options.learningRate);
      trees.push(nodes);
      nodeCount += nodeCountOf(nodes);
    }
    checkNodeCount(nodeCount);
    run.advance();
    if (!validates) return true;
    losses.push(...round.losses);
    return isImproving(losses, options);
  }
  run.expect(options.maxIter);
  yield* runBatch({ job: BOOST_JOB, input, count: options.maxIter, task: (round) => round, take });
  const ensemble = boostedEnsemble(trees, baseline, input.dataset.categoryCounts.length, options.loss);
  // The core works with half the absolute error, the quantile loss at one half.
  const validationScore = Float64Array.from(
    losses,
    (loss) => (options.loss === "absolute_error" ? -2 : -1) * loss,
  );
  return { ensemble, validationScore };
}

/** The model that is kept after at most `roundCount` rounds: the first that scored best, or without scores the last. */
export function bestOfFirst({ ensemble, validationScore }: Boosted, roundCount: number): Boosted {
  const scores = validationScore.subarray(0, roundCount + 1);
  // The first score is that of no round, and a model has at least one.
  const best = scores.reduce((best, score, round) => (round > 0 && score > scores[best] ? round : best), 1);
  const kept = scores.length > 0 ? best : roundCount;
  return {
    ensemble: { ...ensemble, members: ensemble.members.slice(0, kept * ensemble.baseline.length) },
    validationScore: scores.slice(0, kept + 1),
  };
}

/** What a fit on this many rows holds out for early stopping, if it is not given validation rows. */
export function holdOutOf(options: LossOptions, rowCount: number): HoldOut | null {
  const { earlyStopping, validationFraction, randomState } = options;
  const stopsEarly = earlyStopping === "auto" ? rowCount > EARLY_STOPPING_ROWS : earlyStopping;
  return stopsEarly ? { share: validationFraction, randomState } : null;
}

type Rows = Pick<BoostInput, "rows" | "trainCount">;

/** The rows that `given` lacks are the caller's validation rows. */
function divideRows(
  options: LossOptions,
  { dataset }: TrainingSet,
  given: TrainingSet,
  relations: Relations,
): Rows {
  checkTargets(options, dataset);
  let rows = allRows(dataset.targets.length).filter((row) => dataset.weights[row] > 0);
  let trainCount = rows.findLastIndex((row) => row < given.dataset.targets.length) + 1;
  const holdOut = trainCount === rows.length && holdOutOf(options, trainCount);
  if (holdOut) {
    const { train, held } = holdOutRows(rows, dataset.targets, dataset.classCount, holdOut, relations);
    trainCount = train.length;
    rows = rows.subarray(0, trainCount + held.length);
    rows.set(train);
    rows.set(held, trainCount);
  }
  return { rows, trainCount };
}

export function checkTargets({ loss }: Pick<LossOptions, "loss">, dataset: TrainingSet["dataset"]): void {
  if (loss === "poisson") checkCounts(dataset);
  if (loss === "gamma") checkPositive(dataset);
}

export function boostInput(
  options: LossOptions,
  given: Pick<TrainingSet, "dataset" | "sampleWeight">,
  { rows, trainCount }: Rows,
): BoostInput {
  const { dataset } = given;
  const { loss, l2Regularization, minSamplesLeaf } = options;
  const featureCount = dataset.categoryCounts.length;
  const outputCount = outputCountOf(dataset.classCount);
  checkLimit("trees", options.maxIter * outputCount, LIMITS.trees, "Lower maxIter.");
  const classLoss = outputCount > 1 ? "multinomial" : "binomial";
  return {
    dataset,
    rows,
    trainCount,
    outputCount,
    settings: {
      loss: Loss[loss === "log_loss" ? classLoss : loss === "absolute_error" ? "quantile" : loss],
      quantile: options.quantile ?? 0.5,
      learningRate: options.learningRate,
      l2: l2Regularization === "auto" ? autoL2(given, loss) : l2Regularization,
      maxLeaves: options.maxLeafNodes ?? UNLIMITED,
      maxDepth: options.maxDepth ?? UNLIMITED,
      minLeafRows:
        minSamplesLeaf === "auto" ? Math.max(Math.min(20, Math.floor(trainCount / 10)), 1) : minSamplesLeaf,
      maxBins: options.maxBins,
      maxExactCategories: options.maxExactCategories ?? UNLIMITED,
      subsample: options.subsample,
      featuresPerTree: Math.max(Math.round((options.treeFeatureShare ?? 1) * featureCount), 1),
      featuresPerSplit: featureCountOf(options.maxFeatures, featureCount),
      isRandom: options.splitter === "random",
      seed: growthSeed(options.randomState),
    },
  };
}

/** Less where sample weights, class weights or counts are typically below 1, or it would drown every leaf. */
export function autoL2(
  { dataset, sampleWeight }: Pick<TrainingSet, "dataset" | "sampleWeight">,
  loss: LossOptions["loss"],
): number {
  const { targets, weights } = dataset;
  const total = sum(weights);
  const scales = [
    sampleWeight ? median(sampleWeight.slice()) : 1,
    total / (sampleWeight ? sum(sampleWeight) : weights.length),
    loss === "poisson" ? targets.reduce((sum, count, row) => sum + count * weights[row], 0) / total : 1,
  ];
  return scales.reduce((l2, scale) => l2 * Math.min(scale, 1), AUTO_L2);
}

/**
 * Whether any of the last `nIterNoChange` losses is below the one before them all. The tolerance is a share of what has
 * been gained, since the loss itself may be mostly that of a few rows that no model can predict.
 */
function isImproving(losses: readonly number[], { nIterNoChange, tol }: LossOptions): boolean {
  if (losses.length <= nIterNoChange) return true;
  const before = losses[losses.length - 1 - nIterNoChange];
  const bound = before - tol * Math.abs(losses[0] - before);
  return losses.slice(-nIterNoChange).some((loss) => loss < bound);
}

function checkPositive({ targets, weights }: TrainingSet["dataset"]): void {
  const row = targets.findIndex((target, i) => target <= 0 && weights[i] > 0);
  if (row < 0) return;
  throw new CoppiceError(
    "INVALID_TARGET",
    `y has ${targets[row]} at row ${row}, but "gamma" needs targets above 0. "poisson" also takes 0.`,
  );
}

function checkConverging({ value, impurity }: TreeNodes, learningRate: number): void {
  if (value.every((step) => Math.abs(step) < MAX_STEP) && Number.isFinite(impurity[0])) return;
  throw new CoppiceError(
    "NO_OPTIMUM",
    `Boosting diverged with learningRate ${learningRate}. Use a lower one.`,
  );
}
