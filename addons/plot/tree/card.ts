// The box that stands for one node.

import { counted } from "../../../bindings/base/text.js";
import { type Attributes, type Content, mark, rectangle, tooltip } from "../draw/svg.js";
import { BODY, type Font, label, lineHeight, SMALL, STRONG, textWidth, wrap } from "../draw/text.js";
import type { Facts } from "./facts.js";
import type { Outcome } from "./outcomes.js";
import { type Branch, isFolded } from "./outline.js";

export interface Card {
  readonly width: number;
  readonly height: number;
  /** With its top left corner at the origin. */
  readonly marks: Content;
}

const PADDING = 8;
const MIN_TEXT_WIDTH = { compact: 76, wide: 120 };
const MAX_TEXT_WIDTH = 170;
/** Room for the twelve categories that a test lists, so that none is cut. */
const TEST_LINES = 12;
const BAR_HEIGHT = 5;
const BAR_ROOM = 12;
const CORNER = 6;
/** The grey of small print is too faint on a tint. */
const DETAIL: Font = { ...SMALL, color: "ink" };

/** A compact card is narrow, with a line for each statistic. Otherwise the statistics share one line. */
export function card(branch: Branch, facts: Facts, isCompact: boolean): Card {
  const { question, outcome, statistics } = facts;
  const isTip = branch.children.length === 0;
  const lines = (texts: readonly string[], font: Font) => texts.map((text) => ({ text, font }));
  const above = [
    ...lines(question ? questionLines(question) : [], STRONG),
    ...lines(outcome ? outcomeLines(outcome) : [], isTip ? STRONG : BODY),
  ];
  const below = lines(
    [
      ...(isCompact || statistics.length === 0 ? statistics : [statistics.join(" · ")]),
      ...(isFolded(branch) ? [`${counted(branch.leafCount, "leaf", "leaves")} folded`] : []),
    ],
    isTip ? DETAIL : SMALL,
  );
  const textRoom = Math.max(
    MIN_TEXT_WIDTH[isCompact ? "compact" : "wide"],
    ...[...above, ...below].map(({ text, font }) => textWidth(text, font)),
  );
  const width = Math.ceil(textRoom) + 2 * PADDING;

  let y = PADDING - 2;
  function write({ text, font }: { text: string; font: Font }): Content {
    y += lineHeight(font);
    return label(text, [width / 2, y - lineHeight(font) / 2], font, { anchor: "middle" });
  }
  const content = above.map(write);
  if (outcome?.shares) {
    content.push(shareBar(outcome.shares, y + (BAR_ROOM - BAR_HEIGHT) / 2 - 1, width));
    y += BAR_ROOM - 1;
  }
  content.push(below.map(write));
  const height = y + PADDING - 2;

  const box = (style: Attributes) => rectangle([0, 0], [width, height], { rx: CORNER, ...style });
  const marks = mark(
    "g",
    { "data-node": branch.node, "data-folded": isFolded(branch) ? branch.leafCount : undefined },
    tooltip(facts.tooltip),
    box({ fill: "paper" }),
    isTip && !!outcome && box({ ...outcome.tint }),
    box({
      fill: "none",
      stroke: branch.isOnPath ? "ink" : "rule",
      "stroke-width": branch.isOnPath ? 2.5 : undefined,
      "stroke-dasharray": isFolded(branch) ? "4 3" : undefined,
    }),
    content,
  );
  return { width, height, marks };
}

/** A long name is shortened apart from its test, so that it never crowds a threshold out. */
function questionLines([column, test]: readonly [string, string]): string[] {
  const whole = `${column} ${test}`;
  if (textWidth(whole, STRONG) <= MAX_TEXT_WIDTH) return [whole];
  return [...wrap(column, MAX_TEXT_WIDTH, STRONG, 3), ...wrap(test, MAX_TEXT_WIDTH, STRONG, TEST_LINES)];
}

function outcomeLines({ name, figure }: Outcome): string[] {
  if (!name) return [figure];
  const whole = `${name} · ${figure}`;
  return textWidth(whole, STRONG) <= MAX_TEXT_WIDTH
    ? [whole]
    : [...wrap(name, MAX_TEXT_WIDTH, STRONG, 3), figure];
}

function shareBar(shares: NonNullable<Outcome["shares"]>, top: number, width: number): Content {
  let x = PADDING;
  return shares.map(({ fill, share }) => {
    const start = x;
    x += share * (width - 2 * PADDING);
    return rectangle([start, top], [x, top + BAR_HEIGHT], { fill });
  });
}
