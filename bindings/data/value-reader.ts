// Reads cells as the numbers, dates or booleans of a fitted column.
//
// A text with one possible value has that value, however it is written. One with two, such as 1.250 or 01/02/2024,
// is read as the training cells were. So other rows can turn a prediction into an error, but never into another.

import { CoppiceError } from "../base/errors.js";
import { show } from "../base/text.js";
import { isMissing, readBoolean, readDate, readNumber, readsAsMissing } from "./cells.js";
import type { Column, ColumnType, Origin } from "./column.js";
import type { Choice, Notation } from "./notation.js";
import { type Grammar, grammarOf } from "./readings.js";
import { writtenOf } from "./written.js";
import { currencyOf } from "./written-numbers.js";
import { isCenturyOpen } from "./written-times.js";

const POINT_OR_THOUSANDS = /^[+-]?[1-9]\d{0,2}\.\d{3}(e|$)/i;
const DAY = 86_400_000;
/** Spreadsheet serials, dates such as 20241201 and seconds since 1970 all lie below this. */
const LEAST_MILLISECONDS = 1e10;

/** One reading of a column, and what it met. */
export class Pass {
  /** The first cell that was read in the model's way, and would have another value in another. */
  assumed: string | undefined;
  /** The first cell that was not written in the model's way. */
  foreign: string | undefined;
  /** The option that would have settled the last cell that was not read. */
  doubt: string | undefined;
  readonly known = new Map<string, number>();

  constructor(
    readonly origin: Origin,
    readonly name = "",
    readonly choice?: Choice,
  ) {}
}

/** Refuses input that shows another way of writing than the model's, and has cells whose value hangs on it. */
export function checkOneNotation(passes: readonly Pass[]): void {
  for (const { foreign, name, choice, origin } of passes) {
    const other = foreign && passes.find((pass) => pass.assumed && pass.choice === choice);
    if (!other) continue;
    throw doubtError(
      `Column ${show(other.name)} has ${show(other.assumed)}, which is in doubt since ${show(foreign)} in column ` +
        `${show(name)} is not written as the model's training cells were`,
      choice,
      origin,
    );
  }
}

function doubtError(finding: string, option: string | undefined, { isFile }: Origin): CoppiceError {
  return isFile
    ? new CoppiceError("AMBIGUOUS_CSV", `${finding}. Pass ${option} to readCsv.`)
    : new CoppiceError("INVALID_CELL", `${finding}. Pass a number or a Date in its place.`);
}

export class ValueReader {
  /** Whether every JavaScript number stands for itself. */
  readonly takesNumbers: boolean;
  readonly #grammar: Grammar;
  /** Cells that are missing, whether or not they could be read. */
  readonly #missing: ReadonlySet<unknown> | undefined;

  constructor(
    private readonly type: Exclude<ColumnType, "text">,
    private readonly notation: Notation,
    private readonly missingValues: readonly number[],
  ) {
    const { missing = [], invalid = [] } = notation;
    // A code such as -1 among booleans or dates may come as a number.
    const numbers = type === "number" ? [] : missing.flatMap((text) => readNumber(text) ?? []);
    this.takesNumbers = type === "number" && missingValues.length === 0;
    this.#grammar = grammarOf(type, notation);
    if (missing.length + invalid.length > 0) this.#missing = new Set([...missing, ...invalid, ...numbers]);
  }

  /** Whether a table's own values are those that reading its cells would give. */
  agreesWith(column: Column): boolean {
    const { type, notation } = this;
    const own = column.notation ?? {};
    const origin = writtenOf(column)?.origin;
    const shares = (key: keyof Notation): boolean => String(own[key]) === String(notation[key]);
    if (notation.unknown) return type === "number" ? column.type !== "text" : column.type === type;
    if (column.type !== type || !shares("missing")) return false;
    if (origin === undefined) return true;
    const { choice } = this.#grammar;
    const way = choice && (origin.proven[choice] ?? (choice === "decimal" ? "." : undefined));
    return (
      (!choice || !notation[choice] || shares(choice) || notation[choice] === way) &&
      (!own.invalid || shares("invalid")) &&
      !own.durations === !notation.durations &&
      shares("unit") &&
      shares("firstYear")
    );
  }

  /** The values of `cells`. What the reading met is added to `passes`. */
  readAll(name: string, cells: ArrayLike<unknown>, origin: Origin, passes: Pass[]): Float64Array {
    if (this.takesNumbers && cells instanceof Float64Array) return cells;
    const pass = new Pass(origin, name, this.#grammar.choice);
    const isBare = (cell: unknown): boolean => Boolean(readNumber(cell));
    // Bare numbers are in the model's unit, but not in a file that spells the unit out elsewhere.
    const refusesBare =
      origin.isFile &&
      Boolean(this.notation.unit ?? this.notation.durations) &&
      Array.from(cells).some((cell) => !isBare(cell) && this.read(cell, pass));
    const values = new Float64Array(cells.length);
    for (let row = 0; row < cells.length; row++) {
      const cell = cells[row];
      pass.doubt = undefined;
      let value = this.read(cell, pass);
      if (refusesBare && value && isBare(cell)) value = undefined;
      if (value === undefined && (pass.doubt || !origin.dropsInvalid)) throw this.#refusal(cell, row, pass);
      values[row] = value ?? Number.NaN;
    }
    passes.push(pass);
    return values;
  }

  /** `NaN` for a missing cell, and `undefined` for one that is not read: without a `pass`, any that is not plain. */
  read(given: unknown, pass?: Pass): number | undefined {
    if (this.takesNumbers && typeof given === "number") return given;
    const cell = typeof given === "string" ? given.trim() : given;
    if (isMissing(cell) || this.#missing?.has(cell)) return Number.NaN;
    const value = this.#readPlain(cell, pass) ?? this.#readOther(cell, pass);
    return this.#missing && this.missingValues.includes(value as number) ? Number.NaN : value;
  }

  #readOther(cell: unknown, pass: Pass | undefined): number | undefined {
    if (readsAsMissing(cell)) return Number.NaN;
    const isCompact = this.type === "date" && /^\d{8}$/.test(typeof cell === "object" ? "" : String(cell));
    if (!pass || (isCompact ? !this.notation.compactDates : typeof cell !== "string")) return undefined;
    const text = String(cell);
    const value = pass.known.get(text) ?? this.#readWritten(text, pass);
    if (value !== undefined) pass.known.set(text, value);
    return value;
  }

  /** The cells that mean the same in any notation. */
  #readPlain(cell: unknown, pass: Pass | undefined): number | undefined {
    const { unknown, booleans, decimal, durations } = this.notation;
    if (this.type === "boolean") return readBoolean(cell);
    const number = readNumber(cell);
    if (this.type === "date") {
      if (number === undefined) return readDate(cell);
      const isInstant = unknown && (Math.abs(number) >= LEAST_MILLISECONDS || number % DAY === 0);
      return isInstant ? readDate(number) : undefined;
    }
    if (number === undefined) {
      return (unknown || booleans ? readBoolean(cell) : undefined) ?? (unknown ? readDate(cell) : undefined);
    }
    if (typeof cell !== "string" || durations || !cell.includes(".")) return number;
    if ((pass?.origin.given.decimal ?? decimal) === ",") return undefined;
    // Another cell of the pass may yet show that 1.234 is a thousand and more.
    return pass && POINT_OR_THOUSANDS.test(cell) ? undefined : number;
  }

  #readWritten(text: string, pass: Pass): number | undefined {
    const { given, proven, isPointUsual } = pass.origin;
    const { choice, ways, read, settles } = this.#grammar;
    if (choice === undefined) return undefined;
    // A currency sign on numbers that had no unit is a spreadsheet's format. Any other unit may change the scale.
    const notation = { ...this.notation, ...given, unit: this.notation.unit ?? currencyOf(text) };
    const kept = ways.find((way) => way === this.notation[choice]);
    const own = kept ?? proven[choice] ?? (choice === "decimal" && isPointUsual ? "." : undefined);
    const only = given[choice] ?? (own === proven[choice] ? own : undefined);
    const open = only ? [only] : !own && settles?.(text) ? [ways[0]] : ways;
    const readings = new Map(open.map((way) => [way, read(text, way, notation)]));
    const values = new Set([...readings.values()].filter((value) => value !== undefined));
    let [value] = values as Set<number | undefined>;
    if (values.size > 1) {
      // Cells that never had a separator of thousands do not vouch for one.
      const isKnown = own && (choice !== "decimal" || text.includes(own) || notation.thousands);
      value = readings.get((isKnown ? own : proven[choice]) ?? "");
      if (value === undefined) pass.doubt = choice;
      else if (isKnown) pass.assumed ??= text;
    }
    if (value === undefined) return undefined;
    if (own && !only && value !== readings.get(own)) pass.foreign ??= text;
    if (choice !== "dateOrder" || notation.firstYear || !isCenturyOpen(text, value)) return value;
    pass.doubt = "firstYear";
    return undefined;
  }

  #refusal(cell: unknown, row: number, { name, doubt, origin }: Pass): CoppiceError {
    const finding = `Column ${show(name)} has ${show(cell)} at row ${row} (counting from 0)`;
    if (doubt) return doubtError(`${finding}, which can be read in two ways`, doubt, origin);
    const { unit, durations } = this.notation;
    const fitted = {
      number: durations ? "durations" : unit ? `numbers in ${show(unit)}` : "plain numbers",
      date: 'dates, such as a Date or "2024-01-31"',
      boolean: "booleans",
    }[this.type];
    return new CoppiceError(
      "INVALID_CELL",
      `${finding}, but the model was fitted on ${fitted}. Correct the cell or, to take such cells as missing, ` +
        `pass onInvalid: "missing" to ${origin.isFile ? "readCsv" : "Table.from"}.`,
    );
  }
}
