// What a model declares about scoring itself, so that nothing is scored on a synthetic relative of its training rows.

import type { Label } from "../../data/labels.js";

/** The key of a model's `SelfScoring`, or of `null` if it scores none of the rows that it is fitted on. */
export const SELF_SCORING = Symbol("coppice.selfScoring");

/** How many rows of each class a fit is given. */
export interface ClassSizes {
  readonly classes: readonly Label[];
  readonly sizes: readonly number[];
}

export interface HoldOut {
  readonly share: number;
  readonly randomState: number;
}

export interface SelfScoring {
  /** What does the scoring, as an error names it: "the folds". */
  readonly by: string;
  /** How to do without it. */
  readonly remedy: string;
  /** Present if `fit` takes the option `validation`. It says what a fit without that option would hold out. */
  holdOut?(rows: ClassSizes): HoldOut | null;
}
