import { Link, type Serving } from "../generated/kernels.js";
import { kernelsOf, runtime } from "../runtime/runtime.js";

/** Cached, because the look-up would slow the prediction of a single row. */
let serving: Serving | undefined;

/** Turns the raw outputs at `values` into predictions, in place. A binary link needs room for two per row. */
export function applyLink(link: number, values: number, rowCount: number, outputCount: number): void {
  if (link === Link.Identity) return;
  if (link !== Link.Share) {
    serving ??= kernelsOf("serving");
    serving.linkOutputs(link, values, rowCount, outputCount);
  }
  if (link >= Link.Share) runtime().kernels.pairShares(values, rowCount);
}
