import { CoppiceError } from "../base/errors.js";
import type { Target } from "../data/labels.js";
import type { TableInput } from "../data/table.js";
import type { Weights } from "../data/weights.js";
import { baggingOf, type Forest, type ForestState } from "../ensembles/forest.js";
import { outOfBagRises } from "../ensembles/out-of-bag.js";
import { stateOf } from "../model/model.js";
import { readTrainingSet } from "../trees/training.js";

/**
 * By column, how much worse the forest's trees do on the rows that they left out once that column is shuffled:
 * the rise in the error rate (the Brier score, where leaves are mixed), or the drop in R².
 * `X`, `y` and `sampleWeight` must be those that the forest was fitted on.
 */
export function oobPermutationImportance(
  forest: Forest,
  X: TableInput,
  y: Target,
  sampleWeight: Weights | null = null,
): Float64Array {
  if (!forest.options.bootstrap) {
    throw new CoppiceError(
      "INVALID_OPTION",
      `Out-of-bag importance needs a ${forest.kind} with bootstrap: true.`,
    );
  }
  const training = readTrainingSet(forest.task, forest.options, X, y, sampleWeight);
  const rises = outOfBagRises(
    stateOf<ForestState>(forest).ensemble,
    training,
    baggingOf(forest.options, training),
  );
  if (forest.task === "classification") return rises;
  const { targets, weights } = training.dataset;
  const total = weights.reduce((sum, weight) => sum + weight);
  const mean = targets.reduce((sum, target, row) => sum + target * weights[row], 0) / total;
  const variance = targets.reduce((sum, target, row) => sum + (target - mean) ** 2 * weights[row], 0) / total;
  return variance > 0 ? rises.map((rise) => rise / variance) : rises;
}
