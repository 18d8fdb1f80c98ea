// Makes an instance of the core. The only file that uses the loader.

import { instantiateSync } from "@assemblyscript/loader";
import { CoppiceError } from "../base/errors.js";
import type { Kernels } from "../generated/kernels.js";

export const PAGE_BYTES = 65_536;

/** iOS refuses to reserve a large shared memory, so smaller ceilings are tried in turn: 4, 1 and 0.25 GiB. */
const PAGE_CEILINGS = [65_536, 16_384, 4_096];

export interface Core {
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
  readonly kernels: Kernels;
}

export function instantiate(
  module: WebAssembly.Module,
  reserve: (bytes: number) => number,
  memory: WebAssembly.Memory = createMemory(),
): Core {
  const { instance } = instantiateSync(module, { env: { memory }, host: { reserve } });
  return { module, memory, kernels: instance.exports as unknown as Kernels };
}

function createMemory(): WebAssembly.Memory {
  let cause: unknown;
  for (const maximum of PAGE_CEILINGS) {
    try {
      return new WebAssembly.Memory({ initial: 1, maximum, shared: true });
    } catch (error) {
      cause = error;
    }
  }
  throw new CoppiceError("OUT_OF_MEMORY", "This runtime would not create a WebAssembly memory.", { cause });
}
