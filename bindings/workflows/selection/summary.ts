// Turns the scores of the folds, or of one validation set, into the curve's.

import { classTotals } from "../../data/labels.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import { foldsOf } from "../../models/folds/cv.js";
import { meanAndVariance } from "../validation/cross-validation.js";
import type { CurvePoint } from "./curve.js";

/** Validation rows are left out in this many parts to find a score's standard error. */
const JACKKNIFE_PARTS = 5;

/** One fold's scores, by step of the curve. */
export interface FoldScores {
  readonly baseline: number;
  readonly chance: number | null;
  readonly train: number[];
  /** On the held-out rows, and then on each of any subsets of them. */
  readonly held: number[][];
}

type Scores = Pick<CurvePoint, "trainScore" | "validationScore" | "standardError">;

export interface Summary {
  readonly baselineScore: number;
  readonly chanceScore: number | null;
  readonly scores: Scores[];
}

export function summariseFolds(folds: readonly FoldScores[]): Summary {
  const scores = folds[0].train.map((_, step) => {
    const { mean, variance } = meanAndVariance(folds.map(({ held }) => held[step][0]));
    const trainScore = meanAndVariance(folds.map(({ train }) => train[step])).mean;
    return {
      trainScore,
      validationScore: mean,
      standardError: Math.sqrt(variance / Math.max(folds.length - 1, 1)),
    };
  });
  const chances = folds.flatMap(({ chance }) => chance ?? []);
  return {
    baselineScore: meanAndVariance(folds.map(({ baseline }) => baseline)).mean,
    chanceScore: chances.length > 0 ? meanAndVariance(chances).mean : null,
    scores,
  };
}

export function summariseJackknife({ baseline, chance, train, held }: FoldScores): Summary {
  const scores = held.map(([validationScore, ...partial], step) => ({
    trainScore: train[step],
    validationScore,
    standardError:
      partial.length > 0 ? Math.sqrt(meanAndVariance(partial).variance * (partial.length - 1)) : 0,
  }));
  return { baselineScore: baseline, chanceScore: chance, scores };
}

/** The rows without each of a few parts in turn. Empty if there are too few rows to leave any out. */
export function jackknife(problem: EncodedProblem, randomState: number): Int32Array[] {
  const { target } = problem;
  if (problem.rowCount < 2 * JACKKNIFE_PARTS) return [];
  if (target.kind !== "regression") {
    if (classTotals(target.indices, target.classes.length, null).filter((count) => count > 1).length < 2)
      return [];
  }
  return foldsOf(problem, JACKKNIFE_PARTS, randomState).map(({ train }) => train);
}
