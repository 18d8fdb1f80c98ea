import { isPlainObject } from "../../bindings/base/rules.js";
import { ColumnIndex } from "../../bindings/data/names.js";
import { Table } from "../../bindings/data/table.js";
import { type Layout, readBody } from "./body.js";
import { ColumnReader } from "./columns.js";
import { checkFooterLabel, checkFooterSums } from "./footer.js";
import { checkRowsKept, findHeader } from "./header.js";
import { type CsvOptions, type CsvSettings, resolveCsvOptions } from "./options.js";
import { takeSample } from "./sample.js";
import { type CsvText, prepareText } from "./text.js";

/**
 * Reads a CSV file's text or bytes into a table. It detects the delimiter, the header and each column's type. Durations
 * become minutes, and dates without an offset are UTC.
 *
 * A column with ambiguous or invalid cells throws `AMBIGUOUS_CSV` or `INVALID_CELL` only when it is used. A fitted
 * model can still read it, in the notation of its training data.
 *
 * `Row` declares the types of some columns, for `filter` and `withColumn`. It is not checked against the file.
 *
 * @throws CoppiceError `AMBIGUOUS_CSV` where the layout can be read in two ways, and `INVALID_CSV` where the file is
 * malformed. Every message gives the line and the option that settles it.
 * @example readCsv("city;price\nOslo;12,5\nBern;9").column("price"); // Float64Array [12.5, 9]
 */
export function readCsv<Row extends object = object>(
  textOrBytes: string | Uint8Array | ArrayBuffer,
  options?: CsvOptions,
): Table<Row>;
export function readCsv(textOrBytes: string | Uint8Array | ArrayBuffer, options?: CsvOptions): Table {
  const settings = resolveCsvOptions(options);
  const file = prepareText(textOrBytes, settings);
  const { sample, header } = findLayout(file, settings);
  const body = readBody(file.text, { sample, header }, settings);
  checkRowsKept(body, header, sample, settings);
  checkColumnOptions(body.names, settings);
  if (settings.skipFooter === null) checkFooterLabel(body);
  const { columns, invalidCells } = new ColumnReader(body, settings);
  if (settings.skipFooter === null) checkFooterSums(body, columns);
  return new Table(columns, body.lines.length, header.hasNames, invalidCells);
}

export function findLayout(file: CsvText, settings: CsvSettings): Layout {
  const sample = takeSample(file, settings.quote);
  return { sample, header: findHeader(sample, settings) };
}

export function checkColumnOptions(names: readonly string[], settings: CsvSettings): void {
  const index = new ColumnIndex(names);
  for (const option of ["types", "missing", "decimal", "dateOrder", "firstYear", "durations"] as const) {
    const value = settings[option];
    if (!isPlainObject(value)) continue;
    for (const name of Object.keys(value)) index.find(name, ` Check the option ${option}.`);
  }
}
