// LightGBM's text: a header and a block for each tree, as lines of `key=value`, and then its settings.

import type { Rule } from "../../../bindings/base/rules.js";
import { checkLimit, LIMITS } from "../../../bindings/data/limits.js";
import { LIGHTGBM, SMALLER_MODEL } from "../format.js";

/** A tree has some twenty lines. */
const MAX_LINES = 1_000;
const MAX_ITEMS = 10_000_000;

export interface Sections {
  readonly header: Block;
  readonly treeCount: number;
  tree(index: number): Block;
  /** What follows the trees. */
  readonly tail: string;
}

export function splitSections(text: string): Sections {
  if (!/^\s*tree\s/.test(text)) throw LIGHTGBM.foreign();
  // Files from before version 2.2 go straight on to the importances.
  const end = text.search(/^(end of trees|feature.importances:)\s*$/m);
  if (end < 0) throw LIGHTGBM.damaged("it is cut short");
  const [header, ...trees] = text.slice(0, end).split("\nTree=", LIMITS.trees + 2);
  checkLimit("trees", trees.length, LIMITS.trees, SMALLER_MODEL);
  return {
    header: new Block(header, "its header"),
    treeCount: trees.length,
    tree: (index) => new Block(trees[index], `tree ${index}`),
    tail: text.slice(end),
  };
}

export class Block {
  readonly #values = new Map<string, string>();

  /** `name` is for errors. */
  constructor(
    text: string,
    readonly name: string,
  ) {
    const lines = text.split(/\r?\n/, MAX_LINES + 1);
    if (lines.length > MAX_LINES) throw LIGHTGBM.damaged(`${name} has over ${MAX_LINES} lines`);
    for (const line of lines) {
      const equals = line.indexOf("=");
      if (equals < 0) this.#values.set(line.trim(), "");
      else this.#values.set(line.slice(0, equals), line.slice(equals + 1));
    }
  }

  has(key: string): boolean {
    return this.#values.has(key);
  }

  words(key: string, length?: number): string[] {
    const line = this.#values.get(key);
    if (line === undefined) throw LIGHTGBM.damaged(`${this.name} has no "${key}"`);
    const all = line.split(" ", MAX_ITEMS + 1);
    checkLimit("items in a line", all.length, MAX_ITEMS, SMALLER_MODEL);
    const words = all.includes("") ? all.filter(Boolean) : all;
    if (words.length === (length ?? words.length)) return words;
    throw LIGHTGBM.damaged(`"${key}" of ${this.name} has ${words.length} items, and should have ${length}`);
  }

  /** A word that is no number is `NaN`. */
  numbers(key: string, length?: number): Float64Array {
    const words = this.words(key, length);
    const numbers = new Float64Array(words.length);
    for (let i = 0; i < words.length; i++) {
      const word = words[i];
      numbers[i] = Number(word.endsWith("inf") ? word.replace("inf", "Infinity") : word);
    }
    return numbers;
  }

  number(key: string, rule: Rule<number>): number {
    const [value] = this.numbers(key, 1);
    if (rule.accepts(value)) return value;
    throw LIGHTGBM.damaged(`"${key}" of ${this.name} is not ${rule.expected}`);
  }
}
