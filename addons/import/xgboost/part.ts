import { isPlainObject, type Rule } from "../../../bindings/base/rules.js";
import { XGBOOST } from "../format.js";

/** An object of the document. A file may have been made by anyone, so each field is checked as it is read. */
export class Part {
  readonly #fields: Record<string, unknown>;

  /** `name` is for errors. */
  constructor(
    fields: unknown,
    readonly name: string,
  ) {
    if (!isPlainObject(fields)) throw XGBOOST.damaged(`${name} is absent, or not an object`);
    this.#fields = fields;
  }

  has(key: string): boolean {
    return Object.hasOwn(this.#fields, key);
  }

  get<T>(key: string, rule: Rule<T>, fallback?: T): T {
    return this.#check(key, rule, this.has(key) ? this.#fields[key] : fallback);
  }

  part(key: string): Part {
    return new Part(this.#fields[key], key);
  }

  /** An array of objects, each of which errors call a `noun`. */
  parts(key: string, noun: string): Part[] {
    const items = this.#fields[key];
    if (!Array.isArray(items)) throw this.#wrong(key, "an array");
    return items.map((item, i) => new Part(item, `${noun} ${i}`));
  }

  /** A parameter, which XGBoost writes as text. */
  parameter(key: string, rule: Rule<number>, fallback?: number): number {
    return this.#check(key, rule, this.has(key) ? numberIn(this.#fields[key]) : fallback);
  }

  /** Booleans are 0 and 1, and `null` is `NaN`. */
  numbers(key: string, length?: number): ArrayLike<number> {
    const list = this.#fields[key] as ArrayLike<unknown>;
    const isList = Array.isArray(list) || ArrayBuffer.isView(list);
    if (!isList || list.length !== (length ?? list.length))
      throw this.#wrong(key, `a list of ${length ?? "some"} numbers`);
    if (!Array.isArray(list) || list.every((item) => typeof item === "number"))
      return list as ArrayLike<number>;
    return list.map((item) => {
      if (item === null || typeof item === "number" || typeof item === "boolean")
        return Number(item ?? Number.NaN);
      throw this.#wrong(key, "a list of numbers");
    });
  }

  #check<T>(key: string, rule: Rule<T>, value: unknown): T {
    if (rule.accepts(value)) return value;
    throw this.#wrong(key, rule.expected);
  }

  #wrong(key: string, expected: string): Error {
    return XGBOOST.damaged(`"${key}" of ${this.name} is not ${expected}`);
  }
}

function numberIn(value: unknown): unknown {
  return typeof value === "string" && value.trim() ? Number(value) : value;
}
