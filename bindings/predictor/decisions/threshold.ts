// What a fitted `TunedThresholdClassifierCV` does with its estimator's probabilities.

import { aFiniteNumber, numberFrom, oneOf, orNull } from "../../base/rules.js";
import type { Label } from "../../data/labels.js";
import type { SavedState } from "../../persistence/snapshot.js";

export interface ThresholdChoice {
  readonly threshold: number;
  /** `null` for a single fold, which has no other to be judged on. */
  readonly score: number | null;
}

export interface TunedThreshold extends ThresholdChoice {
  /** The position of the positive class. */
  readonly positive: number;
}

/** The labels that `threshold` gives to rows with these probabilities of the class at `positive`. */
export function labelsAt(
  threshold: number,
  scores: Float64Array,
  classes: readonly Label[],
  positive: number,
): Label[] {
  return Array.from(scores, (score) => classes[score >= threshold ? positive : 1 - positive]);
}

export function loadThreshold(saved: SavedState, classCount: number): TunedThreshold {
  saved.require(classCount === 2, "it needs two classes");
  return {
    // A threshold that no row is to reach may lie just above 1.
    threshold: saved.get("threshold", numberFrom(0, 1.001)),
    score: saved.get("score", orNull(aFiniteNumber)),
    positive: saved.get("positive", oneOf(0, 1)),
  };
}
