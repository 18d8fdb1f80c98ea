// Rank-codes columns, on this thread or on workers.

import { TREES_SCRIPT } from "../generated/trees-script.js";
import { growthKernels } from "../runtime/growth.js";
import { type KernelJob, runBatch, type Work } from "../runtime/job.js";
import { copyIn, discard, view } from "../runtime/memory.js";

/** What assembly/encode/encoder.ts makes of a column. */
export interface EncodedColumn {
  readonly codes: Uint8Array;
  readonly values: Float64Array;
}

/** Columns go to a worker in batches of about this many cells. */
const CELLS_PER_TASK = 100_000;

/**
 * The column in `encoder`, as views that are valid until its next use. Its cells are encoded first, unless a kernel has
 * done so and given the `valueCount`.
 */
export function encodeInPlace(
  encoder: number,
  valueCount = growthKernels().encodeColumn(encoder),
): EncodedColumn {
  const { encoderCodes, encoderCodeBytes, encoderValues } = growthKernels();
  return {
    codes: view(Uint8Array, encoderCodes(encoder), encoderCodeBytes(encoder)),
    values: view(Float64Array, encoderValues(encoder), valueCount),
  };
}

/** Its input is the row count, and a task is a batch of columns. */
export const ENCODE_JOB: KernelJob<number, Float64Array[], EncodedColumn[], number, number> = {
  name: "encode",
  script: TREES_SCRIPT,
  prepare: growthKernels,
  load: (rowCount) => rowCount,
  setUp: (rowCount, space) => space.run(() => growthKernels().createEncoder(rowCount)),
  run: (encoder, columns) =>
    columns.map((column) => {
      copyIn(growthKernels().encoderCells(encoder), column);
      const { codes, values } = encodeInPlace(encoder);
      return { codes: codes.slice(), values: copyOver(values, column) };
    }),
  movable: (items) =>
    items.flatMap((item) =>
      "codes" in item ? [item.codes.buffer, item.values.buffer] : [item.buffer],
    ) as ArrayBuffer[],
};

/** Unless `keeps` is set, `columns` are moved to the workers and left empty. */
export function* encodeColumns(columns: Float64Array[], keeps: boolean): Work<EncodedColumn[]> {
  const rowCount = columns[0].length;
  const size = Math.ceil(CELLS_PER_TASK / rowCount);
  const parts: EncodedColumn[][] = [];
  yield* runBatch({
    job: ENCODE_JOB,
    input: rowCount,
    count: Math.ceil(columns.length / size),
    task: (index) =>
      columns.slice(index * size, (index + 1) * size).map((column) => (keeps ? column.slice() : column)),
    take(encoded, index) {
      parts[index] = encoded;
    },
  });
  return parts.flat();
}

/** A copy of `values` that takes the place of `spent` in memory. */
function copyOver(values: Float64Array, spent: Float64Array): Float64Array {
  if (2 * values.length < spent.length) {
    discard([spent]);
    return values.slice();
  }
  spent.set(values);
  return spent.subarray(0, values.length);
}
