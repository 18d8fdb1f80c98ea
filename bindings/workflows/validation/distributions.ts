// Draws the candidates of a randomised search.

import { CoppiceError } from "../../base/errors.js";
import { Random } from "../../base/random.js";
import { isPlainObject, type Rule, rule } from "../../base/rules.js";
import { show, showList } from "../../base/text.js";
import type { Component } from "../../models/base/component.js";

type Range = readonly [least: number, most: number];

/** A range of numbers, with both its ends. `logUniform` draws each order of magnitude equally often. */
export type Distribution =
  { readonly uniform: Range } | { readonly logUniform: Range } | { readonly integer: Range };

/** For some options, a list of values or a range. An option that is a model, such as a pipeline's step, may nest more. */
export type ParamDistributions<Options> = {
  readonly [Name in keyof Options]?: [Extract<Options[Name], Component>] extends [never]
    ? readonly Exclude<Options[Name], undefined>[] | Distribution
    : readonly (Component | null)[] | ParamDistributions<Extract<Options[Name], Component>["options"]>;
};

/** Engines differ in the last bits of a power, so a drawn number keeps only this many digits. */
const DIGITS = 6;

const DRAWS: Record<string, (range: Range, share: number) => number> = {
  uniform: ([least, most], share) => rounded(least + share * (most - least), least, most),
  logUniform: ([least, most], share) => rounded(least * (most / least) ** share, least, most),
  integer: ([least, most], share) => least + Math.floor(share * (most - least + 1)),
};

export function aDistributions<T>(): Rule<T> {
  return rule(
    "an object of lists or ranges, such as { maxDepth: [3, 5], learningRate: { logUniform: [0.01, 0.3] } }, or an array " +
      "of such objects",
    (value) => (Array.isArray(value) ? value.length > 0 && Array.from(value).every(isSpace) : isSpace(value)),
  );
}

/** Up to `count` different choices. Where lists allow no more than that, it is all of them. */
export function drawParams(given: object | readonly object[], count: number, randomState: number): object[] {
  const spaces: readonly object[] = Array.isArray(given) ? given : [given];
  spaces.forEach((space, i) => {
    checkSpace(space, spaces === given ? `paramDistributions[${i}]` : "paramDistributions");
  });
  const random = new Random(randomState, "search");
  const size = spaces.reduce((sum, space) => sum + sizeOf(space), 0);
  const choices = new Map<string, object>();
  // The expected number of draws that find all of n choices is about n ln n.
  for (let tries = 0; choices.size < Math.min(count, size) && tries < 100 * count; tries++) {
    const key = [random.below(spaces.length)];
    const params = draw(spaces[key[0]], random, key) as object;
    if (!choices.has(key.join())) choices.set(key.join(), params);
  }
  return [...choices.values()];
}

/** Adds to `key` a number for each choice that it makes. */
function draw(space: object, random: Random, key: number[]): unknown {
  const noted = (choice: number): number => {
    key.push(choice);
    return choice;
  };
  if (Array.isArray(space)) return space[noted(random.below(space.length))];
  const [name, range] = rangeOf(space) ?? [];
  if (name) return noted(DRAWS[name](range as Range, random.fraction()));
  return Object.freeze(
    Object.fromEntries(Object.entries(space).map(([option, item]) => [option, draw(item, random, key)])),
  );
}

function sizeOf(space: object): number {
  if (Array.isArray(space)) return space.length;
  const [name, range] = rangeOf(space) ?? [];
  if (!range) return Object.values(space).reduce((size, item) => size * sizeOf(item), 1);
  return name === "integer" ? range[1] - range[0] + 1 : Number.POSITIVE_INFINITY;
}

function rangeOf(space: object): [name: string, range: Range] | undefined {
  const entries = Object.entries(space);
  return entries.length === 1 && Object.hasOwn(DRAWS, entries[0][0]) ? entries[0] : undefined;
}

function isSpace(value: unknown): value is object {
  return isPlainObject(value) && !rangeOf(value);
}

/** `path` names `space` in an error. */
function checkSpace(space: object, path: string): void {
  for (const [option, item] of Object.entries(space)) {
    const place = `${path}.${option}`;
    // Other libraries' ranges, such as { min, max }, would pass for the options of a nested model.
    if (isSpace(item) && Object.values(item).some((inner) => typeof inner === "object"))
      checkSpace(item, place);
    else if (!isChoice(item)) {
      const [name, range] = (isPlainObject(item) && rangeOf(item)) || [];
      const given = name
        ? `{ ${name}: ${Array.isArray(range) ? `[${showList(range)}]` : show(range)} }`
        : show(item);
      throw new CoppiceError(
        "INVALID_OPTION",
        `RandomizedSearchCV: ${place} must be a list of one or more values, or a range, but got ${given}. A range is ` +
          "{ uniform: [least, most] }, { logUniform } of numbers above 0, or { integer } of whole numbers.",
      );
    }
  }
}

function isChoice(item: unknown): boolean {
  if (Array.isArray(item)) return item.length > 0;
  if (!isPlainObject(item)) return false;
  const [name, range] = rangeOf(item) ?? [];
  if (!name) return Object.keys(item).length === 0;
  const isEnd = name === "integer" ? Number.isSafeInteger : Number.isFinite;
  return (
    Array.isArray(range) &&
    range.length === 2 &&
    isEnd(range[0]) &&
    isEnd(range[1]) &&
    range[0] <= range[1] &&
    (name !== "logUniform" || range[0] > 0)
  );
}

function rounded(value: number, least: number, most: number): number {
  return Math.min(Math.max(Number(value.toPrecision(DIGITS)), least), most);
}
