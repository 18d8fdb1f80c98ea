import { crossValScore, DecisionTreeRegressor, SMOTE, Table } from "coppice";
import { readCsv } from "coppice/csv";
import { describe, expect, test } from "vitest";
import { expectClose, expectError } from "../support/expect.js";
import { times } from "../support/random.js";

const MISSING = Number.NaN;

/** A file with these cells, quoted, in its column `v`. */
function file(cells, delimiter = ",") {
  return ["id", ...times(cells.length)]
    .map((id, i) => `${id}${delimiter}"${i ? cells[i - 1] : "v"}"`)
    .join("\n");
}

const read = (cells, options?, delimiter?) => [...readCsv(file(cells, delimiter), options).column("v")];
const dates = (cells, options?) => read(cells, options).map((date) => date?.toISOString() ?? null);

describe("numbers", () => {
  test.each([
    [
      ["1", "-2.5", "+3", ".5", "1e3", "2.5E-1"],
      [1, -2.5, 3, 0.5, 1000, 0.25],
    ],
    [
      ["1,5", "-2", "0,125", "1,5E3"],
      [1.5, -2, 0.125, 1500],
    ],
    [
      ["1,234.5", "2,000", "12,34,567"],
      [1234.5, 2000, 1234567],
    ],
    [
      ["1,234,567", "2,000"],
      [1234567, 2000],
    ],
    [
      ["1.234,5", "2.000"],
      [1234.5, 2000],
    ],
    [
      ["1\u00a0234,5", "2\u202f000", "3 000"],
      [1234.5, 2000, 3000],
    ],
    [
      ["1'234.5", "7"],
      [1234.5, 7],
    ],
    [
      ["−1", "(2.5)", "3-", "４５"],
      [-1, -2.5, -3, 45],
    ],
    [
      ["$1,200.50", "-$3", "$-4", "($5)", "0"],
      [1200.5, -3, -4, -5, 0],
    ],
    [
      ["1,5 €", "20 €"],
      [1.5, 20],
    ],
    [
      ["12%", "0.5%"],
      [12, 0.5],
    ],
    [
      ["5 kg", "7.5kg"],
      [5, 7.5],
    ],
    [
      ["1", "NA", "N/A", "NaN", "null", "?", "", "#N/A"],
      [1, MISSING, MISSING, MISSING, MISSING, MISSING, MISSING, MISSING],
    ],
  ])("%j", (cells, numbers) => {
    expect(read(cells)).toEqual(numbers);
  });

  test("1,234 alone is ambiguous", () => {
    expectError(
      () => read(["12", "1,234"]),
      "AMBIGUOUS_CSV",
      "Line 3",
      '"1,234"',
      '"v"',
      'decimal: "." or ","',
    );
    expect(read(["12", "1,234"], { decimal: "." })).toEqual([12, 1234]);
    expect(read(["12", "1,234"], { decimal: { v: "," } })).toEqual([12, 1.234]);
  });

  test("1.234 is a decimal unless the file suggests otherwise", () => {
    expect(read(["987", "1.234"])).toEqual([987, 1.234]);
    expect(read(["9.870", "1.234"], {}, "\t")).toEqual([9.87, 1.234]);
    expectError(() => read(["987", "1.234"], {}, "\t"), "AMBIGUOUS_CSV", "decimal");
    expectError(() => read(["1.234"], {}, ";"), "AMBIGUOUS_CSV", "decimal");
  });

  test("another column settles the decimal mark", () => {
    expect(readCsv("a;b\n1.234;0,5").toRecords()).toEqual([{ a: 1234, b: 0.5 }]);
    expect(readCsv('a,b\n"1,234",0.5').toRecords()).toEqual([{ a: 1234, b: 0.5 }]);
  });

  test("one invalid cell with a comma does not turn decimals into thousands", () => {
    expectError(() => read([...times(40, (i) => `1.${100 + i}`), "1,5"]), "AMBIGUOUS_CSV", "decimal");
    expectError(() => readCsv('a,b\n1.234,"1,2"\n2.345,"2,3"').column("a"), "AMBIGUOUS_CSV", "decimal");
  });

  test("mixed marks or currencies are errors, not text", () => {
    expectError(() => read(["1.5", "2.5", "3.5", "1,5", "2,5"]), "INVALID_CELL", '"1,5"');
    expectError(() => read(["$1", "$2", "$3", "€4", "€5"]), "INVALID_CELL", '"€4"');
  });

  test.each([
    [["02134", "10001"]],
    [["9007199254740993", "1"]],
    [["12A", "14A", "15A"]],
    [["1.2.10", "1.3.11", "2.0.1"]],
    [["1 Main", "2 High", "3 Low", "4 Mill"]],
    [["1-5", "6-10", "11-20"]],
    [["+", "-", "-"]],
    [["NA", "EU", "?"]],
  ])("%j stay text", (cells) => {
    expect(read(cells)).toEqual(cells);
  });
});

describe("invalid cells", () => {
  const cells = times(100, (i) => (i % 20 === 3 ? "abc" : `${i}`));

  test("are named by column, line, row and cell", () => {
    expectError(() => read(cells), "INVALID_CELL", '"v"', "Line 5", "row 3", '"abc"', "onInvalid");
  });

  test("become listed missing values on request", () => {
    const table = readCsv(file(cells), { onInvalid: "missing" });
    expect([...table.column("v")]).toEqual(cells.map(Number));
    expect(table.invalidCells).toEqual([3, 23, 43, 63, 83].map((row) => ({ column: "v", row, cell: "abc" })));
  });

  test("make a column of few values text when they pass 5%", () => {
    const grades = times(100, (i) => (i < 6 ? "K" : `${1 + (i % 12)}`));
    expect(read(grades)).toEqual(grades);
  });

  test.each([
    ["numbers", (i) => `${i}`],
    ["numbers", (i) => `${i % 41},5 kg`],
    ["durations", (i) => `${25 + i}:30`],
    ["dates", (i) => `13/01/${1900 + i}`],
  ])("include a few words among many %s, whatever their share", (kind, write) => {
    for (const every of [10, 2, 1.25]) {
      const mixed = times(200, (i) => (i % every < 1 ? ["unknown", "refused"][i % 3 ? 0 : 1] : write(i)));
      expectError(() => read(mixed), "INVALID_CELL", '"refused"', kind);
    }
  });

  test("do not include many different words", () => {
    const tickets = times(200, (i) => (i % 4 ? `${1000 + i}` : `PC ${i}`));
    expect(read(tickets)).toEqual(tickets);
  });

  test("stop only what uses their column", () => {
    const table = readCsv(file(cells));
    const train = (X) => new DecisionTreeRegressor().fit(X, times(100));
    for (const use of [
      () => table.describe(),
      () => table.toRecords(),
      () => table.texts("v"),
      () => table.take([0]).numbers("v"),
      () => table.filter(({ v }) => v),
      () => train(table),
      () => crossValScore(new DecisionTreeRegressor(), table, times(100)),
      () =>
        new SMOTE().fitResample(
          table,
          times(100, (i) => i < 20),
        ),
    ])
      expectError(use, "INVALID_CELL", "Line 5");
    expect(train(table.filter(({ id }) => id >= 0).drop("v")).featureNamesIn).toEqual(["id"]);
    expect(String(table)).toMatch(/unsettled.*Line 5/s);
    expect(Table.from(table, { types: { v: "text" } }).texts("v")).toEqual(cells);
    expect(Table.from(table, { onInvalid: "missing" }).invalidCells).toHaveLength(5);
  });

  test.each(["#DIV/0!", "inf", "-", "1e999"])("include %s, however often it occurs", (cell) => {
    expectError(() => read(["1", cell, cell, cell, "2"]), "INVALID_CELL", cell);
  });

  test("can be declared missing", () => {
    expect(read(["1", "-", "-99"], { missing: ["-", "-99"] })).toEqual([1, MISSING, MISSING]);
    expect(read(["a", " ?"], { missing: ["?"] })).toEqual(["a", null]);
  });

  test("missing marks and the century may be one column's own", () => {
    const text = "age,gain,land,born,due\n-1,-1,NA,1/31/55,1/31/55\n30,2,NO,1/31/60,1/31/60";
    const table = readCsv(text, { missing: { age: ["-1"] }, firstYear: { born: 1900, due: 2000 } });
    expect(table.toRecords()[0]).toEqual({
      age: null,
      gain: -1,
      land: "NA",
      born: new Date("1955-01-31"),
      due: new Date("2055-01-31"),
    });
    expectError(() => readCsv(text, { missing: { aeg: ["-1"] } }), "UNKNOWN_COLUMN", "option missing");
  });
});

test("types override what is inferred", () => {
  expect(read(["1.50", "2"], { types: { v: "text" } })).toEqual(["1.50", "2"]);
  expect(read(["007", "08"], { types: { v: "number" } })).toEqual([7, 8]);
  expect(read(["1", "0", ""], { types: { v: "boolean" } })).toEqual([true, false, null]);
  expect(read(["1:00:00", "DNF", "DNF"], { types: { v: "number" }, onInvalid: "missing" })).toEqual([
    60,
    MISSING,
    MISSING,
  ]);
  expect(dates(["20240131"], { types: { v: "date" } })).toEqual(["2024-01-31T00:00:00.000Z"]);
  expectError(() => read(["45306"], { types: { v: "date" } }), "INVALID_CELL", "45306");
});

test("booleans are read in any case", () => {
  expect(read(["true", "FALSE", "True", "NA"])).toEqual([true, false, true, null]);
});

describe("dates", () => {
  test.each([
    ["2024-01-31", "2024-02-03"],
    ["2024/1/31", "2024/02/03"],
    ["31/01/2024", "03/02/2024"],
    ["1/31/2024", "2/3/2024"],
    ["1/31/24", "2/3/24"],
    ["31.01.2024", "3. 2. 2024"],
    ["31 Jan 2024", "3-Feb-24"],
    ["Jan 31, 2024", "Saturday, February 3rd 2024"],
  ])("%s and %s", (...cells) => {
    expect(dates([...cells, "NA"])).toEqual(["2024-01-31T00:00:00.000Z", "2024-02-03T00:00:00.000Z", null]);
  });

  test.each([
    "2024-01-31T17:05",
    "2024-01-31 17:05:00.000Z",
    "2024-01-31T19:35:00+02:30",
    "2024-01-31 12:05:00 -0500",
    "2024-01-31 17:05:00 UTC",
    "1/31/2024 5:05 PM",
    "31.01.2024, 17:05",
    "Wed, 31 Jan 2024 17:05:00 GMT",
  ])("%s has a time", (cell) => {
    expect(dates([cell])).toEqual(["2024-01-31T17:05:00.000Z"]);
  });

  test("day or month first is ambiguous until something settles it", () => {
    const cells = ["01/01/2024", "01/02/2024"];
    expectError(() => read(cells), "AMBIGUOUS_CSV", "Line 3", '"01/02/2024"', 'dateOrder: "dmy" or "mdy"');
    expect(dates(cells, { dateOrder: "dmy" })[1]).toMatch("2024-02-01");
    expect(dates(cells, { dateOrder: "mdy" })[1]).toMatch("2024-01-02");
    expect(readCsv("a,b\n01/02/2024,13/02/2024").column("a")).toEqual([new Date("2024-02-01")]);
  });

  test("a two-digit year may leave the century in doubt", () => {
    expect(dates(["1/31/85"])[0]).toMatch("1985");
    expectError(() => read(["1/31/55"]), "AMBIGUOUS_CSV", "firstYear");
    expect(dates(["1/31/55"], { firstYear: 1930 })[0]).toMatch("1955");
    expect(dates(["1/31/2055"])[0]).toMatch("2055");
  });

  test("a day that does not exist, or one in the other order, is invalid", () => {
    expectError(() => read(["2023-02-27", "2023-02-28", "2023-02-29"]), "INVALID_CELL", "2023-02-29");
    expectError(() => read(["13/01/2024", "14/01/2024", "01/15/2024"]), "INVALID_CELL", "01/15/2024");
  });
});

describe("durations", () => {
  test("are minutes", () => {
    expectClose(read(["10:35", "1:04:56", "-0:00:30"]), [10 + 35 / 60, 64 + 56 / 60, -0.5]);
    expectClose(read(["22:28", "44:00"]), [22 + 28 / 60, 44]);
    expectClose(read(["1:30.6"]), [1.51]);
    expectClose(read(["12:30 AM", "1:15 pm"]), [30, 795]);
  });

  test("in two parts are ambiguous up to 24", () => {
    expectError(() => read(["22:30", "24:00"]), "AMBIGUOUS_CSV", "Line 2", 'durations: "m:ss" or "h:mm"');
    expect(read(["22:30"], { durations: "m:ss" })).toEqual([22.5]);
    expect(read(["37:30"], { durations: { v: "h:mm" } })).toEqual([2250]);
  });

  test("do not take a malformed time or a bare number", () => {
    expectError(() => read(["25:00", "26:00", "-24:0-33"]), "INVALID_CELL", "-24:0-33");
    expectError(() => read(["25:00", "26:00", "4603"]), "INVALID_CELL", "4603");
  });
});
