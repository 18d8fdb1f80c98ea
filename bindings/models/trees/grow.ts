import type { Run } from "../../base/progress.js";
import { ColumnFeatures, Features } from "../../data/features.js";
import type { DatasetInput } from "../../engine/dataset.js";
import { encodeColumns } from "../../engine/encode.js";
import { averageOf, type Ensemble } from "../../engine/ensemble.js";
import { GROW_JOB, type GrownTree } from "../../engine/grow-job.js";
import type { TreeNodes } from "../../engine/nodes.js";
import { checkNodeCount, nodeCountOf } from "../../engine/saved.js";
import type { GrowSettings } from "../../generated/kernels.js";
import { runBatch, type Work } from "../../runtime/job.js";
import { discard } from "../../runtime/memory.js";
import type { TrainingSet } from "./training.js";

export interface Grown {
  readonly ensemble: Ensemble;
  /** A hash of the training data. */
  readonly fingerprint: number;
}

/**
 * Runs `use` with a dataset that the run's executor can load. For workers, or if several fits share it, the columns are
 * first copied and encoded. With `keepsCells`, `use` also gets those copies.
 */
export function* withDataset<Result>(
  { dataset }: TrainingSet,
  run: Run,
  use: (dataset: DatasetInput, cells?: Features) => Work<Result>,
  { keepsCells = false, isShared = false } = {},
): Work<Result> {
  const features = dataset.columns;
  if ((run.isInline && !isShared) || !(features instanceof Features)) return yield* use(dataset);
  const copies = features.columns();
  const columns = yield* encodeColumns(copies, keepsCells);
  const result = yield* use(
    { ...dataset, columns },
    new ColumnFeatures(features.names, features.rowCount, copies),
  );
  discard([...copies, ...columns.flatMap(({ codes, values }) => [codes, values])]);
  return result;
}

/** Grows `count` independent trees, numbered from `first`, and averages them. */
export function* growTrees(
  dataset: DatasetInput,
  settings: GrowSettings,
  run: Run,
  count = 1,
  first = 0,
): Work<Grown> {
  const trees = new Array<TreeNodes>(count);
  let fingerprint = 0;
  let treesSoFar = 0;
  let nodesSoFar = 0;
  run.expect(count);
  yield* runBatch({
    job: GROW_JOB,
    input: { dataset, settings },
    count,
    task: (index) => first + index,
    take(result, index) {
      const tree = result as GrownTree;
      trees[index] = tree.nodes;
      fingerprint = tree.fingerprint;
      nodesSoFar += nodeCountOf(tree.nodes);
      // The first trees foretell the whole, so a forest that is too large is refused early.
      checkNodeCount((nodesSoFar / ++treesSoFar) * count);
      run.advance();
    },
  });
  return { ensemble: averageOf(trees, dataset.categoryCounts.length, dataset.classCount), fingerprint };
}
