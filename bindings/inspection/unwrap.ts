// Looks through pipelines, searches and selectors to the model that makes their predictions.

import { allRows } from "../base/arrays.js";
import { CoppiceError } from "../base/errors.js";
import { show } from "../base/text.js";
import { takeRows } from "../data/list.js";
import { Table, type TableInput } from "../data/table.js";
import { isBuiltIn } from "../models/base/component.js";
import { type Estimator, INNER, type Inner, isEstimator, type TableModel } from "../models/base/estimator.js";

/** What `DateFeatures` and `SimpleImputer` put after the name of a column, for one that they derive from it. */
const SUFFIX = /(_[a-z]+| missing)$/i;

export interface Unwrapped {
  readonly estimator: object;
  /** `X` as that model takes it. */
  prepare(X: TableInput): TableInput;
  /** Whether each of its columns comes from one column of `X`. A user's own step may mix them. */
  readonly isColumnwise: boolean;
}

type Step = TableModel & { transform(X: TableInput): Table };

function innerOf(model: object): Inner | null | undefined {
  return isEstimator(model) ? (model as { [INNER]?: Inner | null })[INNER] : null;
}

export function unwrap(model: object): Unwrapped {
  const inner = innerOf(model);
  if (!inner) return { estimator: model, prepare: (X) => X, isColumnwise: true };
  const { estimator, prepare, isColumnwise } = unwrap(inner.estimator);
  return {
    estimator,
    prepare: (X) => prepare(inner.prepare(X)),
    isColumnwise: isColumnwise && inner.transformers.every(isBuiltIn),
  };
}

/**
 * For each column of the last model in a columnwise `model`, the position of the one in `X` that it comes from. Names
 * are matched one step at a time, since each step numbers columns without names anew.
 */
export function sourceColumns(model: Estimator, X: Table): Int32Array {
  const inner = innerOf(model);
  let sources = allRows(model.featureNamesIn.length);
  if (!inner) return sources;
  const estimator = inner.estimator as Estimator;
  let table = X.take([]);
  for (const step of inner.transformers as Step[]) {
    table = step.transform(table);
    sources = takeRows(sources, matchNames(table.names, step.featureNamesIn));
  }
  if (inner.transformers.length === 0) sources = matchNames(estimator.featureNamesIn, model.featureNamesIn);
  return takeRows(sources, sourceColumns(estimator, Table.from(inner.prepare(X.take([])))));
}

function matchNames(outputs: readonly string[], inputs: readonly string[]): Int32Array {
  const positions = new Map(inputs.map((name, j) => [name, j]));
  function find(name: string): number {
    if (positions.has(name)) return positions.get(name) as number;
    if (SUFFIX.test(name)) return find(name.replace(SUFFIX, ""));
    throw new CoppiceError(
      "UNSUPPORTED",
      `No column of X leads to ${show(name)}. Explain the last step by itself.`,
    );
  }
  return Int32Array.from(outputs, find);
}
