import { GrowSettings } from "../generated/kernels.js";
import { TREES_SCRIPT } from "../generated/trees-script.js";
import { growthKernels } from "../runtime/growth.js";
import type { KernelJob } from "../runtime/job.js";
import { type DatasetInput, loadDataset } from "./dataset.js";
import { readTree, type TreeNodes } from "./nodes.js";

export interface GrowInput {
  readonly dataset: DatasetInput;
  readonly settings: GrowSettings;
}

export interface GrownTree {
  readonly nodes: TreeNodes;
  /** A hash of the training data. */
  readonly fingerprint: number;
}

export interface LoadedGrowInput {
  readonly dataset: number;
  readonly settings: number;
  readonly layouts: number;
}

/** A task is a tree's number, and a thread's scratch is its grower. */
export const GROW_JOB: KernelJob<GrowInput, number, GrownTree | null, LoadedGrowInput, number> = {
  name: "grow",
  script: TREES_SCRIPT,
  prepare: growthKernels,
  load(input, space) {
    const dataset = loadDataset(input.dataset, space);
    const settings = space.putStruct(GrowSettings, input.settings);
    return { dataset, settings, layouts: space.run(() => growthKernels().createLayouts(dataset, settings)) };
  },
  setUp: ({ dataset, settings, layouts }, space) =>
    space.run(() => growthKernels().createGrower(dataset, settings, layouts)),
  run(grower, treeIndex, isStopped) {
    const tree = growOne(grower, treeIndex, isStopped);
    return tree === null
      ? null
      : { nodes: readTree(tree), fingerprint: growthKernels().growerFingerprint(grower) };
  },
  movable: (tree) => (typeof tree === "object" && tree ? [tree.nodes.left.buffer as ArrayBuffer] : []),
};

/** Returns the tree's address, or `null` if it was stopped. */
export function growOne(grower: number, treeIndex: number, isStopped: () => boolean): number | null {
  const { beginTree, growTree, finishTree } = growthKernels();
  if (isStopped()) return null;
  beginTree(grower, treeIndex);
  while (growTree(grower)) if (isStopped()) return null;
  return finishTree(grower);
}
