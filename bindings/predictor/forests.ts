// The states of trees and forests, which predict the mean of their leaves.

import { aFiniteNumber, orNull } from "../base/rules.js";
import type { Task } from "../data/task.js";
import { averageOf } from "../engine/ensemble.js";
import type { SavedModelState } from "./saved-model.js";
import type { TreeModelState } from "./trees.js";

export interface ForestState extends TreeModelState {
  /** A hash of the training data, so that only parts of one fit are merged. */
  readonly fingerprint: number;
  readonly oobScore: number | null;
}

export function loadTree(saved: SavedModelState, task: Task): TreeModelState {
  return loadAverage(saved, task, 1, "a decision tree holds several trees");
}

export function loadForest(saved: SavedModelState, task: Task, nEstimators: number): ForestState {
  return {
    ...loadAverage(saved, task, nEstimators, "its number of trees is not its nEstimators"),
    fingerprint: saved.get("fingerprint", aFiniteNumber),
    oobScore: saved.get("oobScore", orNull(aFiniteNumber)),
  };
}

function loadAverage(saved: SavedModelState, task: Task, treeCount: number, fault: string): TreeModelState {
  const { schema, classes, trees } = saved.standaloneTrees(task);
  saved.require(trees.length === treeCount, fault);
  return { schema, classes, ensemble: averageOf(trees, schema.fields.length, classes.length) };
}
