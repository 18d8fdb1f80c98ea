import { Link } from "../generated/kernels.js";
import { kernelsOf, runtime } from "../runtime/runtime.js";

/** Turns the raw outputs at `values` into predictions, in place. There is room for those. */
export function applyLink(link: number, values: number, rowCount: number, outputCount: number): void {
  if (link === Link.Identity) return;
  if (link !== Link.Share) kernelsOf("serving").linkOutputs(link, values, rowCount, outputCount);
  if (link >= Link.Share) runtime().kernels.pairShares(values, rowCount);
}
