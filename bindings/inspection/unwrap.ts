// Looks through pipelines, searches and selectors to the model that makes their predictions.

import { CoppiceError } from "../base/errors.js";
import { show } from "../base/text.js";
import type { TableInput } from "../data/table.js";
import { isBuiltIn } from "../models/base/component.js";
import { INNER, type Inner, isEstimator } from "../models/base/estimator.js";

/** What `DateFeatures` and `SimpleImputer` put after the name of a column, for one that they derive from it. */
const SUFFIX = /(_[a-z]+| missing)$/i;

export interface Unwrapped {
  readonly estimator: object;
  /** `X` as that model takes it. */
  prepare(X: TableInput): TableInput;
  /** Whether each of its columns comes from one column of `X`. A user's own step may mix them. */
  readonly isColumnwise: boolean;
}

export function unwrap(model: object): Unwrapped {
  const inner = isEstimator(model) ? (model as { [INNER]?: Inner | null })[INNER] : null;
  if (!inner) return { estimator: model, prepare: (X) => X, isColumnwise: true };
  const { estimator, prepare, isColumnwise } = unwrap(inner.estimator);
  return {
    estimator,
    prepare: (X) => prepare(inner.prepare(X)),
    isColumnwise: isColumnwise && inner.transformers.every(isBuiltIn),
  };
}

/** For each column that Coppice's own steps gave, the position of the one in `inputs` that it comes from. */
export function sourceColumns(outputs: readonly string[], inputs: readonly string[]): Int32Array {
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
