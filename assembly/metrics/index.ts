export { countClassHits, countConfusion } from "./confusion";
export { averagePrecision, countByThreshold, rocArea } from "./thresholds";
export { sumBinWeights, sumCalibrationBins } from "./bins";
export { sumLogLoss } from "./log-loss";
