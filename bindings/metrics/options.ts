import { CoppiceError } from "../base/errors.js";
import { resolveOptions } from "../base/options.js";
import { readWeights, SAMPLE_WEIGHT, type Weights } from "../data/weights.js";

export interface MetricOptions {
  /** How much each row counts. */
  sampleWeight?: Weights | null;
}

/** One weight per row, for a metric whose only option is `sampleWeight`. */
export function metricWeights(
  metric: string,
  options: MetricOptions | undefined,
  rowCount: number,
): Float64Array {
  const { sampleWeight } = resolveOptions<MetricOptions>(metric, { sampleWeight: SAMPLE_WEIGHT }, options);
  if (rowCount === 0) throw new CoppiceError("TOO_FEW_ROWS", `${metric} got no rows. Pass at least one.`);
  return readWeights(sampleWeight, rowCount) ?? new Float64Array(rowCount).fill(1);
}
