// What XGBoost's Python package adds to a file: early stopping's result, and notes of the wrappers for scikit-learn.

import { aString, isPlainObject, numberWhere, type Rule, wholeNumber } from "../../../bindings/base/rules.js";
import type { Label } from "../../../bindings/data/labels.js";
import type { Task } from "../../../bindings/data/task.js";
import { distinctLabels } from "../../../bindings/models/imported/options.js";
import { XGBOOST } from "../format.js";
import { parseJson } from "../json.js";
import { Part } from "./part.js";

export const aFloat32 = numberWhere("a number that float32 can hold", (value) =>
  Number.isFinite(Math.fround(value)),
);

export interface Attributes {
  /** The number of rounds up to and including the best. */
  readonly bestRounds?: number;
  readonly task?: Task;
  /** This and the fields below are saved only before version 2. */
  readonly classes?: readonly Label[];
  readonly missing?: number;
  readonly parallelTrees?: number;
}

export function readAttributes(learner: Part): Attributes {
  const attributes = learner.has("attributes") ? learner.part("attributes") : new Part({}, "attributes");
  const wrapper = parseJson(attributes.get("scikit_learn", aString, "{}"), XGBOOST);
  const noted = <T>(key: string, rule: Rule<T>): T | undefined => {
    const value = isPlainObject(wrapper) ? wrapper[key] : undefined;
    return rule.accepts(value) ? value : undefined;
  };
  const kind = noted("_estimator_type", aString) ?? noted("type", aString) ?? "";
  // Iterations count from 0, so -1 gives no rounds, which stands for "not saved".
  const bestRounds = attributes.parameter("best_iteration", wholeNumber(-1), -1) + 1 || undefined;
  const bestTrees = attributes.parameter("best_ntree_limit", wholeNumber(0), 0);
  return {
    bestRounds,
    task: /classifier/i.test(kind) ? "classification" : /regressor/i.test(kind) ? "regression" : undefined,
    classes: noted("classes_", distinctLabels),
    missing: noted("missing", aFloat32),
    parallelTrees:
      bestRounds && bestTrees
        ? Math.ceil(bestTrees / bestRounds)
        : noted("num_parallel_tree", wholeNumber(1)),
  };
}
