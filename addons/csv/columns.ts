// Types the columns. Where the best readings of one disagree, the file's other columns may settle it. A column that
// stays ambiguous, or has invalid cells, is left unsettled: a model that was fitted on it may know what it means.

import { CoppiceError } from "../../bindings/base/errors.js";
import { show } from "../../bindings/base/text.js";
import { readsAsMissing } from "../../bindings/data/cells.js";
import { type Column, type ColumnType, type Origin, takeValues } from "../../bindings/data/column.js";
import type { InvalidCell } from "../../bindings/data/convert.js";
import { readColumn } from "../../bindings/data/infer.js";
import { MAX_INVALID_SHARE } from "../../bindings/data/kinds.js";
import { type Choice, notationOf } from "../../bindings/data/notation.js";
import {
  GRAMMARS,
  listedValues,
  type Reading,
  type Readings,
  readingColumn,
  readSpellings,
  type Spellings,
} from "../../bindings/data/readings.js";
import { invalidTexts } from "../../bindings/data/table-column.js";
import { withWritten } from "../../bindings/data/written.js";
import { isCenturyOpen } from "../../bindings/data/written-times.js";
import type { Body } from "./body.js";
import { ambiguous } from "./messages.js";
import { type CsvSettings, forColumn, givenNotation, missingMarks } from "./options.js";
import { readQuickly } from "./quick/column.js";
import { tidyText } from "./spellings.js";
import { Ways } from "./ways.js";

const AMBIGUITIES = {
  decimal: "could have a decimal mark or a thousands separator",
  dateOrder: "leaves the order of day, month and year open",
  durations: "could be minutes and seconds, or hours and minutes",
};

/** A column on its way to a type. */
interface Draft {
  readonly name: string;
  readonly spellings: Spellings;
  readonly readings: Readings;
  readonly origin: Origin;
}

export class ColumnReader {
  readonly columns: Column[] = [];
  /** The invalid cells of each column. */
  readonly #invalid: InvalidCell[][] = [];

  constructor(
    private readonly body: Body,
    private readonly settings: CsvSettings,
    private readonly ways = new Ways(),
  ) {
    const waiting = body.names.map((_, j) => j).filter((j) => !this.#read(j, false));
    for (const j of waiting) this.#read(j, true);
  }

  get invalidCells(): InvalidCell[] {
    return this.#invalid.flat();
  }

  /** Returns false if the column has to wait for the others. */
  #read(j: number, areOthersRead: boolean): boolean {
    const name = this.body.names[j];
    const given = givenNotation(name, this.settings);
    const dropsInvalid = this.settings.onInvalid === "missing";
    const origin = { isFile: true, given, proven: {}, isPointUsual: this.body.hasCommas, dropsInvalid };
    const type = forColumn<ColumnType>(this.settings.types, name);
    const quick = readQuickly(this.body.packed(j), given, type);
    const spellings = quick?.spellings ?? this.body.spellings(j);
    const readings = quick?.readings ?? readSpellings(spellings, given, type);
    if (readings === undefined) {
      this.columns[j] = this.#textColumn(name, spellings, origin);
      return true;
    }
    if (readings.disputed >= 0 && !areOthersRead) return false;
    // One column's durations say nothing of another's.
    if (readings.proven && readings.kind !== "duration") this.ways.prove(readings.proven);
    try {
      const column = this.#valueColumn(j, { name, spellings, readings, origin });
      this.columns[j] = dropListedValues(quick?.complete(column) ?? column);
    } catch (error) {
      if (!(error instanceof CoppiceError)) throw error;
      const unsettled = { code: error.code, message: error.message };
      this.columns[j] = { ...this.#textColumn(name, spellings, origin), unsettled };
    }
    return true;
  }

  #textColumn(name: string, { texts, indices }: Spellings, origin: Origin): Column {
    const column = readColumn(name, texts.map(tidyText), "text");
    const notation = notationOf({ missing: missingMarks(name, this.settings) });
    return withWritten({ ...column, values: takeValues(column.values, indices), notation }, origin);
  }

  #valueColumn(j: number, draft: Draft): Column {
    const { name, spellings, readings, origin } = draft;
    const { kind, best, disputed } = readings;
    const { texts, indices } = spellings;
    const { choice } = GRAMMARS[kind];
    const asked = choice && origin.given[choice];
    const proven = disputed < 0 ? readings.proven : this.ways.settle(name, best);
    const reading = best.find(({ way }) => way === proven) ?? best[0];
    const isPointUsual = kind === "number" && this.#isPointUsual(texts);
    if (choice && disputed >= 0 && !proven && !isPointUsual)
      throw this.#ambiguity(draft, choice, disputed, best);
    if (proven === ",") this.#checkDecimalComma(draft, reading);
    if (kind === "date" && !origin.given.firstYear) this.#checkCentury(draft, reading);
    const invalid = reading.invalidCount > 0 ? this.#findInvalid(draft, reading) : [];
    this.#invalid[j] = invalid;
    if (choice && !asked && (proven || disputed >= 0)) this.ways.use(name, choice, reading.way);
    // Plain numbers between commas need no notation. Those that could be ambiguous in another file do.
    const isPlain =
      reading.way === "." && this.body.hasCommas && !texts.some((text) => /,|\d\.\d{3}(?!\d)/.test(text));
    const way = isPlain ? undefined : (asked ?? proven ?? (disputed < 0 ? undefined : reading.way));
    const column = readingColumn(name, spellings, readings, reading, way);
    const notation = notationOf({
      ...column.notation,
      firstYear: kind === "date" && origin.given.firstYear,
      missing: missingMarks(name, this.settings),
      invalid: invalidTexts(invalid.map(({ cell }) => cell as string)),
    });
    const facts = { ...origin, isPointUsual, proven: choice && proven ? { [choice]: proven } : {} };
    return withWritten({ ...column, notation }, facts, texts, reading.values, indices);
  }

  #ambiguity(draft: Draft, choice: Choice, disputed: number, ways: readonly { way: string }[]): CoppiceError {
    return ambiguous(
      `${this.#locate(draft, disputed)}, which ${AMBIGUITIES[choice]}.`,
      `${choice}: ${ways.map(({ way }) => show(way)).join(" or ")}, or types: { ${show(draft.name)}: "text" }`,
    );
  }

  /** 1.234 is a decimal unless the point could be a thousands separator: with semicolons, or beside a cell such as 987. */
  #isPointUsual(texts: readonly string[]): boolean {
    if (this.body.delimiter === ";" || texts.some((text) => text.includes(","))) return false;
    return this.body.hasCommas || !texts.some((text) => /^-?[1-9]\d*$/.test(text));
  }

  /** In a file delimited by commas, a rare "1,5" must not turn every 1.234 into 1234. */
  #checkDecimalComma(draft: Draft, { values }: Reading): void {
    if (this.body.delimiter !== ",") return;
    const { texts, counts, indices } = draft.spellings;
    const grouped = texts.findIndex((text, i) => /^[^.,]*\.[^.,]*$/.test(text) && !Number.isNaN(values[i]));
    const proof = texts.reduce((sum, text, i) => sum + (/,|\..*\./.test(text) ? counts[i] : 0), 0);
    if (grouped < 0 || proof > indices.length * MAX_INVALID_SHARE) return;
    throw this.#ambiguity(draft, "decimal", grouped, [{ way: "." }, { way: "," }]);
  }

  #checkCentury(draft: Draft, { values }: Reading): void {
    const open = draft.spellings.texts.findIndex((text, i) => isCenturyOpen(text, values[i]));
    if (open < 0) return;
    throw ambiguous(
      `${this.#locate(draft, open)}, which leaves the century open.`,
      "the earliest year that two digits can mean, such as firstYear: 1930 or firstYear: 2000",
    );
  }

  #findInvalid(draft: Draft, { values }: Reading): InvalidCell[] {
    const { name, spellings, readings, origin } = draft;
    const { texts, indices } = spellings;
    const isInvalid = texts.map((text, i) => Number.isNaN(values[i]) && !readsAsMissing(text));
    if (!origin.dropsInvalid) {
      const first = isInvalid.indexOf(true);
      const [line] = this.body.lines;
      const layout = ` If the line holds units, pass skipLines: [${line}]; if it is the header, skipLines: ${line - 1}.`;
      throw new CoppiceError(
        "INVALID_CELL",
        `${this.#locate(draft, first)}, which does not fit the column's ${readings.kind}s. Correct the cell, or ` +
          `pass onInvalid: "missing" to read such cells as missing, or types: { ${show(name)}: "text" }.` +
          (first === 0 && this.body.firstRow === 0 ? layout : ""),
      );
    }
    const invalid: InvalidCell[] = [];
    indices.forEach((i, row) => {
      if (isInvalid[i]) invalid.push({ column: name, row, cell: texts[i] });
    });
    return invalid;
  }

  /** Says where spelling `i` first occurs. */
  #locate({ name, spellings: { texts, indices } }: Draft, i: number): string {
    const row = indices.indexOf(i);
    return `Line ${this.body.lines[row]} (row ${this.body.firstRow + row}, counting from 0) has ${show(texts[i])} in column ${show(name)}`;
  }
}

/** Empties, in place, the cells that spell a value of the option `missing` in another way, as -999.0 does -999. */
function dropListedValues(column: Column): Column {
  const { type, notation = {}, values, written } = column;
  for (const listed of listedValues(type, notation)) {
    for (let row = values.indexOf(listed); row >= 0; row = values.indexOf(listed, row + 1)) {
      values[row] = Number.NaN;
      if (written?.indices) written.indices[row] = 0;
    }
  }
  return column;
}
