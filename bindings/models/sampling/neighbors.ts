import { allRows } from "../../base/arrays.js";
import type { Random } from "../../base/random.js";
import { kernelArray } from "../../runtime/kernel-array.js";
import { type Axis, putPoints } from "./axes.js";

/** The `k` nearest rows to each of `rows`, in no order, laid out as [position in rows][k]. */
export interface Neighborhoods {
  readonly rows: Int32Array;
  readonly k: number;
  readonly neighbors: Int32Array;
}

/**
 * The `k` nearest others of each of `rows`, among all the rows of `axes`, which number more than `k`.
 * `random` chooses between equally near rows, so the order of the table favours none.
 */
export function findNeighbors(
  axes: readonly Axis[],
  rows: Int32Array,
  k: number,
  random: Random,
): Int32Array {
  const order = random.shuffle(allRows(axes[0].values.length));
  return kernelArray(Int32Array, rows.length * k, (lists, space, kernels) => {
    const points = putPoints(axes, space, kernels);
    const search = kernels.createNeighborSearch(points, space.put(order), space.put(rows), rows.length, k);
    while (kernels.searchNextLeaf(search));
    kernels.listNeighbors(search, lists);
  });
}
