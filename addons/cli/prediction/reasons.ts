// The columns that did most for each prediction: a scorecard's shortfalls in points, or else SHAP values.

import { allRows } from "../../../bindings/base/arrays.js";
import type { AsyncOptions } from "../../../bindings/base/progress.js";
import {
  type Estimator,
  type Label,
  Scorecard,
  shapValuesAsync,
  type Table,
} from "../../../bindings/index.js";
import type { OutputColumn } from "../../csv/write.js";

export interface ReasonOptions extends AsyncOptions {
  readonly top: number;
  readonly background: Table | null;
}

/** For a class, the columns that most support it. For a number, those that move it most, up or down. */
export async function reasonColumns(
  model: Estimator,
  X: Table,
  predicted: ArrayLike<Label>,
  { top, ...options }: ReasonOptions,
): Promise<OutputColumn[]> {
  const count = Math.min(top, X.names.length);
  const names = Array.from({ length: count }, () => new Array<string | null>(X.rowCount).fill(null));
  const effects = names.map(() => new Float64Array(X.rowCount).fill(Number.NaN));
  const put = (row: number, reasons: readonly (readonly [name: string, effect: number])[]): void => {
    for (const [k, reason] of reasons.slice(0, count).entries()) [names[k][row], effects[k][row]] = reason;
  };
  if (model instanceof Scorecard) {
    for (const [row, reasons] of model.reasons(X, { top }).entries()) {
      put(
        row,
        reasons.map(({ feature, shortfall }) => [feature, -shortfall]),
      );
    }
  } else {
    const isClassifier = model.task === "classification";
    for (const label of isClassifier ? new Set(Array.from(predicted)) : [null]) {
      const rows = allRows(X.rowCount).filter((row) => label === null || predicted[row] === label);
      const { values, features } = await shapValuesAsync(model, X.take(rows), { ...options, class: label });
      for (const [i, row] of rows.entries()) {
        const all = Array.from(values.row(i), (effect, j) => [features[j], effect] as const);
        const relevant = all.filter(([, effect]) => (isClassifier ? effect > 0 : effect !== 0));
        put(
          row,
          relevant.sort(([, a], [, b]) => Math.abs(b) - Math.abs(a)),
        );
      }
    }
  }
  return names.flatMap((cells, k) => [
    { name: `reason_${k + 1}`, cells },
    { name: `reason_${k + 1}_effect`, cells: effects[k] },
  ]);
}
