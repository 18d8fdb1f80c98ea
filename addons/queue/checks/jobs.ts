// The jobs that go to a queue, each with the check of its input. A worker does no other, whatever a manifest names.
//
// Models need no check here. They are rebuilt by their constructors, and their states are read as a file's are.

import { isDeepStrictEqual } from "node:util";
import { arrayOf, instanceOf, oneOf, orNull, wholeNumber } from "../../../bindings/base/rules.js";
import { LIMITS } from "../../../bindings/data/limits.js";
import type { EncodedProblem } from "../../../bindings/engine/encoded-problem.js";
import { GROW_JOB, type GrowInput } from "../../../bindings/engine/grow-job.js";
import { PERMUTATION_JOB } from "../../../bindings/inspection/permutation.js";
import { SHAP_JOB } from "../../../bindings/inspection/shap-async.js";
import { scoringOption } from "../../../bindings/metrics/scoring.js";
import { MEMBER_JOB } from "../../../bindings/models/ensembles/auto-fit.js";
import type { FoldRows } from "../../../bindings/models/folds/cv.js";
import type { FitJob } from "../../../bindings/runtime/job.js";
import { selectorRules } from "../../../bindings/workflows/selection/options.js";
import { SELECTION_JOB } from "../../../bindings/workflows/selection/search.js";
import { CANDIDATES_JOB } from "../../../bindings/workflows/validation/candidates.js";
import { OUT_OF_FOLD_JOB } from "../../../bindings/workflows/validation/out-of-fold.js";
import { aFittedEstimator, anEstimator } from "../../../bindings/workflows/validation/parts.js";
import { checkGrowInput, checkMembersInput } from "./datasets.js";
import { checkFields, demand, listOf, rulesOf } from "./rules.js";
import { checkFolds, checkProblem, checkTable } from "./tables.js";

export interface RemoteJob {
  readonly job: FitJob | typeof GROW_JOB;
  check(input: unknown): void;
}

function remote<Input>(job: FitJob<Input, number>, check: (input: Input) => void): RemoteJob {
  return { job, check };
}

function checkFolded({ problem, folds }: { problem: EncodedProblem; folds: readonly FoldRows[] }): void {
  checkProblem(problem);
  checkFolds(folds, problem.rowCount);
}

const [aScoring] = scoringOption();

const JOBS: readonly RemoteJob[] = [
  { job: GROW_JOB, check: (input: GrowInput) => checkGrowInput(input) },
  remote(MEMBER_JOB, checkMembersInput),
  remote(CANDIDATES_JOB, (input) => {
    checkFolded(input);
    checkFields("its input", input, { families: arrayOf(arrayOf(anEstimator())), scoring: aScoring });
  }),
  remote(OUT_OF_FOLD_JOB, (input) => {
    checkFolded(input);
    checkFields("its input", input, { model: anEstimator(), method: oneOf("predict", "predict_proba") });
  }),
  remote(SELECTION_JOB, (input) => {
    checkFolded(input);
    if (input.validation !== null) checkProblem(input.validation);
    checkFields("its selector", input.options, rulesOf(selectorRules()));
  }),
  remote(PERMUTATION_JOB, (input) => {
    checkTable(input.table);
    const { rowCount, names } = input.table;
    checkFields("its input", input, {
      model: aFittedEstimator(),
      truth: listOf(rowCount),
      weights: orNull(instanceOf(Float64Array, "weights")),
      nRepeats: wholeNumber(1),
      scoring: aScoring,
      columns: arrayOf(wholeNumber(0, names.length - 1)),
    });
  }),
  remote(SHAP_JOB, (input) => {
    checkFields("its input", input, { model: aFittedEstimator(), taskRows: wholeNumber(1, LIMITS.rows) });
    for (const table of [input.data, input.background ?? input.data]) {
      checkTable(table);
      demand(isDeepStrictEqual(table.names, input.model.featureNamesIn), "its table");
    }
    demand(input.background?.rowCount !== 0, "its background");
  }),
];

export const REMOTE_JOBS: ReadonlyMap<string, RemoteJob> = new Map(JOBS.map((each) => [each.job.name, each]));
