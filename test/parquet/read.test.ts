import { createReadStream, readFileSync } from "node:fs";
import { CoppiceError } from "coppice";
import { readParquet } from "coppice/parquet";
import { describe, expect, test } from "vitest";
import { readParts, readTable } from "../../addons/files/read";
import { expectError, expectRejection } from "../support/expect";
import { seeded, times } from "../support/random";

const pathOf = (name) => `test/fixtures/parquet/${name}.parquet`;
const read = (name, options?) => readParquet(readFileSync(pathOf(name)), options);
const dates = (...texts) => texts.map((text) => text && new Date(text));

/** By the first word of a column's name. */
const EXPECTED = {
  whole: [-3, null, 0, 100],
  price: [-1.25, null, 0, 1234567.89],
  moment: dates("1969-12-31T23:59:59.5Z", null, "1970-01-01", "2024-02-29T12:30:01.25Z"),
  time: [0, null, 90.5, 1439],
  half: [-1.5, null, null, 0.25],
  text: ["007", null, "Köln", "007"],
  day: dates("1969-12-31", null, "1970-01-01", "2024-02-29"),
  flag: [true, null, false, true],
  unsigned: [0, null, 1, 2 ** 32 - 1],
  code: ["9007199254740993", null, "1", "18446744073709551615"],
  nothing: [null, null, null, null],
};

const SALES = times(300, (i) => ({
  city: ["Oslo", "Bern", "Graz"][i % 3],
  area: i % 50 === 7 ? null : 30 + (i % 70),
  price: (30 + (i % 70)) * (2 + (i % 3)) * 1000,
}));

test.each([
  ["pyarrow", 22],
  ["pyarrow-v2", 22],
  ["spark", 1],
])("every column of %s has the values that were written", async (name, count) => {
  const table = await read(name);
  const records = table.toRecords();
  expect(table.names).toHaveLength(count);
  for (const column of table.names) {
    expect(
      records.map((record) => record[column]),
      column,
    ).toEqual(EXPECTED[column.split("_")[0]]);
  }
});

test.each(["none", "snappy", "gzip", "brotli", "zstd", "lz4"])(
  "a file with the codec %s is read",
  async (codec) => {
    expect((await read(`sales-${codec}`)).toRecords()).toEqual(SALES);
  },
);

test("DuckDB's wide decimals are exact, its other types are text, and its infinite date is an invalid cell", async () => {
  const columns = ["day", "price", "key", "kind", "document", "count"];
  const table = await read("duckdb", { columns, onInvalid: "missing" });
  expect(table.toRecords().map(Object.values)).toEqual([
    [null, 123.45, "00000000-0000-0000-0000-000000000001", "a", '{"a": 1}', 5],
    [new Date("2024-02-29"), -0.07, null, "b", null, null],
  ]);
  expect(table.invalidCells).toEqual([{ column: "day", row: 0, cell: "infinity" }]);
  const strict = await read("duckdb", { columns });
  expectError(() => strict.column("day"), "INVALID_CELL", "infinity");
});

test("columns are chosen, ordered and retyped by name", async () => {
  const table = await read("nested", { columns: ["price", "area"], types: { area: "text" } });
  expect(table.toRecords()[0]).toStrictEqual({ price: 60_000, area: "30" });
  expect(table.names).toEqual(["price", "area"]);
});

test("a file of no rows keeps its columns", async () => {
  const { names, rowCount } = await read("empty");
  expect([names, rowCount]).toEqual([["city", "area", "price"], 0]);
});

test("bytes may be an ArrayBuffer or a view into a larger one", async () => {
  const padded = Buffer.concat([Buffer.alloc(7), readFileSync(pathOf("sales-snappy")), Buffer.alloc(3)]);
  const view = padded.subarray(7, -3);
  for (const bytes of [view, new Uint8Array(view).buffer])
    expect((await readParquet(bytes)).toRecords()).toEqual(SALES);
});

describe("it refuses", () => {
  test.each([
    ["a list", "nested", {}, "UNSUPPORTED", /"tags" holds nested values.* columns/],
    ["a struct", "nested", { columns: ["owner"] }, "UNSUPPORTED", '"owner"'],
    ["an interval", "duckdb", { columns: ["span"] }, "UNSUPPORTED", /"span".*INTERVAL/],
    ["a misspelt column", "empty", { columns: ["Price"] }, "UNKNOWN_COLUMN", 'Did you mean "price"?'],
    ["a column twice", "empty", { columns: ["city", "city"] }, "INVALID_INPUT", "Two columns"],
    ["an unknown option", "empty", { column: [] }, "INVALID_OPTION", 'Did you mean "columns"?'],
  ])("%s", (_, name, options, code, message) => expectRejection(read(name, options), code, message));

  test("a path, another format and a file that is cut short", async () => {
    await expectRejection(readParquet(pathOf("empty")), "INVALID_INPUT", "a file's bytes");
    const cut = readFileSync(pathOf("sales-none")).subarray(0, -20);
    for (const bytes of [Buffer.from("a,b\n1,2\n3,4\n"), cut, new Uint8Array()]) {
      await expectRejection(readParquet(bytes), "INVALID_INPUT", "not a whole Parquet file");
    }
  });

  test("a column whose name is lost, and a value that its dictionary lacks", async () => {
    const [nameless, sales] = ["empty", "sales-none"].map((name) => readFileSync(pathOf(name)));
    // The byte before a name's length says which field follows.
    nameless[nameless.indexOf("city") - 2] += 0x70;
    await expectRejection(readParquet(nameless), "INVALID_INPUT", "a column has no name");
    // The three cities take two bits each, so this byte is four times a fourth city.
    sales[sales.indexOf("Graz") + 50] = 0xff;
    await expectRejection(readParquet(sales), "INVALID_INPUT", '"city"', "absent");
  });
});

test("a damaged file gives a table or a CoppiceError", async () => {
  const random = seeded(1);
  const files = ["pyarrow", "sales-snappy", "sales-zstd"].map((name) => readFileSync(pathOf(name)));
  let refused = 0;
  for (let run = 0; run < 150 * Number(process.env.COPPICE_FUZZ ?? 1); run++) {
    const bytes = Buffer.from(random.pick(files));
    bytes[random.below(bytes.length)] = random.below(256);
    await readParquet(bytes).catch((error) => {
      expect(error).toBeInstanceOf(CoppiceError);
      refused++;
    });
  }
  expect(refused).toBeGreaterThan(20);
});

test("a file on disk or from a pipe comes a row group at a time, without the columns that are not needed", async () => {
  for (const source of [pathOf("sales-zstd"), createReadStream(pathOf("sales-zstd"))]) {
    const parts = [];
    for await (const part of readParts(source)) parts.push(part.toRecords());
    expect(parts).toEqual([SALES.slice(0, 200), SALES.slice(200)]);
  }
  const table = await readTable(pathOf("nested"), { needs: (name) => name in SALES[0] });
  expect(table.toRecords()).toEqual(SALES);
});
