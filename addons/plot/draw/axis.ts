// Turns values into positions, and chooses ticks whose labels have room.

import { scaleLinear, scaleLog, scaleSymlog, scaleUtc } from "d3-scale";
import { MARGIN, paragraph } from "./figure.js";
import { formatAlike, formatInstant, formatNumber } from "./numbers.js";
import { type Block, line, shifted } from "./svg.js";
import { BODY, label, SMALL, textWidth } from "./text.js";

export interface Axis {
  readonly label: string;
  /** The least and the greatest value to show. */
  readonly domain: readonly [number, number];
  /** `"share"` is written in percent, and `"count"` in whole numbers. */
  readonly kind?: "number" | "share" | "count" | "log" | "date";
  /** Writes the ticks of numbers that have a notation of their own, as durations do. */
  readonly write?: (value: number) => string;
  /** Lets a log scale start at 0, by making it linear up to about this value. */
  readonly linearUpTo?: number;
  /** Keeps the domain as it is, instead of widening it to round numbers. */
  readonly isTight?: boolean;
}

export interface Tick {
  readonly position: number;
  readonly text: string;
}

export interface Scale {
  at(value: number): number;
  readonly ticks: readonly Tick[];
}

const PIXELS_PER_TICK = 70;
const LABEL_GAP = 10;
/** A range narrower than this share of its values has no room for ticks in a float64. */
const LEAST_SPAN = 1e-14;
/** Below this, the inverse of the step between two ticks may overflow. */
const LEAST_SIZE = 1e-290;

/** A `range` that runs backwards is vertical. A horizontal one gets fewer ticks until their labels have room. */
export function createScale(axis: Axis, range: readonly [number, number]): Scale {
  const { kind, linearUpTo, isTight } = axis;
  const most = Math.max(Math.round(Math.abs(range[1] - range[0]) / PIXELS_PER_TICK), 4);
  const scale = kind !== "log" ? scaleLinear() : linearUpTo ? scaleSymlog().constant(linearUpTo) : scaleLog();
  scale.domain(widened(axis)).range(range);
  if (!isTight) scale.nice(most);
  const ticksFor = (count: number): Tick[] =>
    ticksOf(axis, scale.domain(), count).map(([value, text]) => ({
      position: scale(value),
      text: axis.write?.(value) ?? text,
    }));
  let ticks = ticksFor(most);
  if (ticks.length < 2) ticks = ticksFor(2 * most);
  const isCrowded = (): boolean => range[0] < range[1] && uncrowded(ticks).length < ticks.length;
  for (let count = most - 1; count > 0 && isCrowded(); count--) {
    const fewer = ticksFor(count);
    // One tick alone would not give the scale.
    if (fewer.length > 1) ticks = fewer;
  }
  return { at: scale, ticks };
}

/** The ticks whose labels touch neither an earlier one nor the edge of a figure whose body has this `width`. */
export function uncrowded(ticks: readonly Tick[], width?: number): Tick[] {
  const overhang = width === undefined ? Number.POSITIVE_INFINITY : MARGIN / 2;
  let free = -overhang;
  return ticks.filter(({ position, text }) => {
    const half = textWidth(text, SMALL) / 2;
    if (position - half < free || position + half > (width ?? 0) + overhang) return false;
    free = position + half + LABEL_GAP;
    return true;
  });
}

/** The line, ticks and label below a plot that spans `left` to `right` in a body of `width`. */
export function bottomAxis(
  text: string,
  { ticks }: Scale,
  [left, right]: readonly [number, number],
  width: number,
): Block {
  const room = Math.min(Math.max(right - left, textWidth(text, BODY)), width);
  const title = paragraph(text, room, BODY, 2, Math.min((left + right) / 2, width - room / 2));
  const marks = [
    line([left, 0], [right, 0], { stroke: "rule" }),
    ticks.map(({ position }) => line([position, 0], [position, 4], { stroke: "rule" })),
    uncrowded(ticks, width).map((tick) => label(tick.text, [tick.position, 13], SMALL, { anchor: "middle" })),
    shifted(0, 25, title.marks),
  ];
  return { height: 25 + title.height, marks };
}

/** A single value gets some room on both sides. */
function widened({ domain: [least, greatest], kind }: Axis): [number, number] {
  const size = Math.max(Math.abs(least), Math.abs(greatest));
  if (size < LEAST_SIZE && kind !== "log" && kind !== "date") return [0, 1];
  if (greatest - least > size * LEAST_SPAN) return [least, greatest];
  if (kind === "share") return [0, 1];
  const room = kind === "date" ? 86_400_000 : size / 10 || 1;
  return [size === 0 ? 0 : least - room, greatest + room];
}

function ticksOf(
  { kind, linearUpTo }: Axis,
  domain: number[],
  count: number,
): [value: number, text: string][] {
  if (kind === "date") {
    const instants = scaleUtc(domain, [0, 1]).ticks(count).map(Number);
    const texts = instants.map(formatInstant);
    // Ticks that all start a year, or a month, are written as that year or month.
    const shared = [/-01-01$/, /-01$/].find((ending) => texts.every((text) => ending.test(text)));
    return instants.map((instant, i) => [instant, shared ? texts[i].replace(shared, "") : texts[i]]);
  }
  if (kind === "log") {
    const values = roundNumbers(Math.max(domain[0], linearUpTo ?? 0), domain[1], count);
    return (domain[0] === 0 ? [0, ...values] : values).map((value) => [value, formatNumber(value)]);
  }
  let values = scaleLinear(domain, [0, 1]).ticks(count);
  if (kind === "count") values = values.filter(Number.isInteger);
  const shown = kind === "share" ? values.map((share) => 100 * share) : values;
  const step = shown.length > 1 ? shown[1] - shown[0] : shown[0] || 1;
  return formatAlike(shown, step).map((text, i) => [values[i], kind === "share" ? `${text}%` : text]);
}

/** 1, 2, 5, 10, 20 and so on, or the powers of ten where that would be far more than `count`. */
function roundNumbers(least: number, greatest: number, count: number): number[] {
  const [first, last] = [least, greatest].map((value) => Number(value.toExponential().split("e")[1]));
  const exponents = Array.from({ length: last - first + 1 }, (_, i) => first + i);
  const digits = 2 * exponents.length > count ? [1] : [1, 2, 5];
  const values = exponents.flatMap((exponent) => digits.map((digit) => Number(`${digit}e${exponent}`)));
  return values.filter((value) => value >= least && value <= greatest);
}
