// Checks that a plot was given the model or result that it draws.

import { CoppiceError } from "../../bindings/base/errors.js";
import { type Rule, rule } from "../../bindings/base/rules.js";
import { show } from "../../bindings/base/text.js";
import { isList } from "../../bindings/data/list.js";
import { innerModelHint } from "../../bindings/models/base/estimator.js";

/** The error for a first argument that is not what `owner` draws. */
export function notDrawable(owner: string, expected: string, value: unknown): CoppiceError {
  return new CoppiceError(
    "INVALID_INPUT",
    `${owner} takes ${expected}, but got ${show(value)}.${innerModelHint(value)}`,
  );
}

/** An array or a typed array, as a result has them before and after a trip through a worker. */
export const aNumberList: Rule<ArrayLike<number>> = rule(
  "a list of finite numbers",
  (value) => isList(value) && Array.from(value).every(Number.isFinite),
);

/** Whether `value` has these fields, whatever else it has. */
export function hasFields<T>(value: unknown, fields: { [K in keyof T]: Rule<T[K]> }): value is T {
  return (
    typeof value === "object" &&
    value !== null &&
    Object.entries<Rule<unknown>>(fields).every(([key, each]) => each.accepts(Reflect.get(value, key)))
  );
}
