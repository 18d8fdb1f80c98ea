import { LIMITS } from "coppice";
import { readCsv } from "coppice/csv";
import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { expectError } from "../support/expect.js";
import { times } from "../support/random.js";

import { CLEAN, RECORDS, records } from "./support.js";

const ALIGNED = `      name  age   fare
"Lee, Ann"   22   7.25
        Bö   NA   71.5 
        Cy   35      8
`;
const delimited = (delimiter) => Papa.unparse(RECORDS, { delimiter });

describe("the same table comes from", () => {
  test.each([
    ["a clean file", CLEAN],
    ["bytes", new TextEncoder().encode(CLEAN)],
    ["an ArrayBuffer", new TextEncoder().encode(CLEAN).buffer],
    ["a byte-order mark", `\ufeff${CLEAN}`],
    ["a byte-order mark in bytes", Buffer.from(`\ufeff${CLEAN}`)],
    ["Windows line ends", CLEAN.replaceAll("\n", "\r\n")],
    ["old Mac line ends", CLEAN.replaceAll("\n", "\r")],
    ["mixed line ends", CLEAN.replace("\n", "\r\n").replace("71.5\n", "71.5\r")],
    ["no final line end", CLEAN.trimEnd()],
    ["semicolons", delimited(";")],
    ["tabs", delimited("\t")],
    ["pipes", delimited("|")],
    ["semicolons and decimal commas", delimited(";").replaceAll(".", ",")],
    ["quotes round every cell", Papa.unparse(RECORDS, { quotes: true })],
    ["empty rows", `\n${CLEAN.replace("\nCy", "\n\n  \n,,\nCy")},,\n\n`],
    ["a title", `Passengers\n${CLEAN}`],
    ["a title with a comma", `Passengers, April\n\n${CLEAN}`],
    ["a title as a spreadsheet pads it", `Passengers,,\n,,\n${CLEAN}`],
    ["comments", `# Exported: 2024-01-31\n# By: a, b, c\n${CLEAN}`],
    ["export details", `Report,,\nDate:,2024-01-31,\nRows:,3,\n,,\n${CLEAN}`],
    ["group names above the header", `Who,,Paid\n${CLEAN}`],
    ["a code fence", `\`\`\`csv\n${CLEAN}\`\`\`\n`],
    ["Excel's sep= line", `sep=;\r\n${delimited(";")}`],
    ["a sep= line with a rare delimiter", `sep=^\n${delimited("^")}`],
    ["padded cells", 'name , age , fare\n  "Lee, Ann" , 22 , "7.25"\n Bö ,  , 71.5\nCy,\t35, "8" '],
    ["a trailing delimiter", CLEAN.replaceAll("\n", ",\n")],
    ["a trailing delimiter in the header alone", CLEAN.replace("\n", ",\n")],
    ["a trailing delimiter below the header", CLEAN.replace(/(\d)\n/g, "$1,\n")],
    ["the index that pandas writes", ',name,age,fare\n0,"Lee, Ann",22,7.25\n1,Bö,,71.5\n2,Cy,35,8'],
    [
      "the index that R writes",
      '"","name","age","fare"\n"1","Lee, Ann",22,7.25\n"2","Bö",NA,71.5\n"3","Cy",35,8',
    ],
    ["R's write.table", '"name" "age" "fare"\n"1" "Lee, Ann" 22 7.25\n"2" "Bö" NA 71.5\n"3" "Cy" 35 8'],
    [
      "R's write.table with commas",
      '"name","age","fare"\n"1","Lee, Ann",22,7.25\n"2","Bö",NA,71.5\n"3","Cy",35,8',
    ],
    [
      "R's write.table without quotes",
      "name\tage\tfare\n1\tLee, Ann\t22\t7.25\n2\tBö\tNA\t71.5\n3\tCy\t35\t8",
    ],
    ["single spaces", delimited(" ")],
    ["aligned columns", ALIGNED],
    ["aligned columns below a title", `All of the passengers in April\n${ALIGNED}`],
    ["aligned columns below a comment", `# Three passengers\n${ALIGNED}`],
    ["aligned columns with decimal commas", ALIGNED.replaceAll(".", ",")],
    ["columns aligned by tabs", 'name\t\tage\tfare\n"Lee, Ann"\t22\t7.25\nBö\t\tNA\t71.5\nCy\t\t35\t8'],
    ["decomposed accents", CLEAN.normalize("NFD")],
    ["no-break spaces", CLEAN.replace(", A", ",\u00a0A")],
  ])("%s", (_, input) => {
    expect(records(input)).toEqual(RECORDS);
  });
});

test("any texts survive being written and read", () => {
  const text = fc
    .string({ unit: fc.constantFrom(...'ab1 ,;|\t\n"#'), maxLength: 6 })
    .map((each) => each.trim());
  const rows = fc.array(fc.tuple(text, text), { minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(rows, fc.constantFrom(",", ";", "\t", "|"), (pairs, delimiter) => {
      const data = pairs.map(([a, b], id) => ({ id, a: a || null, b: b || null }));
      const options = { types: { a: "text", b: "text" }, skipFooter: 0 };
      expect(records(Papa.unparse(data, { delimiter }), options)).toEqual(data);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("any input gives a table or one of the library's errors", () => {
  const pieces = [
    ...',;\t|\n\n\n"" -.:/#\0',
    "a",
    "1",
    "1,5",
    "22:28",
    "1/2/24",
    "Total",
    "sep=;",
    "```",
    "NA",
  ];
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 25 }), (input) => {
      try {
        const table = readCsv(input, { onRagged: "pad" });
        for (const name of table.names) expect(table.column(name)).toHaveLength(table.rowCount);
      } catch (error) {
        expect(error.name, error.stack).toBe("CoppiceError");
      }
    }),
    { seed: 2, numRuns: 1500 },
  );
});

test("tabs beside decimal commas are the delimiter, also where rows end in an empty cell", () => {
  expect(records("384,8\tKöln\n4141,93\t")).toEqual([
    { x0: 384.8, x1: "Köln" },
    { x0: 4141.93, x1: null },
  ]);
});

describe("one column", () => {
  test("may have decimal commas and a title", () => {
    for (const title of ["", "Prices\n\n", 'Prices\n""\n']) {
      expect(records(`${title}price\n1,5\n2\n3,25`)).toEqual([{ price: 1.5 }, { price: 2 }, { price: 3.25 }]);
    }
  });

  test.each([
    ["A title\n\n301,58\n12,7", ","],
    ["# A comment\n301,58\n12,7", ","],
    ["Measurements\n\n301 058\n12 007", " "],
  ])("cannot be told from two below a title, in %j", (input, delimiter) => {
    expectError(() => readCsv(input), "AMBIGUOUS_CSV", "could be one column, or several");
    expect(readCsv(input, { delimiter, skipLines: 1, header: false }).names).toEqual(["x0", "x1"]);
    expect(readCsv(input, { delimiter: "\t", header: true }).names).toHaveLength(1);
  });

  test("keeps a quoted empty cell and skips an empty line", () => {
    expect(readCsv('x\n1\n""\n\n3').column("x")).toEqual(Float64Array.of(1, Number.NaN, 3));
    expect(readCsv('""\n3', { header: false }).column(0)).toEqual(Float64Array.of(Number.NaN, 3));
  });

  test("is not split at a rare semicolon", () => {
    expect(readCsv("note\na\nb;c\nd").column("note")).toEqual(["a", "b;c", "d"]);
  });
});

describe("spaces", () => {
  test("separate the columns of a file with no header, also when mixed with tabs", () => {
    expect(records('18.0   8   307.0\t"ford torino"\n 9.5   4    97.5\t"fiat 128"')).toEqual([
      { x0: 18, x1: 8, x2: 307, x3: "ford torino" },
      { x0: 9.5, x1: 4, x2: 97.5, x3: "fiat 128" },
    ]);
  });

  test("are padding below a title that has a word for each of them", () => {
    expect(records("Two towns of the far north\n\n 1.5  Oslo  7\n 2.5  Bodø  9")).toEqual([
      { x0: 1.5, x1: "Oslo", x2: 7 },
      { x0: 2.5, x1: "Bodø", x2: 9 },
    ]);
  });

  test("are kept inside quotes", () => {
    expect(records('n   note\n1   "a  b \n c"\n2   d')).toEqual([
      { n: 1, note: "a  b \n c" },
      { n: 2, note: "d" },
    ]);
  });

  test.each([
    "name\nAnn Lee\nBo Roe",
    "full name\nAnn Lee\nBo van Roe\nCy",
    "room\nHall 1\nHall 2",
    "home address\n12 Oak Street\n7 Elm Road",
    "box\n10 x 20\n30 x 40",
    "mass\n5 kg\n7 kg",
    "start time\n2024-01-31 10:00\n2024-02-01 11:30",
    "net price\n1 234,5\n2 000,25\n17",
    "date of birth\n31 Jan 1990\n3 Feb 1985",
  ])("do not split the one column of %j", (input) => {
    expect(readCsv(input).names).toEqual([input.split("\n")[0]]);
  });

  test.each([
    "name,start time\nAnn,Monday 10:00\nBo,Friday 11:00",
    "name,the point\nAnn,1.5 2.5\nBo,3.5 4.5",
    "Some title\na, b\n1, 2",
    "Some title\na\tb\n1\t2",
    "id\tpoint\n1\t1.5 2.5\n2\t3.5 4.5",
  ])("give way to the delimiter of %j", (input) => {
    expect(records(input)).toEqual(records(input, { delimiter: input.includes("\t") ? "\t" : "," }));
  });

  test.each(["full name\nAnn Lee\nBo Roe", "body mass\n5 kg\n7 kg", "net price\n1 234\n2 500"])(
    "are ambiguous in %j",
    (input) => {
      expectError(() => readCsv(input), "AMBIGUOUS_CSV", 'delimiter: " "');
      expect(readCsv(input, { delimiter: " " }).names).toHaveLength(2);
      expect(readCsv(input, { delimiter: "\t" }).names).toHaveLength(1);
    },
  );

  test("are ambiguous beside one decimal comma in each row, unless a header or a value settles it", () => {
    const rows = "1,5 Oslo 7\n2,25 Bern 9";
    expectError(() => readCsv(rows), "AMBIGUOUS_CSV", "commas inside its numbers");
    expect(readCsv(rows, { delimiter: " ", header: false }).column(0)).toEqual(Float64Array.of(1.5, 2.25));
    expect(readCsv(`size town rank\n${rows}`).names).toEqual(["size", "town", "rank"]);
    expect(readCsv(`id,address\n${rows}`).names).toEqual(["id", "address"]);
    for (const row of ["2024-01-31 10:00,5", "5,31 Jan 1990"]) {
      expect(readCsv(`${row}\n${row}`, { header: false }).names).toHaveLength(2);
    }
  });

  test("that leave a row or the header uneven are an error, not one column", () => {
    expectError(() => readCsv("a  b  c\n1  2  3\n4  5\n6  7  8"), "INVALID_CSV", "Line 3");
    expectError(() => readCsv("net mass  top speed\n1.5  20\n2.5  30"), "AMBIGUOUS_CSV", "Line 1");
  });
});

describe("a quoted cell", () => {
  test.each([";", "\t", "|", " "])("of several lines does not make %j the delimiter", (mark) => {
    for (const lineCount of [2, 500]) {
      const note = times(lineCount, (i) => ["a", i, "c"].join(mark)).join("\n");
      const data = times(3, (id) => ({ id, note }));
      expect(records(Papa.unparse(data))).toEqual(data);
      expect(records(Papa.unparse(data, { columns: ["note"] }))).toEqual(times(3, () => ({ note })));
    }
  });

  test("of 32 MB is read whole, with its millions of quotes", () => {
    const [note] = readCsv(`id, note\n1, "${'a ""b"" '.repeat(4_000_000)}c"\n`).column("note");
    expect(note.length).toBe(4_000_000 * 'a "b" '.length + 1);
  }, 60_000);
});

describe("input", () => {
  test("in another encoding needs the option", () => {
    for (const [bytes, encoding] of [
      [Buffer.from(CLEAN, "latin1"), "windows-1252"],
      [Buffer.from(`\ufeff${CLEAN}`, "utf16le"), "utf-16le"],
    ]) {
      expectError(() => readCsv(bytes), "INVALID_CSV", `"${encoding}"`);
      expect(records(bytes, { encoding })).toEqual(RECORDS);
    }
    expectError(() => readCsv(Buffer.from("a,b\n1,2", "utf16le")), "INVALID_CSV", "encoding");
    expectError(() => readCsv(Buffer.from(CLEAN), { encoding: "klingon" }), "INVALID_OPTION", "klingon");
  });

  test("in windows-1252 keeps its euro signs and curly quotes", () => {
    const bytes = Buffer.from("name;fee\nO\x92Hara;5 \x80", "latin1");
    expect(records(bytes, { encoding: "windows-1252" })).toEqual([{ name: "O’Hara", fee: 5 }]);
  });

  test("that is no CSV is refused", () => {
    expectError(() => readCsv(" \n"), "INVALID_CSV", "empty");
    expectError(() => readCsv("data/people.csv"), "INVALID_INPUT", "not its name");
    expectError(() => readCsv(new Blob([CLEAN])), "INVALID_INPUT", "Blob");
    expectError(() => readCsv(CLEAN, { delimeter: ";" }), "INVALID_OPTION", '"delimiter"');
    expectError(() => readCsv(CLEAN, { types: { Age: "text" } }), "UNKNOWN_COLUMN", '"age"', "types");
  });

  test("past the limits is refused before its rows are read", () => {
    expectError(() => readCsv(new ArrayBuffer(500_000_001)), "LIMIT_EXCEEDED", "500,000,001");
    expectError(
      () => readCsv(`x\n${"1\n".repeat(LIMITS.rows + 1)}`),
      "LIMIT_EXCEEDED",
      `${(LIMITS.rows + 1).toLocaleString("en")} rows`,
    );
    const wide = `${times(1000, (j) => `c${j}`)}\n${"1\n".repeat(250_001)}`;
    expectError(() => readCsv(wide, { onRagged: "pad" }), "LIMIT_EXCEEDED", "250,001,000 cells");
  });

  test("with thousands of distinct cells in each of many columns is read exactly", () => {
    const rows = times(1500, (i) => times(200, (j) => (j % 2 ? i * 200 + j + 0.5 : (i * j) % 1400)));
    const table = readCsv(`${times(200, (j) => `c${j}`)}\n${rows.join("\n")}`);
    for (const j of [0, 1, 2, 199]) expect([...table.column(j)]).toEqual(rows.map((row) => row[j]));
  });
});
