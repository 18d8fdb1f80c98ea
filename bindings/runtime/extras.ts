// The whole core. Only code that imports this file brings its largest part, the extras, into a bundle.

import { EXTRAS } from "../generated/binaries.js";
import type { Essentials, Extras, Growth, Serving } from "../generated/kernels.js";
import { growthKernels } from "./growth.js";
import { withLoader } from "./loader.js";
import { kernelsOf, runtime } from "./runtime.js";
import { servingKernels } from "./serving.js";
import { type Workspace, withWorkspace } from "./workspace.js";

export type Kernels = Essentials & Growth & Serving & Extras;

let kernels: Kernels | undefined;

/** The kernels of all the parts, which work on the same memory. */
export function allKernels(): Kernels {
  kernels ??= {
    ...runtime().kernels,
    ...growthKernels(),
    ...servingKernels(),
    ...kernelsOf("extras", EXTRAS, withLoader),
  };
  return kernels;
}

/** `withWorkspace`, with the kernels of all the parts. */
export function withExtras<T>(work: (space: Workspace, kernels: Kernels) => T): T {
  return withWorkspace((space) => work(space, allKernels()));
}
