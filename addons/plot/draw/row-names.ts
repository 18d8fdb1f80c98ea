// The names at the left of a plot's rows. They wrap, and no two that differ are shortened to the same text.

import { extent } from "./numbers.js";
import { type Block, mark, printable, tooltip } from "./svg.js";
import { BODY, type Font, label, lineHeight, SMALL, textWidth, wrap } from "./text.js";

interface Named {
  readonly name: string;
  readonly detail?: string;
}

interface Line {
  readonly text: string;
  readonly font: Font;
}

const DETAIL_GAP = 5;
const MOST_LINES = 12;

/** Each name is centred on y = 0, and ends at `nameWidth`. */
export function rowNames(
  rows: readonly Named[],
  mostWidth: number,
  leastLines: number,
): { nameWidth: number; names: Block[] } {
  const widths = rows.map(({ name, detail }) => textWidth(name, BODY) + detailWidth(detail));
  const nameWidth = Math.min(extent(widths)[1], mostWidth);
  const wrapped = distinctLines(rows, nameWidth, leastLines);
  const names = rows.map((row, i) =>
    widths[i] <= nameWidth ? onOneLine(row, nameWidth) : stacked(row, wrapped[i], nameWidth),
  );
  return { nameWidth, names };
}

function distinctLines(rows: readonly Named[], width: number, leastLines: number): Line[][] {
  const linesOf = ({ name, detail = "" }: Named, count: number): Line[] => [
    ...wrap(name, width, BODY, count).map((text) => ({ text, font: BODY })),
    ...wrap(detail, width, SMALL, count).map((text) => ({ text, font: SMALL })),
  ];
  const all = rows.map((row) => linesOf(row, leastLines));
  for (let count = leastLines + 1; count <= MOST_LINES; count++) {
    const texts = all.map((lines) => lines.map(({ text }) => text).join("\n"));
    const repeats = new Map<string, number>();
    for (const text of texts) repeats.set(text, (repeats.get(text) ?? 0) + 1);
    if (repeats.size === rows.length) break;
    texts.forEach((text, i) => {
      if (repeats.get(text) !== 1) all[i] = linesOf(rows[i], count);
    });
  }
  return all;
}

function detailWidth(detail: string | undefined): number {
  return detail ? textWidth(detail, SMALL) + DETAIL_GAP : 0;
}

function onOneLine({ name, detail }: Named, width: number): Block {
  const marks = [
    label(name, [width - detailWidth(detail), 0], BODY, { anchor: "end" }),
    !!detail && label(detail, [width, 0.35], SMALL, { anchor: "end" }),
  ];
  return { height: lineHeight(BODY), marks };
}

function stacked({ name, detail = "" }: Named, lines: readonly Line[], width: number): Block {
  const step = lineHeight(SMALL);
  const marks = lines.map(({ text, font }, i) =>
    label(text, [width, (i - (lines.length - 1) / 2) * step], font, { anchor: "end" }),
  );
  return {
    height: lines.length * step,
    marks: mark("g", {}, tooltip(printable(`${name} ${detail}`)), marks),
  };
}
