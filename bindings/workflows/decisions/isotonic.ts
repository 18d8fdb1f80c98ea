// Isotonic calibration: the non-decreasing curve of least squared error on the held-out rows.

import { countByThreshold } from "../../metrics/thresholds.js";
import type { Isotonic } from "../../predictor/decisions/curves.js";
import { withExtras } from "../../runtime/extras.js";
import { copyOut } from "../../runtime/memory.js";
import type { CurveLearner } from "./curve-learner.js";

export const learnIsotonic: CurveLearner<Isotonic> = (probabilities, k, indices, weights) => {
  const { thresholds, truePositives, falsePositives } = countByThreshold(
    probabilities.column(k),
    indices,
    k,
    weights,
  );
  return withExtras((space, kernels) => {
    const size = thresholds.length;
    const [endsAt, sharesAt] = [space.reserve(4 * size), space.reserve(8 * size)];
    const count = kernels.poolViolators(
      space.put(truePositives),
      space.put(falsePositives),
      size,
      endsAt,
      sharesAt,
    );
    const [ends, shares] = [copyOut(Int32Array, endsAt, count), copyOut(Float64Array, sharesAt, count)];
    // Each block of pooled thresholds gives two knots of one height: its first and its last.
    const corners = Array.from(ends).flatMap((end, block) => [ends[block - 1] ?? 0, end - 1]);
    return {
      knots: Float64Array.from(corners, (i) => thresholds[i]).reverse(),
      heights: Float64Array.from(corners, (_, corner) => shares[corner >> 1]).reverse(),
    };
  });
};
