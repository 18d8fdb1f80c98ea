export { crc32 } from "./checksum/crc32";
export { Cells, scanCells } from "./encode/scan";
export * from "./linear";
export * from "./neighbors";
export * from "./binning";
export * from "./metrics";
export { createDataset, setColumn } from "./encode/dataset";
export {
  createEncoder,
  encodeColumn,
  encoderCells,
  encoderCodeBytes,
  encoderCodes,
  encoderValues,
} from "./encode/encoder";
export { beginTree, createGrower, finishTree, growerFingerprint, growTree } from "./grow/grower";
export { pruningPath } from "./grow/prune";
export { createSettings } from "./grow/settings";
export { addTree, createEnsemble } from "./predict/ensemble";
export { applyLink, Link } from "./predict/link";
export { addOutOfBagVotes, addPermutationRises, averageVotes, createOutOfBag } from "./predict/out-of-bag";
export { blockRows, createWalker, findLeaves, predictRaw } from "./predict/predict";
export { Criterion } from "./split/criterion";
export {
  addGains,
  createTree,
  resizeTree,
  Route,
  TreeArray,
  treeArray,
  TreeSize,
  treeSize,
} from "./tree/tree";
export { splitLosses } from "./split/curve";
export { addShapByBackground } from "./explain/background";
export { createExplainer, expectedOutput } from "./explain/explainer";
export { addShapByWeights } from "./explain/quadrature";
export * from "./boost";
