// What every program needs: trees, the walk to their leaves, and a file's checksum.

export { Cells, scanCells } from "./encode/scan";
export { addTree, createEnsemble, EVERY_CLASS } from "./predict/ensemble";
export { Link, pairShares } from "./predict/link";
export { blockRows, createWalker, findLeaves, predictRaw } from "./predict/predict";
export { crc32 } from "./saving/crc32";
export { createTree, LEAF, resizeTree, Route, TreeArray, treeArray, TreeSize, treeSize } from "./tree/tree";
