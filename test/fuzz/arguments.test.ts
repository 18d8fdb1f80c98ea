import fc from "fast-check";
import { expect } from "vitest";
import { CALLS, MODELS, perform } from "../contract/calls";
import { sample } from "../contract/subjects";
import { attemptAsync, checkFinite, fuzz, index, pick, REFUSED } from "./support";
import { VALUES } from "./values";

/** A copy of `holder` with one part replaced: an argument, or as `path` goes on, something inside it. */
function replaced(holder, [at, ...path], value) {
  const isOpen = Array.isArray(holder) || holder?.constructor === Object;
  if (at === undefined || !isOpen || Object.keys(holder).length === 0) return value;
  const key = pick(Object.keys(holder), at);
  return Object.assign(Array.isArray(holder) ? [...holder] : { ...holder }, {
    [key]: replaced(holder[key], path, value),
  });
}

/** Of the two lengths that the calls' tables have, so that some serve as groups, times or weights. */
const LISTS = [20, 60].flatMap((rowCount) => {
  const { X, y } = sample("two", { rowCount });
  const columns = [X.map(({ size }) => size ?? 0), X.map(({ built }) => built)];
  return [X, y, ...columns, MODELS.RandomForestClassifier.predictProba(X)];
});
const OFFERED = [
  ...VALUES,
  ...LISTS,
  ...[MODELS.DecisionTreeClassifier.clone(), AbortSignal.abort(), ...Object.values(MODELS)],
];

const TARGETS = CALLS.filter(({ given }) => given.length > 0);

fuzz(
  "any argument gives a result or a CoppiceError",
  3000,
  fc.tuple(
    // The name comes first, so that a method which many models have does not crowd out the rest.
    fc.noBias(fc.constantFrom(...new Set(TARGETS.map(({ name }) => name)))),
    index,
    fc.noBias(fc.array(index, { minLength: 1, maxLength: 3 })),
    index,
  ),
  async ([name, owner, path, choice]) => {
    const call = pick(
      TARGETS.filter((each) => each.name === name),
      owner,
    );
    const result = await attemptAsync(() => perform(call, replaced(call.given, path, pick(OFFERED, choice))));
    if (typeof result === "number") checkFinite(result, call.title);
    if (/^plot|Report/.test(name)) expect(String(result)).not.toMatch(/="[^"]*\bNaN\b/);
    return result !== REFUSED;
  },
);
