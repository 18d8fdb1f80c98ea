// The one form of every tree model: a row's raw output is `baseline + Σ scale · leaf / divisor`, and a link turns
// that into predictions.

import { CoppiceError } from "../base/errors.js";
import { outputCountOf, targetKindOf } from "../data/target.js";
import { EVERY_CLASS, Link } from "../generated/kernels.js";
import { LEAF, type TreeNodes } from "./nodes.js";

export { EVERY_CLASS };

export type LinkName = keyof typeof Link;

export interface Member {
  readonly nodes: TreeNodes;
  /** The output that a leaf's value adds to, or `EVERY_CLASS`. */
  readonly output: number;
  readonly scale: number;
}

export interface Ensemble {
  readonly featureCount: number;
  readonly members: readonly Member[];
  /** One number per raw output. */
  readonly baseline: Float64Array;
  readonly divisor: number;
  readonly link: LinkName;
  /** In an imported model: the nodes' weights are sums of hessians, and their `rows` only those, rounded. */
  readonly hasCovers?: boolean;
  /** In an imported model: what 1 of raw output is in its own library's raw score, which SHAP values are given in. */
  readonly scoreUnit?: number;
}

/** False for compact trees and those from ONNX, which have no row counts, weights or impurities. Their `rows` are all 0. */
export function hasStatistics({ members }: Ensemble): boolean {
  return members[0].nodes.rows[0] > 0;
}

/** Refuses `use` to a model that Coppice grew, if it has been saved in the compact form since. */
export function requireFull(ensemble: Ensemble, use: string): Ensemble {
  if (hasStatistics(ensemble)) return ensemble;
  throw new CoppiceError(
    "UNSUPPORTED",
    `${use} needs what a compact model leaves out. Save the fitted model without compact: true.`,
  );
}

/** Whether `link` turns one raw output into the probabilities of two classes. */
export function isBinaryLink(link: LinkName): boolean {
  return Link[link] >= Link.Share;
}

/** How many numbers the link gives per row. */
export function predictionWidth(ensemble: Ensemble, link = ensemble.link): number {
  return isBinaryLink(link) ? 2 : ensemble.baseline.length;
}

/** Passes `take` what each leaf adds to each output, in the order of the nodes and with the kernels' arithmetic. */
export function forEachLeafValue(
  { nodes, output, scale }: Member,
  take: (leaf: number, output: number, value: number) => void,
): void {
  const { left, span, value, weight, leafClasses, leafWeights } = nodes;
  for (let node = 0, entry = 0; node < left.length; node++) {
    if (left[node] !== LEAF) continue;
    if (output !== EVERY_CLASS) take(node, output, scale * value[node]);
    for (const end = entry + span[node]; entry < end; entry++)
      take(node, leafClasses[entry], scale * (leafWeights[entry] / weight[node]));
  }
}

/** The mean of `trees`, which were grown for `classCount` classes, or with 0 for regression. */
export function averageOf(trees: readonly TreeNodes[], featureCount: number, classCount: number): Ensemble {
  const output = targetKindOf(classCount) === "multiclass" ? EVERY_CLASS : 0;
  return {
    featureCount,
    members: trees.map((nodes) => ({ nodes, output, scale: 1 })),
    // With one class every leaf's value, the share of a second class, is 0.
    baseline: new Float64Array(outputCountOf(classCount)).fill(Number(classCount === 1)),
    divisor: trees.length,
    link: classCount === 2 ? "Share" : "Identity",
  };
}
