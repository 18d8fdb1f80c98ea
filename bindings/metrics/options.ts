import { allRows, sum } from "../base/arrays.js";
import { CoppiceError } from "../base/errors.js";
import { type OptionRules, type Resolved, resolveOptions } from "../base/options.js";
import { orNull, rule } from "../base/rules.js";
import type { Cell } from "../data/column.js";
import { aLabel, isLabel, type Label, type Target } from "../data/labels.js";
import { toList } from "../data/list.js";
import { Matrix, scoredClassOf, withScoredClass } from "../data/matrix.js";
import { takeMatrixRows } from "../data/matrix-rows.js";
import { PresentRows } from "../data/present.js";
import { SAMPLE_WEIGHT, type Weights } from "../data/weights.js";

export interface MetricOptions {
  /** How much each row counts. A row of weight 0 is ignored. */
  sampleWeight?: Weights | null;
}

export const METRIC_RULES: OptionRules<MetricOptions> = { sampleWeight: SAMPLE_WEIGHT };

export const POS_LABEL = [orNull(aLabel), null] as const;

export const LABELS = [
  orNull(
    rule<readonly Label[]>(
      "an array of distinct labels",
      (value) =>
        Array.isArray(value) &&
        value.length > 0 &&
        new Set(value).size === value.length &&
        Array.from(value).every(isLabel),
    ),
  ),
  null,
] as const;

/** A metric's options, with `sampleWeight` read into one positive weight per row. */
export type WeightedOptions<Options> = Resolved<Options> & { weights: Float64Array };

/** Checks a metric's options, and calls `measure` with the rows that have weight. */
export function withScoredRows<Options extends MetricOptions, Predicted, Result>(
  metric: string,
  rules: OptionRules<Options>,
  [truth, predicted, options]: [Target, Predicted, Options | undefined],
  measure: (truth: ArrayLike<Cell>, predicted: Predicted, options: WeightedOptions<Options>) => Result,
): Result {
  const cells = toList(truth, "truth", "INVALID_TARGET") as ArrayLike<Cell>;
  const resolved = resolveOptions(metric, rules, options);
  if (cells.length === 0) throw new CoppiceError("TOO_FEW_ROWS", `${metric} got no rows. Pass at least one.`);
  const present = new PresentRows(resolved.sampleWeight, cells.length);
  const weights = present.weights ?? new Float64Array(cells.length).fill(1);
  const kept = weights.length < cells.length ? (takePredictions(present, predicted) as Predicted) : predicted;
  return present.run(() => measure(present.ofList(cells, "truth"), kept, { ...resolved, weights }));
}

/** Probabilities keep their classes. */
function takePredictions(present: PresentRows, predicted: unknown): unknown {
  if (!(predicted instanceof Matrix)) {
    const [taken, scored] = [present.ofList(predicted, "predicted"), scoredClassOf(predicted)];
    return scored ? withScoredClass(taken as object, scored) : taken;
  }
  return takeMatrixRows(predicted, present.ofList(allRows(predicted.shape[0]), "scores"));
}

export function weightedMean(values: Float64Array, weights: Float64Array): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i] * weights[i];
  return total / sum(weights);
}
