// Reads later input as the column that a model was fitted on.

import { CoppiceError } from "../base/errors.js";
import { show, showList } from "../base/text.js";
import { CategoryIndex, knowsOnlyWords } from "./categories.js";
import { readText } from "./cells.js";
import { type Column, type ColumnType, columnValues, recode } from "./column.js";
import { convertCodes, convertColumn, textColumn } from "./convert.js";
import type { Field } from "./field.js";
import { listedValues } from "./readings.js";
import { Pass, ValueReader } from "./value-reader.js";
import { cellsOf, IN_MEMORY, writtenOf } from "./written.js";

/** A column of a table, or raw cells. */
export type Input = Column | ArrayLike<unknown>;

export class FieldReader {
  /** Whether every JavaScript number stands for itself. */
  readonly takesNumbers: boolean;
  readonly #index: CategoryIndex | undefined;
  /** Reads the values. A text column has one if its categories are numbers or dates, which have many spellings. */
  readonly #values: ValueReader | undefined;
  readonly #valueType: "number" | "date" | "boolean" | undefined;
  #hasOnlyWords: boolean | undefined;

  constructor(private readonly field: Field) {
    const { type, categories, notation, missingRange, refusesMissing } = field;
    this.#index = type === "text" ? new CategoryIndex(field, notation) : undefined;
    this.#valueType = type === "text" ? typeOfCodes(categories) : type;
    this.#values = this.#valueType && new ValueReader(this.#valueType, notation, missingValues(field));
    this.takesNumbers =
      type === "number" && this.#values?.takesNumbers === true && !missingRange && !refusesMissing;
  }

  /** What a kernel gets for a plain cell. `undefined` for any other, which `read` then converts or explains. */
  encodeCell(cell: unknown): number | undefined {
    const value = this.#readCell(cell);
    const encoded = value === undefined ? value : this.#orMissing(value);
    return this.#isRefused(encoded) ? undefined : encoded;
  }

  #isRefused(value: number | undefined): boolean {
    const { refusesMissing, refusesUnseen, categories } = this.field;
    return Boolean(Number.isNaN(value) ? refusesMissing : refusesUnseen && value === categories.length);
  }

  #orMissing(value: number): number {
    const range = this.field.missingRange;
    return range && value >= range[0] && value <= range[1] ? Number.NaN : value;
  }

  #readCell(cell: unknown): number | undefined {
    if (!this.#index) return this.#values?.read(cell);
    if (this.#isRecoded(cell)) return undefined;
    const text = readText(this.#values ? this.#code(cell, new Pass(IN_MEMORY)) : cell);
    return typeof text === "string" ? this.#index.find(text) : text === null ? Number.NaN : undefined;
  }

  /**
   * Whether `cell` is a number, a boolean or a date where training had only words. It then stands for one of them, as a
   * code does, and must not pass for a new category. A text such as "0" may well be one.
   */
  #isRecoded(cell: unknown): boolean {
    const text = typeof cell !== "string" && readText(cell);
    if (!text) return false;
    this.#hasOnlyWords ??= knowsOnlyWords(this.field);
    return this.#hasOnlyWords && this.#index?.find(text) === this.field.categories.length;
  }

  /** `input` in the field's type. Texts keep their spelling. What the reading met is added to `passes`. */
  read(input: Input, passes: Pass[]): Column {
    const { name, type, notation, categories } = this.field;
    const ready = "length" in input ? undefined : input;
    const origin = ready ? writtenOf(ready)?.origin : IN_MEMORY;
    const cells = (): ArrayLike<unknown> => (ready ? cellsOf(ready) : (input as ArrayLike<unknown>));
    const reader = this.#values;
    // With no category and no notation, only the table can tell whether "NA" is a name or a missing number.
    const agrees = ready && (reader?.agreesWith(ready) ?? (notation.unknown && categories.length === 0));
    if (reader && type !== "text") {
      const values = agrees ? ready.values : reader.readAll(name, cells(), origin ?? IN_MEMORY, passes);
      return { name, type, values, categories: [], notation };
    }
    // Texts without an origin have been through a model's reader already.
    if (ready?.type === "text" && !(reader && origin)) {
      return { name, type, values: ready.values, categories: ready.categories, notation };
    }
    const pass = new Pass(origin ?? IN_MEMORY);
    const given = agrees ? columnValues(ready) : cells();
    if (reader)
      return { ...convertCodes(name, given, (cell) => (agrees ? cell : this.#code(cell, pass))), notation };
    for (let row = 0; row < given.length; row++) {
      if (!this.#isRecoded(given[row])) continue;
      throw new CoppiceError(
        "INVALID_CELL",
        `Column ${show(name)} has ${show(given[row])} at row ${row} (counting from 0), but the model was fitted on ` +
          `the texts ${showList(categories)}. Pass the text that it stands for.`,
      );
    }
    return { ...convertColumn(name, given, "text"), notation };
  }

  /** What a kernel gets for a column from `read`. */
  encode({ values, categories }: Column): Float64Array {
    const index = this.#index;
    const { name, missingRange, refusesMissing, refusesUnseen } = this.field;
    const numbers = missingRange ? values.map((value) => this.#orMissing(value)) : values;
    const encoded = index
      ? recode(
          values,
          categories.map((text) => index.find(text)),
        )
      : numbers;
    const row = refusesMissing || refusesUnseen ? encoded.findIndex((value) => this.#isRefused(value)) : -1;
    if (row < 0) return encoded;
    const fault = Number.isNaN(encoded[row])
      ? `is missing at row ${row}. ${refusesMissing}`
      : `has ${show(categories[values[row]])} at row ${row}, but the model takes only ${showList(this.field.categories)}.`;
    throw new CoppiceError("INVALID_CELL", `Column ${show(name)} ${fault}`);
  }

  /** A column from `read`, with the fitted categories in their fitted spelling. Other texts stay as they are. */
  respell(column: Column): Column {
    const index = this.#index;
    if (!index) return column;
    const texts = column.categories.map((text) => {
      const found = index.find(text);
      return Number.isNaN(found) ? null : (this.field.categories[found] ?? text);
    });
    if (texts.every((text, i) => text === column.categories[i])) return column;
    const distinct = convertColumn(column.name, texts, "text");
    return {
      ...column,
      ...textColumn(column.name, recode(column.values, distinct.values), distinct.categories),
    };
  }

  /** The number or date that `cell` spells, or else the cell. */
  #code(cell: unknown, pass: Pass): unknown {
    const value = this.#values?.read(cell, pass);
    if (value === undefined) return cell;
    return this.#valueType === "date" ? new Date(value) : value;
  }
}

/** The numbers or dates that a field takes as missing. One that is also a category stays a category. */
export function missingValues({ type, categories, notation }: Field): number[] {
  if (type !== "text") return listedValues(type, notation);
  const codeType = typeOfCodes(categories) ?? type;
  return listedValues(codeType, notation).filter((value) => !categories.includes(codeText(codeType, value)));
}

/** The category that a number or a date is, in a column of codes. */
export function codeText(type: ColumnType | undefined, value: number): string {
  return type === "date" ? new Date(value).toISOString() : String(value);
}

/** The type that `categories` had before they became text, as under the option `categorical`. */
export function typeOfCodes(categories: readonly string[]): "number" | "date" | undefined {
  if (categories.length === 0) return undefined;
  if (categories.every((text) => Number.isFinite(+text) && String(+text) === text)) return "number";
  return categories.every((text) => text.endsWith("Z") && new Date(text).toJSON() === text)
    ? "date"
    : undefined;
}
