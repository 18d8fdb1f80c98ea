import { sum } from "../base/arrays.js";
import { CoppiceError } from "../base/errors.js";
import { Run } from "../base/progress.js";
import type { EncodedProblem } from "../engine/encoded-problem.js";
import type { Problem } from "../engine/problem.js";
import { plainJob } from "../models/base/fit-jobs.js";
import { stateOf } from "../models/base/model.js";
import { baggingOf, type Forest } from "../models/ensembles/forest.js";
import { noRowLeftOut } from "../models/ensembles/out-of-bag.js";
import { loadBag } from "../models/ensembles/out-of-bag-job.js";
import { dot } from "../models/linear/vectors.js";
import { readTrainingSet } from "../models/trees/training.js";
import type { ForestState } from "../predictor/forests.js";
import { withExtras } from "../runtime/extras.js";
import { copyOut } from "../runtime/memory.js";

/**
 * By column, how much worse the forest's trees do on the rows that they left out once that column is shuffled:
 * the rise in the error rate (the Brier score, where leaves are mixed), or the drop in R².
 * `problem` must be the one that the forest was fitted on.
 */
export function oobPermutationImportance(forest: Forest, problem: Problem): Float64Array {
  if (!forest.options.bootstrap) {
    throw new CoppiceError(
      "INVALID_OPTION",
      `Out-of-bag importance needs a ${forest.kind} with bootstrap: true.`,
    );
  }
  const training = readTrainingSet(forest.task, forest.options, problem, new Run(true));
  const { ensemble } = stateOf<ForestState>(forest);
  const bagging = baggingOf(forest.options, training);
  const rises = withExtras((space, { createPermuter, addPermutationRises }) => {
    const permuter = createPermuter(
      loadBag({ ensemble, dataset: training.dataset, cells: training.features(), bagging }, space),
    );
    const sums = space.zeros(Float64Array, ensemble.featureCount);
    let scored = 0;
    for (let tree = 0; tree < ensemble.members.length; tree++) {
      scored += addPermutationRises(permuter, tree, bagging.firstTree + tree, sums);
    }
    if (scored === 0) throw noRowLeftOut();
    return copyOut(Float64Array, sums, ensemble.featureCount).map((rise) => rise / scored);
  });
  if (forest.task === "classification") return rises;
  const { targets, weights } = training.dataset;
  const total = sum(weights);
  const mean = dot(targets, weights) / total;
  const variance =
    dot(
      targets.map((target) => (target - mean) ** 2),
      weights,
    ) / total;
  return variance > 0 ? rises.map((rise) => rise / variance) : rises;
}

export const OOB_IMPORTANCE_JOB = /* @__PURE__ */ plainJob(
  "out-of-bag importance",
  ({ forest, problem }: { forest: Forest; problem: EncodedProblem }) =>
    oobPermutationImportance(forest, problem),
);
