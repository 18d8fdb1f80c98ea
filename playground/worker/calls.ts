// All that a worker can be asked, and the messages that carry a call.

import type { Fault } from "../shared/fault.js";
import { runBenchmark } from "./benchmark/timings.js";
import { summarise } from "./data/summary.js";
import { showBoost, showForest } from "./models/ensembles.js";
import { predict } from "./models/predict.js";
import { showReduce } from "./models/reduce.js";
import { save } from "./models/save.js";
import { showSegment } from "./models/segment.js";
import { showTree } from "./models/tree.js";

export const CALLS = {
  summary: summarise,
  tree: showTree,
  forest: showForest,
  boost: showBoost,
  reduce: showReduce,
  segment: showSegment,
  benchmark: runBenchmark,
  save,
  predict,
};

export type CallName = keyof typeof CALLS;
export type RequestOf<Name extends CallName> = Parameters<(typeof CALLS)[Name]>[0];
export type AnswerOf<Name extends CallName> = Awaited<ReturnType<(typeof CALLS)[Name]>>;

export interface Activity {
  readonly step: string;
  /** How much of the step is done, where that is known. */
  readonly share: number | null;
}

export type Order = "abort" | { readonly name: CallName; readonly request: unknown };
export type Ending<Answer = unknown> = { readonly answer: Answer } | { readonly fault: Fault };
export type Reply = Ending | { readonly activity: Activity };
