// The footer holds all that Coppice itself reads of a file. The pages are left whole: hyparquet trusts the lengths in
// them, so a damaged one can keep it busy for minutes.

import { readdirSync, readFileSync } from "node:fs";
import { readParquet } from "coppice/parquet";
import fc from "fast-check";
import { expect } from "vitest";
import { attempt, attemptAsync, fuzz, index, pick, REFUSED } from "./support";

const FOLDER = "test/fixtures/parquet";
const FILES = readdirSync(FOLDER).filter((name) => name.endsWith(".parquet"));

/** The columns that a table can hold, of the files that have others. */
const COLUMNS = {
  "nested.parquet": ["city", "area", "price"],
  "duckdb.parquet": ["day", "price", "key", "kind", "document", "count"],
};

fuzz(
  "a Parquet file with a damaged footer gives a sound table or a CoppiceError",
  300,
  fc.tuple(index, fc.array(fc.tuple(index, index), { minLength: 1, maxLength: 2 })),
  async ([at, edits]) => {
    const name = pick(FILES, at);
    const bytes = readFileSync(`${FOLDER}/${name}`);
    // A file ends with its footer, the footer's length and "PAR1".
    const footer = bytes.subarray(-8 - bytes.readUInt32LE(bytes.length - 8), -8);
    for (const [place, choice] of edits) {
      const byte = footer[place % footer.length];
      footer[place % footer.length] = pick([byte + 2, byte - 2, byte + 16, choice >> 2], choice);
    }
    const table = await attemptAsync(() =>
      readParquet(bytes, { columns: COLUMNS[name], onInvalid: "missing" }),
    );
    if (table === REFUSED) return false;
    expect(table.names.filter((each) => typeof each !== "string")).toEqual([]);
    expect(table.toRecords()).toHaveLength(table.rowCount);
    expect(String(table)).toMatch(/^Table/);
    attempt(() => table.describe());
    return true;
  },
  { isOftenRefused: true },
);
