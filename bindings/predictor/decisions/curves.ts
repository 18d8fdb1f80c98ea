// The curves that map a model's probability of a class to the true one. A curve is plain data, and is saved as it is.

import { isAscending } from "../../base/arrays.js";
import { aFiniteNumber, oneOf } from "../../base/rules.js";
import type { Matrix } from "../../data/matrix.js";
import { finiteNumbers, type SavedState } from "../../persistence/snapshot.js";
import { copyOut } from "../../runtime/memory.js";
import { servingKernels } from "../../runtime/serving.js";
import { type Workspace, withWorkspace } from "../../runtime/workspace.js";

export interface CurveKind<Curve extends object = object> {
  /** Each row's calibrated probability of class `k`. */
  apply(curve: Curve, probabilities: Matrix, k: number): Float64Array;
  load(saved: SavedState): Curve;
}

export const SCALES = ["log odds", "probability"] as const;

export interface Sigmoid {
  /** What the curve reads. Class weights shift log odds, but votes of exactly 0 or 1 have none. */
  readonly scale: (typeof SCALES)[number];
  readonly slope: number;
  readonly intercept: number;
}

/** The corners of the line: the lowest and the highest score of each flat piece. */
export interface Isotonic {
  readonly knots: Float64Array;
  readonly heights: Float64Array;
}

export const SIGMOID: CurveKind<Sigmoid> = {
  apply(curve, probabilities, k) {
    const sides = bothSides(curve, scoresOf(probabilities, k, curve.scale));
    return new Float64Array(sides.length / 2).map((_, row) => sides[2 * row + 1]);
  },

  load: (saved: SavedState) => ({
    scale: saved.get("scale", oneOf(...SCALES)),
    slope: saved.get("slope", aFiniteNumber),
    intercept: saved.get("intercept", aFiniteNumber),
  }),
};

export const ISOTONIC: CurveKind<Isotonic> = {
  apply({ knots, heights }, probabilities, k) {
    const [rowCount] = probabilities.shape;
    return withWorkspace((space) => {
      const values = space.put(probabilities.column(k));
      servingKernels().interpolate(values, rowCount, space.put(knots), space.put(heights), knots.length);
      return copyOut(Float64Array, values, rowCount);
    });
  },

  load(saved) {
    const knots = saved.get("knots", finiteNumbers());
    const heights = saved.get("heights", finiteNumbers(knots.length));
    saved.require(
      [knots, heights].every(isAscending) &&
        knots[0] >= 0 &&
        heights[0] >= 0 &&
        heights[knots.length - 1] <= 1,
      "its calibration is no rising line of probabilities",
    );
    return { knots, heights };
  },
};

export function scoresOf(probabilities: Matrix, k: number, scale: Sigmoid["scale"]): Float64Array {
  if (scale === "probability") return probabilities.column(k);
  const [rowCount, classCount] = probabilities.shape;
  return computed(rowCount, (into, space) =>
    servingKernels().logOddsOfClass(space.put(probabilities.data), rowCount, classCount, k, into),
  );
}

/** The curve's probabilities, [row][no, yes]. */
export function bothSides({ slope, intercept }: Sigmoid, scores: Float64Array): Float64Array {
  const logOdds = scores.map((score) => slope * score + intercept);
  return computed(2 * scores.length, (into, space) =>
    servingKernels().softmaxRows(space.put(logOdds), scores.length, 2, into),
  );
}

/** The `count` numbers that a kernel writes at the address `into`. */
function computed(count: number, write: (into: number, space: Workspace) => void): Float64Array {
  return withWorkspace((space) => {
    const into = space.zeros(Float64Array, count);
    write(into, space);
    return copyOut(Float64Array, into, count);
  });
}
