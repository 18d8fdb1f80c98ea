// Holds a column's raw cells compactly until the whole file is seen and its type can be settled.
// A spelling is the text of a cell. Repeated ones are kept, and later read, only once.

import type { Spellings } from "../../bindings/data/readings.js";

/** Over all columns, about this many spellings are held as separate strings. */
const LOOSE_STRINGS = 2 ** 18;
/** If under 2% of the rows are repeats when a column has this many spellings, the search for repeats stops. */
const TRIAL_SPELLINGS = 4096;
/** Line ends are "\n" by now, so no cell holds this. */
export const SEPARATOR = "\r";
/** Spellings are joined in blocks of at most this many, before the garbage collector has to move them. */
const BLOCK_SPELLINGS = 512;

export interface PackedSpellings {
  /** The spellings in order of first appearance, not trimmed, and joined by `SEPARATOR`. */
  readonly blocks: readonly string[];
  readonly count: number;
  /** For each row, its spelling's position. */
  readonly indices: Int32Array;
  /** Spellings that count as empty. */
  readonly missing: ReadonlySet<string>;
}

export class SpellingStore {
  readonly #looseLimit: number;
  /** Stops growing at the limit, and is given up if it fills with cells that seldom repeat. */
  #known: Map<string, number> | undefined = new Map();
  #loose: string[] = [];
  /** Joined spellings take a byte or two a character, a fraction of what separate strings do. */
  readonly #joined: string[] = [];
  #spellingCount = 0;
  #indices: Int32Array;
  #rowCount = 0;

  constructor(expectedRows: number, columnCount: number) {
    this.#looseLimit = Math.max(32, Math.floor(LOOSE_STRINGS / columnCount));
    this.#indices = new Int32Array(Math.max(1, expectedRows));
  }

  add(cell: string): void {
    if (this.#rowCount === this.#indices.length) {
      const grown = new Int32Array(this.#rowCount * 2);
      grown.set(this.#indices);
      this.#indices = grown;
    }
    this.#indices[this.#rowCount++] = this.#known?.get(cell) ?? this.#addSpelling(cell);
  }

  pack(missing: ReadonlySet<string>): PackedSpellings {
    // Loose spellings are slices that keep the whole file alive, and joining them makes copies that do not.
    const blocks = this.#rowCount === 0 ? [] : [...this.#joined, this.#loose.join(SEPARATOR)];
    return {
      blocks,
      count: this.#spellingCount,
      indices: this.#indices.subarray(0, this.#rowCount),
      missing,
    };
  }

  #addSpelling(cell: string): number {
    if (this.#spellingCount === TRIAL_SPELLINGS && this.#rowCount < 1.02 * TRIAL_SPELLINGS)
      this.#known = undefined;
    else if (this.#spellingCount < this.#looseLimit) this.#known?.set(cell, this.#spellingCount);
    else if (this.#spellingCount * 2 > this.#rowCount) this.#known = undefined;
    if (this.#loose.length === Math.min(this.#looseLimit, BLOCK_SPELLINGS)) {
      this.#joined.push(this.#loose.join(SEPARATOR));
      this.#loose = [];
    }
    this.#loose.push(cell);
    return this.#spellingCount++;
  }
}

export function unpack({ blocks, indices, missing }: PackedSpellings): Spellings {
  const texts: string[] = [];
  for (const block of blocks) {
    for (const cell of block.split(SEPARATOR)) {
      const text = cell.trim();
      texts.push(missing.size > 0 && missing.has(text) ? "" : text);
    }
  }
  const counts = new Int32Array(texts.length);
  for (let row = 0; row < indices.length; row++) counts[indices[row]]++;
  return { texts, counts, indices };
}

/** Makes texts that look alike equal: accents composed, and no-break spaces plain. */
export function tidyText(text: string): string {
  return text.normalize().replace(/[\u00a0\u202f]/g, " ");
}
