// What it takes to fit, use and save trees and forests.

export { createDataset, setColumn } from "./encode/dataset";
export {
  createEncoder,
  encodeColumn,
  encoderCells,
  encoderCodeBytes,
  encoderCodes,
  encoderValues,
} from "./encode/encoder";
export { Cells, scanCells } from "./encode/scan";
export {
  beginTree,
  createGrower,
  createLayouts,
  finishTree,
  growerFingerprint,
  growTree,
} from "./grow/grower";
export { pruningPath } from "./grow/prune";
export { GrowSettings } from "./grow/settings";
export { accuracy, ErrorKind, meanError, weightedVariance } from "./metrics/errors";
export { addTree, createEnsemble, EVERY_CLASS } from "./predict/ensemble";
export { Link, pairShares } from "./predict/link";
export { addOutOfBagVotes, averageVotes, createOutOfBag } from "./predict/out-of-bag";
export { blockRows, createWalker, findLeaves, predictRaw } from "./predict/predict";
export { crc32 } from "./saving/crc32";
export { writeVarying } from "./saving/varying";
export { Criterion } from "./split/criterion";
export {
  addGains,
  createTree,
  LEAF,
  resizeTree,
  Route,
  TreeArray,
  treeArray,
  TreeSize,
  treeSize,
} from "./tree/tree";
