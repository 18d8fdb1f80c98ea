export type { LabelOf, Resampled, Sampler } from "./sampler.js";
