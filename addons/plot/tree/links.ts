// What joins a card to its parent: a line as thick as its share of the rows, and the answer that leads there.

import { type Content, mark, type Point, rectangle } from "../draw/svg.js";
import { label, SMALL } from "../draw/text.js";
import type { Branch } from "./outline.js";

export const ANSWER_WIDTH = 30;
export const ANSWER_HEIGHT = 16;

const THINNEST_LINK = 1.25;
const THICKEST_LINK = 12;

/** `d` is an SVG path. */
export function link(d: string, { isOnPath }: Branch, share: number): Content {
  return mark("path", {
    d,
    fill: "none",
    stroke: isOnPath ? "ink" : "rule",
    "stroke-opacity": isOnPath ? undefined : 0.65,
    "stroke-width": Math.max(THICKEST_LINK * share, THINNEST_LINK * (isOnPath ? 2 : 1)),
  });
}

export function answer([x, y]: Point, branch: Branch, parent: Branch): Content {
  const { isOnPath } = branch;
  const font = isOnPath ? ({ ...SMALL, color: "paper", isBold: true } as const) : SMALL;
  return [
    rectangle([x - ANSWER_WIDTH / 2, y - ANSWER_HEIGHT / 2], [x + ANSWER_WIDTH / 2, y + ANSWER_HEIGHT / 2], {
      rx: ANSWER_HEIGHT / 2,
      fill: isOnPath ? "ink" : "grid",
    }),
    label(parent.children[0] === branch ? "yes" : "no", [x, y - 1], font, { anchor: "middle" }),
  ];
}
