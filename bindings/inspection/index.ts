export { type ExportTextOptions, exportText } from "./export-text.js";
export {
  type PartialDependence,
  type PartialDependenceOptions,
  partialDependence,
} from "./partial-dependence.js";
export {
  type PermutationImportances,
  type PermutationOptions,
  permutationImportance,
  permutationImportanceAsync,
} from "./permutation.js";
export { type ShapOptions, type ShapValues, shapValues } from "./shap.js";
export { shapValuesAsync } from "./shap-async.js";
export {
  bestSplits,
  type ColumnSplit,
  type ImpurityCurve,
  type ImpurityOptions,
  impurityCurve,
  splitImpurity,
} from "./splits.js";
export type { OutputUnit } from "./units.js";
