import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { gzipSync } from "node:zlib";
import {
  AutoBoostRegressor,
  DateFeatures,
  DecisionTreeRegressor,
  loadModel,
  Pipeline,
  saveModel,
} from "coppice";
import { readCsv } from "coppice/csv";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { seeded, times } from "../support/random";
import { coppice, expectFailure, json, output, rowsOf, sales, scratch } from "./support";

const QUICK = "--model tree --no-report --out /dev/null";

/** The result of a quick fit on these records. */
const fitOn = (records, flags) => json(`fit - ${QUICK} ${flags}`, { input: Papa.unparse(records) });
const dayAfter = (days) => new Date(Date.UTC(2024, 0, 1 + days)).toISOString().slice(0, 10);

test("by default it scores AutoBoost beside a baseline, and saves a report and the model of all rows", async () => {
  const path = scratch();
  const file = path("sales.csv", sales(100));
  const { code, out, err } = await coppice(`fit ${file} --target price --out ${path("m.coppice")}`);
  expect(code).toBe(0);
  expect(out).toMatch(/Scored on 20 held-out rows.*R² +0\.9\d\d +-?0\.\d\d\d\n/s);
  expect(err).toBe("Fitting on 80 rows\nFitting on all 100 rows\n");
  const table = readCsv(readFileSync(file));
  const expected = await new AutoBoostRegressor().fitAsync(table.drop("price"), table.column("price"));
  expect(readFileSync(path("m.coppice")).equals(saveModel(expected))).toBe(true);
  expect(readFileSync(path("m.report.html"), "utf8")).toContain("20 rows that it had not seen");
});

test("the scores are those of unseen rows: a tree that memorises noise does no better than the baseline", async () => {
  const random = seeded(1);
  const { scores, baseline } = await fitOn(
    times(1000, (i) => ({ x: random.next(), y: i % 4 === 0 })),
    "-t y",
  );
  expect(scores.rocAuc).toBeCloseTo(0.5, 0.7);
  expect(baseline).toMatchObject({
    accuracy: 0.75,
    balancedAccuracy: 0.5,
    rocAuc: 0.5,
    averagePrecision: 0.25,
  });
  expect(baseline.logLoss).toBeCloseTo(-(0.75 * Math.log(0.75) + 0.25 * Math.log(0.25)), 9);
});

test("CSV, gzipped CSV and Parquet give the same model", async () => {
  const path = scratch();
  const parquet = "test/fixtures/parquet/sales-zstd.parquet";
  const rows = times(300, (i) => ({
    city: ["Oslo", "Bern", "Graz"][i % 3],
    area: i % 50 === 7 ? null : 30 + (i % 70),
    price: (30 + (i % 70)) * (2 + (i % 3)) * 1000,
  }));
  const files = [path("a.csv", rows), path("a.gz", gzipSync(Papa.unparse(rows))), parquet];
  for (const [i, file] of files.entries())
    await output(`fit ${file} -t price -m tree --no-report -o ${path(`${i}`)}`);
  for (const other of ["1", "2"]) expect(readFileSync(path(other))).toEqual(readFileSync(path("0")));
  await output(`fit test/fixtures/parquet/nested.parquet -t price --drop tags,owner ${QUICK}`);
  await expectFailure(
    `fit ${parquet} -t price --missing 30 ${QUICK}`,
    2,
    "is Parquet, and --missing is for CSV",
  );
});

test.each(["boosting", "forest", "linear", "adaboost", "scorecard"])(
  "--model %s takes missing values, text, groups and a seed",
  async (name) => {
    const rows = sales().map((row, i) => ({ ...row, area: i % 9 ? row.area : null, shop: i % 20 }));
    const { scores } = await fitOn(rows, `-t sold --groups shop --seed 4 --model ${name}`);
    expect(scores.rocAuc).toBeGreaterThan(0.75);
  },
);

test("--set reaches the model, in either spelling", async () => {
  const path = scratch();
  await fitOn(
    sales(),
    `-t price --set max-depth=2 --set criterion=poisson --set categorical=["area"] -o ${path("m")}`,
  );
  const { options } = loadModel(readFileSync(path("m")));
  expect(options).toMatchObject({ maxDepth: 2, criterion: "poisson", categorical: ["area"] });
});

describe("the target", () => {
  const withTarget = (values) => sales(60).map(({ area }, i) => ({ area, y: values[i % values.length] }));

  test.each([
    [[0, 1, 2], "", "classification", "--task regression"],
    [[0, 1, 2], " --task regression", "regression", undefined],
    [[10, 20, 30], "", "regression", "--task classification"],
    [[1.5, 7], "", "classification", undefined],
    [[0.5, 1.5, 7], "", "regression", undefined],
  ])("%j%s is %s", async (values, flags, task, advice) => {
    const result = await fitOn(withTarget(values), `-t y${flags}`);
    expect(result.task).toBe(task);
    expect(result.notes).toEqual(advice ? [expect.stringContaining(advice)] : []);
  });

  test("rows without one are left out, and NA is a class only on request", async () => {
    const rows = withTarget(["yes", "no", "", "NA"]);
    const notes = [expect.stringMatching(/30 rows with no "y".*--types y=text/)];
    expect(await fitOn(rows, "-t y")).toMatchObject({ rows: 30, classes: ["no", "yes"], notes });
    expect(await fitOn(rows, "-t y --types y=text")).toMatchObject({
      rows: 45,
      classes: ["NA", "no", "yes"],
    });
  });

  test("a class of one row does not stop the fit or the report", async () => {
    const path = scratch();
    const rows = [...withTarget(["a", "b"]), ...["c", "d", "e", "f", "g"].map((y) => ({ area: 1, y }))];
    const { classes } = await json(`fit ${path("a.csv", rows)} -t y -m boosting -o ${path("m")}`);
    expect(classes).toHaveLength(7);
  });

  test.each([
    [[""], /No row has a value in "y"/],
    [["a"], /"a" in every row/],
    [["2024-01-05", "2024-02-06"], /holds dates/],
    [times(60, (i) => `name ${i}`), /too many to be classes/],
    [
      ["", "", "Yes", ...times(57, (i) => (i % 2 ? "yes" : "no"))],
      /^error: The target has .* first at row 2\./,
    ],
  ])("is refused with its fault: %#", (values, message) =>
    expectFailure(`fit - -t y ${QUICK}`, 1, message, { input: Papa.unparse(withTarget(values)) }),
  );
});

describe("ids", () => {
  const sorted = sales().toSorted((a, b) => a.price - b.price);

  test("of rows are left out, so that a sorted file does not give the target away", async () => {
    const rows = sorted.map(({ noise, price }, i) => ({
      n: i + 1,
      OrderID: 7 * i + 500,
      invoice_no: 3 * i + 90,
      name: `p${i}`,
      noise,
      price,
    }));
    const { columns, scores, notes } = await fitOn(rows, "-t price");
    expect(columns).toEqual(["noise"]);
    expect(scores.r2).toBeLessThan(0);
    expect(notes.map((note) => note.match(/--keep \w+/)[0])).toEqual([
      "--keep n",
      "--keep OrderID",
      "--keep invoice_no",
      "--keep name",
    ]);
    expect((await fitOn(rows, "-t price --keep n")).columns).toEqual(["n", "noise"]);
  });

  test("of rows are left out even if a cell is missing, but a mostly empty column is no id", async () => {
    const rows = sorted.map(({ noise, price }, i) => ({
      ...(i === 9 ? { n: null, OrderID: null, name: null } : { n: i + 1, OrderID: 7 * i, name: `p${i}` }),
      remark: i % 3 === 0 ? `r${i}` : null,
      noise,
      price,
    }));
    expect((await fitOn(rows, "-t price")).columns).toEqual(["remark", "noise"]);
  });

  test("are only pointed out where they may be measurements, or are shared by rows", async () => {
    const rows = sales().map(({ price }, i) => ({ day: 1 + i, paid: 7 * i, shop_id: i % 40, price }));
    const { columns, notes } = await fitOn(rows, "-t price");
    expect(columns).toEqual(["day", "paid", "shop_id"]);
    expect(notes).toEqual([
      expect.stringContaining("--drop day"),
      expect.stringContaining("--groups shop_id"),
    ]);
  });
});

test("a column that gives the target away is named, and an honest one is not", async () => {
  const rows = sales(400).map((row, i) => ({
    ...row,
    "tax, net": Math.exp(row.price / 10),
    receipt: row.sold === "yes" && i % 100 > 0 ? row.noise : null,
  }));
  const ofPrice = await fitOn(rows, "-t price");
  expect(ofPrice.leaks.map(({ column }) => column)).toEqual(["tax, net"]);
  expect(ofPrice.notes[0]).toContain(`--drop '["tax, net"]'`);
  expect((await fitOn(rows, "-t sold")).leaks.map(({ column }) => column)).toEqual(["receipt"]);
  const input = Papa.unparse(rows);
  const dropped = await output([...`fit - -t price ${QUICK} --json --drop`.split(" "), '["tax, net"]'], {
    input,
  });
  expect(JSON.parse(dropped).leaks).toEqual([]);
});

test("with --groups, knowing a row's group is of no help", async () => {
  const random = seeded(2);
  const people = times(60, (i) => ({ person: `p${i}`, height: random.next(), y: random.normal() }));
  const rows = times(600, (i) => people[i % 60]);
  expect((await fitOn(rows, "-t y --drop person")).scores.r2).toBe(1);
  const { scores, columns } = await fitOn(rows, "-t y --groups person");
  expect(scores.r2).toBeLessThan(0);
  expect(columns).toEqual(["height"]);
});

test("with --time, the latest fifth is scored, wherever its rows stand", async () => {
  const rows = times(100, (i) => (37 * i) % 100).map((day) => ({ day: dayAfter(day), y: day + 0.5 }));
  expect((await fitOn(rows, "-t y")).notes.at(-1)).toContain("--time day");
  const { scores, baseline } = await fitOn(rows, "-t y --time day --no-date-parts");
  // Days 80 to 99 are predicted as day 79, and by the baseline as the mean of days 0 to 79.
  expect([scores.mae, baseline.mae]).toEqual([10.5, 50]);
});

test("dates are expanded inside the saved model, which is the pipeline that a program would fit", async () => {
  const path = scratch();
  const rows = times(140, (i) => ({ day: dayAfter(i), units: i % 7 === 5 ? 90.5 : 40 + (i % 2) }));
  const file = path("a.csv", rows);
  await output(`fit ${file} -t units -m tree -o ${path("m")}`);
  const dates = new DateFeatures({ columns: ["day"], keepOriginal: true });
  const table = readCsv(readFileSync(file));
  const expected = new Pipeline({ dates, model: new DecisionTreeRegressor() }).fit(
    table.drop("units"),
    table.column("units"),
  );
  expect(readFileSync(path("m")).equals(saveModel(expected))).toBe(true);
  const nextSaturday = await output(`predict ${path("m")} -`, { input: `day\n${dayAfter(145)}\n` });
  expect(nextSaturday).toBe("prediction\n90.5\n");
});

test("the saved model reads the raw file with none of the flags that its cells needed", async () => {
  const path = scratch();
  const cells = (i) => [
    `0${1 + (i % 9)}/02/2024`,
    { 3: "oops", 4: "broken", 5: "-999" }[i] ?? `${i % 30},5`,
    i === 4 ? "" : i % 30,
  ];
  const file = path("a.csv", `day;size;y\n${times(100, (i) => cells(i).join(";")).join("\n")}`);
  const fit = `fit ${file} -t y -m tree --no-report -o ${path("m")}`;
  await expectFailure(fit, 1, "Pass --date-order dmy or --date-order mdy, or --types day=text.");
  await expectFailure(`${fit} --date-order dmy`, 1, /Line 5 .* pass --on-invalid missing/);
  await output(`${fit} --date-order dmy --on-invalid missing --missing=-999`);
  const predicted = rowsOf(await output(`predict ${path("m")} ${file}`)).map(({ prediction }) => +prediction);
  expect(predicted.slice(6)).toEqual(times(100, (i) => i % 30).slice(6));
});

describe("files", () => {
  test("are not overwritten without --force, which keeps their permissions", async () => {
    const path = scratch();
    const fit = `fit ${path("a.csv", sales())} -t price -m tree --no-report -o ${path("m", "mine")}`;
    chmodSync(path("m"), 0o600);
    await expectFailure(fit, 1, /^error: .* exists\. Pass --force/);
    expect(readFileSync(path("m"), "utf8")).toBe("mine");
    await output(`${fit} --force`);
    expect(loadModel(readFileSync(path("m"))).kind).toBe("DecisionTreeRegressor");
    expect(statSync(path("m")).mode & 0o777).toBe(0o600);
    expect(readdirSync(path())).toEqual(["a.csv", "m"]);
  });

  test("that could not be written, or are the input, stop it before any work", async () => {
    const path = scratch();
    const fit = `fit ${path("a.csv", sales())} -t price --force`;
    await expectFailure(`${fit} -o ${path("a.csv")}`, 2, /^error: .* is this command's input/);
    await expectFailure(`${fit} -o ${path("m")} --report ${path("m")}`, 2, /^error: .* two outputs/);
    await expectFailure(`${fit} -o ${path("no/m")}`, 1, /^error: .*no": no such file or directory/);
    await expectFailure(`${fit} -o ${path()}`, 2, /^error: .* is a folder/);
    expect(existsSync(path("m"))).toBe(false);
  });
});

test("a terminal gets a bar that is wiped, --quiet gets nothing, and a file's escapes reach neither", async () => {
  const input = Papa.unparse(sales().map(({ area, sold }) => ({ area, sold: `\x9b2J${sold}` })));
  const { err, out } = await coppice(`fit - -t sold ${QUICK}`, { input, isTerminal: true });
  expect(err).toMatch(/\rFitting on 160 rows ░+ 0%/);
  expect(err.endsWith("\r\x1b[K")).toBe(true);
  expect(out).toMatch(/^[\P{Cc}\n]+$/u);
  expect((await coppice(`fit - -t sold ${QUICK} --quiet`, { input, isTerminal: true })).err).toBe("");
});
