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
} from "./permutation.js";
export { type ShapOptions, type ShapValues, shapValues } from "./shap.js";
export {
  bestSplits,
  type ColumnSplit,
  type ImpurityCurve,
  type ImpurityOptions,
  impurityCurve,
  splitImpurity,
} from "./splits.js";
