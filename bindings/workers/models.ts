// The workers' script that has every class, and so can do whole fits.

import { OOB_IMPORTANCE_JOB } from "../inspection/oob-importance.js";
import { PERMUTATION_JOB } from "../inspection/permutation.js";
import { SHAP_JOB } from "../inspection/shap-async.js";
import { CLASSES } from "../load-model.js";
import { unpack } from "../models/base/codec.js";
import { CALL_JOB, LEARN_JOB } from "../models/base/fit-jobs.js";
import { HELD_PREDICTION_JOB, MEMBER_JOB } from "../models/ensembles/auto-fit.js";
import { releaseModels } from "../predictor/packed-cache.js";
import type { FitJob } from "../runtime/job.js";
import { serve } from "../runtime/serve.js";
import { served } from "../runtime/serve-fits.js";
import { DECISION_JOBS } from "../workflows/decisions/jobs.js";
import { HELD_OUT_JOB } from "../workflows/segments/held-out.js";
import { SEGMENTS_JOB } from "../workflows/segments/segment-models.js";
import { LINEAR_STEPS_JOB } from "../workflows/selection/linear-steps.js";
import { SELECTION_JOB } from "../workflows/selection/search.js";
import { STABILITY_JOB } from "../workflows/selection/stability.js";
import { CANDIDATES_JOB } from "../workflows/validation/candidates.js";
import { OUT_OF_FOLD_JOB } from "../workflows/validation/out-of-fold.js";
import { SCORE_JOB } from "../workflows/validation/scores.js";
import { BOOSTING_JOBS, TREE_JOBS } from "./jobs.js";

const FIT_JOBS: readonly FitJob[] = [
  CALL_JOB,
  LEARN_JOB,
  MEMBER_JOB,
  HELD_PREDICTION_JOB,
  OOB_IMPORTANCE_JOB,
  PERMUTATION_JOB,
  SHAP_JOB,
  SCORE_JOB,
  CANDIDATES_JOB,
  OUT_OF_FOLD_JOB,
  ...DECISION_JOBS,
  SEGMENTS_JOB,
  HELD_OUT_JOB,
  SELECTION_JOB,
  LINEAR_STEPS_JOB,
  STABILITY_JOB,
];

serve(
  [
    ...TREE_JOBS,
    ...BOOSTING_JOBS,
    ...FIT_JOBS.map((job) => served(job, (message) => unpack(message, CLASSES))),
  ],
  () => releaseModels(0),
);
