// What a model hands to the writer and takes back from the reader.

import { arrayOf, isPlainObject, type Rule, rule } from "../base/rules.js";
import type { NumberArray } from "../runtime/memory.js";
import { damaged } from "./container.js";

/**
 * `state` is `null` before a fit. It and `options` hold JSON values, any number, bigints, the arrays of
 * `ARRAY_TYPES`, `Joined` arrays, and other models.
 */
export interface Snapshot {
  readonly kind: string;
  readonly options: object;
  readonly state: object | null;
}

/** `JSON.stringify(model)`: the bytes of `saveModel`, as base64. */
export interface ModelJson {
  coppice: string;
}

export const SNAPSHOT = Symbol.for("coppice.snapshot");
export const RESTORE = Symbol.for("coppice.restore");

export interface Saveable {
  [SNAPSHOT](): Snapshot;
}

/** One or more arrays of one type that are read back as one, end to end. A file gets them without a joined copy. */
export class Joined {
  constructor(readonly parts: readonly NumberArray[]) {}
}

export const ARRAY_TYPES = {
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  f32: Float32Array,
  f64: Float64Array,
} as const;

export type ArrayTypeName = keyof typeof ARRAY_TYPES;

/** The fields of a saved state. A file may have been made by anyone, so each is checked as it is read. */
export class SavedState {
  readonly #fields: Record<string, unknown>;

  constructor(fields: unknown) {
    if (!isPlainObject(fields)) throw damaged("part of its fitted state is not a record.");
    this.#fields = fields;
  }

  get<T>(name: string, fieldRule: Rule<T>): T {
    const value = this.#fields[name];
    if (fieldRule.accepts(value)) return value;
    throw damaged(`its field "${name}" is not ${fieldRule.expected}.`);
  }

  has(name: string): boolean {
    return Object.hasOwn(this.#fields, name);
  }

  /** A field that is itself a record of fields. */
  part(name: string): SavedState {
    return new SavedState(this.#fields[name]);
  }

  /** Checks a relation between fields. `fault` completes "This saved model is damaged: …". */
  require(holds: boolean, fault: string): void {
    if (!holds) throw damaged(`${fault}.`);
  }
}

/** A field that is a list of records. It is no method, so that a bundle which does not use it leaves it out. */
export function savedParts(saved: SavedState, name: string): SavedState[] {
  return saved.get(name, arrayOf(rule("a record", isPlainObject))).map((part) => new SavedState(part));
}

/** A `Float64Array` of finite numbers, and of this length if one is given. */
export function finiteNumbers(length?: number): Rule<Float64Array> {
  return rule(
    `${length ?? "a list of"} finite numbers`,
    (value) =>
      value instanceof Float64Array &&
      value.length === (length ?? value.length) &&
      value.every(Number.isFinite),
  );
}
