// Finds where the table starts, below any title, and names its columns.

import { CoppiceError } from "../../bindings/base/errors.js";
import { counted, show } from "../../bindings/base/text.js";
import { checkTableSize } from "../../bindings/data/limits.js";
import type { Spellings } from "../../bindings/data/readings.js";
import { Evidence } from "./evidence.js";
import { ambiguous, misquoted, showRow } from "./messages.js";
import type { CsvSettings } from "./options.js";
import { filledCount, isBlank, isComment, type Row } from "./rows.js";
import { type Sample, takeSample } from "./sample.js";
import { tidyText } from "./spellings.js";
import { type CsvText, notText } from "./text.js";

export interface Header {
  /** One per column; empty where the file gives none. */
  readonly names: readonly string[];
  readonly hasNames: boolean;
  /** Rows that start above this line are not data. */
  readonly dataLine: number;
  /** The most cells that a row may have, trailing empty ones included. */
  readonly paddedWidth: number;
  /** The header's row, if all columns are text, so that nothing but convention makes it the header. */
  readonly presumed: Row | undefined;
}

/** What the top of a file shows of all its rows. */
export interface Layout {
  readonly sample: Sample;
  readonly header: Header;
}

export function findLayout(file: CsvText, settings: CsvSettings): Layout {
  const sample = takeSample(file, settings.quote);
  return { sample, header: findHeader(sample, settings) };
}

function findHeader(sample: Sample, settings: CsvSettings): Header {
  const { rows } = sample;
  if (rows.length === 0) throw noRows(settings);
  if (rows[0].cells.some((cell) => /\0[^\0]/.test(cell)))
    throw notText(`Line ${rows[0].line} has NUL bytes.`);
  checkTableSize(0, sample.width);
  const evidence = new Evidence(sample);
  const isTopKnown = typeof settings.skipLines === "number" || settings.header === false;
  const first = isTopKnown ? rows[0] : findFirstRow(rows, evidence);
  const broken = rows.find((row) => row.line <= first.line && row.isMisquoted);
  if (broken) throw misquoted(broken);
  const hasHeader = settings.header ?? isHeader(first, evidence, settings.names !== null);
  if (!hasHeader || (settings.header === true && evidence.isData(first)))
    checkAboveData(first, rows, evidence);
  const named = first.cells.findLastIndex((cell) => !isBlank(cell)) + 1;
  const width = Math.max(named, Math.min(sample.width, first.cells.length));
  const own = first.cells.slice(0, width).map((cell) => (hasHeader ? tidyText(cell.trim()) : ""));
  const names = settings.names ?? distinctNames(own, first.line, settings);
  if (names.length !== sample.width && (names.length < named || names.length > first.cells.length)) {
    throw new CoppiceError(
      "SHAPE_MISMATCH",
      `readCsv got ${counted(names.length, "name")}, but line ${first.line} has ${counted(width, "cell")}.`,
    );
  }
  return {
    names,
    hasNames: hasHeader || settings.names !== null,
    dataLine: settings.header === false ? 1 : first.line + Number(hasHeader),
    paddedWidth: Math.max(first.cells.length, sample.width),
    presumed: hasHeader && settings.header === null && evidence.isAllText ? first : undefined,
  };
}

/** Checks, against the whole file, that no row was lost to the options or to the header. */
export function checkRowsKept(
  body: { names: readonly string[]; lines: readonly number[]; spellings(column: number): Spellings },
  { sample, header }: Layout,
  settings: CsvSettings,
): void {
  const hasRowsBelow = sample.rows.some(({ line }) => line >= header.dataLine);
  if (body.lines.length === 0 && (hasRowsBelow || settings.skipLines || settings.skipFooter)) {
    throw noRows(settings);
  }
  // A presumed name that turns up as a cell of its column may have been data.
  const { presumed } = header;
  if (presumed && body.names.some((name, j) => body.spellings(j).texts.includes(name))) {
    throw ambiguousHeader(presumed);
  }
}

function noRows({ skipLines, skipFooter, onRagged }: CsvSettings): CoppiceError {
  const options = [skipLines && "skipLines", skipFooter && "skipFooter", onRagged === "skip" && "onRagged"];
  const causes = options.filter(Boolean).join(" and ");
  return new CoppiceError(
    "INVALID_CSV",
    causes
      ? `No row of the file is left. Check ${causes}.`
      : "The file is empty: it has no header and no rows.",
  );
}

function findFirstRow(rows: readonly Row[], evidence: Evidence): Row {
  const isTitle = (row: Row): boolean => filledCount(row) === 1 && (isComment(row) || !evidence.isFull(row));
  const isSetApart = (row: Row): boolean => row.followsEmptyRow || isComment(rows[rows.indexOf(row) - 1]);
  const untitled = rows.find((row) => !isTitle(row)) ?? rows[0];
  if (evidence.isAllText) {
    // Among texts alone, a short first row could as well be a header that lacks a name.
    const full = rows.find((row) => row.line >= untitled.line && evidence.isFull(row)) ?? untitled;
    if (evidence.fullCount === 1 && rows[1]?.followsEmptyRow && full === rows[0])
      throw ambiguousTitle(full, rows[1]);
    if (full === rows[0] || isSetApart(full) || (full === untitled && evidence.fullCount > 2)) return full;
    throw ambiguousTitle(rows[0], full);
  }
  const firstData = rows.findIndex(
    (row) => evidence.isData(row) && !isDetail(row) && filledCount(row) * 2 > evidence.fullCount,
  );
  const headers = rows
    .slice(0, firstData < 0 ? 1 : firstData)
    .filter((row) => evidence.isFull(row) && evidence.hasNames(row));
  // A row of mostly values is data, even if it has a word in a column of codes and follows an empty row.
  const header = headers.findLast((row) => isSetApart(row) && evidence.hasNames(row, 1 / 3)) ?? headers[0];
  if (header === undefined) return untitled;
  // A full row further up may be the real header, above a row of data with words in it and an empty row.
  const rival = headers.find((row) => row.line < header.line && !isComment(row) && !isDetail(row));
  if (rival && (evidence.fullCount > 1 || header !== rows[1])) throw ambiguousTitle(rival, header);
  return header;
}

/** A line above the data could be its header, or data too, unless it is a comment or a title that is set apart. */
function checkAboveData(first: Row, rows: readonly Row[], evidence: Evidence): void {
  const isPlainTitle = (row: Row): boolean =>
    isComment(row) || (first.followsEmptyRow && filledCount(row) === 1 && !evidence.isData(row));
  const unexplained = rows.find(
    (row) => row.line < first.line && !(isPlainTitle(row) && evidence.fullCount > 1),
  );
  if (unexplained) throw ambiguousTitle(unexplained, first);
}

/** True for an export detail such as "Date:, 2024-01-31". */
function isDetail(row: Row): boolean {
  return row.cells[0].endsWith(":");
}

function ambiguousTitle(title: Row, next: Row): CoppiceError {
  return ambiguous(
    `Line ${title.line} (${showRow(title)}) could be a title or the header.`,
    `skipLines: ${next.line - 1} if the table starts on line ${next.line}, or skipLines: ${title.line - 1}`,
  );
}

function isHeader(row: Row, evidence: Evidence, areNamesGiven: boolean): boolean {
  const role = evidence.roleOf(row);
  if (role === "header" || role === "data") return role === "header";
  // Given names suggest a file without its own, but in a table of texts nothing can confirm that.
  if (areNamesGiven ? evidence.isData(row) : role === "unknown") return !areNamesGiven;
  throw ambiguousHeader(row);
}

function ambiguousHeader(row: Row): CoppiceError {
  return ambiguous(
    `Line ${row.line} (${showRow(row)}) could be the header or a row of data.`,
    "header: true if it names the columns, or header: false if it is data",
  );
}

function distinctNames(names: readonly string[], line: number, settings: CsvSettings): string[] {
  const taken = new Set(names);
  const copies = new Map<string, number>();
  return names.map((name, j) => {
    let copy = (copies.get(name) ?? 0) + 1;
    if (copy > 1 && name !== "" && settings.onDuplicateName === "error") {
      throw new CoppiceError(
        "INVALID_CSV",
        `Line ${line} names both column ${names.indexOf(name) + 1} and column ${j + 1} ${show(name)}. ` +
          'Pass onDuplicateName: "rename" to number the repeats, or names to replace the header.',
      );
    }
    while (copy > 1 && taken.has(`${name}_${copy}`)) copy++;
    copies.set(name, copy);
    return copy === 1 || name === "" ? name : `${name}_${copy}`;
  });
}
