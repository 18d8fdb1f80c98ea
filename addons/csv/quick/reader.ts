import type { Format } from "../../../bindings/data/column.js";

/** The position of a text that equals `String(value)`, and so need not be kept. */
export const PRINTS_ALIKE = 0;
/** The position of a text that no format reproduces, and so is kept whole. */
export const UNFORMATTED = -1;

export const SPACE = 32;
export const ZERO = 48;

/** ASCII text, with its bytes, which are faster to scan. */
export interface Block {
  readonly text: string;
  readonly bytes: Uint8Array;
}

/** Reads the usual texts of one kind of value as the general reader would, but without a string for each. */
export interface QuickReader {
  /** The position in `KeptSpellings` of the latest text's format, `PRINTS_ALIKE` or `UNFORMATTED`. */
  readonly position: number;
  /** The value of a stretch of `block`, or `NaN` for one that it leaves to the general reader. */
  read(block: Block, start: number, end: number): number;
}

/** The texts and formats from which a table reproduces a column's cells, gathered as JSON. */
export class KeptSpellings {
  count = 0;
  readonly #parts: string[] = [];
  #loose: (string | Format)[] = [];

  /** Returns the position, counting from 1. */
  add(spelling: string | Format): number {
    if (this.#loose.length === 1024) this.#flush();
    this.#loose.push(spelling);
    return ++this.count;
  }

  toJson(): string {
    this.#flush();
    return `[${this.#parts.join()}]`;
  }

  #flush(): void {
    this.#parts.push(JSON.stringify(this.#loose).slice(1, -1));
    this.#loose = [];
  }
}

/** -1 for any other character. */
export function digitAt(bytes: Uint8Array, at: number): number {
  const digit = bytes[at] - ZERO;
  return digit >= 0 && digit <= 9 ? digit : -1;
}
