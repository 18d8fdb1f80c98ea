import { sum } from "../base/arrays.js";
import { CoppiceError } from "../base/errors.js";
import { type OptionRules, type Resolved, resolveOptions } from "../base/options.js";
import { orNull, rule } from "../base/rules.js";
import { aLabel, isLabel, type Label } from "../data/labels.js";
import { readWeights, SAMPLE_WEIGHT, type Weights } from "../data/weights.js";

export interface MetricOptions {
  /** How much each row counts. */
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

/** A metric's options, with `sampleWeight` read into one weight per row. */
export function metricOptions<Options extends MetricOptions>(
  metric: string,
  rules: OptionRules<Options>,
  options: Options | undefined,
  rowCount: number,
): Resolved<Options> & { weights: Float64Array } {
  const resolved = resolveOptions(metric, rules, options);
  if (rowCount === 0) throw new CoppiceError("TOO_FEW_ROWS", `${metric} got no rows. Pass at least one.`);
  const weights = readWeights(resolved.sampleWeight, rowCount) ?? new Float64Array(rowCount).fill(1);
  return { ...resolved, weights };
}

/** One weight per row, for a metric whose only option is `sampleWeight`. */
export function metricWeights(
  metric: string,
  options: MetricOptions | undefined,
  rowCount: number,
): Float64Array {
  return metricOptions(metric, METRIC_RULES, options, rowCount).weights;
}

export function weightedMean(values: Float64Array, weights: Float64Array): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i] * weights[i];
  return total / sum(weights);
}
