// @assemblyscript/loader instantiates the extras. It is 2 kB gzipped, so the parts of small bundles go without.

import { instantiateSync } from "#loader";
import type { Instantiate } from "./runtime.js";

/** The loader would take a module of another realm for bytes to compile. */
export const withLoader: Instantiate = (module, imports) =>
  module instanceof WebAssembly.Module
    ? instantiateSync(module, imports as never).instance
    : new WebAssembly.Instance(module, imports);
