// A picture is a tree of elements. All text passes through `serialize`, the one place that writes markup.

import { CoppiceError } from "../../../bindings/base/errors.js";
import { COLORS, type Color } from "./colors.js";

export interface Attributes {
  readonly fill?: Color;
  readonly stroke?: Color;
  readonly [name: string]: string | number | undefined;
}

export interface Mark {
  readonly tag: string;
  readonly attributes: Attributes;
  readonly children: readonly Content[];
}

/** `false` stands for a part that is left out. */
export type Content = Mark | string | false | readonly Content[];

/** Marks that take the full width of a figure, and the height that they need. */
export interface Block {
  readonly height: number;
  readonly marks: Content;
}

export type Point = readonly [x: number, y: number];

const MAX_TOOLTIP_CHARACTERS = 600;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

export function mark(tag: string, attributes: Attributes, ...children: Content[]): Mark {
  return { tag, attributes, children };
}

export function shifted(x: number, y: number, ...children: Content[]): Mark {
  return mark("g", { transform: `translate(${coordinate(x)} ${coordinate(y)})` }, children);
}

/** Turns marks that are centred on x = 0 to read upwards, along the left of an area of `height`. */
export function turned(height: number, ...children: Content[]): Mark {
  return mark("g", { transform: `translate(0 ${coordinate(height / 2)}) rotate(-90)` }, children);
}

export function line([x1, y1]: Point, [x2, y2]: Point, style: Attributes): Mark {
  return mark("line", { x1, y1, x2, y2, ...style });
}

export function circle([cx, cy]: Point, r: number, style: Attributes, ...children: Content[]): Mark {
  return mark("circle", { cx, cy, r, ...style }, children);
}

/** The rectangle between two opposite corners. */
export function rectangle([x1, y1]: Point, [x2, y2]: Point, style: Attributes, ...children: Content[]): Mark {
  const [width, height] = [Math.abs(x2 - x1), Math.abs(y2 - y1)];
  return mark("rect", { x: Math.min(x1, x2), y: Math.min(y1, y2), width, height, ...style }, children);
}

/** What a browser shows while the pointer rests on the parent element. */
export function tooltip(text: string): Mark {
  const isLong = text.length > MAX_TOOLTIP_CHARACTERS;
  return mark("title", {}, isLong ? `${text.slice(0, MAX_TOOLTIP_CHARACTERS)}…` : text);
}

/** `text` as one line, without what XML forbids and without the controls that reorder the text around them. */
export function printable(text: string): string {
  return text
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[\p{Cc}\s\u202a-\u202e\u2066-\u2069]+/gu, " ")
    .trim();
}

export function serialize(content: Content, isDark: boolean): string {
  if (content === false) return "";
  if (typeof content === "string") return escaped(printable(content));
  if (!("tag" in content)) return content.map((each) => serialize(each, isDark)).join("");
  let opening = `<${content.tag}`;
  for (const [name, value] of Object.entries(content.attributes)) {
    if (value === undefined) continue;
    const themed = (name === "fill" || name === "stroke") && COLORS[value as keyof typeof COLORS];
    const text = typeof value === "number" ? coordinate(value) : escaped(value);
    opening += ` ${name}="${themed ? themed[Number(isDark)] : text}"`;
  }
  const inner = serialize(content.children, isDark);
  return inner ? `${opening}>${inner}</${content.tag}>` : `${opening}/>`;
}

export function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => ENTITIES[character]);
}

/** Rounding keeps the file small, and hides the last bits in which JavaScript engines' logarithms differ. */
export function coordinate(value: number): number {
  if (Number.isFinite(value)) return Math.round(value * 100) / 100;
  throw new CoppiceError("INVALID_INPUT", "These values are too large or too small to draw. Rescale them.");
}
