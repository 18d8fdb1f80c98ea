// Forward steps for a linear estimator. One fit and one pass over each candidate choose the next column.

import { columnsOf } from "../../data/table.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import { plainJob } from "../../models/base/fit-jobs.js";
import { withExtras } from "../../runtime/extras.js";
import { withWorkspace } from "../../runtime/workspace.js";
import { constantEstimator, defaultEstimator, fittedOutputs } from "./plain-models.js";

/** The model is fitted again once the columns have grown by this share. Until then, its residuals are only adjusted. */
const REFIT_GROWTH = 1 / 8;

export interface Steps {
  readonly problem: EncodedProblem;
  /** The columns to start from. */
  readonly kept: readonly number[];
  /** The columns that may be added, most important first. */
  readonly shortlist: readonly number[];
  /** The most columns to end with. */
  readonly limit: number;
}

/** The kept columns, and then each that helps most beside those before it, until none helps more than chance would. */
export const LINEAR_STEPS_JOB = /* @__PURE__ */ plainJob("linear steps", (steps: Steps) => {
  const { problem, kept, limit } = steps;
  const model = defaultEstimator(problem.task, true);
  let chosen = kept;
  while (chosen.length < limit) {
    const outputs =
      chosen.length > 0
        ? fittedOutputs(model, problem, chosen)
        : fittedOutputs(constantEstimator(problem.task), problem, [0]);
    const count = Math.min(limit, chosen.length + Math.max(1, Math.floor(REFIT_GROWTH * chosen.length)));
    const longer = extend({ ...steps, kept: chosen, limit: count }, outputs);
    if (longer.length === chosen.length) break;
    chosen = longer;
  }
  return chosen;
});

/** Takes the steps by score tests on a model of the kept columns, which gave `outputs`. */
function extend({ problem, kept, shortlist, limit }: Steps, outputs: Float64Array): number[] {
  const { target, weights, rowCount } = problem;
  const columns = columnsOf(problem.X);
  return withExtras((space, kernels) => {
    const test = kernels.createScoreTest(
      space.put(outputs),
      space.put(target.kind === "regression" ? target.values : new Float64Array(target.indices)),
      space.put(weights ?? new Float64Array(rowCount).fill(1)),
      rowCount,
      outputs.length / rowCount,
      limit,
    );
    const chosen: number[] = [];
    const choose = (j: number): void => {
      chosen.push(j);
      if (columns[j].type !== "text")
        withWorkspace((own) => kernels.addToBasis(test, own.put(columns[j].values)));
    };
    const gainOf = (j: number): number =>
      withWorkspace((own) => {
        const { type, values, categories } = columns[j];
        return type === "text"
          ? kernels.categoryGain(test, own.put(values), categories.length)
          : kernels.numberGain(test, own.put(values));
      });
    kept.forEach(choose);
    while (chosen.length < limit) {
      const candidates = shortlist.filter((j) => !chosen.includes(j));
      const gains = candidates.map(gainOf);
      const best = Math.max(0, ...gains.filter((gain) => gain > 0));
      if (best === 0) break;
      choose(candidates[gains.indexOf(best)]);
    }
    return chosen;
  });
}
