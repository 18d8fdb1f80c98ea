export {
  type Fold,
  type FoldOptions,
  type Folds,
  GroupKFold,
  KFold,
  StratifiedGroupKFold,
  StratifiedKFold,
} from "./folds.js";
export type { Taken } from "./rows.js";
export { type Split, type SplitOptions, trainTestSplit } from "./split.js";
