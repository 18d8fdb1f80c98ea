// Predicts a forest's training rows, each by the trees whose samples left it out.

import type { Features } from "../../data/features.js";
import { type DatasetInput, loadTargets } from "../../engine/dataset.js";
import { type Ensemble, predictionWidth } from "../../engine/ensemble.js";
import { Cells, Link } from "../../generated/kernels.js";
import { TREES_SCRIPT } from "../../generated/trees-script.js";
import { applyLink } from "../../predictor/link.js";
import { packEnsemble } from "../../predictor/pack.js";
import { growthKernels } from "../../runtime/growth.js";
import type { KernelJob } from "../../runtime/job.js";
import { copyIn, copyOut } from "../../runtime/memory.js";
import type { Workspace } from "../../runtime/workspace.js";

/** What it takes to draw a forest's samples again. */
export interface Bagging {
  readonly seed: number;
  readonly draws: number;
  readonly firstTree: number;
}

export interface BagInput {
  readonly ensemble: Ensemble;
  readonly dataset: Omit<DatasetInput, "columns">;
  /** The training rows, which as an array are laid out row after row. */
  readonly cells: Features | Float64Array;
  readonly bagging: Bagging;
}

export interface Votes {
  readonly predictions: Float64Array;
  /** By row, how many trees left it out. */
  readonly counts: Int32Array;
}

type Loaded = Record<
  "bag" | "sums" | "counts" | "firstTree" | "treeCount" | "rowCount" | "link" | "outputCount" | "width",
  number
>;

/** It has one task. */
export const OUT_OF_BAG_JOB: KernelJob<BagInput, null, Votes, Loaded, Loaded> = {
  name: "out of bag",
  script: TREES_SCRIPT,
  prepare: growthKernels,
  portable: (input) => ({
    ...input,
    cells: "rowCount" in input.cells ? input.cells.rows(0, input.cells.rowCount) : input.cells,
  }),
  load(input, space) {
    const { ensemble, dataset, bagging } = input;
    const [rowCount, width] = [dataset.targets.length, predictionWidth(ensemble)];
    return {
      bag: loadBag(input, space),
      sums: space.zeros(Float64Array, rowCount * width),
      counts: space.zeros(Int32Array, rowCount),
      firstTree: bagging.firstTree,
      treeCount: ensemble.members.length,
      rowCount,
      link: Link[ensemble.link],
      outputCount: ensemble.baseline.length,
      width,
    };
  },
  setUp: (loaded) => loaded,
  run({ bag, sums, counts, firstTree, treeCount, rowCount, link, outputCount, width }, _, isStopped) {
    const { addOutOfBagVotes, averageVotes } = growthKernels();
    for (let tree = 0; tree < treeCount && !isStopped(); tree++)
      addOutOfBagVotes(bag, tree, firstTree + tree, sums, counts);
    averageVotes(bag, sums, counts);
    applyLink(link, sums, rowCount, outputCount);
    return {
      predictions: copyOut(Float64Array, sums, rowCount * width),
      counts: copyOut(Int32Array, counts, rowCount),
    };
  },
};

/** Puts a forest and its training rows into `space`, ready for the out-of-bag kernels. */
export function loadBag({ ensemble, dataset, cells, bagging }: BagInput, space: Workspace): number {
  const cellCount = dataset.targets.length * ensemble.featureCount;
  const address = space.reserve(8 * cellCount);
  if ("rowCount" in cells) cells.writeRows(address, 0, cells.rowCount);
  else copyIn(address, cells);
  return space.run(({ scanCells }) => {
    const hasMissing = scanCells(address, cellCount) !== Cells.Finite;
    const [packed, targets] = [packEnsemble(ensemble, space), loadTargets(dataset, space)];
    return growthKernels().createOutOfBag(packed, targets, address, hasMissing, bagging.seed, bagging.draws);
  });
}
