export { tallyThresholds } from "./thresholds";
