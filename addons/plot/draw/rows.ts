// A plot with a named row for each item, along one axis of numbers.

import { counted } from "../../../bindings/base/text.js";
import { type Axis, bottomAxis, createScale } from "./axis.js";
import type { Color } from "./colors.js";
import type { Key } from "./legend.js";
import { extent, formatColumn } from "./numbers.js";
import { rowNames } from "./row-names.js";
import { type Block, type Content, line, mark, rectangle, shifted } from "./svg.js";
import { label, SMALL, widest } from "./text.js";

export interface Row {
  readonly name: string;
  /** Follows the name, or stands below it where they need more than a line. */
  readonly detail?: string;
  /** Stands in a column at the right. */
  readonly figure: string;
  /** The row's marks, centred on y = 0. */
  draw(x: (value: number) => number, height: number): Content;
}

export interface Bar extends Pick<Row, "name" | "detail"> {
  readonly value: number;
  readonly color: Color;
  /** The ends of a whisker. */
  readonly interval?: readonly [number, number];
}

/** The opacity of a bar against which a whisker must show. */
export const BEHIND_WHISKER = 0.6;

const GAP = 10;
const INSET = 5;
const NAME_PADDING = 6;
/** The most that the names take of the width. */
const NAME_SHARE = 0.38;

export interface RowLayout {
  readonly width: number;
  /** A row whose name needs more is higher. */
  readonly rowHeight?: number;
  /** How many lines a name may take, unless it needs more to differ from another. */
  readonly nameLines?: number;
  /** A value to mark with a line through all rows. */
  readonly origin?: number;
}

export function rowChart(
  rows: readonly Row[],
  axis: Axis,
  { width, rowHeight = 24, nameLines = 2, origin }: RowLayout,
): Block {
  const { nameWidth, names } = rowNames(rows, NAME_SHARE * width, nameLines);
  const left = nameWidth + GAP;
  const figures = rows.map(({ figure }) => figure);
  const right = width - GAP - widest(figures, SMALL);
  const scale = createScale(axis, [left + INSET, right - INSET]);
  const heights = names.map(({ height }) => Math.max(rowHeight, height + NAME_PADDING));
  const tops = [0];
  for (const height of heights) tops.push(tops[tops.length - 1] + height);
  const bottom = tops[rows.length] + 4;
  const below = bottomAxis(axis.label, scale, [left, right], width);
  const marks = [
    scale.ticks.map(({ position }) => line([position, 0], [position, bottom], { stroke: "grid" })),
    origin !== undefined && line([scale.at(origin), 0], [scale.at(origin), bottom], { stroke: "rule" }),
    rows.map(({ figure, draw }, i) =>
      shifted(
        0,
        tops[i] + heights[i] / 2,
        names[i].marks,
        draw(scale.at, heights[i]),
        label(figure, [width, 0], SMALL, { anchor: "end" }),
      ),
    ),
    shifted(0, bottom, below.marks),
  ];
  return { height: bottom + below.height, marks };
}

/** Bars from 0. `figures` stand beside them; by default, the values to the digits that the largest needs. */
export function barChart(
  bars: readonly Bar[],
  axisLabel: string,
  width: number,
  figures = formatColumn(bars.map(({ value }) => value)),
): Block {
  const ends = bars.flatMap(({ value, interval = [] }) => [value, ...interval]);
  const rows = bars.map(
    ({ name, detail, value, color, interval }, i): Row => ({
      name,
      detail,
      figure: figures[i],
      draw: (x) => [
        rectangle([x(0), -8], [x(value), 8], {
          fill: color,
          opacity: interval && BEHIND_WHISKER,
        }),
        !!interval && interval[0] < interval[1] && whisker(x(interval[0]), x(interval[1])),
      ],
    }),
  );
  return rowChart(rows, { label: axisLabel, domain: extent(ends, [0]), isTight: true }, { width, origin: 0 });
}

/** The note below a chart that lists only some columns. */
export function topNote(shown: number, columnCount: number): string | false {
  return shown < columnCount && `The top ${shown} of ${counted(columnCount, "column")}.`;
}

export function whiskerKey(text: string): Key {
  return { text, sample: whisker(0, 22), sampleWidth: 22 };
}

export function whisker(from: number, to: number): Content {
  const ends = [from, to].map((x) => line([x, -4], [x, 4], {}));
  return mark("g", { stroke: "ink", "stroke-width": 1.25 }, line([from, 0], [to, 0], {}), ends);
}
