export type {
  Forest,
  ForestClassifier,
  ForestClassifierOptions,
  ForestOptions,
  ForestRegressor,
  ForestRegressorOptions,
} from "./forest.js";
export { mergeForests } from "./merge.js";
export {
  ExtraTreesClassifier,
  ExtraTreesRegressor,
  RandomForestClassifier,
  RandomForestRegressor,
} from "./random-forest.js";
