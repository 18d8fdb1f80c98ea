// Places the cards and joins them. "Along" is the way from the root to the leaves, and "across" is from one
// sibling to the other, so that one layout serves a tree that grows down and one that grows to the right.

import { type HierarchyPointNode, hierarchy, tree } from "d3-hierarchy";
import { linkHorizontal, linkVertical } from "d3-shape";
import { extent } from "../draw/numbers.js";
import { type Block, type Content, coordinate, type Point, shifted } from "../draw/svg.js";
import type { Card } from "./card.js";
import { ANSWER_HEIGHT, ANSWER_WIDTH, answer, link } from "./links.js";
import type { Branch } from "./outline.js";

type Placed = HierarchyPointNode<Branch>;

const SIBLING_GAP = 12;
const COUSIN_GAP = 18;
const BEND_LENGTH = 38;

/** `shareOf` gives a branch's share of the root's rows, which sets the thickness of the link to it. */
export function layOut(
  cards: ReadonlyMap<Branch, Card>,
  root: Branch,
  growsDown: boolean,
  shareOf: (branch: Branch) => number,
): Block & { readonly width: number } {
  const cardOf = ({ data }: Placed): Card => cards.get(data) as Card;
  const breadth = (node: Placed): number => cardOf(node)[growsDown ? "width" : "height"];
  const length = (node: Placed): number => cardOf(node)[growsDown ? "height" : "width"];
  const answerLength = growsDown ? ANSWER_HEIGHT : ANSWER_WIDTH;
  const levelGap = BEND_LENGTH + answerLength;

  const nodes = tree<Branch>()
    .nodeSize([1, 1])
    .separation((a, b) => (breadth(a) + breadth(b)) / 2 + (a.parent === b.parent ? SIBLING_GAP : COUSIN_GAP))(
      hierarchy(root),
    )
    .descendants();
  const [first, last] = extent(
    nodes.flatMap((node) => [node.x - breadth(node) / 2, node.x + breadth(node) / 2]),
  );
  // Where each level starts. The nodes come level by level.
  const starts = [0];
  for (const node of nodes) {
    const next = starts[node.depth] + length(node) + levelGap;
    starts[node.depth + 1] = Math.max(starts[node.depth + 1] ?? 0, next);
  }
  function point(across: number, along: number): Point {
    const [x, y] = [across - first, along].map(coordinate);
    return growsDown ? [x, y] : [y, x];
  }

  const bend = (growsDown ? linkVertical : linkHorizontal)();
  function linkTo(node: Placed, parent: Placed): Content {
    const end = starts[node.depth];
    const [source, target] = [point(parent.x, end - levelGap), point(node.x, end - answerLength + 1)];
    // A card that is shorter than its level reaches the bend by a straight piece.
    const stem = point(parent.x, starts[parent.depth] + length(parent));
    const curve = bend.digits(2)({ source: [...source], target: [...target] });
    return link(`M${stem}L${curve?.slice(1)}`, node.data, shareOf(node.data));
  }
  function answerOf(node: Placed, parent: Placed): Content {
    return answer(point(node.x, starts[node.depth] - answerLength / 2), node.data, parent.data);
  }

  const joined = nodes
    .filter(({ parent }) => parent)
    .sort((a, b) => Number(a.data.isOnPath) - Number(b.data.isOnPath));
  const marks = [
    joined.map((node) => linkTo(node, node.parent as Placed)),
    joined.map((node) => answerOf(node, node.parent as Placed)),
    nodes.map((node) =>
      shifted(...point(node.x - breadth(node) / 2, starts[node.depth]), cardOf(node).marks),
    ),
  ];
  const [width, height] = point(last, starts[starts.length - 1] - levelGap);
  return { width, height, marks };
}
