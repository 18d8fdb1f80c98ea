import type { OptionRules } from "../base/options.js";
import { oneOf } from "../base/rules.js";
import type { Label, Target } from "../data/labels.js";
import { checkLimit, LIMITS } from "../data/limits.js";
import { Matrix } from "../data/matrix.js";
import { kernelArray } from "../runtime/kernel-array.js";
import { checkComparable, positionsIn, readLabelPairs } from "./labels.js";
import { LABELS, METRIC_RULES, type MetricOptions } from "./options.js";

export interface ConfusionOptions extends MetricOptions {
  /** The classes to show, in order. Rows with any other are left out. By default all of them, sorted. */
  labels?: readonly Label[] | null;
  /** Turns counts into shares of each true class, each predicted class or all rows. Default `null`. */
  normalize?: "true" | "pred" | "all" | null;
}

/** A row per true class and a column per predicted class, both in the order of `classes`. */
export interface ConfusionMatrix extends Matrix {
  readonly classes: readonly Label[];
}

const RULES: OptionRules<ConfusionOptions> = {
  ...METRIC_RULES,
  labels: LABELS,
  normalize: [oneOf("true", "pred", "all", null), null],
};

/**
 * Counts how often each class was predicted as each class.
 *
 * @example confusionMatrix([0, 0, 1], [0, 1, 1]).toArray(); // [[1, 1], [0, 1]]
 */
export function confusionMatrix(
  truth: Target,
  predicted: Target,
  options?: ConfusionOptions,
): ConfusionMatrix {
  const pairs = readLabelPairs("confusionMatrix", RULES, [truth, predicted, options]);
  const { classes: found, actual, predictions, labels, normalize, weights } = pairs;
  const classes = labels ?? found;
  const size = classes.length;
  checkComparable(found, "labels", classes);
  checkLimit("classes", size, LIMITS.classes, "Choose some with the option labels.");
  const counts = kernelArray(Float64Array, size * size, (into, space, kernels) => {
    const positions = space.put(Int32Array.from(positionsIn(classes, found)));
    kernels.countConfusion(
      space.put(actual),
      space.put(predictions),
      space.put(weights),
      actual.length,
      positions,
      size,
      into,
    );
  });
  if (normalize !== null) {
    const groupOf = {
      true: (cell: number) => Math.floor(cell / size),
      pred: (cell: number) => cell % size,
      all: () => 0,
    }[normalize];
    const totals = new Float64Array(size);
    for (let cell = 0; cell < counts.length; cell++) totals[groupOf(cell)] += counts[cell];
    for (let cell = 0; cell < counts.length; cell++) counts[cell] /= totals[groupOf(cell)] || 1;
  }
  return Object.assign(new Matrix(counts, [size, size]), { classes });
}
