// The table to learn from, with each column read as the user has said.

import type { CsvOptions } from "../../../addons/csv/index.js";
import type { Column } from "../../../bindings/data/column.js";
import { SOURCE } from "../../../bindings/data/source.js";
import { CoppiceError, type Table } from "../../../bindings/index.js";
import { COLUMN_OPTIONS, type ColumnOption } from "../../shared/options.js";
import type { Reading } from "../../shared/requests.js";
import { Latest } from "../latest.js";
import type { Run } from "../run.js";
import { type ReadFile, readFile } from "./file.js";

const latest = new Latest<ReadFile>();

/** Invalid cells are always read as missing, so that they can be listed. Their column waits for the user's word. */
export function readTable(reading: Reading, run: Run): Promise<ReadFile> {
  const { file, byColumn } = reading;
  return latest.get([file, optionsOf(reading)], async () => {
    run.step("Reading the file");
    try {
      return await readFile(file, optionsOf(reading));
    } catch (error) {
      if (!(error instanceof CoppiceError && error.code === "UNKNOWN_COLUMN")) throw error;
      // Another header or encoding has renamed a column. Its options wait for the name to come back.
      const { names } = (await readFile(file, optionsOf({ ...reading, byColumn: new Map() }))).table;
      const known = new Map([...byColumn].filter(([name]) => names.includes(name)));
      return readFile(file, optionsOf({ ...reading, byColumn: known }));
    }
  });
}

/** Unsettled ones too. */
export function everyColumn(table: Table): readonly Column[] {
  return table[SOURCE].columns as readonly Column[];
}

function optionsOf({ options, byColumn }: Reading): CsvOptions {
  const byName = (Object.keys(COLUMN_OPTIONS) as ColumnOption[]).map((option) => {
    const given = [...byColumn].filter(([, own]) => own[option] !== undefined);
    return [option, Object.fromEntries(given.map(([name, own]) => [name, own[option]]))];
  });
  return { ...options, ...Object.fromEntries(byName), onInvalid: "missing" };
}
