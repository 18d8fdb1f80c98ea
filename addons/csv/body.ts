// Reads the rows below the header into one store per column.

import { CoppiceError } from "../../bindings/base/errors.js";
import { counted, show } from "../../bindings/base/text.js";
import { checkTableSize } from "../../bindings/data/limits.js";
import type { Spellings } from "../../bindings/data/readings.js";
import type { Header, Layout } from "./header.js";
import { misquoted, showRow } from "./messages.js";
import { type CsvSettings, missingMarks } from "./options.js";
import { type Dialect, eachRow, estimateRowCount, isBlank, type Row } from "./rows.js";
import { type PackedSpellings, SpellingStore, unpack } from "./spellings.js";

export interface Body {
  readonly kept: readonly KeptColumn[];
  /** Distinct, and none empty. */
  readonly names: readonly string[];
  readonly delimiter: string;
  /** The number of the table's columns, including any that were not asked for. */
  readonly width: number;
  /** Commas separate the cells, so they are unlikely to be decimal marks. */
  readonly hasCommas: boolean;
  readonly firstRow: number;
  /** For each row, the line on which it starts. */
  readonly lines: readonly number[];
  readonly lastRow: Row | undefined;
  packed(column: number): PackedSpellings;
  spellings(column: number): Spellings;
  /** The number of rows that have `cell` at this position. It parses the text again, so the column need not be kept. */
  countOf(cell: string, position: number): number;
}

export interface KeptColumn {
  readonly name: string;
  readonly position: number;
}

/** Where some rows stand in their file. */
export interface Place {
  readonly firstLine: number;
  readonly firstRow: number;
  /** The columns to read. Without it, the rows decide which of the unnamed ones are kept. */
  readonly kept?: readonly KeptColumn[];
  /** Unnamed columns that were dropped because the earlier rows left them empty. */
  readonly empty?: readonly KeptColumn[];
  /** Is asked of each row in turn whether to read it. */
  readonly keepsRow?: () => boolean;
}

export const TOP: Place = { firstLine: 1, firstRow: 0 };

export function readBody(text: string, { sample, header }: Layout, settings: CsvSettings, place = TOP): Body {
  const { dialect, rows } = sample;
  const width = header.names.length;
  const rowsAbove = rows.filter(({ line }) => line >= place.firstLine && line < header.dataLine).length;
  const expectedRows = Math.max(0, estimateRowCount(text, dialect.quote) - rowsAbove);
  checkTableSize(expectedRows, width);
  const stored = place.kept ?? allColumns(header);
  const positions = stored.map(({ position }) => position);
  const stores = positions.map(() => new SpellingStore(expectedRows, width));
  const lines: number[] = [];
  let lastRow: Row | undefined;
  const store = (row: Row): void => {
    if (row.line < header.dataLine) return;
    if (row.isMisquoted) throw misquoted(row);
    const { cells } = row;
    if (cells.length !== width && !keepsRaggedRow(row, header, dialect, settings)) return;
    if (place.empty) checkEmpty(row, place.empty);
    if (place.keepsRow?.() === false) return;
    if (lines.push(row.line) > expectedRows) checkTableSize(lines.length, width);
    for (let j = 0; j < stores.length; j++) stores[j].add(cells[positions[j]] ?? "");
    lastRow = row;
  };
  eachRow(text, dialect, store, place.firstLine);
  const all = stores.map((each, j) => each.pack(new Set(missingMarks(stored[j].name, settings))));
  const kept = place.kept ?? keptColumns(header, (j) => unpack(all[j]), settings);
  const packed = place.kept ? all : kept.map(({ position }) => all[position]);
  const tableWidth = place.kept ? width : kept.length;
  return {
    kept,
    names: kept.map(({ name }) => name),
    delimiter: dialect.delimiter,
    width: tableWidth,
    hasCommas: dialect.delimiter === "," && tableWidth > 1,
    firstRow: place.firstRow,
    lines,
    lastRow,
    packed: (j) => packed[j],
    spellings: (j) => unpack(packed[j]),
    countOf(cell, position) {
      let count = 0;
      const add = ({ line, cells }: Row): void => {
        if (line >= header.dataLine && cells[position]?.trim() === cell) count++;
      };
      eachRow(text, dialect, add, place.firstLine);
      return count;
    },
  };
}

/** Whether to read a row whose length is not the table's. It throws if the options do not say. */
function keepsRaggedRow(
  row: Row,
  { names, paddedWidth }: Header,
  dialect: Dialect,
  { onRagged }: CsvSettings,
): boolean {
  const { cells, line } = row;
  if (cells.every(isBlank)) return false;
  const isLong = cells.length > names.length;
  const canPad = cells.slice(names.length).every(isBlank);
  // One row that is longer than the rest may have shifted cells, even if its last one is empty.
  if (canPad && (onRagged === "pad" || (isLong && cells.length <= paddedWidth))) return true;
  if (onRagged === "skip") return false;
  const remedies = [
    isLong ? `Quote any cell that contains ${show(dialect.delimiter)}, or pass` : "Pass",
    'onRagged: "skip" to drop such rows,',
    canPad ? 'onRagged: "pad" to keep them,' : "names if the header lacks one,",
    "or skipLines or skipFooter for lines that are not part of the table.",
  ];
  throw new CoppiceError(
    "INVALID_CSV",
    `Line ${line} (${showRow(row)}) has ${counted(cells.length, "cell")}, but the table has ` +
      `${counted(names.length, "column")}. ${remedies.join(" ")}`,
  );
}

function checkEmpty({ cells, line }: Row, columns: readonly KeptColumn[]): void {
  for (const { name, position } of columns) {
    if (isBlank(cells[position] ?? "")) continue;
    throw new CoppiceError(
      "INVALID_CSV",
      `Line ${line} has ${show(cells[position])} in column ${position + 1}, which was dropped because it has no name and ` +
        `is empty at the top of the file. To keep it, pass types: { ${show(name)}: "number" } or { ${show(name)}: "text" }.`,
    );
  }
}

/** Every column. The unnamed ones are named by position. */
export function allColumns({ names }: Header): KeptColumn[] {
  const taken = new Set(names);
  return names.map((given, position) => {
    let name = given || `x${position}`;
    while (!given && taken.has(name)) name += "_";
    return { name, position };
  });
}

/** Drops the unnamed columns that hold nothing, or only the row numbers. */
function keptColumns(
  header: Header,
  spellingsAt: (position: number) => Spellings,
  { types }: CsvSettings,
): KeptColumn[] {
  const { names, hasNames } = header;
  return allColumns(header).filter(({ name, position }) => {
    if (names[position] !== "" || Object.hasOwn(types, name)) return true;
    // Without a header, position is all that identifies a column, so only the last one can go.
    if (!hasNames && position < names.length - 1) return true;
    const { texts, indices } = spellingsAt(position);
    const start = texts[0] === "0" ? 0 : 1;
    const isIndex = hasNames && position === 0 && indices.every((i, row) => texts[i] === String(start + row));
    return !isIndex && !texts.every(isBlank);
  });
}
