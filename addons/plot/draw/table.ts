import type { Block } from "./legend.js";
import { line, shifted } from "./svg.js";
import { BODY, label, lineHeight, SMALL, widest, wrap } from "./text.js";

const ROW_HEIGHT = 20;
const COLUMN_GAP = 24;
const MIN_WIDTH = 260;
const NAME_LINES = 4;

/** A small table in the middle of `room`: a column of names, which wrap, then columns of figures. */
export function table(
  headings: readonly string[],
  rows: readonly (readonly string[])[],
  room: number,
): Block {
  const all = [headings, ...rows];
  const widths = headings.map((_, j) =>
    widest(
      all.map((cells) => cells[j]),
      BODY,
    ),
  );
  const width = Math.min(
    Math.max(
      widths.reduce((sum, each) => sum + COLUMN_GAP + each),
      MIN_WIDTH,
    ),
    room,
  );
  // Where each column ends.
  const ends = headings.map(() => width);
  for (let j = headings.length - 1; j > 0; j--) ends[j - 1] = ends[j] - widths[j] - COLUMN_GAP;
  let height = 0;
  const marks = all.map(([name, ...figures], i) => {
    const font = i === 0 ? SMALL : BODY;
    const lines = wrap(name, ends[0], font, NAME_LINES);
    const y = height + ROW_HEIGHT / 2;
    height += ROW_HEIGHT + Math.max(lines.length - 1, 0) * lineHeight(font);
    return [
      lines.map((text, k) => label(text, [0, y + k * lineHeight(font)], font)),
      figures.map((text, j) => label(text, [ends[j + 1], y], font, { anchor: "end" })),
      line([0, height], [width, height], { stroke: i === 0 ? "rule" : "grid" }),
    ];
  });
  return { height, marks: shifted((room - width) / 2, 0, marks) };
}
