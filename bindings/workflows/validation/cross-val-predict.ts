import { allRows } from "../../base/arrays.js";
import { CoppiceError } from "../../base/errors.js";
import { check, type OptionRules, type Resolved, resolveOptions } from "../../base/options.js";
import { ASYNC_RULES, type AsyncOptions, Run } from "../../base/progress.js";
import { oneOf } from "../../base/rules.js";
import type { Label, Target } from "../../data/labels.js";
import { toList } from "../../data/list.js";
import { Matrix, Probabilities } from "../../data/matrix.js";
import { takeMatrixRows } from "../../data/matrix-rows.js";
import type { TableInput } from "../../data/table.js";
import { readWeights } from "../../data/weights.js";
import { EncodedProblem } from "../../engine/encoded-problem.js";
import { readProblem } from "../../engine/problem.js";
import { GROUPED_FIT_RULES } from "../../models/base/fit-options.js";
import { CV, type FoldRows, foldsOf } from "../../models/folds/cv.js";
import { runHere } from "../../runtime/inline-executor.js";
import type { Work } from "../../runtime/job.js";
import { runAsync } from "../../runtime/pool-executor.js";
import type { CrossValOptions } from "./cross-validation.js";
import { type PredictMethod, predictOutOfFold } from "./out-of-fold.js";
import { type AnyEstimator, anEstimator, taskOf } from "./parts.js";
import type { PredictedLabel } from "./workflow.js";

export interface CrossValPredictOptions<Method extends PredictMethod = PredictMethod>
  extends Omit<CrossValOptions, "scoring"> {
  /** `"predict_proba"` gives each class's probability. Default `"predict"`. */
  method?: Method;
}

/** What the model's `predict` or `predictProba` gives. */
export type CrossValPrediction<
  E extends AnyEstimator,
  Method extends PredictMethod,
> = Method extends "predict_proba" ? Probabilities<PredictedLabel<E>> : ReturnType<E["predict"]>;

function rules(): OptionRules<CrossValPredictOptions> {
  return { cv: CV, method: [oneOf("predict", "predict_proba"), "predict"], ...GROUPED_FIT_RULES };
}

/**
 * Predicts each row with a clone of `model` that was fitted on the other folds. The folds must test every row once. A
 * row of weight 0 gets `NaN`, or `null` in place of a label. A metric that is given the same weights skips that row.
 *
 * @example rocCurve(y, crossValPredict(new RandomForestClassifier(), X, y, { method: "predict_proba" }));
 */
export function crossValPredict<E extends AnyEstimator, Method extends PredictMethod = "predict">(
  model: E,
  X: TableInput,
  y: Target,
  options?: CrossValPredictOptions<Method>,
): CrossValPrediction<E, Method> {
  const resolved = resolveOptions("crossValPredict", rules(), options);
  return runPredictions(model, X, y, resolved, new Run(true), runHere) as CrossValPrediction<E, Method>;
}

/** `crossValPredict` without blocking, with the same result. It copies its inputs before it returns. */
export async function crossValPredictAsync<E extends AnyEstimator, Method extends PredictMethod = "predict">(
  model: E,
  X: TableInput,
  y: Target,
  options?: CrossValPredictOptions<Method> & AsyncOptions,
): Promise<CrossValPrediction<E, Method>> {
  const resolved = resolveOptions<CrossValPredictOptions & AsyncOptions>(
    "crossValPredictAsync",
    { ...rules(), ...ASYNC_RULES },
    options,
  );
  return runPredictions(model, X, y, resolved, new Run(false, resolved.onProgress), (steps) =>
    runAsync(steps, resolved),
  ) as Promise<CrossValPrediction<E, Method>>;
}

function runPredictions(
  model: AnyEstimator,
  X: TableInput,
  y: Target,
  options: Resolved<CrossValPredictOptions>,
  run: Run,
  complete: (steps: Work<unknown>) => unknown,
): unknown {
  check("crossValPredict", "model", anEstimator(), model);
  const { method } = options;
  const cells = options.sampleWeight && toList(options.sampleWeight, "sampleWeight", "INVALID_WEIGHT");
  const sampleWeight = cells && readWeights(cells, cells.length);
  return readProblem(X, y, { ...options, sampleWeight }, (given) => {
    const problem = EncodedProblem.from(given, taskOf(model, null));
    if (method === "predict_proba" && problem.task === "regression") {
      throw new CoppiceError(
        "INVALID_OPTION",
        'crossValPredict: method is "predict_proba", but the model predicts numbers. Drop method.',
      );
    }
    const folds = foldsOf(problem, options.cv);
    checkPartition(folds, problem.rowCount);
    run.expect(folds.length);

    function* steps(): Work<unknown> {
      const { rows, values } = yield* predictOutOfFold({ model, problem, folds, method }, run);
      const { classes } = problem.target;
      const rowCount = sampleWeight?.length ?? problem.rowCount;
      const places = allRows(rowCount).filter((row) => sampleWeight?.[row] !== 0);
      const sources = new Int32Array(rowCount).fill(-1);
      for (let i = 0; i < rows.length; i++) sources[places[rows[i]]] = i;
      const placed = takeMatrixRows(
        new Matrix(values, [rows.length, values.length / rows.length]),
        sources,
      ).data;
      if (problem.task === "regression") return placed;
      if (method === "predict_proba") return new Probabilities(placed, classes);
      return Array.from(placed, (k): Label | null => classes[k] ?? null);
    }
    return complete(steps());
  });
}

function checkPartition(folds: readonly FoldRows[], rowCount: number): void {
  const tests = new Int32Array(rowCount);
  for (const { test } of folds) for (const row of test) tests[row]++;
  const row = tests.findIndex((count) => count !== 1);
  if (row < 0) return;
  throw new CoppiceError(
    "INVALID_OPTION",
    `crossValPredict needs folds that test every row once, but row ${row} is in ${tests[row] || "no"} test folds. ` +
      "Folds in time never test the earliest rows: use crossValScore with them.",
  );
}
