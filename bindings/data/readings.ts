// Reads texts as people write values. A kind of value may be written in several ways, such as dates with the day or
// the month first. A column is read in each, and the ways with the fewest invalid cells are the best.

import { READERS, readBoolean, readsAsMissing } from "./cells.js";
import { type Column, type ColumnType, takeValues } from "./column.js";
import { type DurationFormat, impliesSeconds } from "./durations.js";
import { commonKind } from "./kinds.js";
import { type Choice, type Notation, notationOf } from "./notation.js";
import { commonUnit, type DecimalMark, isNumber, readWrittenNumber } from "./written-numbers.js";
import { type DateOrder, readWrittenDate, readWrittenDuration } from "./written-times.js";

/** A column's cells, each repeated text held once. */
export interface Spellings {
  /** Trimmed, and not always distinct. */
  readonly texts: readonly string[];
  /** For each text, the number of rows that have it. */
  readonly counts: Int32Array;
  /** For each row, its position in `texts`. */
  readonly indices: Int32Array;
}

export type Kind = "number" | "duration" | "date" | "boolean";

export interface Grammar {
  /** What picks one of `ways`. */
  readonly choice?: Choice;
  readonly ways: readonly string[];
  /** Whether a text rules out all ways but the first, unless one is asked for. */
  settles?(text: string): boolean;
  /** `undefined` for an invalid cell. A missing one gives that or `NaN`. */
  read(text: string, way: string, notation: Notation): number | undefined;
}

export const GRAMMARS: Readonly<Record<Kind, Grammar>> = {
  boolean: { ways: [""], read: readBoolean },
  number: {
    choice: "decimal",
    ways: [".", ","],
    read: (text, way, { unit = "" }) => readWrittenNumber(text, way as DecimalMark, unit),
  },
  duration: {
    choice: "durations",
    ways: ["m:ss", "h:mm"],
    settles: impliesSeconds,
    read: (text, way) => readWrittenDuration(text, way as DurationFormat),
  },
  date: {
    choice: "dateOrder",
    ways: ["dmy", "mdy", "ymd"],
    read: (text, way, { firstYear }) => readWrittenDate(text, way as DateOrder, firstYear),
  },
};

export function grammarOf(type: Exclude<ColumnType, "text">, { durations }: Notation): Grammar {
  return GRAMMARS[type === "number" && durations ? "duration" : type];
}

/** The numbers or dates that the option `missing` listed. Such a value is missing however it is written. */
export function listedValues(type: ColumnType, notation: Notation): number[] {
  if (type !== "number" && type !== "date") return [];
  const { choice, ways, read } = grammarOf(type, notation);
  const kept = choice && notation[choice];
  const tries = ways.toSorted((a, b) => Number(b === kept) - Number(a === kept));
  return (notation.missing ?? []).flatMap((text) => {
    // The last reading is for a bare -999 in a column with a unit.
    const values = [...tries.map((way) => read(text, way, notation)), READERS[type](text)];
    return values.find(Number.isFinite) ?? [];
  });
}

export function kindOf(text: string, unit: string): Kind | "text" {
  if (isNumber(text, unit)) return "number";
  if (/^(true|false)$/i.test(text)) return "boolean";
  if (!/\d/.test(text)) return "text";
  const reads = ({ ways, read }: Grammar): boolean => ways.some((way) => read(text, way, {}) !== undefined);
  if (reads(GRAMMARS.duration)) return "duration";
  return reads(GRAMMARS.date) ? "date" : "text";
}

/** A column's spellings, read in one way. */
export interface Reading {
  readonly way: string;
  /** `NaN` for missing and invalid cells. */
  readonly values: Float64Array;
  /** The number of rows with an invalid cell. */
  readonly invalidCount: number;
}

export interface Readings {
  readonly kind: Kind;
  readonly unit: string;
  /** Those with the fewest invalid cells, in the order of the grammar's ways. */
  readonly best: readonly Reading[];
  /** The first spelling on which they differ, or -1. */
  readonly disputed: number;
  /** The way that the cells proved against another. */
  readonly proven: string | undefined;
}

/** `undefined` when the cells are text. `given` and `type` are what the caller has said of them. */
export function readSpellings(
  spellings: Spellings,
  given: Notation,
  type?: ColumnType,
): Readings | undefined {
  if (type === "text") return undefined;
  const unit = commonUnit(spellings.texts, spellings.counts);
  const kind = findKind(spellings, unit, type);
  if (kind === "text") return undefined;
  const { choice, read } = GRAMMARS[kind];
  const asked = choice && given[choice];
  const ways = asked ? [asked] : openWays(kind, spellings.texts);
  const notation = { ...given, unit };
  const best = bestReadings(spellings, ways, (text, way) => read(text, way, notation));
  const [first, ...others] = best;
  return {
    kind,
    unit: kind === "number" ? unit : "",
    best,
    disputed: first.values.findIndex((value, i) => others.some(({ values }) => !Object.is(values[i], value))),
    proven: others.length === 0 && (ways.length > 1 || kind === "duration") ? first.way : undefined,
  };
}

/** The column that a reading gives. `way` is left out where it made no difference. */
export function readingColumn(
  name: string,
  { texts, indices }: Spellings,
  { kind, unit }: Readings,
  { values }: Reading,
  way: string | undefined,
): Column {
  const has = (pattern: RegExp): boolean =>
    texts.some((text, i) => !Number.isNaN(values[i]) && pattern.test(text));
  const isNumber = kind === "number" && way !== undefined;
  const notation = notationOf({
    decimal: isNumber && (way as DecimalMark),
    thousands: isNumber && has(way === "." ? /,/ : /\./),
    unit,
    durations: kind === "duration" && (has(/^[^:]*:[^:m]*$/i) ? (way as DurationFormat) : "h:mm:ss"),
    dateOrder: kind === "date" && (way as DateOrder),
    compactDates: kind === "date" && has(/^\d{8}$/),
  });
  const type = kind === "duration" ? "number" : kind;
  return { name, type, values: takeValues(values, indices), categories: [], notation };
}

function findKind({ texts, counts, indices }: Spellings, unit: string, type?: ColumnType): Kind | "text" {
  if (type === undefined) return commonKind(texts, (text) => kindOf(text, unit), indices.length, counts);
  if (type !== "number") return type;
  let durationLead = 0;
  texts.forEach((text, i) => {
    const kind = kindOf(text, unit);
    durationLead += counts[i] * (Number(kind === "duration") - Number(kind === "number"));
  });
  return durationLead > 0 ? "duration" : "number";
}

/** Spares the readings that cannot differ or cannot win. */
function openWays(kind: Kind, texts: readonly string[]): readonly string[] {
  const { ways, settles } = GRAMMARS[kind];
  if (kind === "number" && !texts.some((text) => /[.,]/.test(text))) return ["."];
  if (kind === "date" && texts.every((text) => /^(\d{4}|$)/.test(text))) return ["ymd"];
  return settles && texts.some(settles) ? [ways[0]] : ways;
}

function bestReadings(
  { texts, counts }: Spellings,
  ways: readonly string[],
  read: (text: string, way: string) => number | undefined,
): Reading[] {
  let best: Reading[] = [];
  for (const way of ways) {
    const fewest = best[0]?.invalidCount ?? Number.POSITIVE_INFINITY;
    const values = new Float64Array(texts.length);
    let invalidCount = 0;
    for (let i = 0; i < texts.length && invalidCount <= fewest; i++) {
      const value = read(texts[i], way);
      if (value === undefined && !readsAsMissing(texts[i])) invalidCount += counts[i];
      values[i] = value ?? Number.NaN;
    }
    if (invalidCount < fewest) best = [];
    if (invalidCount <= fewest) best.push({ way, values, invalidCount });
  }
  return best;
}
