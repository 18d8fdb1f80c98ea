// Types the columns. Each is read in every way that its notation allows, and the way with the fewest strays wins.
// Where ways tie and disagree, the file's other columns may settle it. Otherwise the doubt is an error.

import { CoppiceError } from "../base/errors.js";
import { show } from "../base/text.js";
import { isGap } from "../data/cells.js";
import { type Column, numberColumn, takeValues } from "../data/column.js";
import type { DurationFormat } from "../data/durations.js";
import { type InvalidCell, MAX_STRAY_SHARE, readColumn } from "../data/infer.js";
import type { Body } from "./body.js";
import { ambiguous } from "./messages.js";
import { FIRST_DOUBTFUL_YEAR, findNotation, type Notation } from "./notations.js";
import type { CsvSettings } from "./options.js";
import { type Spellings, tidyText } from "./spellings.js";

const DOUBTS = {
  decimal: "could have a decimal mark or a thousands separator",
  dateOrder: "leaves the order of day, month and year open",
  durations: "could be minutes and seconds, or hours and minutes",
};

/** A column's spellings, read in one way. */
interface Reading {
  readonly way: string;
  /** `NaN` for gaps and strays. */
  readonly values: Float64Array;
  /** The number of rows with a stray. */
  readonly strays: number;
}

export class ColumnReader {
  readonly columns: Column[] = [];
  /** Column by column. */
  readonly #invalid: InvalidCell[][] = [];
  /** For each option, the ways that some column's own cells proved. */
  readonly #proven = {
    decimal: new Set<string>(),
    dateOrder: new Set<string>(),
    durations: new Set<string>(),
  };

  constructor(
    private readonly body: Body,
    private readonly settings: CsvSettings,
  ) {
    const doubtful = body.names.map((_, j) => j).filter((j) => !this.#read(j, false));
    for (const j of doubtful) this.#read(j, true);
  }

  get invalidCells(): InvalidCell[] {
    return this.#invalid.flat();
  }

  /** Returns false if the column has to wait for the others. */
  #read(j: number, areOthersRead: boolean): boolean {
    const name = this.body.names[j];
    const spellings = this.body.spellings(j);
    const notation = findNotation(name, spellings, this.settings);
    if (notation === undefined) {
      const column = readColumn(name, spellings.texts.map(tidyText), "text");
      this.columns[j] = { ...column, values: takeValues(column.values, spellings.indices) };
      return true;
    }
    const readings = bestReadings(spellings, notation);
    let [reading] = readings;
    const { kind, option } = notation;
    const disputed = firstDispute(readings);
    if (option && disputed >= 0) {
      if (!areOthersRead) return false;
      reading = this.#settle(name, spellings, option, readings, disputed);
    } else if (option && readings.length === 1 && notation.ways.length > 1) {
      this.#proven[option].add(reading.way);
    }
    if (kind === "number" && notation.ways.length > 1) this.#checkDecimalComma(name, spellings, reading);
    if (kind === "date" && this.settings.firstYear === null) this.#checkCentury(name, spellings, reading);
    if (reading.strays > 0) this.#invalid[j] = this.#strays(name, spellings, reading, kind);
    const column = numberColumn(name, takeValues(reading.values, spellings.indices));
    this.columns[j] =
      kind === "duration"
        ? { ...column, durations: reading.way as DurationFormat }
        : { ...column, type: kind };
    return true;
  }

  #settle(
    name: string,
    spellings: Spellings,
    option: keyof typeof DOUBTS,
    readings: readonly Reading[],
    disputed: number,
  ): Reading {
    const proven = readings.filter(({ way }) => this.#proven[option].has(way));
    if (proven.length === 1) return proven[0];
    if (option === "decimal" && this.#isPointUsual(spellings.texts)) return readings[0];
    const ways = readings.map(({ way }) => show(way)).join(" or ");
    throw ambiguous(
      `${this.#locate(name, spellings, disputed)}, which ${DOUBTS[option]}.`,
      `${option}: ${ways}, or types: { ${show(name)}: "text" }`,
    );
  }

  /** 1.234 is a decimal unless the file hints at another custom: by semicolons, or by 987 among such cells. */
  #isPointUsual(texts: readonly string[]): boolean {
    const { delimiter, names } = this.body;
    if (delimiter === ";" || texts.some((text) => text.includes(","))) return false;
    return (delimiter === "," && names.length > 1) || !texts.some((text) => /^-?[1-9]\d*$/.test(text));
  }

  /** In a file delimited by commas, a stray "1,5" must not turn every 1.234 into a thousand and more. */
  #checkDecimalComma(name: string, spellings: Spellings, { way, values }: Reading): void {
    if (way !== "," || this.body.delimiter !== ",") return;
    const { texts, counts } = spellings;
    const grouped = texts.findIndex((text, i) => /^[^.,]*\.[^.,]*$/.test(text) && !Number.isNaN(values[i]));
    const proof = texts.reduce((sum, text, i) => sum + (/,|\..*\./.test(text) ? counts[i] : 0), 0);
    if (grouped < 0 || proof > spellings.indices.length * MAX_STRAY_SHARE) return;
    throw ambiguous(
      `${this.#locate(name, spellings, grouped)}, which ${DOUBTS.decimal}.`,
      'decimal: "." or ","',
    );
  }

  #checkCentury(name: string, spellings: Spellings, { values }: Reading): void {
    const start = Date.UTC(FIRST_DOUBTFUL_YEAR, 0);
    const doubtful = values.findIndex(
      (value, i) => value >= start && !/^[^:]*\d{4}/.test(spellings.texts[i]),
    );
    if (doubtful < 0) return;
    throw ambiguous(
      `${this.#locate(name, spellings, doubtful)}, which leaves the century open.`,
      "the earliest year that two digits can mean, such as firstYear: 1930 or firstYear: 2000",
    );
  }

  #strays(name: string, spellings: Spellings, { values }: Reading, kind: string): InvalidCell[] {
    const { texts, indices } = spellings;
    const isStray = texts.map((text, i) => Number.isNaN(values[i]) && !isGap(text));
    if (this.settings.onInvalid === "error") {
      const first = isStray.indexOf(true);
      const [line] = this.body.lines;
      const layout = ` If the line holds units, pass skipLines: [${line}]; if it is the header, skipLines: ${line - 1}.`;
      throw new CoppiceError(
        "INVALID_CELL",
        `${this.#locate(name, spellings, first)}, which does not fit the column's ${kind}s. Correct the cell, or ` +
          `pass onInvalid: "missing" to read such cells as gaps, or types: { ${show(name)}: "text" }.` +
          (first === 0 ? layout : ""),
      );
    }
    const strays: InvalidCell[] = [];
    indices.forEach((i, row) => {
      if (isStray[i]) strays.push({ column: name, row, cell: texts[i] });
    });
    return strays;
  }

  /** Says where spelling `i` first occurs. */
  #locate(name: string, { texts, indices }: Spellings, i: number): string {
    const row = indices.indexOf(i);
    return `Line ${this.body.lines[row]} (row ${row}, counting from 0) has ${show(texts[i])} in column ${show(name)}`;
  }
}

/** The readings with the fewest strays, in the order of the notation's ways. */
function bestReadings({ texts, counts }: Spellings, { ways, read }: Notation): Reading[] {
  let best: Reading[] = [];
  for (const way of ways) {
    const fewest = best[0]?.strays ?? Number.POSITIVE_INFINITY;
    const values = new Float64Array(texts.length);
    let strays = 0;
    for (let i = 0; i < texts.length && strays <= fewest; i++) {
      const value = read(texts[i], way);
      if (value === undefined && !isGap(texts[i])) strays += counts[i];
      values[i] = value ?? Number.NaN;
    }
    if (strays < fewest) best = [];
    if (strays <= fewest) best.push({ way, values, strays });
  }
  return best;
}

/** The first spelling on which the readings differ, or -1. */
function firstDispute([first, ...others]: readonly Reading[]): number {
  if (others.length === 0) return -1;
  return first.values.findIndex((value, i) => others.some(({ values }) => !Object.is(values[i], value)));
}
