// Writes dates and durations as people read them: "2024-06-20 13:45" and "22:28".

import type { Column } from "./column.js";
import { formatDate, shortenInstants } from "./describe.js";

export interface TimeScale {
  /** What a value may be rounded to, the largest first, in the column's own numbers. */
  readonly units: readonly number[];
  isWhole(value: number, unit: number): boolean;
  /** `value`, rounded down to `unit` or else to a millisecond. */
  write(value: number, unit?: number): string;
}

const SECOND = 1_000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** `null` unless the column holds dates, which are milliseconds, or durations, which are minutes. */
export function timeScaleOf({ type, notation }: Pick<Column, "type" | "notation">): TimeScale | null {
  const durations = notation?.durations;
  if (type === "date")
    return scaleOf(1, [DAY, MINUTE, SECOND], (instant) => shortenInstants(formatDate(instant)));
  if (type !== "number" || !durations) return null;
  return scaleOf(MINUTE, [MINUTE, SECOND], (milliseconds) => writeDuration(milliseconds, durations));
}

/** `size` is the milliseconds in one of the column's numbers. */
function scaleOf(size: number, units: readonly number[], write: (milliseconds: number) => string): TimeScale {
  // A second is no exact share of a minute, so the product may fall just short.
  const roundDown = (value: number, unit: number): number => {
    const step = Math.round(unit * size);
    return Math.floor(Math.floor(value * size + 1e-3) / step) * step;
  };
  return {
    units: units.map((unit) => unit / size),
    isWhole: (value, unit) => Math.abs(value * size - roundDown(value, unit)) < 1e-3,
    write: (value, unit = 1 / size) => write(roundDown(value, unit)),
  };
}

/** In the column's own notation, so that the text reads back as the same duration. */
function writeDuration(milliseconds: number, notation: "m:ss" | "h:mm" | "h:mm:ss"): string {
  const size = Math.abs(milliseconds);
  if (size > Number.MAX_SAFE_INTEGER) return String(milliseconds / MINUTE);
  const clock = new Date(size % HOUR)
    .toJSON()
    .slice(14, 23)
    .replace(/\.?0*$/, "");
  const whole = `${Math.floor(size / HOUR)}:${clock}`;
  const isShort = notation === "m:ss" ? size < HOUR : notation === "h:mm" && size % MINUTE === 0;
  const short = notation === "m:ss" ? clock.replace(/^0/, "") : whole.slice(0, -3);
  return `${milliseconds < 0 ? "-" : ""}${isShort ? short : whole}`;
}
