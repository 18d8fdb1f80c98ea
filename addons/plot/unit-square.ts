// What the plots of a classifier's curves share: several results by name, in a square from 0 to 1.

import { type Resolved, resolveOptions } from "../../bindings/base/options.js";
import { isList } from "../../bindings/data/list.js";
import { type Area, chart } from "./draw/chart.js";
import { SERIES } from "./draw/colors.js";
import { innerWidth } from "./draw/figure.js";
import { type Key, lineKey } from "./draw/legend.js";
import type { Attributes, Block, Content } from "./draw/svg.js";
import { BODY, shorten } from "./draw/text.js";
import { notDrawable } from "./input.js";
import { AXES_RULES, type AxesOptions } from "./options.js";
import { DASHES, entriesOf } from "./series.js";

const DEFAULT_WIDTH = 520;
/** About what the vertical axis takes of the width. The rest is a square. */
const AXIS_ROOM = 54;
const MAX_NAME_WIDTH = 150;

export interface CurveKind<Result> {
  readonly plot: string;
  /** The function that gives the results. */
  readonly metric: string;
  isResult(value: unknown): value is Result;
  /** The figure that sums a result up, with its name. */
  score(result: Result): string;
}

export interface Series<Result> {
  readonly result: Result;
  readonly style: Attributes;
  readonly key: Key;
  readonly summary: string;
}

export function readCurves<Result>(
  { plot, metric, isResult, score }: CurveKind<Result>,
  curves: unknown,
  options: AxesOptions | undefined,
): { settings: Resolved<AxesOptions>; series: Series<Result>[]; summary: string } {
  const expected = `the result of ${metric}, or several by name`;
  // Labels and scores in place of a curve would otherwise be reported as bad options.
  if (isList(curves)) throw notDrawable(plot, expected, curves);
  const settings = resolveOptions<AxesOptions>(
    plot,
    { ...AXES_RULES, width: [AXES_RULES.width[0], DEFAULT_WIDTH] },
    options,
  );
  const series = entriesOf(plot, curves, isResult).map(([name, result], i) => {
    if (!isResult(result)) throw notDrawable(plot, expected, result);
    const style = {
      stroke: SERIES[i % SERIES.length],
      "stroke-width": 2,
      "stroke-dasharray": DASHES[Math.floor(i / SERIES.length)],
    };
    const figure = score(result);
    const text = name === null ? figure : `${shorten(name, MAX_NAME_WIDTH, BODY)} (${figure})`;
    return { result, style, key: lineKey(text, style), summary: `${name ?? ""} ${figure}` };
  });
  return { settings, series, summary: series.map(({ summary }) => summary).join(", ") };
}

/** Both axes run from 0 to `most`. */
export function squareChart(
  settings: Resolved<AxesOptions>,
  [xLabel, yLabel]: readonly [string, string],
  draw: (area: Area) => Content,
  most = 1,
): Block {
  const width = innerWidth(settings);
  return chart({
    x: { label: settings.xLabel ?? xLabel, domain: [0, most] },
    y: { label: settings.yLabel ?? yLabel, domain: [0, most] },
    width,
    height: width - AXIS_ROOM,
    draw,
  });
}
