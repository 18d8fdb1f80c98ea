export { accuracyScore } from "./accuracy.js";
export type { MetricOptions } from "./options.js";
export { meanAbsoluteError, meanSquaredError, r2Score } from "./regression.js";
