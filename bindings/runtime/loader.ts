// AssemblyScript's loader, for the parts of the core that fit models. It is 2 kB gzipped, so prediction goes without.

import { instantiateSync } from "@assemblyscript/loader";
import type { Instantiate } from "./runtime.js";

export const withLoader: Instantiate = (module, imports) =>
  instantiateSync(module, imports as never).instance;
