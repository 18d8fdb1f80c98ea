export type { CurvePoint } from "./curve.js";
export { FeatureSelector, type RankedFeature } from "./feature-selector.js";
export type { FeatureSelectorOptions, SelectorFitOptions } from "./options.js";
export type { ChosenShare, FeatureStability } from "./stability.js";
