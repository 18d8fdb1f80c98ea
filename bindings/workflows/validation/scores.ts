// Scores a fitted model, as one task.

import { allRows } from "../../base/arrays.js";
import { takeRows } from "../../data/list.js";
import type { Probabilities } from "../../data/matrix.js";
import { takeMatrixRows } from "../../data/matrix-rows.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import { type Predictor, probabilitiesOf, type Scoring, scoreModel } from "../../metrics/scoring.js";
import { isBuiltIn } from "../../models/base/component.js";
import { plainJob, runTask } from "../../models/base/fit-jobs.js";
import type { Work } from "../../runtime/job.js";

interface ScoreInput {
  readonly model: Predictor;
  readonly problem: EncodedProblem;
  readonly scoring: Scoring | null;
  /** Lists of positions among the problem's rows. */
  readonly subsets: readonly Int32Array[];
}

export const SCORE_JOB = /* @__PURE__ */ plainJob("score", (input: ScoreInput) => {
  const { model, problem, scoring, subsets } = input;
  // A user's function or model must be given the very rows that it scores.
  if (subsets.length > 0 && typeof scoring !== "function" && isBuiltIn(model)) return predictOnce(input);
  return [problem, ...subsets.map((rows) => problem.take(rows))].map(({ X, y, weights }) =>
    scoreModel(scoring, model, X, y, weights),
  );
});

export function* scoreOn<M extends Predictor>(
  model: M,
  problem: EncodedProblem,
  scoring: Scoring<M> | null,
): Work<number> {
  return (yield* scoreWithSubsets(model, problem, scoring as Scoring | null, []))[0];
}

/** The score on all the problem's rows, and then on each subset of them. */
export function scoreWithSubsets(
  model: Predictor,
  problem: EncodedProblem,
  scoring: Scoring | null,
  subsets: readonly Int32Array[],
): Work<number[]> {
  return runTask(SCORE_JOB, { model, problem, scoring, subsets });
}

/** A named metric reads only predictions, so each subset takes its own from those of all the rows. */
function predictOnce({ model, problem: { X, y, weights }, scoring, subsets }: ScoreInput): number[] {
  let predicted: ReturnType<Predictor["predict"]> | undefined;
  let probabilities: Probabilities | undefined;
  return [allRows(X.rowCount), ...subsets].map((rows) => {
    const subset: Predictor = {
      kind: model.kind,
      task: model.task,
      predict() {
        predicted ??= model.predict(X);
        return takeRows(predicted, rows);
      },
      predictProba() {
        probabilities ??= probabilitiesOf(model, X);
        return takeMatrixRows(probabilities, rows);
      },
    };
    return scoreModel(scoring, subset, X, takeRows(y, rows), weights && takeRows(weights, rows));
  });
}
