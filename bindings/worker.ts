// The workers' script. The build bundles it into a string.

import { ENCODE_JOB } from "./engine/encode.js";
import { GROW_JOB } from "./engine/grow-job.js";
import { serve } from "./runtime/serve.js";

serve([ENCODE_JOB, GROW_JOB]);
