import { inspect } from "node:util";
import { LIMITS, Matrix, Table } from "coppice";
import { describe, expect, test } from "vitest";
import { expectError } from "../support/expect.js";
import { times } from "../support/random.js";

const MISSING = Number.NaN;
const read = (cells, options?) => [...Table.from({ v: cells }, options).column("v")];
const people = Table.from([
  { name: "Ann", age: 22, paid: true, seen: new Date("2024-01-31") },
  { name: "Bo", age: null, paid: false, seen: new Date("2023-05-01T08:30Z") },
  { name: "", age: 3.5, paid: true },
]);

describe("types", () => {
  test.each([
    [
      ["1", " 2.5 ", "-1e3", 4, 5n],
      [1, 2.5, -1000, 4, 5],
    ],
    [
      [1, null, undefined, "", MISSING, "NA", " n/a "],
      [1, MISSING, MISSING, MISSING, MISSING, MISSING, MISSING],
    ],
    [
      ["TRUE", false, null],
      [true, false, null],
    ],
    [
      ["2024-02-29", new Date(0), new Date(MISSING)],
      [new Date("2024-02-29"), new Date(0), null],
    ],
    [
      ["NA", "EU", "", null],
      ["NA", "EU", null, null],
    ],
    [
      ["0x10", "0b1", "1_000"],
      ["0x10", "0b1", "1_000"],
    ],
    [
      ["A5", 113, "B7", true],
      ["A5", "113", "B7", "true"],
    ],
    [
      ["02134", "10001", 94110],
      ["02134", "10001", "94110"],
    ],
    [
      ["9007199254740993", "1"],
      ["9007199254740993", "1"],
    ],
    [
      ["9007199254740992", "0", "0.5"],
      [2 ** 53, 0, 0.5],
    ],
  ])("%o are read as %o", (cells, expected) => {
    expect(read(cells)).toEqual(expected);
  });

  test("ISO times agree with the platform's parser", () => {
    const texts = times(1000, (i) => `0099-12-31T23:59:${10 + (i % 50)}.${1000 + i * 9}-03:30`);
    expect(read(texts)).toEqual(texts.map((text) => new Date(text)));
    expect(read(["2024-01-31 08:30"])).toEqual([new Date("2024-01-31T08:30Z")]);
  });

  test("one code among measurements does not make them categories", () => {
    expect(read([...times(30, (i) => `${i}.5`), "07"]).at(-1)).toBe(7);
  });

  test("many amounts or dates, as people write them, are values and not categories", () => {
    expect(read(times(30, (i) => `$${i + 1},200.50`))).toEqual(times(30, (i) => 1000 * i + 1200.5));
    expect(read(times(30, (i) => `${i + 1}.01.2024`))).toEqual(
      times(30, (i) => new Date(Date.UTC(2024, 0, i + 1))),
    );
    expectError(() => read(times(30, (i) => `${i + 1},200`)), "INVALID_CELL", '"1,200"', "two ways");
    expect(read(["2 weeks", "3 weeks", "2 weeks"])).toEqual(["2 weeks", "3 weeks", "2 weeks"]);
  });

  test("can be overridden", () => {
    expect(read([1, 2], { types: { v: "text" } })).toEqual(["1", "2"]);
    expect(read(["007", "08"], { types: { v: "number" } })).toEqual([7, 8]);
    expect(read([true, false, null], { types: { v: "number" } })).toEqual([1, 0, MISSING]);
    expect(read([1, "0"], { types: { v: "boolean" } })).toEqual([true, false]);
    expect(read([86_400_000], { types: { v: "date" } })).toEqual([new Date("1970-01-02")]);
    expectError(() => read([1e18], { types: { v: "date" } }), "INVALID_CELL", "dates");
    expectError(() => read([1], { types: { V: "text" } }), "UNKNOWN_COLUMN", 'Did you mean "v"');
  });
});

describe("invalid cells", () => {
  test.each(["abc", "12 kg", false, new Date(0), {}])(
    "%o among numbers is an error or a listed missing value",
    (cell) => {
      const cells = times(100, (row) => (row % 20 === 7 ? cell : row));
      expectError(() => read(cells), "INVALID_CELL", '"v"', "row 7", "onInvalid");
      expectError(() => read(cells.slice(7), { types: { v: "number" } }), "INVALID_CELL", "row 0");
      const table = Table.from({ v: cells }, { onInvalid: "missing" });
      expect([...table.column("v")]).toEqual(times(100, (row) => (row % 20 === 7 ? MISSING : row)));
      expect(table.invalidCells).toEqual([7, 27, 47, 67, 87].map((row) => ({ column: "v", row, cell })));
    },
  );

  test("make a column text above 5%, unless there is only one, the values are many, or they mark failed values", () => {
    expect(read(times(100, (row) => (row < 6 ? "abc" : row % 10)))[99]).toBe("9");
    expectError(() => read(times(100, (row) => (row < 60 ? "abc" : row))), "INVALID_CELL", '"abc"');
    expectError(() => read(["1", "2", "abc"]), "INVALID_CELL", '"abc"');
    expectError(() => read([1, "abc"]), "INVALID_CELL", '"abc"');
    expectError(() => read(["1", "#N/A", "#REF!", "#REF!", "inf"]), "INVALID_CELL", "#REF!");
  });
});

describe("a table", () => {
  test("shares no array with its input or its results", () => {
    const cells = Float64Array.of(1, 2);
    const table = Table.from({ v: cells }).withColumn("w", cells);
    for (const array of [cells, table.column("v"), table.numbers("w")]) array.fill(9);
    expect(table.toRecords()).toEqual([
      { v: 1, w: 1 },
      { v: 2, w: 2 },
    ]);
  });

  test("selects and drops columns by name or position", () => {
    expect(people.select("paid", [0]).names).toEqual(["paid", "name"]);
    expect(people.drop(["name", 3]).names).toEqual(["age", "paid"]);
    expectError(() => people.select("Age"), "UNKNOWN_COLUMN", 'Did you mean "age"');
    expectError(() => people.column(4), "UNKNOWN_COLUMN", "4 columns");
    expectError(() => people.select("age", 1), "INVALID_INPUT", '"age"');
    expectError(() => people.numbers("name"), "INVALID_INPUT", "text");
  });

  test("takes rows", () => {
    expect(people.take([1, 1, 0]).column("name")).toEqual(["Bo", "Bo", "Ann"]);
    for (const row of [3, -1, 0.5, true]) expectError(() => people.take([row]), "INVALID_INPUT", "3 rows");
  });

  test("drops rows with missing values", () => {
    expect(people.dropMissing().column("name")).toEqual(["Ann"]);
    expect(people.dropMissing("age").column("name")).toEqual(["Ann", null]);
  });

  test("adds or replaces a column", () => {
    expect(people.withColumn("code", [1, 2, 3], "text").column(4)).toEqual(["1", "2", "3"]);
    expect(people.withColumn("age", [7, 8, 9]).column(1)).toEqual(Float64Array.of(7, 8, 9));
    expect(people.column("age")).toEqual(Float64Array.of(22, MISSING, 3.5));
    expectError(() => people.withColumn("age", [1]), "SHAPE_MISMATCH", "1 value for 3 rows");
  });

  test("describes its columns", () => {
    expect(people.describe()).toEqual([
      { name: "name", type: "text", missing: 1, min: "Ann", max: "Bo", categories: 2 },
      { name: "age", type: "number", missing: 1, min: 3.5, max: 22 },
      { name: "paid", type: "boolean", missing: 0, min: false, max: true },
      {
        name: "seen",
        type: "date",
        missing: 1,
        min: new Date("2023-05-01T08:30Z"),
        max: new Date("2024-01-31"),
      },
    ]);
    expect(people.take([2]).describe()[0]).toMatchObject({ missing: 1, min: null, max: null, categories: 0 });
  });

  test("prints as aligned text", () => {
    expect(inspect(people).split("\n")).toEqual([
      "Table: 3 rows, 4 columns",
      "name     age  paid     seen",
      "text  number  boolean  date",
      "Ann       22  true     2024-01-31",
      "Bo      null  false    2023-05-01T08:30:00.000Z",
      "null     3.5  true     null",
    ]);
    const large = String(Table.from(times(1010, () => times(13, () => "a\n\u001b[2Jb"))));
    expect(large.split("\n")).toHaveLength(14);
    expect(large).toMatch(/1,000 more rows, 1 more column$/);
    expect(large).not.toContain("\u001b");
  });

  test("survives JSON", () => {
    expect(Table.from(JSON.parse(JSON.stringify(people))).toRecords()).toEqual(people.toRecords());
  });
});

test.each([
  [[[1, 2], [3]], "SHAPE_MISMATCH", "Row 1"],
  [{ a: [1, 2], b: [3] }, "SHAPE_MISMATCH", '"b"'],
  [{ data: new Float64Array(5), shape: [2, 3] }, "SHAPE_MISMATCH", "6 cells"],
  [{ data: new Float64Array(6), shape: [6] }, "INVALID_INPUT", "[rows, columns]"],
  [[1, 2], "INVALID_INPUT", "[[1], [2]]"],
  [[{ a: 1 }, null], "INVALID_INPUT", "Row 1"],
  [{ a: 1 }, "INVALID_INPUT", "put it in an array"],
  ["a,b\n1,2", "INVALID_INPUT", "X must be"],
  [null, "INVALID_INPUT", "null"],
])("%j is refused", (X, code, part) => {
  expectError(() => Table.from(X), code, part);
});

test("sizes past the limits are refused before any cell is read", () => {
  const flat = (...shape) => ({ data: new Uint8Array(), shape });
  const firstRowOf = (rowCount, row) => Object.assign([row], { length: rowCount });
  for (const [X, size] of [
    [flat(LIMITS.rows + 1, 1), `${(LIMITS.rows + 1).toLocaleString("en")} rows`],
    [flat(1, LIMITS.columns + 1), "1,000,001 columns"],
    [flat(1_000_000, 251), "251,000,000 cells"],
    [firstRowOf(1_000_000, times(251)), "251,000,000 cells"],
    [firstRowOf(1e9, { a: 1 }), "1,000,000,000 rows"],
    [{ a: firstRowOf(1e9, 1) }, "1,000,000,000 rows"],
  ]) {
    expectError(() => Table.from(X), "LIMIT_EXCEEDED", size);
  }
  expectError(
    () => Table.from([times(251)]).take(new Int32Array(1_000_000)),
    "LIMIT_EXCEEDED",
    "251,000,000",
  );
});

test("a matrix hands out copies of its rows and columns", () => {
  const matrix = new Matrix(Float64Array.of(1, 2, 3, 4, 5, 6), [2, 3]);
  expect([...matrix.row(1)]).toEqual([4, 5, 6]);
  expect([...matrix.column(2)]).toEqual([3, 6]);
  matrix.row(0).fill(0);
  expect(JSON.stringify(matrix)).toBe("[[1,2,3],[4,5,6]]");
  expectError(() => matrix.row(2), "INVALID_INPUT", "2 rows");
  expectError(() => matrix.column(-1), "INVALID_INPUT", "3 columns");
  expectError(() => new Matrix(new Float64Array(5), [2, 3]), "SHAPE_MISMATCH");
});

test("filter keeps the rows that pass, by record or by position", () => {
  expect(people.filter(({ paid }) => paid).texts("name")).toEqual(["Ann", null]);
  expect(people.filter((_, row) => row === 1).texts("name")).toEqual(["Bo"]);
  expect(people.filter(() => false).rowCount).toBe(0);
  expectError(() => people.texts("age"), "INVALID_INPUT", "numbers()");
});

test("withColumn computes a column from each record and its position", () => {
  const table = Table.from({ price: [10, null, 30], city: ["Oslo", "Bern", null] });
  const doubled = table.withColumn("double", ({ price }) => (price === null ? null : 2 * price));
  expect([...doubled.numbers("double")]).toEqual([20, Number.NaN, 60]);
  const tagged = table.withColumn("city", ({ city }, row) => `${city ?? "none"} ${row}`);
  expect(tagged.texts("city")).toEqual(["Oslo 0", "Bern 1", "none 2"]);
  expect(table.withColumn("zip", () => "0150", "text").texts("zip")).toEqual(["0150", "0150", "0150"]);
});

test("a matrix prints as its rows", () => {
  expect(inspect(new Matrix(Float64Array.of(1, 2, 3, 4), [2, 2]))).toBe(
    "{ shape: [ 2, 2 ], rows: [ [ 1, 2 ], [ 3, 4 ] ] }",
  );
});
