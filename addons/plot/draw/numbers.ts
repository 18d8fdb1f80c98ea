// Numbers and dates as text. They ignore the locale, so a picture is the same everywhere.

import { grouped, rounded } from "../../../bindings/base/text.js";
import { formatDate, shortenInstants } from "../../../bindings/data/describe.js";

/** Sizes outside this range are written with an exponent. */
const PLAIN_FROM = 1e-4;
const PLAIN_BELOW = 1e15;
/** Years are left without a comma. */
const GROUPED_FROM = 10_000;

/** `value` to `digits` significant digits, with its whole part in full. */
export function formatNumber(value: number, digits = 3): string {
  const size = Math.abs(value);
  if (needsExponent(size)) return withExponent(value, digits - 1);
  return typeset(rounded(value, digits), size >= GROUPED_FROM);
}

/** As `formatNumber`, with as many more digits as keep the text within `tolerance` of `value`. */
export function formatWithin(value: number, tolerance: number, leastDigits = 3): string {
  let digits = leastDigits;
  while (digits < 17 && tolerance > 0 && Math.abs(Number(rounded(value, digits)) - value) > tolerance)
    digits++;
  return formatNumber(value, digits);
}

/** For a figure whose size matters more than its digits, such as a squared error. */
export function formatSize(value: number): string {
  return Math.abs(value) >= 1e6 ? withExponent(value, 2) : formatNumber(value);
}

export function formatSigned(value: number): string {
  return `${value > 0 ? "+" : ""}${formatNumber(value)}`;
}

/** A share as a percentage, which is 0% or 100% only where that is exact. */
export function formatShare(share: number): string {
  if (share > 0.999 && share < 1) return ">99.9%";
  return `${formatNumber(100 * share, share < 0.1 ? 2 : 3)}%`;
}

/** A score such as AUC or R², whose last digits matter. */
export function formatScore(score: number): string {
  return score === 0 || (Math.abs(score) <= 1 && Math.abs(score) >= 0.01)
    ? typeset(score.toFixed(3), false)
    : formatNumber(score, 4);
}

/** Numbers that are read side by side, all written down to the digit in which `step` starts. */
export function formatAlike(values: readonly number[], step: number): string[] {
  const size = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const place = exponentOf(step);
  return values.map((value) =>
    needsExponent(size)
      ? withExponent(value, Math.min(Math.max(exponentOf(value) - place, 0), 16))
      : typeset(value.toFixed(Math.min(Math.max(-place, 0), 20)), size >= GROUPED_FROM),
  );
}

/** A column of figures, all written down to the third digit of the largest. */
export function formatColumn(values: readonly number[]): string[] {
  return formatAlike(values, extent(values.map(Math.abs))[1] / 100 || 1);
}

/** Writes any number in a range alike, down to a hundredth of the range. */
export function rangeFormat([least, greatest]: readonly [number, number]): (value: number) => string {
  const step = (greatest - least || Math.abs(greatest) || 1) / 100;
  return (value) => formatAlike([value, least, greatest], step)[0];
}

export function formatInstant(milliseconds: number): string {
  return shortenInstants(formatDate(milliseconds));
}

/** The least and the greatest of the values in `lists`. */
export function extent(...lists: ArrayLike<number>[]): [least: number, greatest: number] {
  let least = Number.POSITIVE_INFINITY;
  let greatest = Number.NEGATIVE_INFINITY;
  for (const values of lists) {
    for (let i = 0; i < values.length; i++) {
      if (values[i] < least) least = values[i];
      if (values[i] > greatest) greatest = values[i];
    }
  }
  return [least, greatest];
}

function needsExponent(size: number): boolean {
  return size > 0 && (size < PLAIN_FROM || size >= PLAIN_BELOW);
}

/** Rounding first makes 0.0999… count as 0.1. */
function exponentOf(value: number): number {
  return Number(value.toExponential(2).split("e")[1]);
}

function withExponent(value: number, decimals: number): string {
  if (value === 0) return "0";
  const [digits, exponent] = value.toExponential(decimals).split("e");
  return `${Number(digits)}e${Number(exponent)}`.replaceAll("-", "−");
}

function typeset(decimal: string, hasCommas: boolean): string {
  const text = hasCommas ? decimal.replace(/\d+/, (whole) => grouped(Number(whole))) : decimal;
  return text.replace("-", Number(decimal) === 0 ? "" : "−");
}
