// Chooses which categories of a text column a model tells apart, and finds them again at prediction.

import { readBoolean, readDate, readNumber, readText } from "./cells.js";
import type { Column } from "./column.js";
import { LIMITS } from "./limits.js";

/** A column has many categories above this count, or above `FEW` when most of its cells are unique. */
const MANY = 32;
const FEW = 8;
/** Among many categories, one with fewer rows than this is pooled, so that names and ids cannot be memorised. */
const MIN_ROWS = 10;

export interface Categories {
  /** The sorted categories that have an index of their own. All others share the next index. */
  readonly categories: readonly string[];
  /** Whether training rows had that shared index. If not, it stands for unseen categories alone. */
  readonly pooled: boolean;
}

/** Rows of weight 0 count as absent. */
export function chooseCategories({ values, categories }: Column, weights: Float64Array | null): Categories {
  const counts = new Int32Array(categories.length);
  let filled = 0;
  for (let row = 0; row < values.length; row++) {
    if (Number.isNaN(values[row]) || weights?.[row] === 0) continue;
    counts[values[row]]++;
    filled++;
  }
  const present = Array.from(counts.keys()).filter((index) => counts[index] > 0);
  const isMany = present.length > MANY || (present.length > FEW && present.length > filled / 2);
  const kept = (isMany ? present.filter((index) => counts[index] >= MIN_ROWS) : [...present])
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, LIMITS.categories)
    .sort((a, b) => a - b);
  return { categories: kept.map((index) => categories[index]), pooled: kept.length < present.length };
}

/**
 * Maps a text to its index among `categories`, and any other to `categories.length`.
 *
 * Parsers turn "007" into 7 and "TRUE" into true in a batch that has no other text. So a text also matches its
 * plain form, either way round; but two texts that only share one, such as "07" and "007", stay apart.
 */
export class CategoryIndex {
  readonly #byText: Map<string, number>;
  readonly #byPlainForm = new Map<string, number>();

  constructor(categories: readonly string[]) {
    this.#byText = new Map(categories.map((text, index) => [text, index]));
    categories.forEach((text, index) => {
      const plain = plainForm(text);
      this.#byPlainForm.set(plain, this.#byPlainForm.has(plain) ? categories.length : index);
    });
  }

  find(text: string): number {
    const byText = this.#byText;
    return byText.get(text) ?? this.#byPlainForm.get(text) ?? byText.get(plainForm(text)) ?? byText.size;
  }
}

/** The category that `text` would name after passing through a parser. */
function plainForm(text: string): string {
  const number = readNumber(text);
  if (number !== undefined) return Math.abs(number) < 2 ** 53 ? String(number) : text.trim();
  const truth = readBoolean(text);
  if (truth !== undefined) return String(truth === 1);
  const instant = readDate(text);
  return instant === undefined ? text.trim().normalize() : (readText(new Date(instant)) as string);
}
