// Puts training data into linear memory.

import type { Features } from "../data/features.js";
import { growthKernels } from "../runtime/growth.js";
import { type Workspace, withWorkspace } from "../runtime/workspace.js";
import { type EncodedColumn, encodeInPlace } from "./encode.js";

/** Plain data, so that it can be sent to a worker once its columns are encoded. */
export interface DatasetInput {
  /** `Features` are encoded as they are loaded, one column at a time, so that no copy of them all is made. */
  readonly columns: Features | readonly EncodedColumn[];
  /** By column: how many category indices it has, or 0 for numbers. */
  readonly categoryCounts: readonly number[];
  /** By column: its monotonic constraint. */
  readonly directions: readonly number[];
  /** Numbers, or class indices. */
  readonly targets: Float64Array;
  readonly weights: Float64Array;
  /** 0 for regression. */
  readonly classCount: number;
  /** By class, the share of its rows that each tree keeps; `null` for all. */
  readonly keepRates: Float64Array | null;
  /** Whether nodes keep their rows in the order of the target, as the search for absolute error needs. */
  readonly byTarget: boolean;
}

/** Returns the address of a dataset that has its targets and weights, and no columns yet. */
export function loadTargets(input: Omit<DatasetInput, "columns">, space: Workspace): number {
  const { targets, weights, categoryCounts, classCount, keepRates, byTarget } = input;
  return space.run(() =>
    growthKernels().createDataset(
      targets.length,
      categoryCounts.length,
      classCount,
      space.put(targets),
      space.put(weights),
      keepRates ? space.put(keepRates) : 0,
      byTarget,
    ),
  );
}

export function loadDataset(input: DatasetInput, space: Workspace): number {
  const { columns, categoryCounts, directions } = input;
  const { setColumn, createEncoder, encoderCells } = growthKernels();
  const dataset = loadTargets(input, space);
  const add = ({ codes, values }: EncodedColumn, j: number): void =>
    space.run(() =>
      setColumn(
        dataset,
        j,
        space.put(codes),
        codes.length,
        space.put(values),
        values.length,
        categoryCounts[j],
        directions[j],
      ),
    );
  if ("rowCount" in columns) {
    withWorkspace(() => {
      const encoder = createEncoder(columns.rowCount);
      for (let j = 0; j < categoryCounts.length; j++) {
        columns.writeColumn(encoderCells(encoder), j);
        add(encodeInPlace(encoder), j);
      }
    });
  } else {
    columns.forEach(add);
  }
  return dataset;
}
