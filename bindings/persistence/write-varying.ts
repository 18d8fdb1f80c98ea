// The reverse of varying.ts.

import { growthKernels } from "../runtime/growth.js";
import { type NumberArray, view } from "../runtime/memory.js";
import { withWorkspace } from "../runtime/workspace.js";
import { BLOCK, MAX_BYTES } from "./varying.js";

/** Returns the bytes that `parts` take, end to end. Given a `target`, it also writes them there. */
export function writeVarying(parts: readonly NumberArray[], target?: Uint8Array): number {
  return withWorkspace((space) => {
    const block = view(Float64Array, space.reserve(8 * BLOCK), BLOCK);
    const scratch = space.reserve(MAX_BYTES * BLOCK);
    let end = 0;
    for (const part of parts) {
      for (let start = 0; start < part.length; start += BLOCK) {
        const values = part.subarray(start, start + BLOCK);
        // A copy out of a shared memory goes a word at a time only if both sides are aligned alike.
        const address = scratch + (((target?.byteOffset ?? 0) + end) % 8);
        block.set(values);
        const length = growthKernels().writeVarying(
          block.byteOffset,
          values.length,
          target !== undefined,
          address,
        );
        target?.set(view(Uint8Array, address, length), end);
        end += length;
      }
    }
    return end;
  });
}
