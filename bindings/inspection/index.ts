export { type ExportTextOptions, exportText } from "./export-text.js";
export {
  bestSplits,
  type ColumnSplit,
  type ImpurityCurve,
  type ImpurityOptions,
  impurityCurve,
  splitImpurity,
} from "./splits.js";
