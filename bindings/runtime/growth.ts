// The part of the core that fits trees. Only code that imports this file brings it into a bundle.

import { GROWTH } from "../generated/binaries.js";
import type { Growth } from "../generated/kernels.js";
import { kernelsOf } from "./runtime.js";

export function growthKernels(): Growth {
  return kernelsOf("growth", GROWTH);
}
