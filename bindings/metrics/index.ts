export { accuracyScore } from "./accuracy.js";
export type { Scores } from "./class-scores.js";
export { type ConfusionMatrix, type ConfusionOptions, confusionMatrix } from "./confusion.js";
export { type LogLossOptions, logLoss } from "./log-loss.js";
export type { MetricOptions } from "./options.js";
export {
  type Average,
  balancedAccuracyScore,
  type ClassScore,
  type ClassScoreOptions,
  f1Score,
  precisionScore,
  recallScore,
} from "./precision-recall.js";
export {
  type AveragedRankingOptions,
  averagePrecisionScore,
  type PrecisionRecallCurve,
  precisionRecallCurve,
  type RankingOptions,
  type RocAucOptions,
  type RocCurve,
  type RocCurveOptions,
  rocAucScore,
  rocCurve,
} from "./ranking.js";
export { meanAbsoluteError, meanSquaredError, r2Score } from "./regression.js";
export type { ClassScoring, Predictor, Scoring, ScoringFunction, ScoringName } from "./scoring.js";
