// The work of a gradient-boosting fit.

import { allRows } from "../base/arrays.js";
import { CoppiceError } from "../base/errors.js";
import type { Resolved } from "../base/options.js";
import { Random } from "../base/random.js";
import { counted } from "../base/text.js";
import { checkLimit, LIMITS } from "../data/limits.js";
import { BOOST_JOB, type BoostInput, type Round } from "../engine/boost-jobs.js";
import type { DatasetInput } from "../engine/dataset.js";
import type { Ensemble } from "../engine/ensemble.js";
import type { TreeNodes } from "../engine/nodes.js";
import { checkNodeCount } from "../engine/saved.js";
import type { Work } from "../engine/work.js";
import { Loss } from "../generated/kernels.js";
import { UNLIMITED } from "../trees/options.js";
import { checkCounts, type TrainingSet } from "../trees/training.js";
import type { BoostingOptions, BoostingRegressorOptions } from "./boosting-options.js";

const EARLY_STOPPING_ROWS = 10_000;
/** Far beyond any target, and far enough from overflow that the next round is still finite. */
const MAX_STEP = 1e120;

export type LossOptions = Resolved<BoostingOptions> & {
  readonly loss: "log_loss" | Required<BoostingRegressorOptions>["loss"];
  readonly quantile?: number | null;
};

export interface Boosted {
  readonly ensemble: Ensemble;
  readonly validationScore: Float64Array;
}

export function outputCountOf(classCount: number): number {
  return classCount > 2 ? classCount : 1;
}

/** The sum of `trees`, which come a round at a time, one per output. */
export function boostedEnsemble(
  trees: readonly TreeNodes[],
  baseline: Float64Array,
  featureCount: number,
  loss: LossOptions["loss"],
): Ensemble {
  const classLink = baseline.length > 1 ? "Softmax" : "Sigmoid";
  return {
    featureCount,
    members: trees.map((nodes, index) => ({ nodes, output: index % baseline.length, scale: 1 })),
    baseline,
    divisor: 1,
    link: loss === "log_loss" ? classLink : loss === "poisson" ? "Exp" : "Identity",
  };
}

export function boosting<Outcome>(
  options: LossOptions,
  training: TrainingSet,
  finish: (boosted: Boosted) => Outcome,
): Work<Outcome, Round | null, BoostInput> {
  const input = boostInput(options, training);
  const validates = input.trainCount < input.rows.length;
  const trees: TreeNodes[] = [];
  const losses: number[] = [];
  let baseline = new Float64Array();
  let nodeCount = 0;
  return {
    job: BOOST_JOB,
    input,
    firstTask: 0,
    taskCount: options.maxIter,
    rereadsFeatures: false,
    take(result, index) {
      const round = result as Round;
      if (index === 0) baseline = Float64Array.from(round.baseline);
      for (const nodes of round.trees) {
        checkConverging(nodes, options.learningRate);
        trees.push(nodes);
        nodeCount += nodes.left.length;
      }
      checkNodeCount(nodeCount);
      if (!validates) return true;
      losses.push(...round.losses);
      return isImproving(losses, options);
    },
    finish: () =>
      finish({
        ensemble: boostedEnsemble(trees, baseline, training.schema.fields.length, options.loss),
        // The core works with half the absolute error, the quantile loss at one half.
        validationScore: Float64Array.from(
          losses,
          (loss) => (options.loss === "absolute_error" ? -2 : -1) * loss,
        ),
      }),
  };
}

function boostInput(options: LossOptions, { dataset, usableRowCount }: TrainingSet): BoostInput {
  const { loss, earlyStopping, minSamplesLeaf } = options;
  const outputCount = outputCountOf(dataset.classCount);
  checkLimit("trees", options.maxIter * outputCount, LIMITS.trees, "Lower maxIter.");
  if (loss === "poisson") checkCounts(dataset);
  const stopsEarly = earlyStopping === "auto" ? usableRowCount > EARLY_STOPPING_ROWS : earlyStopping;
  const { rows, trainCount } = holdOut(
    dataset,
    stopsEarly ? options.validationFraction : 0,
    options.randomState,
  );
  const classLoss = outputCount > 1 ? "multinomial" : "binomial";
  return {
    dataset,
    rows,
    trainCount,
    outputCount,
    settings: [
      Loss[loss === "log_loss" ? classLoss : loss === "absolute_error" ? "quantile" : loss],
      options.quantile ?? 0.5,
      options.learningRate,
      options.l2Regularization,
      options.maxLeafNodes ?? UNLIMITED,
      options.maxDepth ?? UNLIMITED,
      minSamplesLeaf === "auto" ? Math.max(Math.min(20, Math.floor(trainCount / 10)), 1) : minSamplesLeaf,
      options.maxBins,
    ],
  };
}

/** The rows of positive weight, those held out last. Each class gives up `share` of its rows and keeps at least one. */
function holdOut(
  { targets, weights, classCount }: DatasetInput,
  share: number,
  randomState: number,
): { rows: Int32Array; trainCount: number } {
  const rows = allRows(targets.length).filter((row) => weights[row] > 0);
  if (share === 0) return { rows, trainCount: rows.length };
  const groupOf = (row: number): number => (classCount > 0 ? targets[row] : 0);
  const sizes = new Int32Array(Math.max(classCount, 1));
  for (const row of rows) sizes[groupOf(row)]++;
  const quotas = sizes.map((size) => Math.min(Math.round(share * size), size - 1));
  const isHeld = new Uint8Array(targets.length);
  for (const row of new Random(randomState, "early stopping").shuffle(rows.slice()))
    isHeld[row] = Number(quotas[groupOf(row)]-- > 0);
  const held = rows.filter((row) => isHeld[row]);
  if (held.length === 0) {
    throw new CoppiceError(
      "TOO_FEW_ROWS",
      `validationFraction ${share} of ${counted(rows.length, "row")} holds none out. Raise it, or set earlyStopping: false.`,
    );
  }
  rows.set(rows.filter((row) => !isHeld[row]));
  rows.set(held, rows.length - held.length);
  return { rows, trainCount: rows.length - held.length };
}

/** Whether any of the last `nIterNoChange` losses is below the one before them all. */
function isImproving(losses: readonly number[], { nIterNoChange, tol }: LossOptions): boolean {
  if (losses.length <= nIterNoChange) return true;
  const bar = losses[losses.length - 1 - nIterNoChange] - tol * Math.abs(losses[0]);
  return losses.slice(-nIterNoChange).some((loss) => loss < bar);
}

function checkConverging({ value, impurity }: TreeNodes, learningRate: number): void {
  if (value.every((step) => Math.abs(step) < MAX_STEP) && Number.isFinite(impurity[0])) return;
  throw new CoppiceError(
    "NO_OPTIMUM",
    `Boosting diverged with learningRate ${learningRate}. Use a lower one.`,
  );
}
