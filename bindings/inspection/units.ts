import type { LinkName } from "../engine/ensemble.js";

/**
 * What a model's output is measured in: the target's own unit, its logarithm, a probability, its log odds, or some
 * other raw score, such as a class's among three or more.
 */
export type OutputUnit = "target" | "log target" | "probability" | "log odds" | "score";

export const OUTPUT_UNITS: readonly OutputUnit[] = [
  "target",
  "log target",
  "probability",
  "log odds",
  "score",
];

/** The unit of a tree model's outputs before `link`. */
export function rawUnit(link: LinkName, classCount: number): OutputUnit {
  if (link === "Identity" || link === "Share") return classCount === 0 ? "target" : "probability";
  if (link === "Sigmoid" || link === "Logistic") return "log odds";
  return link === "Exp" ? "log target" : "score";
}
