import { readCsv } from "coppice/csv";
import { describe, expect, test } from "vitest";
import { expectError } from "../support/expect.js";
import { times } from "../support/random.js";

import { CLEAN, RECORDS, records } from "./support.js";

describe("the header", () => {
  test.each([
    ["measurements and a class", "5.1,3.5,1.4,0.2,setosa\n4.9,3,1.4,0.2,setosa\n6.3,3.3,6,2.5,virginica"],
    ["a class that does not recur", "5.1,5.1,setosa\n4.9,3,virginica"],
    ["whole numbers", "30,64,1,1\n30,62,3,1\n31,65,0,2"],
    ["whole numbers that rise in every row", "25,170,3000\n31,182,2500\n47,165,4100"],
    [
      "padded cells and unknown ones",
      "39, State-gov, ?, 13\n50, Private, 83311, 13\n38, State-gov, 215646, 9",
    ],
    ["a word among codes", "1,22,A/5\n2,38,113\n3,26,PC 17\n4,35,373\n5,54,330"],
    [
      "codes and a missing cell",
      "1,22,A/5,\n2,38,PC 17,C85\n3,26,STON,\n4,35,373,B4\n5,54,330,\n6,2,349,\n7,27,347,",
    ],
    ["dates", "2024-01-31,7.5\n2024-02-01,8"],
    ["years", "1950,1987,2011\n1931,1960,1999\n1962,1990,2020"],
    ["texts that recur", "p,x,s\ne,x,y\ne,b,s\np,x,y"],
    ["one row", "5.1,3.5,setosa"],
  ])("is not taken from a first row of %s", (_, input) => {
    expect(readCsv(input).rowCount).toBe(input.split("\n").length);
    expect(records(input)).toEqual(records(input, { header: false }));
    for (const top of ["# From a survey\n", "A survey\n\n"])
      expect(records(top + input)).toEqual(records(input));
  });

  test.each([
    ["counts from 1", "1,2\n3,4"],
    ["numbers questions", "name,1,2,3\nAnn,2,2,1\nBo,3,1,1"],
    ["has wavelengths", "400.5,410.5,420.5\n0.31,0.35,0.32\n0.28,0.22,0.41"],
    ["has percentiles", "10,50,90\n12.5,48.1,77.3\n9.9,51.2,93.4"],
    ["has the only value", "Ann,3.5\nBo,NA"],
    ["has one year", "land,2020\nNO,1500\nSE,3100"],
    ["has one text that recurs", "Ann,Oslo,red\nBo,Bern,red\nCy,Rome,blue"],
    ["comes again as a whole", "kind,size\noak,big\nkind,size\nash,small"],
    ["has an address, as the others do", "Ann,ann@example.org\nBo,bo@example.org"],
    ["has a code, as the others do", "AB-123,oak\nCD-456,ash"],
    [
      "has a sentence, as the others do",
      "ham\tSee you at the station tonight\nspam\tYou have won a big prize",
    ],
    ["recurs only far below", `oak,big\n${times(300, (i) => `ash${i},small\n`).join("")}elm,big`],
  ])("is ambiguous when the first row %s", (_, input) => {
    expectError(() => readCsv(input), "AMBIGUOUS_CSV", "Line 1", "header: false");
    const lineCount = input.split("\n").length;
    expect(readCsv(input, { header: false }).rowCount).toBe(lineCount);
    expect(readCsv(input, { header: true }).rowCount).toBe(lineCount - 1);
  });

  test.each([
    "land,2019,2020,2021\nNO,1,5,3",
    "land,2021,2020,2019\nNO,1500,2500,3100",
    "land,1990,2000,2015\nNO,1,5,3",
    "land,2021,2020\nNO,1,5",
    "land,2024-01-31,2024-02-29\nNO,1,5",
    "id,10,20\n1,15,25",
    "0,1,2,3\n5,6,7,9",
    "kind,size\noak,big",
  ])("may be that of %j", (input) => {
    const names = input.split("\n")[0].split(",");
    expect(readCsv(input)).toMatchObject({ names, rowCount: 1 });
  });

  test("may be the column numbers of pandas, beside its index", () => {
    expect(records(",0,1\n0,5,6\n1,7,9")).toEqual([
      { 0: 5, 1: 6 },
      { 0: 7, 1: 9 },
    ]);
  });

  test("may leave out the column of R's row names", () => {
    const cars = [
      { x0: "Fiat 128", mpg: 32.4, cyl: 4 },
      { x0: "Valiant", mpg: 18.1, cyl: 6 },
    ];
    expect(records('"mpg" "cyl"\n"Fiat 128" 32.4 4\n"Valiant" 18.1 6')).toEqual(cars);
    expect(records("mpg\tcyl\nFiat 128\t32.4\t4\nValiant\t18.1\t6")).toEqual(cars);
    expect(records('"x"\n"1" "oak"\n"2" "ash"')).toEqual([{ x: "oak" }, { x: "ash" }]);
    expect(records('"w","h"\n"1",1.5,20')).toEqual([{ w: 1.5, h: 20 }]);
  });

  test("that is one name short is not R's where the extra cell has another cause", () => {
    for (const input of ["id,price\n1,2,5\n2,3,75", "a;b\n1;2;3\n1;5;6"]) {
      expect(() => readCsv(input)).toThrow(/Line [12]/);
    }
    expect(readCsv("Sales;April\nname;age;fare\nAnn;22;7").names).toEqual(["name", "age", "fare"]);
  });

  test("is replaced or supplied by names", () => {
    const names = ["p", "q"];
    expect(records("a,a\n1,2", { names })).toEqual([{ p: 1, q: 2 }]);
    expect(records("1,2", { names })).toEqual([{ p: 1, q: 2 }]);
    expect(records("b\nx,1\ny,2", { names, skipLines: 0, header: true })[0]).toEqual({ p: "x", q: 1 });
    expectError(() => readCsv("a,b\nc,d", { names }), "AMBIGUOUS_CSV", "header: true");
    expectError(() => readCsv(CLEAN, { names }), "SHAPE_MISMATCH", "2 names", "3 cells");
  });

  test("is ambiguous when only texts follow a short first line", () => {
    const input = "name\nLee, Ann\nRoe, Bo";
    expectError(() => readCsv(input), "AMBIGUOUS_CSV", "Line 1", "skipLines: 1");
    expect(readCsv(input, { skipLines: 1 }).names).toEqual(["Lee", "Ann"]);
    expect(readCsv(input, { delimiter: ";" }).column("name")).toEqual(["Lee, Ann", "Roe, Bo"]);
  });

  test("is not given up for a row with a word below an empty one", () => {
    const input = "name,score\nAnn,x\n\nBo,y\nCy,1\nDi,2\nEd,3";
    expectError(() => readCsv(input), "AMBIGUOUS_CSV", "Line 1", "skipLines: 0");
    expect(readCsv(input, { skipLines: 0 })).toMatchObject({ names: ["name", "score"], rowCount: 5 });
  });

  test("may stand alone", () => {
    expect(readCsv("a;b\n")).toMatchObject({ names: ["a", "b"], rowCount: 0 });
  });

  test("names an unnamed column that holds data by its position", () => {
    expect(records(",a,,c\n7,1,2,3\n4,5,6,7")[0]).toEqual({ x0: 7, a: 1, x2: 2, c: 3 });
    expect(readCsv(",a\n0,5\n1,6", { types: { x0: "number" } }).names).toEqual(["x0", "a"]);
  });

  test("must not repeat a name", () => {
    const input = "Title\na,a_2,a,a\n1,2,3,4";
    expectError(() => readCsv(input), "INVALID_CSV", "Line 2", '"a"', "onDuplicateName");
    expect(readCsv(input, { onDuplicateName: "rename" }).names).toEqual(["a", "a_2", "a_3", "a_4"]);
  });

  test("may use the names of Object's own properties", () => {
    expect(readCsv("__proto__,constructor\n1,2").column("constructor")).toEqual(Float64Array.of(2));
  });
});

describe("rows that are not data", () => {
  test("a ragged row is named by its line, counting line breaks in cells", () => {
    const input = 'a,b\n"x\ny",1\n\nz\nw,2\n';
    expectError(() => readCsv(input), "INVALID_CSV", "Line 5", "1 cell", "2 columns", 'onRagged: "pad"');
    expect(readCsv(input, { onRagged: "pad" }).column("b")).toEqual(Float64Array.of(1, Number.NaN, 2));
    expect(readCsv(input, { onRagged: "skip" }).column("a")).toEqual(["x\ny", "w"]);
  });

  test("a long row never loses or shifts cells silently", () => {
    expectError(() => readCsv("a,b\n1,2\n3,4,5\n6,7", { onRagged: "pad" }), "INVALID_CSV", "Line 3", "Quote");
    expectError(() => readCsv("a,b\n1,2\n3,4,\n6,7"), "INVALID_CSV", "Line 3");
  });

  test("an open quote is named, unless quotes are ordinary text", () => {
    const input = 'size,n\nsmall,1\n"big,2\nhuge,3';
    expectError(() => readCsv(input), "INVALID_CSV", "Line 3", "quote: false");
    expect(readCsv(input, { quote: false }).column("size")).toEqual(["small", '"big', "huge"]);
    expect(records("a,b\n'x,y',1", { quote: "'" })).toEqual([{ a: "x,y", b: 1 }]);
    expect(readCsv('a,b\n5" disk,1\nx,2\ny,3\nz,4').column("a")).toEqual(['5" disk', "x", "y", "z"]);
  });

  test("a row of units can be left out", () => {
    const input = CLEAN.replace("\n", "\n,years,£\n");
    expectError(() => records(input), "INVALID_CELL", "Line 2", "skipLines: [2]");
    expect(records(input, { skipLines: [2] })).toEqual(RECORDS);
  });

  test.each(["Total,57,86.75", "\nSource: a survey,,"])("a last row of %j is ambiguous", (footer) => {
    expectError(() => readCsv(CLEAN + footer), "AMBIGUOUS_CSV", "skipFooter: 1");
    expect(records(`${CLEAN + footer}\n,,\n`, { skipFooter: 1 })).toEqual(RECORDS);
    expect(readCsv(CLEAN + footer, { skipFooter: 0 }).rowCount).toBe(4);
  });

  test("totals are noticed by their sums, whatever their label", () => {
    const input = `k,a,b\n${times(6, (i) => `k${i},${i + 1},0.5\n`).join("")}Yhteensä,21,3`;
    expectError(() => readCsv(input), "AMBIGUOUS_CSV", "Line 8");
  });

  test.each([
    [CLEAN, { skipFooter: 3 }],
    [CLEAN, { skipFooter: 9 }],
    [CLEAN, { skipLines: 9 }],
    [CLEAN, { skipLines: [2, 3, 4] }],
    ["a,b\n1,2,3\n1,5,6", { onRagged: "skip" }],
  ])("an option that leaves no row of %j is named: %j", (input, options) => {
    expectError(() => readCsv(input, options), "INVALID_CSV", Object.keys(options)[0]);
  });

  test("a category called Total is data", () => {
    expect(readCsv("group,n\nmen,1\nTotal,3\nmen,2\nTotal,5").rowCount).toBe(4);
  });
});

test("an empty row changes nothing where the first rows have words in a column of mostly numbers", () => {
  const rows = [
    "id,age,fare,ticket",
    "1,22,7,A/5",
    "2,38,71,PC 17",
    "3,26,8,113",
    "4,35,53,373",
    "5,54,9,330",
  ];
  const clean = readCsv(rows.join("\n")).toRecords();
  expect(clean).toHaveLength(5);
  for (let line = 1; line < rows.length; line++)
    expect(readCsv(rows.toSpliced(line, 0, ",,,").join("\n")).toRecords()).toEqual(clean);
});
