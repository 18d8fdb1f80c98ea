// The workers' script. The build bundles it into a string.

import { ADABOOST_JOB, BOOST_JOB } from "./engine/boost-jobs.js";
import { ENCODE_JOB } from "./engine/encode.js";
import { GROW_JOB } from "./engine/grow-job.js";
import { serve } from "./runtime/serve.js";

serve([ENCODE_JOB, GROW_JOB, ADABOOST_JOB, BOOST_JOB]);
