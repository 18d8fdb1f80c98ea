// Reads plain decimals, such as -12.50 or 1,5e-3.

import type { DecimalMark } from "../../../bindings/data/written-numbers.js";
import {
  type Block,
  digitAt,
  type KeptSpellings,
  PRINTS_ALIKE,
  type QuickReader,
  UNFORMATTED,
  ZERO,
} from "./reader.js";

/** So many digits make a whole number that a float holds exactly. */
const EXACT_DIGITS = 15;
/** The powers of ten that a float holds exactly. */
const POWERS = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const MAX_LENGTH = 40;
/** Smaller numbers print with an exponent. */
const LEAST_PLAIN = 1e-6;
const MINUS = 45;
const PLUS = 43;
const LOWER_E = 101;

export class QuickNumbers implements QuickReader {
  position = UNFORMATTED;
  /** By the count of decimals. */
  readonly #positions = new Int32Array(POWERS.length);
  /** A shape is a count of decimals, with one bit for an exponent and one for the value 0. */
  readonly #seenShapes = new Uint8Array(4 * MAX_LENGTH);
  readonly #markCode: number;

  /** Without a `mark`, it reads only whole numbers. `onShape` gets the first number of each shape. */
  constructor(
    private readonly mark: DecimalMark | undefined,
    private readonly kept: KeptSpellings,
    private readonly onShape: (text: string, value: number) => void,
  ) {
    this.#markCode = mark?.charCodeAt(0) ?? -1;
  }

  read({ text, bytes }: Block, start: number, end: number): number {
    const isNegative = bytes[start] === MINUS;
    const first = isNegative ? start + 1 : start;
    // The digits make the whole number `head * 10 ** tailLength + tail`.
    let head = 0;
    let tail = 0;
    let tailLength = 0;
    let markAt = -1;
    let at = first;
    for (; at < end; at++) {
      const digit = bytes[at] - ZERO;
      if (digit < 0 || digit > 9) {
        if (markAt >= 0 || digit + ZERO !== this.#markCode) break;
        markAt = at;
      } else if (head < 1e14) head = 10 * head + digit;
      else {
        tail = 10 * tail + digit;
        tailLength++;
      }
    }
    const wholeCount = (markAt < 0 ? at : markAt) - first;
    const decimals = markAt < 0 ? 0 : at - markAt - 1;
    const mayBeCode = (wholeCount > 1 && digitAt(bytes, first) === 0) || wholeCount > EXACT_DIGITS;
    if (wholeCount === 0 || (markAt >= 0 && decimals === 0) || mayBeCode || end - start > MAX_LENGTH)
      return Number.NaN;
    const hasExponent = at < end;
    const places = hasExponent ? decimals - readExponent(bytes, at, end) : decimals;
    if (Number.isNaN(places)) return Number.NaN;

    let size = Number.NaN;
    // Whether writing the value with this many decimals gives the text back.
    let isFixed = !hasExponent && !(isNegative && head === 0);
    if (tailLength === 0 && Math.abs(places) < POWERS.length) {
      // Both operands are exact, so the result is correctly rounded.
      size = places < 0 ? head * POWERS[-places] : head / POWERS[places];
    } else if (tailLength <= 5 && places > 0 && places < POWERS.length) {
      // Up to 20 digits: divide in floats, then correct the quotient by the division's exact remainder.
      const rough = (head * POWERS[tailLength] + tail) / POWERS[places];
      const left = remainder(head, POWERS[tailLength], tail, rough, POWERS[places]);
      const correction = left / POWERS[places];
      // Close to the midpoint of two floats, the correction's own error could decide.
      if (rough + correction * 1.000001 === rough + correction * 0.999999) size = rough + correction;
      // The float must be within half a unit of the last digit.
      isFixed &&= Math.abs(left - (size - rough) * POWERS[places]) < 0.499;
    }
    if (Number.isNaN(size)) {
      size = Number(text.slice(first, end).replace(",", "."));
      if (!Number.isFinite(size)) return Number.NaN;
      isFixed = false;
    }
    const value = isNegative ? -size : size;

    const isShortest = this.mark === "." && digitAt(bytes, at - 1) > 0 && size >= LEAST_PLAIN;
    if (!isFixed) this.position = UNFORMATTED;
    else if (tailLength === 0 && (decimals === 0 || isShortest)) this.position = PRINTS_ALIKE;
    else this.position = this.#positions[decimals] ||= this.kept.add([decimals, this.mark as DecimalMark]);
    const shape = 4 * decimals + (hasExponent ? 2 : 0) + (size === 0 ? 1 : 0);
    if (this.#seenShapes[shape] === 0) this.onShape(text.slice(start, end), value);
    this.#seenShapes[shape] = 1;
    return value;
  }
}

/** `NaN` unless the stretch is like e-05. */
function readExponent(bytes: Uint8Array, start: number, end: number): number {
  const sign = start + 1 < end ? bytes[start + 1] : 0;
  let at = start + (sign === MINUS || sign === PLUS ? 2 : 1);
  // Setting bit 5 makes an ASCII letter lower case.
  if ((bytes[start] | 32) !== LOWER_E || at >= end) return Number.NaN;
  let exponent = 0;
  for (; at < end; at++) {
    if (digitAt(bytes, at) < 0) return Number.NaN;
    exponent = 10 * exponent + digitAt(bytes, at);
  }
  return sign === MINUS ? -exponent : exponent;
}

/** `a * b + c - d * e`, where the products are nearly equal, without their rounding. */
function remainder(a: number, b: number, c: number, d: number, e: number): number {
  return a * b - d * e + c + productError(a, b) - productError(d, e);
}

/** What rounding takes from `a * b`, by Dekker's method: products of halves are exact. */
function productError(a: number, b: number): number {
  const aHigh = highHalf(a);
  const bHigh = highHalf(b);
  return aHigh * bHigh - a * b + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

/** The first 26 significant bits, by Veltkamp's splitting. */
function highHalf(value: number): number {
  const spread = value * (2 ** 27 + 1);
  return spread - (spread - value);
}
