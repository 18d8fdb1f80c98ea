import { servingKernels } from "../runtime/serving.js";
import type { LinkName } from "./ensemble.js";

/** `link`, ready for prediction. The exponential is not among the essentials, as its table would add 2 kB to every bundle. */
export function prepareLink(link: LinkName): LinkName {
  if (link !== "Identity" && link !== "Share") servingKernels();
  return link;
}
