export type {
  BinningOptions,
  BinValue,
  ByColumn,
  ColumnCutOptions,
  ColumnOptions,
  CutOptions,
  Cuts,
  SpecialValues,
  Trend,
} from "./options.js";
export type { Bin, ProfilePoint } from "./report.js";
export { type BinOutput, TreeBinner, type TreeBinnerOptions, type VariableInput } from "./tree-binner.js";
export { TreeDiscretizer, type TreeDiscretizerOptions } from "./tree-discretizer.js";
