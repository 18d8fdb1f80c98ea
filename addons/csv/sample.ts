// Finds the delimiter from the first rows of a file: the one that gives the most rows the same length.
// A row is even if it has the commonest number of cells.

import { isNumber } from "../../bindings/data/written-numbers.js";
import { Evidence, isMostly, looksLikeValue } from "./evidence.js";
import { ambiguous, showRow } from "./messages.js";
import { type Dialect, eachRow, isBlank, isComment, quotedCells, type Row } from "./rows.js";
import type { CsvText } from "./text.js";

/** In order of preference. The comma is last because it also turns up inside cells. */
const DELIMITERS = ["\t", ";", "|", ","];
const SAMPLE_ROWS = 200;
/** A wide file's sample stops at this many characters, once it has a few rows. */
const SAMPLE_CHARACTERS = 200_000;
const FEW_ROWS = 12;

export interface Sample {
  readonly dialect: Dialect;
  readonly rows: readonly Row[];
  /** The commonest number of cells in a row. */
  readonly width: number;
}

export function takeSample({ text, delimiter }: CsvText, quote: string | false): Sample {
  const { head, masked } = firstRows(text, delimiter ?? `${DELIMITERS.join("")} `, quote);
  if (delimiter === " ") return splitAtSpaces(head, quote);
  if (delimiter !== null) return withRowNames(split(head, { delimiter, quote }));
  const delimited = splitAtBestDelimiter(masked, quote);
  const spaced = couldBeSpaced(masked, delimited) && splitAtSpaces(head, quote);
  return spaced && isSpaceDelimited(spaced, delimited)
    ? spaced
    : withRowNames(split(head, delimited.dialect));
}

/** The first rows as they are, and with no delimiter or line break left inside their quoted cells. */
function firstRows(
  text: string,
  delimiters: string,
  quote: string | false,
): { head: string; masked: string } {
  const cells = quotedCells(text, delimiters, quote);
  let cell = cells.next();
  let masked = "";
  let end = 0;
  for (let count = 0; end < text.length && count < (end < SAMPLE_CHARACTERS ? SAMPLE_ROWS : FEW_ROWS); ) {
    if (text[end] !== "\n") count++;
    let lineEnd = text.indexOf("\n", end);
    for (; !cell.done && cell.value[0] < lineEnd; cell = cells.next()) {
      const [open, close] = cell.value;
      masked += text.slice(end, open) + (looksLikeValue(text.slice(open + 1, close - 1)) ? "0" : "a");
      end = close;
      if (end > lineEnd) lineEnd = text.indexOf("\n", end);
    }
    masked += text.slice(end, lineEnd + 1);
    end = lineEnd + 1;
  }
  return { head: text.slice(0, end), masked };
}

function splitAtBestDelimiter(head: string, quote: string | false): Sample {
  const samples = DELIMITERS.map((delimiter) => split(head, { delimiter, quote }));
  const byComma = samples[DELIMITERS.indexOf(",")];
  const hasCommasInValues = areCommasInValues(byComma);
  const [best] = samples
    .filter((sample) => sample.width > 1 && !(sample === byComma && hasCommasInValues))
    .sort((a, b) => evenRows(b).length - evenRows(a).length || valueCount(b) - valueCount(a));
  // Failing that, the file has one column, or a header above ragged rows.
  const found = best ?? samples.find(({ rows }) => rows[0]?.cells.length > 1);
  return found ?? (hasCommasInValues ? samples[0] : byComma);
}

function split(head: string, dialect: Dialect): Sample {
  const rows: Row[] = [];
  let followsEmptyRow = false;
  eachRow(head, dialect, (row) => {
    // A lone "" may be a missing cell, but says no more of the layout than an empty row.
    const isEmpty = row.cells.every(isBlank);
    if (!isEmpty) rows.push(followsEmptyRow ? { ...row, followsEmptyRow } : row);
    followsEmptyRow = isEmpty;
  });
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  const [commonest] = [...counts].sort(([a, aCount], [b, bCount]) => bCount - aCount || b - a);
  return { dialect, rows, width: commonest?.[0] ?? 0 };
}

/** Two spaces in a row are padding, unless the rows are more even with an empty cell between them. */
function splitAtSpaces(head: string, quote: string | false): Sample {
  const [single, aligned] = [false, true].map((isAligned) =>
    split(head, { delimiter: " ", quote, isAligned }),
  );
  // A title may have as many words as a padded row has cells, so one that is set apart does not count.
  const evenCount = (each: Sample): number =>
    evenRows(each).filter((row) => row !== each.rows[0] || !each.rows[1]?.followsEmptyRow).length;
  const lead = evenCount(single) - evenCount(aligned);
  const isSingle = single.width > 1 && (lead > 0 || (lead === 0 && single.width === aligned.width));
  const sample = withRowNames(isSingle ? single : aligned);
  // The words of a title or a comment are not cells.
  const top = sample.rows.findIndex(({ cells }) => cells.length === sample.width && cells[0] !== "#");
  const rows = sample.rows.map((row, i) => (i < top ? { ...row, cells: [row.cells.join(" ")] } : row));
  return { ...sample, rows };
}

/** Where another delimiter splits the rows, it must turn up only inside values, as a decimal comma does. */
function couldBeSpaced(masked: string, delimited: Sample): boolean {
  if (delimited.width < 2) return masked.includes(" ");
  return masked.split(/\s+/).every((word) => !/[,;|]/.test(word) || looksLikeValue(word));
}

/** Spaces also turn up inside cells, so they must explain the file better than `delimited` does. */
function isSpaceDelimited(spaced: Sample, delimited: Sample): boolean {
  if (spaced.width < 2) return false;
  if (delimited.width > 1 && !isBetterFit(spaced, delimited)) {
    checkCommasSeparate(spaced, delimited);
    return false;
  }
  const rows = tableRows(spaced);
  const [first, ...body] = rows;
  const isEven = evenRows(spaced).length === rows.length;
  const evidence = new Evidence(spaced);
  const valueColumns = evidence.valueColumns.length;
  // A line above the even rows may be the name of a single column of phrases.
  const above = spaced.rows[spaced.rows.indexOf(first) - 1]?.cells[0];
  const isNamedAbove = above !== undefined && !above.startsWith("#") && !evidence.hasNames(first);
  const lines = (body.length > 0 ? body : rows).map(({ cells }) =>
    cells.map((cell) => cell || '""').join(" "),
  );
  if (
    delimited.width < 2 &&
    !first.startsWithQuote &&
    isMostly(lines, looksLikeValue) &&
    (!isEven || lines.every(looksLikeValue))
  ) {
    // A date with its time is one cell, but 12 345 may be one number or two.
    const mayBeSeveral = isEven && (!isNamedAbove || mayFollowTitle(rows));
    if (mayBeSeveral && lines.every((line) => isNumber(line, ""))) throw ambiguousColumns(first, " ");
    return false;
  }
  if (spaced.rows.length === 1) return valueColumns > 1;
  if (isNamedAbove) return valueColumns * 2 > spaced.width && above.includes(" ");
  if (!isEven) return valueColumns * 2 >= spaced.width && evenRows(spaced).length * 2 > rows.length;
  const isUnit = body.length > 1 && body.every(({ cells }) => cells[1] === body[0].cells[1]);
  if (spaced.width > 2 || first.startsWithQuote || valueColumns > Number(isUnit)) return true;
  throw ambiguousColumns(first, " ");
}

/** True where spaces make all the rows even, and leave out none that the other delimiter keeps. */
function splitsEveryRow(spaced: Sample, delimited: Sample): boolean {
  const { length } = tableRows(spaced);
  return evenRows(spaced).length === length && length >= tableRows(delimited).length;
}

/** True where spaces make all the rows even, and the other delimiter leaves some ragged or unsplit. */
function isBetterFit(spaced: Sample, delimited: Sample): boolean {
  const [rows, delimitedRows] = [tableRows(spaced), tableRows(delimited)];
  const isUnexplained =
    evenRows(delimited).length < (delimited.dialect.delimiter === "," ? rows : delimitedRows).length ||
    isMostly(delimited.rows, ({ cells }) => cells.some(holdsSeveralValues));
  return (
    splitsEveryRow(spaced, delimited) && isUnexplained && (rows[0].cells[0] !== "" || rows[0].startsWithQuote)
  );
}

/** With no header, the rows `1,5 Oslo` and `2,5 Bern` split as evenly at their commas as at their spaces. */
function checkCommasSeparate(spaced: Sample, delimited: Sample): void {
  if (delimited.dialect.delimiter !== "," || !splitsEveryRow(spaced, delimited)) return;
  const rows = tableRows(spaced);
  const withCommas = rows.flatMap(({ cells }) => cells.filter((cell) => cell.includes(",")));
  const isPhrase = (cell: string): boolean => cell.trim().includes(" ") && !looksLikeValue(cell);
  if (
    withCommas.every((cell) => isNumber(cell, "")) &&
    tableRows(delimited).some(({ cells }) => cells.some(isPhrase))
  ) {
    throw ambiguous(
      `Line ${rows[0].line} could be separated by commas, or by spaces with commas inside its numbers.`,
      'delimiter: "," or delimiter: " "',
    );
  }
}

function ambiguousColumns(row: Row, delimiter: " " | ","): Error {
  return ambiguous(
    `Line ${row.line} (${showRow(row)}) could be one column, or several separated by ${delimiter === " " ? "spaces" : "commas"}.`,
    `delimiter: "${delimiter}" for several, or delimiter: "\\t" for one`,
  );
}

function holdsSeveralValues(cell: string): boolean {
  const parts = cell.trim().split(/ +/, 4);
  return parts.length > 1 && parts.every(looksLikeValue) && !looksLikeValue(cell);
}

/** R's `write.table` starts each row with its name, and leaves that column out of the header. */
function withRowNames(sample: Sample): Sample {
  const { rows, width, dialect } = sample;
  const body = tableRows(sample);
  const header = rows[rows.length - body.length - 1];
  if (header?.cells.length !== width - 1 || evenRows(sample).length < body.length) return sample;
  const names = body.map(({ cells }) => cells[0]);
  // Without R's quotes, the extra cell could as well come from a decimal comma, or a phrase in one column.
  const mayBeRowNames = header.startsWithQuote
    ? body.every((row) => row.startsWithQuote)
    : dialect.delimiter !== "," && width > 2;
  const endsInDelimiter = body.every(({ cells }) => isBlank(cells[width - 1]));
  if (!mayBeRowNames || endsInDelimiter || body[0].followsEmptyRow || new Set(names).size < names.length)
    return sample;
  const padded = { ...header, cells: ["", ...header.cells] };
  const named = { ...sample, rows: rows.map((row) => (row === header ? padded : row)) };
  const evidence = new Evidence({ ...sample, rows: [padded, ...body] });
  const isNumbered = names.every((name, i) =>
    header.startsWithQuote ? /^\d+$/.test(name) : name === `${i + 1}`,
  );
  const hasValues = evidence.valueColumns.filter((j) => j > 0).length * 2 >= width - 1;
  const hasData = !evidence.isAllText && !evidence.hasNames(body[0], 1 / 3);
  const fits = hasData && (isNumbered || hasValues || header.startsWithQuote);
  return fits && header.cells[0] !== "#" && evidence.roleOf(padded) !== "data" ? named : sample;
}

/** True for one named column of values such as 12,5. */
function areCommasInValues(sample: Sample): boolean {
  const [first, ...rest] = sample.rows;
  const withCommas = rest.filter(({ cells }) => cells.length > 1);
  const areValues = withCommas.length > 0 && withCommas.every(({ cells }) => looksLikeValue(cells.join()));
  if (!areValues || first.cells.length > 1) return false;
  const isTable = rest.every(({ cells }) => cells.length === sample.width && cells.every(looksLikeValue));
  if (isTable && (isComment(first) || mayFollowTitle(rest))) throw ambiguousColumns(rest[0], ",");
  return true;
}

/** An empty line above only the first of `rows` suggests that the line above it is a title, and not a column's name. */
function mayFollowTitle(rows: readonly Row[]): boolean {
  return rows.every(({ followsEmptyRow }, i) => followsEmptyRow === (i === 0));
}

/** The rows from the first one of the usual length on. */
function tableRows({ rows, width }: Sample): Row[] {
  return rows.slice(rows.findIndex(({ cells }) => cells.length === width));
}

function evenRows({ rows, width }: Sample): Row[] {
  return rows.filter(({ cells, isMisquoted }) => cells.length === width && !isMisquoted);
}

/** Empty cells count, or else a tab at the end of a row would favour any delimiter that leaves it in a cell. */
function valueCount({ rows }: Sample): number {
  return rows.reduce(
    (count, { cells }) => count + cells.filter((cell) => isBlank(cell) || looksLikeValue(cell)).length,
    0,
  );
}
