// Learns how large a regressor's errors are from row to row: small boosted trees on the columns and the prediction.

import { allRows, sum } from "../../base/arrays.js";
import type { Run } from "../../base/progress.js";
import { conform } from "../../data/conform.js";
import { takeRows } from "../../data/list.js";
import type { Schema } from "../../data/schema.js";
import { Table } from "../../data/table.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import { HistGradientBoostingRegressor } from "../../models/ensembles/boosting.js";
import type { FoldRows } from "../../models/folds/cv.js";
import { spreadColumns, toSpread } from "../../predictor/decisions/intervals.js";
import type { Work } from "../../runtime/job.js";
import { type OutOfFold, predictOutOfFold } from "../validation/out-of-fold.js";
import { fitOn } from "../validation/steps.js";
import type { HeldOutErrors } from "./error-bands.js";

/** This share of the errors, the largest, is capped at the size of the next. */
const CAPPED_SHARE = 0.002;
/** Added to every target, whose mean is 1, so that no spread is 0. */
const FLOOR = 0.02;

/**
 * Fits the spread on the out-of-fold errors. In `scaled`, each error is divided by a spread that was learned without
 * its fold. Where no fold has others' errors to learn from, there is no spread, and the errors are as they were.
 */
export function* learnSpread(
  problem: EncodedProblem,
  schema: Schema,
  folds: readonly FoldRows[],
  held: OutOfFold,
  run: Run,
): Work<{ spread: HistGradientBoostingRegressor | null; scaled: HeldOutErrors }> {
  const tested = problem.take(held.rows);
  const predicted = held.values;
  const errors = (tested.y as Float64Array).map((truth, i) => truth - predicted[i]);
  const meanWeight = tested.weights ? sum(tested.weights) / errors.length : 1;
  const weights = errors.map((_, i) => (tested.weights?.[i] ?? 1) / meanWeight);
  const inner = spreadFolds(folds, held, problem.rowCount);
  if (inner.length === 0) return { spread: null, scaled: { predicted, errors, weights } };

  const model = spreadModel(errors.length);
  const columns = spreadColumns(conform(schema, tested.X), predicted);
  const sizes = tested.withTable(new Table(columns, errors.length, false), {
    target: { kind: "regression", classes: [], values: spreadTargets(errors) },
    weights: tested.weights && weights,
  });
  const { rows, values } = yield* predictOutOfFold(
    { model, problem: sizes, folds: inner, method: "predict" },
    run,
  );
  const scaled = {
    predicted: takeRows(predicted, rows),
    errors: takeRows(errors, rows).map((error, i) => error / toSpread(values[i])),
    weights: takeRows(weights, rows),
  };
  return { spread: yield* fitOn(model, sizes, run), scaled };
}

/**
 * It grows with the count of rows, as a few errors say little about where errors are large. Its log link keeps it
 * positive.
 */
function spreadModel(rowCount: number): HistGradientBoostingRegressor {
  const root = Math.sqrt(rowCount);
  return new HistGradientBoostingRegressor({
    loss: "poisson",
    maxIter: Math.min(Math.ceil(root), 100),
    maxLeafNodes: Math.min(2 + Math.floor(root / 20), 12),
    minSamplesLeaf: Math.max(Math.ceil(root / 2), 20),
    earlyStopping: false,
  });
}

/** The square roots of the absolute errors, whose mean a heavy tail hardly moves. */
function spreadTargets(errors: Float64Array): Float64Array {
  const roots = errors.map((error) => Math.sqrt(Math.abs(error)));
  const cap = roots.toSorted()[Math.floor((1 - CAPPED_SHARE) * (roots.length - 1))];
  const capped = roots.map((root) => Math.min(root, cap));
  const mean = sum(capped) / capped.length || 1;
  return capped.map((root) => root / mean + FLOOR);
}

/**
 * The same folds, as positions among the out-of-fold predictions. Each learns from the errors on its own training rows,
 * so it keeps to groups and to time. One whose training rows were never tested, as the first in time, is left out.
 */
function spreadFolds(folds: readonly FoldRows[], { rows, starts }: OutOfFold, rowCount: number): FoldRows[] {
  const positions = allRows(rows.length);
  return folds
    .map(({ train }, fold) => {
      const isTrained = new Uint8Array(rowCount);
      for (const row of train) isTrained[row] = 1;
      return {
        train: positions.filter((i) => isTrained[rows[i]]),
        test: positions.slice(starts[fold], starts[fold + 1]),
      };
    })
    .filter(({ train }) => train.length > 0);
}
