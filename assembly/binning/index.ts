export {
  addBinValues,
  binCentres,
  binDeviations,
  binnedError,
  locateCodes,
  moveValueToBin,
  locateValues,
  measureBins,
  rowsInBin,
  valueRange,
} from "./bins";
export { findDominantValue } from "./dominant";
export { createCutTable, extendCutTable, traceCutTable } from "./optimal";
export { cutIntoSlices } from "./slices";
export { BinTarget } from "./target";
