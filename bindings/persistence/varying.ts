// Arrays whose numbers take 1 to 9 bytes each; assembly/saving/varying.ts has the code. They pass through linear
// memory a block at a time, so that no second copy of an array is ever made.

import { copyIn, type NumberArray, view } from "../runtime/memory.js";
import { servingKernels } from "../runtime/serving.js";
import { withWorkspace } from "../runtime/workspace.js";

export const BLOCK = 8192;
export const MAX_BYTES = 9;

/** Fills `values` from `bytes`, and says whether those held exactly that many numbers. */
export function readVarying(bytes: Uint8Array, values: NumberArray | Int16Array | Float32Array): boolean {
  return withWorkspace((space) => {
    const [input, output] = [space.reserve(BLOCK + MAX_BYTES), space.reserve(8 * BLOCK)];
    // A block's last number may reach into the next block, which is then read from this offset.
    const position = view(Int32Array, space.zeros(Int32Array, 1), 1);
    let end = 0;
    for (let start = 0; start < bytes.length; start += BLOCK) {
      const limit = Math.min(BLOCK, bytes.length - start);
      copyIn(input, bytes.subarray(start, start + BLOCK + MAX_BYTES));
      const count = servingKernels().readVarying(input, position.byteOffset, limit, output);
      if (end + count > values.length) return false;
      values.set(view(Float64Array, output, count), end);
      end += count;
      position[0] -= limit;
    }
    return end === values.length && position[0] === 0;
  });
}
