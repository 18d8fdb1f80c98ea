export type { IntervalOptions, Intervals } from "../../predictor/decisions/intervals.js";
export { CalibratedClassifierCV, type CalibratedOptions } from "./calibrated.js";
export { type ConformalOptions, ConformalRegressor } from "./conformal.js";
export type { Costs } from "./threshold-search.js";
export { TunedThresholdClassifierCV, type TunedThresholdOptions } from "./tuned-threshold.js";
