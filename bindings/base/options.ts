import { CoppiceError } from "./errors.js";
import { isPlainObject, type Rule, wholeNumber } from "./rules.js";
import { show, suggestion } from "./text.js";

/** Options with every default filled in. */
export type Resolved<Options> = Readonly<Required<Options>>;

/** For each option, its rule and its default. A default that breaks the rule makes the option required. */
export type OptionRules<Options> = {
  readonly [K in keyof Required<Options>]: readonly [
    rule: Rule<Required<Options>[K]>,
    fallback: Required<Options>[K] | undefined,
  ];
};

const MAX_DEPTH = 32;

/** Options that other libraries, or other models here, call by another name. */
const SYNONYMS = new Map([
  ["nEstimators", "maxIter"],
  ["sep", "delimiter"],
  ["skiprows", "skipLines"],
  ["seed", "randomState"],
  ["nJobs", "threads"],
]);
const ASYNC_NAMES = ["threads", "signal", "onProgress", "executor"];

export const RANDOM_STATE = [wholeNumber(0, Number.MAX_SAFE_INTEGER), 0] as const;

/** Checks `given` against `rules`, fills in the defaults and returns a frozen copy. */
export function resolveOptions<Options>(
  owner: string,
  rules: OptionRules<Options>,
  given: unknown = {},
): Resolved<Options> {
  const names = Object.keys(rules);
  if (!isPlainObject(given)) {
    throw new CoppiceError(
      "INVALID_OPTION",
      `${owner}: options must be an object, such as { ${names.slice(0, 2).join(", ")} }, but got ${show(given)}.`,
    );
  }
  for (const name of Object.keys(given)) {
    if (names.includes(name)) continue;
    throw new CoppiceError("INVALID_OPTION", `${owner} has no option ${show(name)}.${adviceOn(name, names)}`);
  }
  const entries = names.map((name) => {
    const [rule, fallback] = rules[name as keyof Options];
    const value = given[name] === undefined ? fallback : given[name];
    return [name, check(owner, name, rule, frozenCopy(value, `${owner}: ${name}`))];
  });
  return Object.freeze(Object.fromEntries(entries));
}

function adviceOn(unknown: string, names: readonly string[]): string {
  const meant = SYNONYMS.get(unknown.replace(/_(.)/g, (_, letter) => letter.toUpperCase())) ?? unknown;
  const aside = ASYNC_NAMES.includes(meant) ? ` ${meant} belongs to fitAsync and crossValScoreAsync.` : "";
  return (
    suggestion(unknown, names) ||
    suggestion(meant, names) ||
    ` Its options are: ${names.join(", ") || "none"}.${aside}`
  );
}

/** Returns `value` if it follows `rule`; otherwise throws an error that names the argument. */
export function check<T>(owner: string, name: string, rule: Rule<T>, value: unknown): T {
  if (rule.accepts(value)) return value;
  throw new CoppiceError(
    "INVALID_OPTION",
    `${owner}: ${name} must be ${rule.expected}, but got ${show(value)}.`,
  );
}

/** Keeps a caller's later edits to an array or object from reaching a model. */
function frozenCopy(value: unknown, what: string, depth = 0): unknown {
  if (!Array.isArray(value) && !isPlainObject(value)) return value;
  if (depth > MAX_DEPTH)
    throw new CoppiceError("INVALID_OPTION", `${what} contains itself, or is nested too deeply.`);
  const copy = (item: unknown): unknown => frozenCopy(item, what, depth + 1);
  if (Array.isArray(value)) return Object.freeze(value.map(copy));
  return Object.freeze(Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copy(item)])));
}
