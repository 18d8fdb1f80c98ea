// Lays text out without a browser, from the character widths that Helvetica, Arial and Liberation Sans share.

import type { Color } from "./colors.js";
import { type Mark, mark, type Point, printable, tooltip } from "./svg.js";

export const FONT_FAMILY = "Helvetica, Arial, 'Liberation Sans', Arimo, Roboto, sans-serif";

export interface Font {
  readonly size: number;
  readonly isBold?: boolean;
  readonly color: Color;
}

export const BODY: Font = { size: 12, color: "ink" };
export const STRONG: Font = { ...BODY, isBold: true };
export const SMALL: Font = { size: 11, color: "muted" };

/** In hundredths of an em, from the space to the tilde. */
const REGULAR_WIDTHS = [
  28, 28, 36, 56, 56, 89, 67, 20, 34, 34, 39, 59, 28, 34, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56, 56, 56, 28,
  28, 59, 59, 59, 56, 102, 67, 67, 73, 73, 67, 62, 78, 73, 28, 50, 67, 56, 84, 73, 78, 67, 78, 73, 67, 62, 73,
  67, 95, 67, 67, 62, 28, 28, 28, 47, 56, 34, 56, 56, 50, 56, 56, 28, 56, 56, 23, 23, 50, 23, 84, 56, 56, 56,
  56, 34, 50, 28, 56, 50, 73, 50, 50, 50, 34, 26, 34, 59,
];
const BOLD_WIDTHS = [
  28, 34, 48, 56, 56, 89, 73, 24, 34, 34, 39, 59, 28, 34, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56, 56, 56, 34,
  34, 59, 59, 59, 62, 98, 73, 73, 73, 73, 67, 62, 78, 73, 28, 56, 73, 62, 84, 73, 78, 67, 78, 73, 67, 62, 73,
  67, 95, 67, 67, 62, 34, 28, 34, 59, 56, 34, 56, 62, 56, 62, 56, 34, 62, 62, 28, 28, 56, 28, 89, 62, 62, 62,
  62, 39, 56, 34, 62, 56, 78, 56, 56, 50, 39, 28, 39, 59,
];

/** Other scripts come from fonts that cannot be known here, so they get a generous width. */
const OTHER_WIDTHS: readonly (readonly [characters: RegExp, width: number])[] = [
  [/[\u0300-\u036f]|\u200d|\ufe0f/, 0],
  [/[·²‘’]/, 34],
  [/[−≤±×–]/, 59],
  [/[ÆæŒœДЖМФШЩЫЮжмфшщыю…—→]/, 106],
  [/[\u00a0-\u05ff]/, 78],
  [/[\u0600-\u1fff\u2e80-\ud7ff]/, 110],
];
const WIDEST = 140;
/** A line may end after one of these. */
const JOINERS = ["_", "-"];

/** Joins the sentences that are neither `false` nor empty. */
export function sentences(...parts: (string | false)[]): string {
  return parts.filter(Boolean).join(" ");
}

export function textWidth(text: string, font: Font): number {
  let width = 0;
  for (const character of printable(text)) width += characterWidth(character, font);
  return width;
}

export function widest(texts: readonly string[], font: Font): number {
  return texts.reduce((most, text) => Math.max(most, textWidth(text, font)), 0);
}

export function lineHeight({ size }: Font): number {
  return Math.round(size * 1.35);
}

/** `text`, with an ellipsis for its middle if it is too wide: long names tend to differ at their ends. */
export function shorten(text: string, maxWidth: number, font: Font, ellipsis = "…"): string {
  const whole = printable(text);
  const characters = Array.from(whole);
  if (countFitting(characters, maxWidth, font) === characters.length) return whole;
  const room = maxWidth - textWidth(ellipsis, font);
  const head = characters.slice(0, countFitting(characters, room * 0.6, font)).join("");
  const tailCount = countFitting(characters.toReversed(), room - textWidth(`${head}.`, font), font);
  const tail = characters.slice(characters.length - tailCount).join("");
  return head.trimEnd() + ellipsis + tail.trimStart();
}

/** Breaks `text` between words where it can. The last of `maxLines` is shortened. */
export function wrap(text: string, maxWidth: number, font: Font, maxLines: number): string[] {
  const lines: string[] = [];
  let rest = Array.from(printable(text));
  while (rest.length > 0) {
    const count = Math.max(countFitting(rest, maxWidth, font), 1);
    if (count === rest.length || lines.length === maxLines - 1)
      return [...lines, shorten(rest.join(""), maxWidth, font, rest.includes(" ") ? " … " : "…")];
    const lastBreak = Math.max(
      rest.lastIndexOf(" ", count),
      ...JOINERS.map((each) => rest.lastIndexOf(each, count - 1) + 1),
    );
    // A break that would leave the line mostly empty is worse than one inside a word.
    const end = lastBreak > count / 3 ? lastBreak : count;
    lines.push(rest.slice(0, end).join(""));
    rest = rest.slice(rest[end] === " " ? end + 1 : end);
  }
  return lines;
}

export interface Placement {
  readonly anchor?: "middle" | "end";
  /** Text that is shortened to this gets a tooltip with all of it. */
  readonly maxWidth?: number;
}

/** One line of text, centred on the point's height. */
export function label(text: string, [x, y]: Point, font: Font, { anchor, maxWidth }: Placement = {}): Mark {
  const shown = maxWidth === undefined ? text : shorten(text, maxWidth, font);
  const attributes = {
    x,
    y: y + 0.35 * font.size,
    fill: font.color,
    "font-size": font.size,
    "font-weight": font.isBold ? 700 : undefined,
    "text-anchor": anchor,
  };
  return mark(
    "text",
    attributes,
    shown,
    maxWidth !== undefined && shown !== printable(text) && tooltip(text),
  );
}

function countFitting(characters: readonly string[], maxWidth: number, font: Font): number {
  // The slack lets text fit the width that was measured for it, however the sums round.
  let room = maxWidth + 1e-6;
  for (let i = 0; i < characters.length; i++) {
    room -= characterWidth(characters[i], font);
    if (room < 0) return i;
  }
  return characters.length;
}

function characterWidth(character: string, { size, isBold }: Font): number {
  const known = (isBold ? BOLD_WIDTHS : REGULAR_WIDTHS)[character.charCodeAt(0) - 32];
  const width = known ?? OTHER_WIDTHS.find(([characters]) => characters.test(character))?.[1] ?? WIDEST;
  return (width * size) / 100;
}
