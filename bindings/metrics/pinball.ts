import { type OptionRules, resolveOptions } from "../base/options.js";
import { numberFrom } from "../base/rules.js";
import type { Target } from "../data/labels.js";
import { ErrorKind } from "../generated/kernels.js";
import { METRIC_RULES, type MetricOptions } from "./options.js";
import { meanError, readNumberPairs } from "./regression.js";

export interface PinballOptions extends MetricOptions {
  /** The quantile that the predictions aim at. Default 0.5. */
  alpha?: number;
}

const RULES: OptionRules<PinballOptions> = { ...METRIC_RULES, alpha: [numberFrom(0, 1), 0.5] };

/**
 * The loss for predictions of the quantile `alpha`. Each unit too low costs `alpha`, and each unit too high 1 −
 * `alpha`.
 *
 * @example meanPinballLoss([10], [6], { alpha: 0.75 }); // 3
 */
export function meanPinballLoss(truth: Target, predicted: Target, options?: PinballOptions): number {
  const { alpha, sampleWeight } = resolveOptions("meanPinballLoss", RULES, options);
  const pairs = readNumberPairs("meanPinballLoss", truth, predicted, { sampleWeight });
  return meanError(pairs, ErrorKind.Pinball, alpha);
}
