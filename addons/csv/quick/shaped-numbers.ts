// Reads numbers with a unit or grouped thousands, such as $1,234.50. Texts that differ only in their digits share a
// shape, and the general reader is asked once for each.

import type { DecimalMark } from "../../../bindings/data/written-numbers.js";
import { type Block, digitAt, type QuickReader, UNFORMATTED, ZERO } from "./reader.js";

/** Whole numbers below this are exact, and too short to be codes. */
const LIMIT = 1e15;

/** A trie of shapes, by byte. Every digit counts as 1, except a leading 0, which marks a code. */
interface Shapes {
  readonly next: (Shapes | undefined)[];
  /** For the shape that ends here, what its digits are divided by, with its sign. `NaN` if it is not read. */
  divisor: number | undefined;
}

export class ShapedNumbers implements QuickReader {
  readonly position = UNFORMATTED;
  readonly #shapes: Shapes = { next: [], divisor: undefined };

  /** `readNumber` is the general reader. `onShape` gets the first number of each shape. */
  constructor(
    private readonly mark: DecimalMark,
    private readonly readNumber: (text: string) => number | undefined,
    private readonly onShape: (text: string, value: number) => void,
  ) {}

  read({ text, bytes }: Block, start: number, end: number): number {
    let shape = this.#shapes;
    let digits = 0;
    let hasDigit = false;
    for (let at = start; at < end; at++) {
      const digit = digitAt(bytes, at);
      const key = digit < 0 ? bytes[at] : digit === 0 && !hasDigit ? ZERO : ZERO + 1;
      if (digit >= 0) digits = 10 * digits + digit;
      hasDigit ||= digit >= 0;
      shape = shape.next[key] ??= { next: [], divisor: undefined };
    }
    if (digits >= LIMIT) return Number.NaN;
    if (shape.divisor === undefined) {
      const cell = text.slice(start, end);
      shape.divisor = this.#divisorOf(cell);
      if (!Number.isNaN(shape.divisor)) this.onShape(cell, digits / shape.divisor);
    }
    return digits / shape.divisor;
  }

  #divisorOf(cell: string): number {
    const decimals = cell.split(this.mark)[1]?.replace(/\D/g, "").length ?? 0;
    if (cell !== cell.trim() || /e[+-]?\d/i.test(cell) || decimals > 15) return Number.NaN;
    // The last digit is made 1, because the general reader accepts a zero with any unit, and a zero shows no sign.
    const value = this.readNumber(cell.replace(/\d(?=\D*$)/, "1"));
    return value === undefined ? Number.NaN : Math.sign(value) * Number(`1e${decimals}`);
  }
}
