import { allRows } from "../base/arrays.js";
import { resolveOptions } from "../base/options.js";
import { ASYNC_RULES, type AsyncOptions, Run } from "../base/progress.js";
import { checkFinite } from "../data/features.js";
import { Matrix } from "../data/matrix.js";
import { inRows } from "../data/present.js";
import { columnsOf, type TableInput } from "../data/table.js";
import type { Estimator } from "../models/base/estimator.js";
import { plainJob, runTasks } from "../models/base/fit-jobs.js";
import { fittedCopy } from "../models/base/model.js";
import { allocateResults } from "../predictor/predict.js";
import { runAsync } from "../runtime/pool-executor.js";
import { explain, SHAP_RULES, type ShapOptions, type ShapTask, type ShapValues, shapTask } from "./shap.js";

/** Each task sets its explainer up anew, so tasks are few, but enough to keep all threads busy to the end. */
const MAX_TASKS = 64;
const MIN_TASK_ROWS = 32;

export const SHAP_JOB = /* @__PURE__ */ plainJob("shap", (task: ShapTask & { taskRows: number }, index) => {
  const { data, taskRows } = task;
  const start = index * taskRows;
  const rows = allRows(data.rowCount).subarray(start, start + taskRows);
  const {
    values,
    baseValue,
    unit,
    class: label,
  } = inRows(rows, () => explain({ ...task, data: data.take(rows) }));
  return { values: values.data, baseValue, unit, label };
});

/**
 * `shapValues` on workers, with the same result. It copies its inputs before it returns. Progress counts blocks of
 * rows.
 */
export async function shapValuesAsync(
  model: Estimator,
  X: TableInput,
  options?: ShapOptions & AsyncOptions,
): Promise<ShapValues> {
  const resolved = resolveOptions<ShapOptions & AsyncOptions>(
    "shapValuesAsync",
    { ...SHAP_RULES, ...ASYNC_RULES },
    options,
  );
  const task = shapTask(model, X, resolved);
  const { data } = task;
  for (const { name, values } of columnsOf(data)) checkFinite(name, values);
  const width = data.names.length;
  const values = allocateResults(data.rowCount, width);
  const taskRows = Math.max(Math.ceil(data.rowCount / MAX_TASKS), MIN_TASK_ROWS);
  const count = Math.max(Math.ceil(data.rowCount / taskRows), 1);
  const run = new Run(false, resolved.onProgress);
  run.expect(count);
  const input = { ...task, model: fittedCopy(task.model), taskRows };
  const parts = await runAsync(runTasks(SHAP_JOB, input, count, { onDone: () => run.advance() }), resolved);
  for (const [index, part] of parts.entries()) values.set(part.values, index * taskRows * width);
  const [{ baseValue, unit, label }] = parts;
  return {
    values: new Matrix(values, [data.rowCount, width]),
    baseValue,
    unit,
    class: label,
    features: data.names,
    data,
  };
}
