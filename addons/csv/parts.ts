// Reads a file of any length as a sequence of tables. Its top settles the layout. The cuts fall between rows, at places
// that depend on the text alone, and not on how the bytes arrive.

import { allRows } from "../../bindings/base/arrays.js";
import { checkLimit } from "../../bindings/data/limits.js";
import { Table } from "../../bindings/data/table.js";
import { allColumns, type Body, type KeptColumn, type Place, readBody, TOP } from "./body.js";
import { ColumnReader } from "./columns.js";
import { checkFooterLabel, checkFooterSums } from "./footer.js";
import { checkRowsKept, findLayout, type Layout } from "./header.js";
import { misquoted } from "./messages.js";
import { type CsvSettings, checkColumnOptions } from "./options.js";
import { countLines, isBlank, wholeRowsLength } from "./rows.js";
import { blankLines, decoderOf, prepareText, tidyLineEnds, withoutFooter } from "./text.js";
import { Ways } from "./ways.js";

const PART_CHARACTERS = 2 ** 21;
/** The layout is found once two parts have arrived, and at least this much, which is more than its sample takes. */
const TOP_CHARACTERS = 2 ** 18;
/** A row that goes on for longer has a quote that was never closed. */
const MAX_ROW_CHARACTERS = 2 ** 26;

export interface PartOptions {
  /** Whether a column is to be read. A file without names gives all its columns. */
  readonly needs?: (name: string) => boolean;
  /** Is told the names of all the file's columns, before any table is given. */
  readonly onNames?: (names: readonly string[]) => void;
  /**
   * Is asked once per row, in order, whether to keep it. The others are mostly not even read, so this is for a file that
   * has been read before, and whose parts go through the `Schema` that was learned then.
   */
  readonly keepsRow?: () => boolean;
  /** About how many characters make a part. */
  readonly partSize?: number;
}

/** There is always a first table, even if it has no rows. Each table types its columns by its own cells. */
export async function* readCsvParts(
  bytes: AsyncIterable<Uint8Array>,
  settings: CsvSettings,
  options: PartOptions = {},
): AsyncGenerator<Table> {
  const topSize = Math.max(TOP_CHARACTERS, 2 * (options.partSize ?? PART_CHARACTERS));
  let reader: PartReader | undefined;
  let top = "";
  for await (const lines of wholeLines(bytes, settings.encoding)) {
    if (reader) reader.append(lines);
    else top += lines;
    if (!reader && top.length >= topSize) reader = new PartReader(top, settings, options, false);
    if (reader) yield* reader.readyParts();
  }
  reader ??= new PartReader(top, settings, options, true);
  yield* reader.readyParts();
  yield reader.lastPart();
}

export function keptRows(table: Table, keepsRow: () => boolean): Table {
  return table.take(allRows(table.rowCount).filter(keepsRow));
}

/** The columns that `body` dropped, other than one of row numbers. */
function emptyColumns({ kept, lastRow }: Body, { header }: Layout): KeptColumn[] {
  const positions = new Set(kept.map(({ position }) => position));
  return allColumns(header).filter(
    ({ position }) => !positions.has(position) && isBlank(lastRow?.cells[position] ?? ""),
  );
}

/** The text, in stretches that end in "\n". */
async function* wholeLines(bytes: AsyncIterable<Uint8Array>, encoding: string): AsyncGenerator<string> {
  const decode = decoderOf(encoding);
  let rest = "";
  for await (const chunk of bytes) {
    const text = decode(chunk, false);
    // A "\r" at the very end may be the start of a longer line end.
    let last = text.length - 1;
    while (text[last] === "\r") last--;
    const end = last < 0 ? 0 : Math.max(text.lastIndexOf("\n", last), text.lastIndexOf("\r", last)) + 1;
    if (end > 0) {
      yield tidyLineEnds(rest + text.slice(0, end));
      rest = text.slice(end);
    } else rest += text;
    checkLimit("characters on one line", rest.length, MAX_ROW_CHARACTERS, "Check that the file is CSV.");
  }
  rest = tidyLineEnds(rest + decode(new Uint8Array(), true));
  if (rest !== "") yield rest.endsWith("\n") ? rest : `${rest}\n`;
}

class PartReader {
  readonly #layout: Layout;
  readonly #ways = new Ways();
  readonly #partSize: number;
  readonly #keepsRow: PartOptions["keepsRow"];
  /** Lines at the end of `#text` that may yet turn out to be the footer. */
  readonly #footerLines: number;
  /** Whole lines that are not read yet. They start at `#place`. */
  #text: string;
  #place: Place = TOP;
  #nextLine: number;
  /** The part size, or more while a row is longer than that. */
  #wanted: number;

  constructor(
    top: string,
    private readonly settings: CsvSettings,
    { needs, onNames, keepsRow, partSize = PART_CHARACTERS }: PartOptions,
    isWhole: boolean,
  ) {
    const file = prepareText(top, isWhole ? settings : { ...settings, skipFooter: 0 });
    this.#footerLines = isWhole ? 0 : (settings.skipFooter ?? 0);
    this.#layout = findLayout(file, settings);
    this.#text = file.text;
    this.#nextLine = countLines(file.text) + 1;
    this.#keepsRow = keepsRow;
    this.#partSize = this.#wanted = partSize;
    const { header } = this.#layout;
    const columns = allColumns(header);
    const names = columns.map(({ name }) => name);
    checkColumnOptions(names, settings);
    onNames?.(names);
    if (needs && header.hasNames) this.#place = { ...TOP, kept: columns.filter(({ name }) => needs(name)) };
  }

  append(lines: string): void {
    this.#text += blankLines(lines, this.settings.skipLines ?? 0, this.#nextLine);
    this.#nextLine += countLines(lines);
  }

  /** Leaves at least a part's worth, so that the last part can tell a row of totals from the rows above it. */
  *readyParts(): Generator<Table> {
    while (this.#text.length >= 2 * this.#wanted) {
      const rows = withoutFooter(this.#text, this.#footerLines);
      if (rows.length < 2 * this.#wanted) return;
      const lines = rows.slice(0, rows.indexOf("\n", this.#wanted) + 1);
      const text = lines.slice(0, wholeRowsLength(lines, this.#layout.sample.dialect));
      const { firstLine } = this.#place;
      if (text !== "" && firstLine + countLines(text) > this.#layout.header.dataLine) {
        this.#text = this.#text.slice(text.length);
        this.#wanted = this.#partSize;
        yield this.#read(text, false);
      } else if (this.#wanted < MAX_ROW_CHARACTERS) this.#wanted *= 2;
      else throw misquoted({ line: firstLine + countLines(text) });
    }
  }

  lastPart(): Table {
    return this.#read(withoutFooter(this.#text, this.#footerLines), true);
  }

  #read(text: string, isLast: boolean): Table {
    const { settings } = this;
    const { firstLine, firstRow } = this.#place;
    // The checks of a file's top and end need all their rows.
    const keepsRow = firstLine === 1 || isLast ? undefined : this.#keepsRow;
    const body = readBody(text, this.#layout, settings, { ...this.#place, keepsRow });
    if (firstLine === 1) checkRowsKept(body, this.#layout, settings);
    const mayHaveTotals = isLast && settings.skipFooter === null;
    if (mayHaveTotals) checkFooterLabel(body);
    const { columns, invalidCells } = new ColumnReader(body, settings, this.#ways);
    // With `keepsRow`, the first pass has checked this on all the rows.
    if (this.#ways.conflict && !this.#keepsRow) throw this.#ways.conflict;
    // A sum needs the whole column, so only a file of one part has this check.
    if (mayHaveTotals && firstLine === 1) checkFooterSums(body, columns);
    const rowCount = body.lines.length;
    const empty = this.#place.kept ? this.#place.empty : emptyColumns(body, this.#layout);
    this.#place = {
      firstLine: firstLine + countLines(text),
      firstRow: firstRow + rowCount,
      kept: body.kept,
      empty,
    };
    const table = new Table(columns, rowCount, this.#layout.header.hasNames, invalidCells);
    return this.#keepsRow && !keepsRow ? keptRows(table, this.#keepsRow) : table;
  }
}
