// Splits text into rows with papaparse, one row at a time.

import Papa from "papaparse";

export interface Dialect {
  readonly delimiter: string;
  readonly quote: string | false;
  /** Whether any run of spaces and tabs is one delimiter, and none at a line's edge. */
  readonly isAligned?: boolean;
}

export interface Row {
  /** Not trimmed. */
  readonly cells: readonly string[];
  /** Where the row starts, counting from 1. */
  readonly line: number;
  readonly followsEmptyRow: boolean;
  readonly startsWithQuote: boolean;
  /** Whether a quoted cell is left open or has text after its closing quote. */
  readonly isMisquoted: boolean;
}

/** Visits every row but the empty ones. `text` ends in "\n". */
export function eachRow(text: string, dialect: Dialect, visit: (row: Row) => void, firstLine = 1): void {
  const { delimiter, quote } = dialect;
  const input = dialect.isAligned ? unalign(text, quote) : unpadQuotes(text, dialect);
  let start = 0;
  let line = firstLine;
  let followsEmptyRow = false;
  Papa.parse<string[]>(input, {
    delimiter,
    newline: "\n",
    quoteChar: quote || undefined,
    // Fast mode ignores quotes, and holds every line at once.
    fastMode: quote === false,
    step({ data: cells, errors, meta }) {
      const startsWithQuote = input[start] === quote;
      // A lone "" is how a table of one column writes a missing cell.
      const isEmpty = cells.every(isBlank) && !(cells.length === 1 && startsWithQuote);
      if (!isEmpty) visit({ cells, line, followsEmptyRow, startsWithQuote, isMisquoted: errors.length > 0 });
      followsEmptyRow = isEmpty;
      for (; start < meta.cursor; line++) start = input.indexOf("\n", start) + 1;
    },
  });
}

export function isBlank(cell: string): boolean {
  return cell.trim() === "";
}

export function filledCount({ cells }: Row): number {
  return cells.reduce((count, cell) => count + Number(!isBlank(cell)), 0);
}

/**
 * The start and end of each quoted cell: a pair of quotes with a line's edge or one of `delimiters` on either
 * side, padding aside. It returns where a cell opens that is never closed, if one does. A regular expression would
 * overflow the stack on a long cell.
 */
export function* quotedCells(
  text: string,
  delimiters: string,
  quote: string | false,
): Generator<[number, number], number | undefined> {
  if (quote === false) return undefined;
  const isAtEdge = (from: number, step: number): boolean => {
    for (let at = from + step; ; at += step) {
      const character = text[at] ?? "\n";
      if (character === "\n" || delimiters.includes(character)) return true;
      if (character !== " " && character !== "\t") return false;
    }
  };
  for (let open = text.indexOf(quote); open >= 0; open = text.indexOf(quote, open + 1)) {
    if (!isAtEdge(open, -1)) continue;
    let close = text.indexOf(quote, open + 1);
    while (close >= 0 && text[close + 1] === quote) close = text.indexOf(quote, close + 2);
    if (close < 0) return open;
    if (!isAtEdge(close, 1)) continue;
    yield [open, close + 1];
    open = close;
  }
  return undefined;
}

/** The length of the whole rows in `text`, which starts with a row and ends with a line. */
export function wholeRowsLength(text: string, { delimiter, quote, isAligned }: Dialect): number {
  const cells = quotedCells(text, isAligned ? " \t" : delimiter, quote);
  const closed: [number, number][] = [];
  let next = cells.next();
  for (; !next.done; next = cells.next()) closed.push(next.value);
  if (next.value === undefined) return text.length;
  // The last row is cut off inside a quote. Its earlier cells may span lines too, so go back past them.
  let end = text.lastIndexOf("\n", next.value) + 1;
  for (let cell = closed.pop(); cell && cell[1] > end; cell = closed.pop()) {
    if (cell[0] < end) end = text.lastIndexOf("\n", cell[0]) + 1;
  }
  return end;
}

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** `text` with `change` applied to each stretch between quoted cells. */
function outsideQuotes(
  text: string,
  { delimiter, quote }: Dialect,
  change: (part: string) => string,
): string {
  let changed = "";
  let done = 0;
  for (const [start, end] of quotedCells(text, delimiter, quote)) {
    changed += change(text.slice(done, start)) + text.slice(start, end);
    done = end;
  }
  return changed + change(text.slice(done));
}

/** Papaparse honours a quote only as a cell's first character, so spaces before one are removed. */
function unpadQuotes(text: string, dialect: Dialect): string {
  const pads = [" ", "\t"].filter((pad) => pad !== dialect.delimiter);
  if (dialect.quote === false || !pads.some((pad) => text.includes(pad + dialect.quote))) return text;
  return outsideQuotes(text, dialect, (part) => {
    let end = part.length;
    while (pads.includes(part[end - 1])) end--;
    return part.slice(0, end);
  });
}

function unalign(text: string, quote: string | false): string {
  const tighten = (part: string): string => part.replace(/[ \t]+/g, " ").replace(/ ?\n ?/g, "\n");
  return outsideQuotes(text, { delimiter: " \t", quote }, tighten).replace(/^ /, "");
}

/** The number of non-empty rows, found far faster than by parsing. Quotes inside unquoted cells upset it. */
export function estimateRowCount(text: string, quote: string | false): number {
  let count = 0;
  let isQuoted = false;
  let nextQuote = quote === false ? -1 : text.indexOf(quote);
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf("\n", start);
    for (; nextQuote >= 0 && nextQuote < end; nextQuote = text.indexOf(quote as string, nextQuote + 1)) {
      isQuoted = !isQuoted;
    }
    if (!isQuoted && end > start) count++;
    start = end + 1;
  }
  return count;
}

export function isComment(row: Row | undefined): boolean {
  return row?.cells[0].startsWith("# ") === true;
}
