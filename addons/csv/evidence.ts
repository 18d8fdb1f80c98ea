// Tells a header from data by one rule: a header is unlike the cells below it, and a row of data is like them.
// A value is a number, a date or the like, and a value column is one in which most sampled cells are values.

import { isPlaceholder, readsAsMissing } from "../../bindings/data/cells.js";
import { kindOf } from "../../bindings/data/readings.js";
import { isNumber } from "../../bindings/data/written-numbers.js";
import { filledCount, isBlank, type Row } from "./rows.js";

/** A row is `"ambiguous"` when there are signs of both, and `"unknown"` when there are none. */
type Role = "header" | "data" | "ambiguous" | "unknown";

export class Evidence {
  /** The most filled cells in a row of the usual length. */
  readonly fullCount: number;
  readonly valueColumns: readonly number[];
  /** The rows of the usual length. */
  readonly #even: readonly Row[];

  constructor({ rows, width }: { readonly rows: readonly Row[]; readonly width: number }) {
    const even = rows.filter(({ cells }) => cells.length === width);
    this.#even = even;
    this.fullCount = Math.max(...even.map(filledCount));
    const body = even.length > 1 && even[0] === rows[0] ? even.slice(1) : even;
    const columns = Array.from({ length: width }, (_, j) => j);
    const likely = columns.filter((j) => {
      const cells = filledCells(body, j);
      return isMostly(cells.length > 0 ? cells : filledCells(even, j), looksLikeValue);
    });
    // Where words are common among the values, as in a column of codes, one more is no sign of a header.
    const data = body.filter(({ cells }) => !isMostly(likely, (j) => isWord(cells[j])));
    this.valueColumns = likely.filter((j) => data.filter(({ cells }) => isWord(cells[j])).length < 2);
  }

  get isAllText(): boolean {
    return this.valueColumns.length === 0;
  }

  /** A header may leave the column of row labels unnamed. */
  isFull(row: Row): boolean {
    return filledCount(row) + Number(isBlank(row.cells[0])) >= this.fullCount;
  }

  /** Whether the row has words, or years, where others have values: in more than `share` of those places. */
  hasNames(row: Row, share = 0): boolean {
    const cells = this.#inValueColumns(row);
    return cells.filter(isWord).length > share * cells.length || this.#hasNumberedColumns(row);
  }

  isData(row: Row): boolean {
    return !this.hasNames(row) && this.#inValueColumns(row).length > 0;
  }

  /** What the table's first row is. */
  roleOf(row: Row): Role {
    const below = this.#below(row);
    const values = this.#inValueColumns(row).filter(looksLikeValue);
    if (this.hasNames(row, 1 / 2)) return "header";
    const valueColumns = new Set(this.valueColumns);
    const texts = [...row.cells.keys()].filter((j) => !valueColumns.has(j) && !readsAsMissing(row.cells[j]));
    const recurring = (rows: readonly Row[]): number[] =>
      texts.filter((j) => filledCells(rows, j).includes(row.cells[j].trim()));
    // A copy of the whole row proves nothing: files that were joined repeat their header.
    const others = below.filter(({ cells }) => cells.some((cell, j) => cell !== row.cells[j]));
    if (values.length === 0) {
      if (recurring(others).length * 2 > texts.length) return "data";
      return recurring(below).length > 0 || texts.some((j) => sharesForm(row, below, j))
        ? "ambiguous"
        : "unknown";
    }
    const recurs = recurring(others).length > 0;
    if (this.valueColumns.some((j) => isOtherKind(row, below, j))) {
      return recurs || new Set(values).size < values.length ? "ambiguous" : "header";
    }
    if (recurs) return "data";
    const isLabelled = [areOrdered, areYears, areCounting].some((test) => this.#standsOut(row, test));
    return isLabelled || !this.#isInScale(row) ? "ambiguous" : "data";
  }

  /** Years in either order, or the 0, 1, 2, 3 that pandas writes above unnamed columns. */
  #hasNumberedColumns(row: Row): boolean {
    const numbers = this.#numbers(row);
    if (areCounting(numbers)) return numbers[0] === 0 && (numbers.length > 3 || this.#hasIndex(row));
    return this.#standsOut(row, areYears) && numbers.length > (this.#isInScale(row) ? 2 : 1);
  }

  #hasIndex(row: Row): boolean {
    return isBlank(row.cells[0]) && this.#below(row)[0]?.cells[0] === "0";
  }

  /** Whether the row's values pass a test that those of most rows below it fail. */
  #standsOut(row: Row, test: (numbers: readonly number[]) => boolean): boolean {
    return test(this.#numbers(row)) && !isMostly(this.#below(row), (other) => test(this.#numbers(other)));
  }

  /** Whether most of the row's numbers are at most a few times the largest in their columns. */
  #isInScale(row: Row): boolean {
    const below = this.#below(row);
    const sizeOf = (cell = ""): number => Math.abs(Number(cell.replace(",", "."))) || 0;
    const largest = (j: number): number => Math.max(...filledCells(below, j).map(sizeOf));
    const isOutsize = (j: number): boolean => sizeOf(row.cells[j]) > 4 * largest(j);
    return below.length === 0 || this.valueColumns.filter(isOutsize).length * 2 <= this.valueColumns.length;
  }

  #below({ line }: Row): Row[] {
    return this.#even.filter((row) => row.line > line);
  }

  #inValueColumns({ cells }: Row): string[] {
    return this.valueColumns
      .map((j) => cells[j] ?? "")
      .filter((cell) => !readsAsMissing(cell) && !isPlaceholder(cell));
  }

  /** `NaN` for a value that is not a plain number. */
  #numbers(row: Row): number[] {
    return this.#inValueColumns(row).filter(looksLikeValue).map(Number);
  }
}

export function looksLikeValue(cell: string): boolean {
  return kindOf(cell.trim(), "") !== "text";
}

/** True when at least half of the items pass, and there are some. */
export function isMostly<T>(items: readonly T[], test: (item: T) => boolean): boolean {
  return items.filter(test).length * 2 >= Math.max(1, items.length);
}

function isWord(cell: string): boolean {
  return !looksLikeValue(cell) && !readsAsMissing(cell) && !isPlaceholder(cell);
}

function filledCells(rows: readonly Row[], j: number): string[] {
  return rows.map(({ cells }) => cells[j]?.trim() ?? "").filter((cell) => !readsAsMissing(cell));
}

/** True for a word or a date above numbers alone, and the like. */
function isOtherKind({ cells }: Row, below: readonly Row[], j: number): boolean {
  const roughKind = (cell: string): string =>
    isNumber(cell, "") ? "number" : looksLikeValue(cell) ? "value" : "word";
  const cell = cells[j]?.trim() ?? "";
  const column = filledCells(below, j).filter((other) => !isPlaceholder(other));
  if (readsAsMissing(cell) || isPlaceholder(cell) || column.length === 0) return false;
  const kind = roughKind(cell);
  return column.every((other) => roughKind(other) !== kind);
}

/** Texts that never repeat can still be alike: as addresses, as sentences, or as codes of one pattern. */
function sharesForm({ cells }: Row, below: readonly Row[], j: number): boolean {
  const formOf = (text: string): string | undefined => {
    if (/\w@\w|:\/\//.test(text)) return "address";
    if (text.split(" ", 5).length === 5) return "sentence";
    const isCode = text.length < 100 && /\d.*\d/.test(text);
    return isCode ? text.replace(/\p{L}/gu, "a").replace(/\d/g, "0") : undefined;
  };
  const form = formOf(cells[j].trim());
  return form !== undefined && isMostly(filledCells(below, j), (text) => formOf(text) === form);
}

/** Whole numbers that only rise or only fall, as those that label columns do. */
function areOrdered(numbers: readonly number[]): boolean {
  const direction = Math.sign(numbers[1] - numbers[0]) || 1;
  const follows = (number: number, j: number): boolean =>
    j === 0 || (number - numbers[j - 1]) * direction > 0;
  return numbers.length > 0 && numbers.every(Number.isInteger) && numbers.every(follows);
}

function areYears(numbers: readonly number[]): boolean {
  return areOrdered(numbers) && numbers.every((number) => number >= 1800 && number <= 2100);
}

function areCounting(numbers: readonly number[]): boolean {
  const [first] = numbers;
  return (first === 0 || first === 1) && numbers.every((number, j) => number === first + j);
}
