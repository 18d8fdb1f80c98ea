// This thread's instance of the core with its memory, made on first use and never replaced.

import { CoppiceError } from "../base/errors.js";
import type { Essentials } from "../generated/kernels.js";
import { Heap } from "./heap.js";
import { nodeModule } from "./host.js";
import { moduleOf, type Parts } from "./module.js";

/** A memory's ceiling is its greatest size, in pages. It is 256 MiB, 1 GiB or 4 GiB. */
export const LEAST_PAGES = 4_096;
export const MOST_PAGES = 65_536;
export const CEILING_STEP = 4;

export interface Runtime {
  readonly memory: WebAssembly.Memory;
  /** Whether the memory is another thread's. */
  readonly isBorrowed: boolean;
  heap: Heap;
  readonly kernels: Essentials;
}

/** Whatever gives scratch to the kernel that is running. */
export interface Allocator {
  reserve(bytes: number): number;
}

export type Instantiate = (module: WebAssembly.Module, imports: WebAssembly.Imports) => WebAssembly.Instance;

let current: Runtime | undefined;
const linked: Partial<Parts> = {};
let allocator: Allocator | undefined;

/** A worker's first call passes the memory of the thread that made it, or else the ceiling of one of its own. */
export function runtime(given: WebAssembly.Memory | number = MOST_PAGES): Runtime {
  if (!current) {
    const module = moduleOf("essentials");
    const memory = typeof given === "number" ? createMemory(given) : given;
    current = {
      memory,
      isBorrowed: memory === given,
      heap: new Heap(memory),
      kernels: link(module, memory),
    };
  }
  return current;
}

/**
 * The kernels of a further part. Code that must not bundle the part leaves out its `inlined` binary, and relies on other
 * code to have compiled it, on the calling thread.
 */
export function kernelsOf<Part extends keyof Parts>(
  part: Part,
  inlined = "",
  instantiate?: Instantiate,
): Parts[Part] {
  linked[part] ??= link<Parts[Part]>(moduleOf(part, inlined), runtime().memory, instantiate);
  return linked[part] as Parts[Part];
}

/** Instantiates one part of the core. */
export function link<Exports>(
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
  instantiate: Instantiate = (part, imports) => new WebAssembly.Instance(part, imports),
): Exports {
  const reserve = (bytes: number): number => (allocator as Allocator).reserve(bytes);
  return instantiate(module, { env: { memory }, host: { reserve } }).exports as Exports;
}

/** Runs `work`, during which kernels reserve their scratch from `from`. */
export function withAllocator<T>(from: Allocator, work: (kernels: Essentials) => T): T {
  const { kernels } = runtime();
  const outer = allocator;
  allocator = from;
  try {
    return work(kernels);
  } finally {
    allocator = outer;
  }
}

/** iOS may refuse to reserve a large shared memory, so lower ceilings are tried in turn. */
function createMemory(ceiling: number): WebAssembly.Memory {
  let cause: unknown;
  for (let maximum = ceiling; maximum >= LEAST_PAGES; maximum /= CEILING_STEP) {
    try {
      return new WebAssembly.Memory({ initial: 1, maximum, shared: true });
    } catch (error) {
      cause = error;
    }
  }
  const advice = nodeModule("os")
    ? " Each takes some 10 GiB of addresses. Lift any ulimit -v, or start Node with --disable-wasm-trap-handler."
    : "";
  throw new CoppiceError("OUT_OF_MEMORY", `This runtime would not create a WebAssembly memory.${advice}`, {
    cause,
  });
}
