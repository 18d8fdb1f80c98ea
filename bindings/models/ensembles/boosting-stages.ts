// A boosted model's predictions after each round, for the price of adding each tree once.

import type { Features } from "../../data/features.js";
import { type Ensemble, predictionWidth } from "../../engine/ensemble.js";
import { Link } from "../../generated/kernels.js";
import { applyLink } from "../../predictor/link.js";
import { predict } from "../../predictor/predict.js";
import { checkOverflow } from "../../predictor/trees.js";
import { copyIn, copyOut } from "../../runtime/memory.js";
import { withWorkspace } from "../../runtime/workspace.js";

/** Scores go through the link about this many at a time, so that linear memory need not hold them all. */
const BLOCK_CELLS = 65_536;

/** `features` must stay as they are until the last round has been taken. */
export function* stagedOutputs(ensemble: Ensemble, features: Features): Generator<Float64Array, void, void> {
  const outputCount = ensemble.baseline.length;
  const sums = new Float64Array(features.rowCount * outputCount);
  const baseline = new Float64Array(outputCount);
  for (let first = 0; first < ensemble.members.length; first += outputCount) {
    const members = ensemble.members.slice(first, first + outputCount);
    const steps = predict({ ...ensemble, members, baseline }, features, "Identity");
    for (let i = 0; i < steps.length; i++) {
      sums[i] += steps[i];
      // As in `predict`, the baseline is added last, so that the last stage has the same digits.
      steps[i] = sums[i] + ensemble.baseline[i % outputCount];
    }
    yield checkOverflow(ensemble, linked(ensemble, steps));
  }
}

function linked(ensemble: Ensemble, scores: Float64Array): Float64Array {
  const outputCount = ensemble.baseline.length;
  const rowCount = scores.length / outputCount;
  const width = predictionWidth(ensemble);
  const blockRows = Math.ceil(BLOCK_CELLS / width);
  const outputs = new Float64Array(rowCount * width);
  withWorkspace((space) => {
    const block = space.reserve(8 * blockRows * width);
    for (let start = 0; start < rowCount; start += blockRows) {
      const count = Math.min(blockRows, rowCount - start);
      copyIn(block, scores.subarray(start * outputCount, (start + count) * outputCount));
      applyLink(Link[ensemble.link], block, count, outputCount);
      outputs.set(copyOut(Float64Array, block, count * width), start * width);
    }
  });
  return outputs;
}

export function* mapStages<Stage>(
  stages: Iterable<Float64Array>,
  convert: (outputs: Float64Array) => Stage,
): Generator<Stage, void, void> {
  for (const outputs of stages) yield convert(outputs);
}
