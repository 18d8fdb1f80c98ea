import { CoppiceError } from "../../base/errors.js";
import type { OptionRules } from "../../base/options.js";
import { orNull, wholeNumber } from "../../base/rules.js";
import { counted } from "../../base/text.js";
import { toSource } from "../../data/forms.js";
import type { Target } from "../../data/labels.js";
import { checkLimit, LIMITS } from "../../data/limits.js";
import { readRelations, Timeline } from "../../data/relations.js";
import type { TableInput } from "../../data/table.js";
import { type Fold, Folds } from "./folds.js";

export interface TimeSeriesSplitOptions {
  /** How many folds. Default 5. */
  nSplits?: number;
  /** How many rows are left out between a fold's training rows and its test rows. Default 0. */
  gap?: number;
  /** How many rows each fold tests. Default `null`: the number of rows divided by `nSplits` + 1. */
  testSize?: number | null;
  /** The most training rows, which are the latest. Default `null`, no limit. */
  maxTrainSize?: number | null;
}

const RULES: OptionRules<TimeSeriesSplitOptions> = {
  nSplits: [wholeNumber(2), 5],
  gap: [wholeNumber(0), 0],
  testSize: [orNull(wholeNumber(1)), null],
  maxTrainSize: [orNull(wholeNumber(1)), null],
};

/**
 * Folds that train on earlier rows and test on later ones. Rows are ordered by `time`, or else assumed to be in order.
 * Rows with equal times stay together.
 */
export class TimeSeriesSplit extends Folds<TimeSeriesSplitOptions> {
  /** @internal */
  static readonly kind = "TimeSeriesSplit";

  constructor(options?: TimeSeriesSplitOptions) {
    super(RULES, options);
  }

  split(X: TableInput, _y?: Target | null, groups?: Target | null, time?: Target | null): Fold[] {
    const { nSplits, gap, testSize, maxTrainSize } = this.options;
    const { rowCount } = toSource(X);
    const size = testSize ?? Math.floor(rowCount / (nSplits + 1));
    if (size === 0 || rowCount - gap - nSplits * size <= 0) {
      throw new CoppiceError(
        "TOO_FEW_ROWS",
        `TimeSeriesSplit cannot make ${nSplits} folds of ${counted(rowCount, "row")}. Use fewer folds, or a smaller gap or testSize.`,
      );
    }
    checkLimit("row positions", nSplits * rowCount, LIMITS.cells, "Use fewer folds.");
    const timeline = Timeline.of(rowCount, readRelations({ groups, time }, rowCount));
    return Array.from({ length: nSplits }, (_, fold) => {
      const [start, end] = [fold, fold + 1].map((k) => timeline.cutAt(rowCount - (nSplits - k) * size));
      const last = timeline.cutAt(start - gap);
      const test = timeline.rows(start, end);
      const train = timeline.rows(Math.max(last - (maxTrainSize ?? last), 0), last, test);
      if (train.length === 0 || test.length === 0) throw timeline.emptySide(this.kind, "Use fewer folds.");
      return { train: Array.from(train), test: Array.from(test) };
    });
  }
}
