import type { Matrix } from "../../data/matrix.js";

/** Learns the curve of class `k` from held-out probabilities. `indices` holds each row's true class. */
export type CurveLearner<Curve extends object = object> = (
  probabilities: Matrix,
  k: number,
  indices: Int32Array,
  weights: Float64Array,
) => Curve;
