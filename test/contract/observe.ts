// What a user can see of a model, as plain values that can be compared or written down.

import { CoppiceError, Matrix, Table } from "coppice";

/** Getters that TypeScript hides from users. */
const PROTECTED = ["state", "dataOptions", "__proto__"];

/** The value of each public getter. One that does not apply to this model is left out. */
export function getters(model) {
  const values = {};
  for (let holder = model; holder; holder = Object.getPrototypeOf(holder)) {
    for (const [name, { get }] of Object.entries(Object.getOwnPropertyDescriptors(holder))) {
      if (!get || PROTECTED.includes(name)) continue;
      try {
        values[name] = model[name];
      } catch (error) {
        if (!(error instanceof CoppiceError && ["UNSUPPORTED", "NOT_FITTED"].includes(error.code)))
          throw error;
      }
    }
  }
  return values;
}

/** A deep copy that JSON keeps to the bit. */
export function plain(value) {
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "number")
    return Object.is(value, -0) ? "-0" : Number.isFinite(value) ? value : `${value}`;
  if (typeof value === "function") return undefined;
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Date) return value.toJSON();
  if (value instanceof Matrix) return plain(value.toArray());
  if (value instanceof Table) return plain(value.toRecords());
  if (Symbol.iterator in value) return Array.from(value, (item) => plain(item));
  const own = "clone" in value ? { kind: value.kind, options: value.options } : value;
  return Object.fromEntries(
    Object.entries({ ...own, ...getters(value) }).map(([key, item]) => [key, plain(item)]),
  );
}

/** Every number in a result, in order. */
export function numbersIn(result) {
  if (typeof result === "number") return [result];
  if (typeof result !== "object" || result === null) return [];
  return Object.values(
    result instanceof Matrix || result instanceof Table ? result.toJSON() : result,
  ).flatMap(numbersIn);
}

/** Overwrites every array that can be reached from `value` and is not frozen. */
export function scribble(value) {
  if (typeof value !== "object" || value === null) return;
  if (ArrayBuffer.isView(value)) return void value.fill(7);
  const parts = value instanceof Table ? value.names.map((name) => value.column(name)) : Object.values(value);
  for (const part of [...parts, ...Object.values(getters(value))]) scribble(part);
  if (Array.isArray(value) && !Object.isFrozen(value)) value.fill(7);
}
