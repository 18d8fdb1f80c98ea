// The part of the core that loads models and applies their links. Only code that imports this file brings it into a bundle.

import { SERVING } from "../generated/binaries.js";
import type { Serving } from "../generated/kernels.js";
import { kernelsOf } from "./runtime.js";

export function servingKernels(): Serving {
  return kernelsOf("serving", SERVING);
}
