// This thread's instance of the core with its memory, made on first use and never replaced.

import type { Kernels } from "../generated/kernels.js";
import { type Core, instantiate } from "./core.js";
import { Heap } from "./heap.js";
import { coreModule } from "./module.js";

export interface Runtime extends Core {
  readonly heap: Heap;
}

/** Whatever lends scratch to the kernel that is running. */
export interface Lender {
  reserve(bytes: number): number;
}

let current: Runtime | undefined;
let lender: Lender | undefined;

export function runtime(): Runtime {
  return current ?? start(coreModule());
}

/** Workers call this with the module, and if it can be shared the memory, of the thread that made them. */
export function start(module: WebAssembly.Module, memory?: WebAssembly.Memory): Runtime {
  const core = instantiate(module, (bytes) => (lender as Lender).reserve(bytes), memory);
  current = { ...core, heap: new Heap(core.memory) };
  return current;
}

/** Runs `work`, during which kernels reserve their scratch from `from`. */
export function lending<T>(from: Lender, work: (kernels: Kernels) => T): T {
  const { kernels } = runtime();
  const outer = lender;
  lender = from;
  try {
    return work(kernels);
  } finally {
    lender = outer;
  }
}
