// Rank-codes columns, on this thread or on workers.

import type { Job } from "../runtime/job.js";
import { copyIn, discard, view } from "../runtime/memory.js";
import { runtime } from "../runtime/runtime.js";

/** What assembly/encode/encoder.ts makes of a column. */
export interface EncodedColumn {
  readonly codes: Uint8Array;
  readonly values: Float64Array;
}

/** Encodes the cells that are in `encoder`. The result is a view of its scratch, valid until its next use. */
export function encodeInPlace(encoder: number): EncodedColumn {
  const { encodeColumn, encoderCodes, encoderCodeBytes, encoderValues } = runtime().kernels;
  const valueCount = encodeColumn(encoder);
  return {
    codes: view(Uint8Array, encoderCodes(encoder), encoderCodeBytes(encoder)),
    values: view(Float64Array, encoderValues(encoder), valueCount),
  };
}

/** Its input is the row count, and a task is a batch of columns. */
export const ENCODE_JOB: Job<number, Float64Array[], EncodedColumn[]> = {
  name: "encode",
  load: (rowCount) => [rowCount],
  seat: ([rowCount], space) => [space.run((kernels) => kernels.createEncoder(rowCount))],
  run: ([encoder], columns) =>
    columns.map((column) => {
      copyIn(runtime().kernels.encoderCells(encoder), column);
      const { codes, values } = encodeInPlace(encoder);
      return { codes: codes.slice(), values: copyOver(values, column) };
    }),
  movable: (items) =>
    items.flatMap((item) =>
      "codes" in item ? [item.codes.buffer, item.values.buffer] : [item.buffer],
    ) as ArrayBuffer[],
};

/** A copy of `values` that takes the place of `spent` in memory. */
function copyOver(values: Float64Array, spent: Float64Array): Float64Array {
  if (2 * values.length < spent.length) {
    discard([spent]);
    return values.slice();
  }
  spent.set(values);
  return spent.subarray(0, values.length);
}
