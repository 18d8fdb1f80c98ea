import { TreeBinner } from "coppice";
import { times } from "../support/random.js";

export const STEPS = [times(8, (i) => i + 1), [0, 0, 1, 1, 20, 20, 30, 30]];

/** The options under which the cuts are those of a plain decision tree. */
export const AS_A_TREE = { minBinShare: 0, monotonic: null };

export const learn = (options, x, y, sampleWeight?) => new TreeBinner(options).fit(x, y, { sampleWeight });
export const cutsOf = (...args) => Array.from(learn(...args).cuts);
export const field = (binner, name) => binner.bins.map((bin) => bin[name]);

/** How often a list of means changes direction. */
export function turnsOf(means) {
  const steps = means
    .slice(1)
    .map((mean, i) => Math.sign(mean - means[i]))
    .filter(Boolean);
  return steps.filter((step, i) => i > 0 && step !== steps[i - 1]).length;
}
