// Rules for what a worker is sent. Kernels check no bounds, and a worker's tasks share one memory, so a bad input could
// otherwise spoil another caller's fit.

import { CoppiceError } from "../../../bindings/base/errors.js";
import { type Rule, rule } from "../../../bindings/base/rules.js";

export function demand(holds: boolean, what: string): asserts holds {
  if (!holds)
    throw new CoppiceError("INVALID_INPUT", `A worker refused a task, because ${what} is not valid.`);
}

/** The rules of a model's options, without their defaults. */
export function rulesOf(
  declared: Readonly<Record<string, readonly [Rule<unknown>, unknown]>>,
): Record<string, Rule<unknown>> {
  return Object.fromEntries(Object.entries(declared).map(([name, [each]]) => [name, each]));
}

/** Checks the named fields of `value`, in order. It may have others, which then reach no kernel. */
export function checkFields<T>(what: string, value: T, rules: { [K in keyof T]?: Rule<unknown> }): void {
  demand(typeof value === "object" && value !== null, what);
  for (const [name, each] of Object.entries(rules) as [string, Rule<unknown>][])
    demand(each.accepts((value as Record<string, unknown>)[name]), `"${name}" of ${what}`);
}

/** An array of numbers that all pass `test`. A `length` of `null` allows any length. */
export function numbers<T extends Float64Array | Int32Array>(
  type: new (length: number) => T,
  length: number | null,
  test: (value: number) => boolean,
): Rule<T> {
  return rule("an array of numbers", (value) => {
    if (!(value instanceof type) || value.length !== (length ?? value.length)) return false;
    for (let i = 0; i < value.length; i++) if (!test(value[i])) return false;
    return true;
  });
}

export function isIndexBelow(count: number): (value: number) => boolean {
  return (value) => Number.isInteger(value) && value >= 0 && value < count;
}

export function rowsBelow(rowCount: number): Rule<Int32Array> {
  return numbers(Int32Array, null, isIndexBelow(rowCount));
}

export function listOf(length: number): Rule<readonly unknown[]> {
  return rule("a list", (value) => Array.isArray(value) && value.length === length);
}
