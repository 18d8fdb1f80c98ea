// The states of gradient boosting and AutoBoost, whose raw score is a baseline plus the sum of their trees.

import { aFiniteNumber, instanceOf } from "../base/rules.js";
import { outputCountOf } from "../data/target.js";
import type { Task } from "../data/task.js";
import type { Ensemble } from "../engine/ensemble.js";
import { prepareLink } from "../engine/link.js";
import type { TreeNodes } from "../engine/nodes.js";
import { MAX_VALUE } from "../engine/saved.js";
import { finiteNumbers } from "../persistence/snapshot.js";
import type { SavedModelState } from "./saved-model.js";
import type { TreeModelState } from "./trees.js";

export const REGRESSION_LOSSES = ["squared_error", "absolute_error", "poisson", "gamma", "quantile"] as const;

export type BoostingLoss = "log_loss" | (typeof REGRESSION_LOSSES)[number];

export interface BoostingState extends TreeModelState {
  readonly validationScore: Float64Array;
}

export interface AutoBoostState extends TreeModelState {
  readonly cvScore: number;
}

/** The sum of `trees`, which come a round at a time, one per output. */
export function boostedEnsemble(
  trees: readonly TreeNodes[],
  baseline: Float64Array,
  featureCount: number,
  loss: BoostingLoss,
): Ensemble {
  const classLink = baseline.length > 1 ? "Softmax" : "Sigmoid";
  return {
    featureCount,
    members: trees.map((nodes, index) => ({ nodes, output: index % baseline.length, scale: 1 })),
    baseline,
    divisor: 1,
    link: prepareLink(
      loss === "log_loss" ? classLink : loss === "poisson" || loss === "gamma" ? "Exp" : "Identity",
    ),
  };
}

export function loadBoosting(saved: SavedModelState, task: Task, loss: BoostingLoss): BoostingState {
  return {
    ...loadSum(saved, task, loss),
    validationScore: saved.get("validationScore", instanceOf(Float64Array, "a list of scores")),
  };
}

export function loadAutoBoost(saved: SavedModelState, task: Task, loss: BoostingLoss): AutoBoostState {
  return { ...loadSum(saved, task, loss), cvScore: saved.get("cvScore", aFiniteNumber) };
}

function loadSum(saved: SavedModelState, task: Task, loss: BoostingLoss): TreeModelState {
  const { schema, classes, trees } = saved.trees(task, false);
  const baseline = saved.get("baseline", finiteNumbers(outputCountOf(classes.length)));
  saved.require(
    classes.length !== 1 && trees.length % baseline.length === 0,
    "its trees do not suit its classes",
  );
  saved.require(
    baseline.every((score) => Math.abs(score) < MAX_VALUE),
    "its baseline is out of range",
  );
  return { schema, classes, ensemble: boostedEnsemble(trees, baseline, schema.fields.length, loss) };
}
