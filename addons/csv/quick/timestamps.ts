// Reads timestamps by separating the clock from the rest. Many cells share the day before the clock and the zone after it,
// so the general reader reads those once, in whatever way they are written, and only the clock is read here.

import { type Block, digitAt, type KeptSpellings, type QuickReader, SPACE, UNFORMATTED } from "./reader.js";

const HOUR = 3_600_000;
const COLON = 58;
const POINT = 46;
const COMMA = 44;
const UPPER_T = 84;
/** Keeps a hash a small integer on every engine. */
const HASH_MASK = 2 ** 30 - 1;
/** Where the hours and the milliseconds end in `toISOString()`. */
const ISO_COLON = 13;
const ISO_END = 23;
/** What may follow the hours. The general reader rounds longer fractions in a way of its own. */
const LONGEST_CLOCK = ":00:00.000000000";

/** What timestamps share when they differ only in the clock's digits. */
interface Day {
  /** Where the day's first timestamp is in `#known`. */
  readonly start: number;
  readonly length: number;
  readonly layout: number;
  /** The instant at which the clock would show 0. */
  readonly origin: number;
  readonly isTwelveHour: boolean;
  readonly position: number;
  /** On a twelve-hour clock, 12 comes before 1, so it has a format of its own. */
  readonly positionAtTwelve: number;
}

export class QuickTimestamps implements QuickReader {
  position = UNFORMATTED;
  /** By a hash. Of two that share one, the later is kept. */
  readonly #days = new Map<number, Day>();
  /** The bytes of each day's first timestamp, to confirm a match of hashes. */
  #known = new Uint8Array(1024);
  #knownLength = 0;

  constructor(
    private readonly kept: KeptSpellings,
    private readonly readDate: (text: string) => number | undefined,
  ) {}

  read(block: Block, start: number, end: number): number {
    this.position = UNFORMATTED;
    const instant = this.#readWithClock(block, start, end);
    return Number.isNaN(instant) ? (this.readDate(block.text.slice(start, end)) ?? Number.NaN) : instant;
  }

  #readWithClock(block: Block, start: number, end: number): number {
    const { bytes } = block;
    let colon = start;
    while (colon < end && bytes[colon] !== COLON) colon++;
    if (colon < start + 3 || colon + 3 > end) return Number.NaN;
    const clockStart = colon - (digitAt(bytes, colon - 2) < 0 ? 1 : 2);
    if (bytes[clockStart - 1] !== SPACE && bytes[clockStart - 1] !== UPPER_T) return Number.NaN;
    const hours = clockStart === colon - 1 ? digitAt(bytes, clockStart) : twoDigitsAt(bytes, clockStart);
    const minutes = twoDigitsAt(bytes, colon + 1);
    let seconds = 0;
    let milliseconds = 0;
    let clockEnd = colon + 3;
    if (clockEnd + 3 <= end && bytes[clockEnd] === COLON) {
      seconds = twoDigitsAt(bytes, clockEnd + 1);
      clockEnd += 3;
      if (clockEnd < end && bytes[clockEnd] === POINT) {
        for (let worth = 100; ++clockEnd < end && digitAt(bytes, clockEnd) >= 0; worth = (worth / 10) | 0) {
          milliseconds += worth * digitAt(bytes, clockEnd);
        }
      }
    }
    const isUsual = hours >= 0 && minutes >= 0 && minutes < 60 && seconds >= 0 && seconds < 60;
    if (!isUsual || clockEnd - colon > LONGEST_CLOCK.length) return Number.NaN;
    if (clockEnd < end && bytes[clockEnd] === COMMA) return Number.NaN;

    // Packs where the clock starts, its length after the hours (below 32), and the hours' digits (1 or 2).
    const layout = 128 * (clockStart - start) + 4 * (clockEnd - colon) + colon - clockStart;
    const hash = hashOf(bytes, clockEnd, end, hashOf(bytes, start, clockStart, layout));
    let day = this.#days.get(hash);
    if (
      day === undefined ||
      day.layout !== layout ||
      day.length !== end - start ||
      !areSame(bytes, start, clockStart, this.#known, day.start) ||
      !areSame(bytes, clockEnd, end, this.#known, day.start + clockEnd - start)
    ) {
      day = this.#readDay(block, [start, clockStart, colon, clockEnd, end], layout);
      if (day === undefined) return Number.NaN;
      this.#days.set(hash, day);
    }
    if (hours > (day.isTwelveHour ? 12 : 23)) return Number.NaN;
    const isTwelve = day.isTwelveHour && hours === 12;
    this.position = isTwelve ? day.positionAtTwelve : day.position;
    return day.origin + (isTwelve ? 0 : hours * HOUR) + (minutes * 60_000 + seconds * 1000 + milliseconds);
  }

  /** Asks the general reader for one o'clock on the day. */
  #readDay(
    { text, bytes }: Block,
    [start, clockStart, colon, clockEnd, end]: number[],
    layout: number,
  ): Day | undefined {
    const [before, after] = [text.slice(start, clockStart), text.slice(clockEnd, end)];
    const clock = "01".slice(clockStart - colon) + LONGEST_CLOCK.slice(0, clockEnd - colon);
    const instant = this.readDate(before + clock + after);
    if (instant === undefined) return undefined;
    const [from, to] = [ISO_COLON + clockStart - colon, ISO_COLON + clockEnd - colon];
    // A value holds only whole milliseconds.
    const format = (origin: number): number =>
      to > ISO_END ? UNFORMATTED : this.kept.add([origin, before, from, to, after]);
    const origin = instant - HOUR;
    const isTwelveHour = /[ap]m/i.test(after);
    return {
      start: this.#remember(bytes, start, end),
      length: end - start,
      layout,
      origin,
      isTwelveHour,
      position: format(origin),
      positionAtTwelve: isTwelveHour && colon - clockStart === 2 ? format(origin - 12 * HOUR) : UNFORMATTED,
    };
  }

  #remember(bytes: Uint8Array, start: number, end: number): number {
    const at = this.#knownLength;
    this.#knownLength += end - start;
    if (this.#knownLength > this.#known.length) {
      const grown = new Uint8Array(2 * this.#knownLength);
      grown.set(this.#known);
      this.#known = grown;
    }
    for (let i = start; i < end; i++) this.#known[at + i - start] = bytes[i];
    return at;
  }
}

function hashOf(bytes: Uint8Array, start: number, end: number, seed: number): number {
  let hash = seed;
  for (let at = start; at < end; at++) hash = (Math.imul(hash, 33) + bytes[at]) | 0;
  return hash & HASH_MASK;
}

function areSame(
  bytes: Uint8Array,
  start: number,
  end: number,
  known: Uint8Array,
  knownStart: number,
): boolean {
  for (let at = start, other = knownStart; at < end; at++, other++)
    if (bytes[at] !== known[other]) return false;
  return true;
}

/** Negative unless both are digits. */
function twoDigitsAt(bytes: Uint8Array, at: number): number {
  const units = digitAt(bytes, at + 1);
  return units < 0 ? -1 : 10 * digitAt(bytes, at) + units;
}
