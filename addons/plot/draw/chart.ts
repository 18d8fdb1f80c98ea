// A plot of one number against another.

import { type Axis, bottomAxis, createScale, type Scale } from "./axis.js";
import { paragraph } from "./figure.js";
import {
  type Attributes,
  type Block,
  type Content,
  coordinate,
  line,
  type Mark,
  mark,
  type Point,
  shifted,
  turned,
} from "./svg.js";
import { BODY, label, SMALL, widest } from "./text.js";

/** The area inside the axes. */
export interface Area {
  x(value: number): number;
  y(value: number): number;
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

export interface Chart {
  readonly x: Axis;
  readonly y: Axis;
  readonly width: number;
  /** The height of the area inside the axes. */
  readonly height: number;
  /** Room to leave above the area and to its right. */
  readonly top?: number;
  readonly right?: number;
  /** Leaves the vertical axis unlabelled, for a chart that stands to the right of one with the same axis. */
  readonly sharesY?: boolean;
  draw(area: Area): Content;
}

/** The look of a line to compare against. */
export const REFERENCE: Attributes = { stroke: "muted", "stroke-width": 1.25, "stroke-dasharray": "5 4" };

/** Keeps the marks of the first and last values off the axes. */
const INSET = 6;

export function chart({ x, y, width, height, top = 4, right: spare = 0, sharesY, draw }: Chart): Block {
  const bottom = top + height;
  const vertical = leftAxis(y, height);
  const [left, right] = [sharesY ? 0 : vertical.width, width - spare];
  const xScale = createScale(x, [left + INSET, right - INSET]);
  const horizontal = bottomAxis(x.label, xScale, [left, right], right);
  const grid = vertical.ticks.map(({ position }) =>
    line([left, position], [right, position], { stroke: "grid" }),
  );
  const marks = [
    shifted(0, top, grid, !sharesY && vertical.marks),
    shifted(0, bottom, horizontal.marks),
    draw({ x: xScale.at, y: (value) => top + vertical.at(value), left, right, top, bottom }),
  ];
  return { height: bottom + horizontal.height, marks };
}

/** The labels to the left of an area of `height`, and the width that they take. */
export function leftAxis(axis: Axis, height: number): Scale & { width: number; marks: Content } {
  const scale = createScale(axis, [height - INSET, INSET]);
  const title = paragraph(axis.label, height, BODY, 2, 0);
  const texts = scale.ticks.map(({ text }) => text);
  const width = title.height + 14 + widest(texts, SMALL);
  const marks = [
    turned(height, title.marks),
    scale.ticks.map(({ position, text }) => label(text, [width - 6, position], SMALL, { anchor: "end" })),
  ];
  return { ...scale, width, marks };
}

/** A line through points whose `xs` ascend. Of each column of pixels it keeps the first, lowest, highest and last. */
export function curve(area: Area, xs: ArrayLike<number>, ys: ArrayLike<number>, style: Attributes): Mark {
  const points: Point[] = [];
  for (let first = 0, end = 1; first < xs.length; first = end++) {
    const column = Math.floor(area.x(xs[first]));
    let [lowest, highest] = [first, first];
    for (; end < xs.length && Math.floor(area.x(xs[end])) === column; end++) {
      if (ys[end] < ys[lowest]) lowest = end;
      if (ys[end] > ys[highest]) highest = end;
    }
    for (const i of new Set([first, Math.min(lowest, highest), Math.max(lowest, highest), end - 1]))
      points.push([coordinate(area.x(xs[i])), coordinate(area.y(ys[i]))]);
  }
  return mark("path", {
    d: points.length > 0 ? `M${points.join("L")}` : "",
    fill: "none",
    "stroke-linejoin": "round",
    ...style,
  });
}

/** A height that suits a chart of `width`. */
export function heightFor(width: number): number {
  return Math.min(Math.max(Math.round(0.45 * width), 220), 380);
}
