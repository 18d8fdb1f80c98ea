// A fast path for long columns of numbers or timestamps that seldom repeat.
//
// The general reader reads a sample. A way of writing that does not fit the sample cannot fit the whole column, so
// it remains to read every text in the way that does. Any that does not fit sends the column to the general reader.

import { isCode, readsAsMissing } from "../../../bindings/data/cells.js";
import { type Column, type ColumnType, takeValues, type Written } from "../../../bindings/data/column.js";
import type { Notation } from "../../../bindings/data/notation.js";
import {
  GRAMMARS,
  kindOf,
  type Readings,
  readSpellings,
  type Spellings,
} from "../../../bindings/data/readings.js";
import { rowPositions } from "../../../bindings/data/written.js";
import type { DecimalMark } from "../../../bindings/data/written-numbers.js";
import { isCenturyOpen } from "../../../bindings/data/written-times.js";
import { type PackedSpellings, SEPARATOR } from "../spellings.js";
import { QuickNumbers } from "./numbers.js";
import { type Block, KeptSpellings, PRINTS_ALIKE, type QuickReader, SPACE, UNFORMATTED } from "./reader.js";
import { ShapedNumbers } from "./shaped-numbers.js";
import { QuickTimestamps } from "./timestamps.js";

const SAMPLE_SIZE = 64;
/** Fewer spellings are read as fast without a sample. */
const MIN_SPELLINGS = 8 * SAMPLE_SIZE;
const DAY = 86_400_000;

export interface QuickColumn {
  /** The sample and a text of every shape. They show all that the whole column would show of its notation. */
  readonly spellings: Spellings;
  readonly readings: Readings;
  /** Puts the real rows into the column that was made from `spellings`. */
  complete(column: Column): Column;
}

/** `undefined` if the general reader must read the column. */
export function readQuickly(
  packed: PackedSpellings,
  given: Notation,
  type: ColumnType | undefined,
): QuickColumn | undefined {
  if (packed.count < MIN_SPELLINGS) return undefined;
  const texts = sampleTexts(packed);
  const sample = readSpellings(eachOnce(texts), given, type);
  if (!sample || sample.disputed >= 0 || sample.best[0].invalidCount > 0) return undefined;
  const sampleValues = Array.from(sample.best[0].values);
  if (sampleValues.every(Number.isNaN)) return undefined;
  const kept = new KeptSpellings();
  const onShape = (text: string, value: number): void => {
    texts.push(text);
    sampleValues.push(value);
  };
  const reader =
    sample.kind === "number"
      ? numberReader(sample, texts, given, kept, onShape)
      : dateReader(sample, given, kept);
  const all = reader && readAll(packed, reader, kept);
  if (all === undefined) return undefined;
  const values = takeValues(all.values, packed.indices);
  const indices = rowPositions(all.positions, kept.count, values.length, packed.indices);
  const written = { values, indices, spellings: { held: kept.toJson() } };
  return {
    spellings: eachOnce(texts),
    readings: {
      ...sample,
      best: sample.best.map((each) => ({ ...each, values: Float64Array.from(sampleValues) })),
    },
    complete: (column) => ({ ...column, values, written: { ...(column.written as Written), ...written } }),
  };
}

function sampleTexts({ blocks, missing }: PackedSpellings): string[] {
  return Array.from({ length: SAMPLE_SIZE }, (_, i) => {
    const place = (i * blocks.length) / SAMPLE_SIZE;
    const block = blocks[Math.floor(place)];
    const end = endOf(block, Math.floor((place % 1) * block.length));
    const text = block.slice(block.lastIndexOf(SEPARATOR, end - 1) + 1, end).trim();
    return missing.has(text) ? "" : text;
  });
}

function endOf(block: string, start: number): number {
  const end = block.indexOf(SEPARATOR, start);
  return end < 0 ? block.length : end;
}

function eachOnce(texts: readonly string[]): Spellings {
  return { texts, counts: new Int32Array(texts.length).fill(1), indices: Int32Array.from(texts.keys()) };
}

// If the sample did not settle the decimal mark or the date order, a reader refuses any text that depends on it.

function numberReader(
  { unit, proven }: Readings,
  sample: readonly string[],
  given: Notation,
  kept: KeptSpellings,
  onShape: (text: string, value: number) => void,
): QuickReader {
  const mark = given.decimal ?? (proven as DecimalMark | undefined);
  const isPlain = (text: string): boolean =>
    readsAsMissing(text) || /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(mark === "," ? text.replace(",", ".") : text);
  if (sample.every(isPlain)) return new QuickNumbers(mark, kept, onShape);
  const read = (text: string): number | undefined => {
    // Under a decimal comma, whether 1.234 is believed depends on how many rows show that comma.
    const isOpen = mark === "," ? /^[^.,]*\.[^.,]*$/.test(text) : !mark && /[.,]/.test(text);
    const isNumber = !isOpen && !isCode(text) && kindOf(text, unit) === "number";
    return isNumber ? GRAMMARS.number.read(text, mark ?? ".", { unit }) : undefined;
  };
  return new ShapedNumbers(mark ?? ".", read, onShape);
}

function dateReader(
  { kind, best, proven }: Readings,
  given: Notation,
  kept: KeptSpellings,
): QuickReader | undefined {
  if (kind !== "date") return undefined;
  const isSettled = Boolean(given.dateOrder ?? proven) || best.length > 1;
  return new QuickTimestamps(kept, (text) => {
    const isDate = (isSettled || /^\d{4}/.test(text)) && (text.includes(":") || kindOf(text, "") === "date");
    if (!isDate || text !== text.trim()) return undefined;
    const [instant, ...others] = best.map(({ way }) => GRAMMARS.date.read(text, way, given));
    if (instant === undefined || others.some((other) => other !== instant)) return undefined;
    // The instant stands for its whole day, whose later hours may fall in an ambiguous year.
    return !given.firstYear && isCenturyOpen(text, instant + DAY) ? undefined : instant;
  });
}

function readAll(
  { blocks, count, missing }: PackedSpellings,
  reader: QuickReader,
  kept: KeptSpellings,
): { values: Float64Array; positions: Int32Array } | undefined {
  const values = new Float64Array(count).fill(Number.NaN);
  const positions = new Int32Array(count);
  const encoder = new TextEncoder();
  const bytes = new Uint8Array(blocks.reduce((longest, { length }) => Math.max(longest, length), 0));

  /** Returns the count of spellings that are now read, or -1. */
  const readBlock = (block: Block, first: number): number => {
    const { text } = block;
    let i = first;
    for (let next = 0; next <= text.length; i++) {
      let start = next;
      let end = endOf(text, start);
      next = end + 1;
      while (start < end && bytes[start] === SPACE) start++;
      while (start < end && bytes[end - 1] === SPACE) end--;
      if (start === end || (missing.size > 0 && missing.has(text.slice(start, end).trim()))) continue;
      values[i] = reader.read(block, start, end);
      const isRead = !Number.isNaN(values[i]);
      if (isRead && reader.position !== UNFORMATTED) positions[i] = reader.position;
      else {
        const cell = text.slice(start, end).trim();
        if (!isRead && !readsAsMissing(cell)) return -1;
        positions[i] = cell === "" ? PRINTS_ALIKE : kept.add(cell);
      }
    }
    return i;
  };
  let done = 0;
  for (const text of blocks) {
    // Only in ASCII is a character's position that of its byte.
    const { read, written } = encoder.encodeInto(text, bytes);
    done = read === text.length && written === read ? readBlock({ text, bytes }, done) : -1;
    if (done < 0) return undefined;
  }
  return { values, positions };
}
