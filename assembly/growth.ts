// What it takes to fit, score and save trees and forests.

export { createDataset, setColumn } from "./encode/dataset";
export {
  createEncoder,
  encodeColumn,
  encoderCells,
  encoderCodeBytes,
  encoderCodes,
  encoderValues,
} from "./encode/encoder";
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
export { addOutOfBagVotes, averageVotes, createOutOfBag } from "./predict/out-of-bag";
export { writeVarying } from "./saving/varying";
export { Criterion } from "./split/criterion";
export { addGains } from "./tree/tree";
