import { sum } from "../../../bindings/base/arrays.js";
import { type Block, line, shifted } from "./svg.js";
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
  const columns = headings.map((_, j) => all.map((cells) => cells[j]));
  const widths = columns.map((cells) => widest(cells, BODY));
  const wanted = sum(widths) + COLUMN_GAP * (widths.length - 1);
  const width = Math.min(Math.max(wanted, MIN_WIDTH), room);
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
