// Picks rows out of the lists that go with a table: targets, weights and groups.

import type { Cell } from "../data/column.js";
import { checkLength, toList } from "../data/list.js";

/** A typed array stays one of its type; any other list becomes an array. */
export type Taken<Y> = Y extends ArrayBufferView
  ? Y
  : Y extends Iterable<infer Item>
    ? Item[]
    : Y extends ArrayLike<infer Item>
      ? Item[]
      : never;

/** `y` with indexed access and one cell per row. Arrays are borrowed, not copied. */
export function readTarget(y: unknown, rowCount: number, name = "y"): ArrayLike<Cell> {
  const cells = toList(y, name, "INVALID_TARGET") as ArrayLike<Cell>;
  checkLength(name, cells.length, rowCount);
  return cells;
}

export function takeRows<Y extends ArrayLike<unknown>>(list: Y, rows: ArrayLike<number>): Taken<Y> {
  const type = (ArrayBuffer.isView(list) ? list.constructor : Array) as ArrayConstructor;
  const taken = new type(rows.length);
  for (let i = 0; i < rows.length; i++) taken[i] = list[rows[i]];
  return taken as Taken<Y>;
}

/** The rows that have each value of `indices`, in their order. */
export function rowsByIndex(indices: Int32Array, count: number): number[][] {
  const rows = Array.from({ length: count }, (): number[] => []);
  for (let row = 0; row < indices.length; row++) rows[indices[row]].push(row);
  return rows;
}
