export type { Reason, ReasonOptions, ScorecardBin, ScorecardFeature } from "./report.js";
export { Scorecard, type ScorecardOptions } from "./scorecard.js";
