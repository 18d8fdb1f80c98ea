export { mergeScoreRuns, pairScores, tallyThresholds } from "./thresholds";
