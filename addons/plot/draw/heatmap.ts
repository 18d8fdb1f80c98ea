// A grid of shaded cells with named rows and columns.

import { paragraph } from "./figure.js";
import { type Key, rampKey } from "./legend.js";
import { type Block, type Content, mark, rectangle, shifted, tooltip, turned } from "./svg.js";
import { BODY, label, lineHeight, SMALL, textWidth, widest } from "./text.js";

export interface HeatmapAxis {
  readonly label: string;
  readonly names: readonly string[];
}

export interface HeatmapCell {
  /** From 0 to 1. */
  readonly shade: number;
  /** Written in the cell where every cell has room for its own. */
  readonly text: string;
  readonly tooltip?: string;
}

/** The opacities of a cell. Text in either theme can still be read on the darkest. */
const DARKEST = 0.7;
const LIGHTEST = 0.03;
const MAX_ROW_HEIGHT = 64;
const MAX_NAME_WIDTH = 120;
const GAP = 6;

export function shadeKey(text: string, ends: readonly [low: string, high: string]): Key {
  return rampKey(text, ends, [0, 0.25, 0.5, 0.75, 1].map(styleOf));
}

function styleOf(shade: number): { fill: "blue"; opacity: number } {
  return { fill: "blue", opacity: LIGHTEST + (DARKEST - LIGHTEST) * shade };
}

/** `cells` come row after row, from the top. Where names would crowd, every second or third is shown. */
export function heatmap(x: HeatmapAxis, y: HeatmapAxis, cells: readonly HeatmapCell[], width: number): Block {
  const [columnCount, rowCount] = [x.names.length, y.names.length];
  const nameWidth = Math.min(widest(y.names, SMALL), MAX_NAME_WIDTH, width / 4);
  const left = 2 * lineHeight(BODY) + nameWidth + 2 * GAP;
  const cellWidth = (width - left) / columnCount;
  const cellHeight = Math.min((width - left) / rowCount, MAX_ROW_HEIGHT);
  const height = Math.max(rowCount * cellHeight, 2 * MAX_ROW_HEIGHT);
  const step = height / rowCount;
  const hasTexts =
    step >= lineHeight(BODY) && cells.every(({ text }) => textWidth(text, BODY) + 2 <= cellWidth);

  const boxes = cells.map((cell, at): Content => {
    const [cellLeft, top] = [left + (at % columnCount) * cellWidth, Math.floor(at / columnCount) * step];
    return [
      rectangle(
        [cellLeft, top],
        [cellLeft + cellWidth, top + step],
        styleOf(cell.shade),
        cell.tooltip !== undefined && tooltip(cell.tooltip),
      ),
      hasTexts && label(cell.text, [cellLeft + cellWidth / 2, top + step / 2], BODY, { anchor: "middle" }),
    ];
  });
  const rowNames = spaced(y.names, step, (name, middle) =>
    label(name, [left - GAP, middle], SMALL, { anchor: "end", maxWidth: nameWidth }),
  );
  const columns = columnNames(x.names, cellWidth);
  const yTitle = paragraph(y.label, height, BODY, 2, 0);
  const xTitle = paragraph(x.label, width - left, BODY, 2, (left + width) / 2);
  const marks = [
    mark("g", { "shape-rendering": "crispEdges" }, boxes),
    rowNames,
    turned(height, yTitle.marks),
    shifted(left, height + GAP, columns.marks),
    shifted(0, height + columns.height + 2 * GAP, xTitle.marks),
  ];
  return { height: height + columns.height + 2 * GAP + xTitle.height, marks };
}

/** Horizontal where they fit their columns, and otherwise vertical. */
function columnNames(names: readonly string[], cellWidth: number): Block {
  const wanted = Math.min(widest(names, SMALL), MAX_NAME_WIDTH);
  if (wanted + 2 <= cellWidth) {
    const marks = names.map((name, j) =>
      label(name, [(j + 0.5) * cellWidth, lineHeight(SMALL) / 2], SMALL, {
        anchor: "middle",
        maxWidth: cellWidth - 2,
      }),
    );
    return { height: lineHeight(SMALL), marks };
  }
  const marks = spaced(names, cellWidth, (name, middle) =>
    label(name, [0, middle], SMALL, { anchor: "end", maxWidth: wanted }),
  );
  return { height: wanted, marks: mark("g", { transform: "rotate(-90)" }, marks) };
}

function spaced(
  names: readonly string[],
  step: number,
  draw: (name: string, middle: number) => Content,
): Content {
  // Names that must be thinned get twice the room, to read as ticks.
  const every = step >= lineHeight(SMALL) ? 1 : Math.ceil((2 * lineHeight(SMALL)) / step);
  return names.map((name, i) => i % every === 0 && draw(name, (i + 0.5) * step));
}
