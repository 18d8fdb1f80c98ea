// Chooses which categories of a text column a model tells apart, and finds them again at prediction.

import { sum } from "../base/arrays.js";
import { foldText } from "../base/text.js";
import { readBoolean, readDate, readNumber, readsAsMissing, readText } from "./cells.js";
import type { Column } from "./column.js";
import { LIMITS } from "./limits.js";
import { groupByFold } from "./names.js";
import type { Notation } from "./notation.js";

/** A column has many categories above this count, or above `FEW` when most of its cells are unique. */
const MANY = 32;
const FEW = 8;
/** Among many categories, one with fewer rows than this is pooled, so that names and ids cannot be memorised. */
const MIN_ROWS = 10;

/** A spelling is rare with at most this share of the rows of the usual one, or a third if it has under `MIN_ROWS`. */
const RARE_SPELLING_SHARE = 0.05;

export interface Categories {
  /** The sorted categories that have an index of their own. All others share the next index. */
  readonly categories: readonly string[];
  /** Whether training rows had that shared index. If not, it stands for unseen categories alone. */
  readonly pooled: boolean;
  /** Set where those rows are known to have had only words. */
  readonly poolsWords?: true;
}

/** Whether `text` is something else than a number, a boolean or a date as JavaScript writes them. */
export function isWord(text: string): boolean {
  return Number.isNaN(Number(text)) && !/^\s*(true|false|\d{4}-\d\d-\d\d.*)\s*$/i.test(text);
}

/** Whether the model tells categories apart, and all that it was trained on are words. */
export function knowsOnlyWords({ categories, pooled, poolsWords }: Categories): boolean {
  return categories.length > 0 && (poolsWords ?? !pooled) && categories.every(isWord);
}

/** Rows of weight 0 count as absent. */
export function chooseCategories({ values, categories }: Column, weights: Float64Array | null): Categories {
  const counts = new Float64Array(categories.length);
  for (let row = 0; row < values.length; row++)
    if (!Number.isNaN(values[row]) && weights?.[row] !== 0) counts[values[row]]++;
  return chooseByCounts(categories, counts);
}

/** `counts` has the rows of each of the sorted `categories`. It is changed. */
export function chooseByCounts(categories: readonly string[], counts: Float64Array): Categories {
  const filled = sum(counts);
  const all = Array.from(counts.keys()).filter((index) => counts[index] > 0);
  const present = joinRareSpellings(all, counts, categories);
  const isMany = present.length > MANY || (present.length > FEW && present.length > filled / 2);
  const kept = (isMany ? present.filter((index) => counts[index] >= MIN_ROWS) : [...present])
    .sort((a, b) => counts[b] - counts[a])
    .slice(0, LIMITS.categories)
    .sort((a, b) => a - b)
    .map((index) => categories[index]);
  if (kept.length === present.length) return { categories: kept, pooled: false };
  const found = new CategoryIndex({ categories: kept, pooled: true }, {});
  const pooled = all.some((index) => found.find(categories[index]) === kept.length);
  const poolsWords = pooled && kept.length > 0 && all.every((index) => isWord(categories[index]));
  return { categories: kept, pooled, ...(poolsWords && { poolsWords }) };
}

/** `indices` without the rare spellings of each word that has one usual spelling, which gains their `counts`. */
function joinRareSpellings(indices: number[], counts: Float64Array, categories: readonly string[]): number[] {
  // Spares a column of ids the folding.
  if (!indices.some((index) => counts[index] >= 3)) return indices;
  for (const spellings of groupByFold(indices, (index) => categories[index]).values()) {
    const [usual, ...others] = spellings.sort((a, b) => counts[b] - counts[a]);
    const isRare = (index: number): boolean =>
      counts[index] <= counts[usual] * (counts[index] < MIN_ROWS ? 1 / 3 : RARE_SPELLING_SHARE);
    if (!others.every(isRare)) continue;
    for (const index of others) {
      counts[usual] += counts[index];
      counts[index] = 0;
    }
  }
  return indices.filter((index) => counts[index] > 0);
}

/**
 * Maps a text to its index among `categories`, and any other to `categories.length`. Failing an exact match:
 *
 * - Parsers turn "007" into 7 and "TRUE" into true in a batch that has no other text. So a text matches its plain
 *   form, either way round; but two texts that only share one, such as "07" and "007", stay apart.
 * - Databases store booleans as 1 and 0, so these match "true" and "false" where there is no other category.
 * - A text matches the one category that differs from it only in letter case, spacing or width.
 * - A word such as "NA" is missing, and maps to `NaN`.
 */
export class CategoryIndex {
  readonly #byText: Map<string, number>;
  readonly #byPlainForm: Map<string, number | undefined>;
  readonly #byFold: Map<string, number | undefined> | undefined;
  readonly #missing: ReadonlySet<string>;

  constructor({ categories, pooled }: Categories, { missing = [], invalid = [], unknown }: Notation) {
    this.#byText = new Map(categories.map((text, index) => [text, index]));
    const forms = indexBy(categories, plainForm);
    if (!pooled && forms.size === Number(forms.has("true")) + Number(forms.has("false")))
      forms.set("1", forms.get("true")).set("0", forms.get("false"));
    this.#byPlainForm = forms;
    // Where the notation is unknown, training may have put other spellings and "NA" into the pool.
    this.#byFold = unknown && pooled ? undefined : indexBy(categories, foldText);
    this.#missing = new Set([...missing, ...invalid]);
  }

  /** Whether other spellings, and words such as "NA", are recognised. */
  get folds(): boolean {
    return this.#byFold !== undefined;
  }

  /** What a parser or a database may have made of the categories. */
  get plainForms(): string[] {
    return [...this.#byPlainForm.keys()];
  }

  find(text: string): number {
    const byText = this.#byText;
    const exact = byText.get(text);
    if (exact !== undefined) return exact;
    if (this.#missing.has(text.trim())) return Number.NaN;
    const found = this.#byPlainForm.get(text) ?? byText.get(plainForm(text));
    if (found !== undefined || !this.#byFold) return found ?? byText.size;
    const respelt = byText.size > 0 ? this.#byFold.get(foldText(text)) : undefined;
    return respelt ?? (readsAsMissing(text) ? Number.NaN : byText.size);
  }
}

/** A key that several categories share leads to none. */
function indexBy(
  categories: readonly string[],
  keyOf: (text: string) => string,
): Map<string, number | undefined> {
  const indices = new Map<string, number | undefined>();
  categories.forEach((text, index) => {
    const key = keyOf(text);
    indices.set(key, indices.has(key) ? undefined : index);
  });
  return indices;
}

/** The category that `text` would name after passing through a parser. */
export function plainForm(text: string): string {
  const number = readNumber(text);
  if (number !== undefined) return Math.abs(number) < 2 ** 53 ? String(number) : text.trim();
  const truth = readBoolean(text);
  if (truth !== undefined) return String(truth === 1);
  const instant = readDate(text);
  return instant === undefined ? text.trim().normalize() : (readText(new Date(instant)) as string);
}
