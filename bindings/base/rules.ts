// Rules describe the values that an option, or a field of a saved model, may take.

import { show } from "./text.js";

export interface Rule<T> {
  /** Completes the sentence "… must be". */
  readonly expected: string;
  accepts(value: unknown): value is T;
}

export function rule<T>(expected: string, test: (value: unknown) => boolean): Rule<T> {
  return { expected, accepts: (value): value is T => test(value) };
}

export const aBoolean: Rule<boolean> = rule("true or false", (value) => typeof value === "boolean");
export const aString: Rule<string> = rule("a string", (value) => typeof value === "string");
export const aFiniteNumber: Rule<number> = rule("a finite number", Number.isFinite);
export const aShare: Rule<number> = numberWhere("a share between 0 and 1", (value) => value > 0 && value < 1);

export function numberWhere(expected: string, test: (value: number) => boolean): Rule<number> {
  return rule(expected, (value) => typeof value === "number" && Number.isFinite(value) && test(value));
}

export function numberFrom(least: number, most = Number.POSITIVE_INFINITY): Rule<number> {
  const range = Number.isFinite(most) ? `from ${least} to ${most}` : `of at least ${least}`;
  return numberWhere(`a number ${range}`, (value) => value >= least && value <= most);
}

/** Unless told otherwise, whole numbers stop where a kernel's 32-bit integers do. */
export function wholeNumber(least: number, most = 2 ** 31 - 1): Rule<number> {
  return numberWhere(
    `a whole number from ${least} to ${most}`,
    (value) => Number.isInteger(value) && value >= least && value <= most,
  );
}

export function aFunction<T>(): Rule<T> {
  return rule("a function", (value) => typeof value === "function");
}

export function oneOf<const T extends readonly unknown[]>(...values: T): Rule<T[number]> {
  return rule(values.map(show).join(" or "), (value) => values.includes(value));
}

export function anyOf<T extends unknown[]>(...rules: { [K in keyof T]: Rule<T[K]> }): Rule<T[number]> {
  const expected = rules.map((each) => each.expected).join(", or ");
  return rule(expected, (value) => rules.some((each) => each.accepts(value)));
}

export function orNull<T>(inner: Rule<T>): Rule<T | null> {
  return anyOf(inner, oneOf(null));
}

export function instanceOf<T>(type: abstract new (...args: never[]) => T, expected: string): Rule<T> {
  return rule(expected, (value) => value instanceof type);
}

export function arrayOf<T>(item: Rule<T>): Rule<readonly T[]> {
  return rule(
    `an array in which each item is ${item.expected}`,
    (value) => Array.isArray(value) && Array.from(value).every(item.accepts),
  );
}

export function recordOf<T>(item: Rule<T>): Rule<Readonly<Record<string, T>>> {
  return rule(
    `an object in which each value is ${item.expected}`,
    (value) => isPlainObject(value) && Object.values(value).every(item.accepts),
  );
}

/** An object with these fields and no others. A field whose rule accepts `undefined` may be left out. */
export function shape<T>(fields: { [K in keyof T]: Rule<T[K]> }): Rule<T> {
  const rules = Object.entries<Rule<unknown>>(fields);
  return rule(
    `{ ${rules.map(([key, each]) => `${key}: ${each.expected}`).join("; ")} }`,
    (value) =>
      isPlainObject(value) &&
      Object.keys(value).every((key) => Object.hasOwn(fields, key)) &&
      rules.every(([key, each]) => each.accepts(value[key])),
  );
}

/** `instanceof` for one of JavaScript's own classes, that also holds for an object of another realm. */
export function hasTag(value: unknown, tag: string): boolean {
  return Object.prototype.toString.call(value) === `[object ${tag}]`;
}

/** Also true for an object literal of another realm, such as an iframe or a test sandbox. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
