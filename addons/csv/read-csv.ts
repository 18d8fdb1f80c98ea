import { Table } from "../../bindings/data/table.js";
import { readBody } from "./body.js";
import { ColumnReader } from "./columns.js";
import { checkFooterLabel, checkFooterSums } from "./footer.js";
import { checkRowsKept, findLayout } from "./header.js";
import { type CsvOptions, checkColumnOptions, resolveCsvOptions } from "./options.js";
import { prepareText } from "./text.js";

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
  const layout = findLayout(file, settings);
  const body = readBody(file.text, layout, settings);
  checkRowsKept(body, layout, settings);
  checkColumnOptions(body.names, settings);
  if (settings.skipFooter === null) checkFooterLabel(body);
  const { columns, invalidCells } = new ColumnReader(body, settings);
  if (settings.skipFooter === null) checkFooterSums(body, columns);
  return new Table(columns, body.lines.length, layout.header.hasNames, invalidCells);
}
