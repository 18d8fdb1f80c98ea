// What each of XGBoost's objectives does to a raw score, and to the base score that it starts from.

import { show } from "../../../bindings/base/text.js";
import { allKernels } from "../../../bindings/runtime/extras.js";
import type { Links } from "../booster.js";
import { XGBOOST } from "../format.js";
import type { Version } from "./version.js";

export interface Objective {
  readonly links: Links;
  /** The file's base score is a prediction. This gives the raw score behind it. */
  toRaw(score: number): number;
}

const { fround } = Math;
const same = (score: number): number => score;
const log = (score: number): number => (score > 0 ? fround(allKernels().logRatio(score, 1)) : Number.NaN);
/** XGBoost rounds each step to float32, which matters near 1. */
const logit = (share: number): number => -log(fround(fround(1 / share) - 1));

const PLAIN: Objective = { links: { regression: "Identity" }, toRaw: same };
const LOGARITHMIC: Objective = { links: { regression: "Exp" }, toRaw: log };
const SOFTMAX: Objective = { links: { classification: "Softmax" }, toRaw: same };

const OBJECTIVES: Readonly<Record<string, Objective>> = {
  "reg:squarederror": PLAIN,
  "reg:linear": PLAIN,
  "reg:squaredlogerror": PLAIN,
  "reg:pseudohubererror": PLAIN,
  "reg:absoluteerror": PLAIN,
  "reg:quantileerror": PLAIN,
  "reg:expectileerror": PLAIN,
  "rank:pairwise": PLAIN,
  "rank:ndcg": PLAIN,
  "rank:map": PLAIN,
  "count:poisson": LOGARITHMIC,
  "reg:gamma": LOGARITHMIC,
  "reg:tweedie": LOGARITHMIC,
  "survival:cox": LOGARITHMIC,
  "survival:aft": LOGARITHMIC,
  "reg:logistic": { links: { regression: "Logistic", classification: "Sigmoid" }, toRaw: logit },
  "binary:logistic": { links: { classification: "Sigmoid", regression: "Logistic" }, toRaw: logit },
  "binary:logitraw": { links: { regression: "Identity", classification: "Sigmoid" }, toRaw: same },
  "binary:hinge": { links: { classification: "Step" }, toRaw: same },
  "multi:softprob": SOFTMAX,
  "multi:softmax": SOFTMAX,
};

export function objectiveOf(name: string, version: Version): Objective {
  if (!Object.hasOwn(OBJECTIVES, name))
    throw XGBOOST.unsupported(`it has the objective ${show(name)}, which Coppice does not know`);
  const hadLogit = name === "binary:logitraw" && version.isBefore(1, 3);
  return hadLogit ? { ...OBJECTIVES[name], toRaw: logit } : OBJECTIVES[name];
}
