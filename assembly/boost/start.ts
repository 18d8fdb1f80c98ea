// What comes before the first tree: the bins, and the best constant score.

import { Booster } from "./booster";
import { Loss } from "./loss";
import { weightedQuantile } from "./values";

/** A leaf whose gradient and hessian are below this share of the lightest row's weight is fitted already. */
const MIN_HESSIAN = 1e-3;
/** As a share of the heaviest. A far lighter weight underflows when normalised, and could leave a leaf with none. */
const MIN_WEIGHT = 1e-150;

/** Columns come in order. */
export function binFeature(booster: Booster, index: i32): void {
  const training = booster.training;
  training.bins.add(index, training.settings.maxBins, training.settings.minLeafRows);
  if (index == training.dataset.featureCount - 1) training.groups.layOut();
}

/** Starts every row's score for `output` at the constant of least loss, and returns it. Output 0 goes first. */
export function startScores(booster: Booster, output: i32): f64 {
  const training = booster.training;
  const objective = training.objective;
  const dataset = training.dataset;
  const bins = training.bins;
  const loss = objective.loss;
  const scores = objective.scoresOf(output);
  for (let i = 0; output == 0 && i < bins.rowCount; i++) {
    objective.targets[i] = dataset.targets[bins.rows[i]] * dataset.targetUnit;
    objective.weights[i] = max(dataset.weights[bins.rows[i]], MIN_WEIGHT) * dataset.weightUnit;
  }
  const origin = loss == Loss.squared_error ? objective.targets[0] : 0.0;
  let sum = 0.0;
  let weight = 0.0;
  let lightest = Infinity;
  let heaviest = 0.0;
  for (let i = 0; i < bins.trainCount; i++) {
    const target = objective.targets[i];
    sum += objective.weights[i] * (loss == Loss.multinomial ? f64(target == <f64>output) : target - origin);
    weight += objective.weights[i];
    lightest = min(lightest, objective.weights[i]);
    heaviest = max(heaviest, objective.weights[i]);
  }
  const mean = origin + sum / weight;
  const share = min(max(mean, f64.EPSILON), 1.0 - f64.EPSILON);
  let start = mean;
  if (loss == Loss.quantile)
    start = weightedQuantile(booster.leader, objective.targets, objective.weights, bins.trainCount);
  else if (loss == Loss.poisson || loss == Loss.gamma) start = Math.log(max(mean, f64.MIN_NORMAL_VALUE));
  else if (loss != Loss.squared_error)
    start = Math.log(loss == Loss.binomial ? share / (1.0 - share) : share);
  for (let i = 0; i < bins.rowCount; i++) scores[i] = start;
  for (let i = 0; loss == Loss.gamma && i < bins.rowCount; i++)
    objective.targets[i] = Math.log(objective.targets[i]);
  training.commonWeight = lightest == heaviest ? lightest : 0.0;
  training.minHessian = MIN_HESSIAN * (loss == Loss.poisson ? mean : 1.0) * lightest;
  return start;
}

export function validationLoss(booster: Booster): f64 {
  const training = booster.training;
  return training.objective.meanLoss(training.bins.trainCount, booster.leader.scratch.exponentials);
}
