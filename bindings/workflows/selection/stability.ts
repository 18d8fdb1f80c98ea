// How far the folds agree with the columns that were kept.

import { allRows, concatenate, sum } from "../../base/arrays.js";
import { Matrix } from "../../data/matrix.js";
import { takeMatrixRows } from "../../data/matrix-rows.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import { plainJob } from "../../models/base/fit-jobs.js";
import { dot } from "../../models/linear/vectors.js";
import { defaultEstimator, fittedOutputs } from "./plain-models.js";

/** Two columns are similar if the predictions from each alone correlate at least this well. */
const LEAST_CORRELATION = 0.7;
/** Enough rows to estimate that correlation to about 0.02. */
const SAMPLED_ROWS = 1_000;

/** A column, and the share of the folds that chose it. */
export interface ChosenShare {
  readonly feature: string;
  readonly share: number;
}

export interface FeatureStability extends ChosenShare {
  /** For a kept column, the similar ones that folds chose in its place, the most frequent first. */
  readonly standIns: readonly ChosenShare[];
}

interface StabilityInput {
  readonly problem: EncodedProblem;
  /** Every column, the kept ones first. */
  readonly order: Int32Array;
  readonly foldOrders: readonly Int32Array[];
  readonly count: number;
}

export const STABILITY_JOB = /* @__PURE__ */ plainJob(
  "stability",
  ({ problem, order, foldOrders, count }: StabilityInput): FeatureStability[] => {
    const { names } = problem.X;
    const [kept, ...choices] = [order, ...foldOrders].map((each) => Array.from(each.subarray(0, count)));
    const similarity = similarityIn(problem);

    function standInsOf(column: number): ChosenShare[] {
      const found = choices.flatMap((chosen) => {
        const others = chosen.includes(column) ? [] : chosen.filter((j) => !kept.includes(j));
        const similarities = others.map((j) => similarity(column, j));
        const best = Math.max(...similarities);
        return best >= LEAST_CORRELATION ? [others[similarities.indexOf(best)]] : [];
      });
      return Array.from(new Set(found), (j) => ({
        feature: names[j],
        share: found.filter((each) => each === j).length / choices.length,
      })).sort((a, b) => b.share - a.share);
    }

    return Array.from(order, (j, position) => ({
      feature: names[j],
      share: choices.filter((chosen) => chosen.includes(j)).length / choices.length,
      standIns: position < count ? standInsOf(j) : [],
    }));
  },
);

/** How well two columns' own linear models correlate, from 0 to 1. That compares text with numbers too. */
function similarityIn(problem: EncodedProblem): (a: number, b: number) => number {
  const { rowCount } = problem;
  const sampleSize = Math.min(rowCount, SAMPLED_ROWS);
  const rows = allRows(sampleSize).map((i) => Math.floor((i * rowCount) / sampleSize));
  const directions = new Map<number, Float64Array>();

  function directionOf(column: number): Float64Array {
    const known = directions.get(column);
    if (known) return known;
    const outputs = fittedOutputs(defaultEstimator(problem.task), problem, [column]);
    const matrix = takeMatrixRows(new Matrix(outputs, [rowCount, outputs.length / rowCount]), rows);
    const centred = concatenate(
      Array.from({ length: matrix.shape[1] }, (_, k) => {
        const values = matrix.column(k);
        const mean = sum(values) / sampleSize;
        return values.map((value) => value - mean);
      }),
    );
    const length = Math.sqrt(dot(centred, centred)) || 1;
    const direction = centred.map((value) => value / length);
    directions.set(column, direction);
    return direction;
  }

  return (a, b) => Math.abs(dot(directionOf(a), directionOf(b)));
}
