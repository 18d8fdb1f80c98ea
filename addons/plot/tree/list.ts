// Places the cards one below the other, each indented under its parent. The width grows only with the depth.

import { hierarchy } from "d3-hierarchy";
import { type Block, type Content, shifted } from "../draw/svg.js";
import type { Card } from "./card.js";
import { ANSWER_WIDTH, answer, link } from "./links.js";
import type { Branch } from "./outline.js";

const GAP = 8;
const INDENT = ANSWER_WIDTH + 4;

/** `shareOf` gives a branch's share of the root's rows, which sets the thickness of the link to it. */
export function layOutList(
  cards: ReadonlyMap<Branch, Card>,
  root: Branch,
  shareOf: (branch: Branch) => number,
): Block & { readonly width: number } {
  const [links, pathLinks, answers, boxes]: Content[][] = [[], [], [], []];
  const bottoms = new Map<Branch, number>();
  let [top, width] = [0, 0];
  hierarchy(root).eachBefore(({ data: branch, parent, depth }) => {
    const card = cards.get(branch) as Card;
    const left = depth * INDENT;
    if (parent) {
      const [x, y] = [left - INDENT + ANSWER_WIDTH / 2, top + card.height / 2];
      const stem = link(`M${x},${bottoms.get(parent.data)}V${y}H${left}`, branch, shareOf(branch));
      (branch.isOnPath ? pathLinks : links).push(stem);
      answers.push(answer([x, y], branch, parent.data));
    }
    boxes.push(shifted(left, top, card.marks));
    bottoms.set(branch, top + card.height);
    top += card.height + GAP;
    width = Math.max(width, left + card.width);
  });
  return { width, height: top - GAP, marks: [links, pathLinks, answers, boxes] };
}
