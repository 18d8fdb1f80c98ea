import { readFileSync } from "node:fs";
import * as c from "coppice";
import { toOnnx } from "coppice/onnx";
import { toSql } from "coppice/sql";
import { describe, expect, test } from "vitest";
import { times } from "../support/random";
import { coppice, expectFailure, json, output, rowsOf, sales, scratch } from "./support";

describe("select", () => {
  test("keeps the columns that matter, and saves a model that needs no others", async () => {
    const path = scratch();
    const line = `select ${path("a.csv", sales())} -t price --drop sold`;
    const { selected, scores } = await json(`${line} -o ${path("m")} --report ${path("r.html")}`);
    expect(selected).toEqual(["area", "city"]);
    expect(scores.r2).toBeGreaterThan(0.9);
    expect(readFileSync(path("r.html"), "utf8")).toContain("How the columns were chosen");
    const [{ prediction }] = rowsOf(
      await output(`predict ${path("m")} -`, { input: "area,city\n50,Oslo\n" }),
    );
    expect(Math.abs(prediction - 160)).toBeLessThan(5);
    expect(await output(`predict ${path("m")} ${path("a.csv")} --top 1`)).toMatch(
      /^prediction,reason_1,.*,area,/s,
    );
    expect(await output(`${line} --count 1`)).toMatch(/Kept 1 of 3 columns.*area +yes.*city +no/s);
  });
});

test("select passes over a near-copy, and starts from the columns of --keep", async () => {
  const rows = sales().map(({ sold, ...row }) => ({ ...row, feet: 10.76 * row.area + 20 * row.noise }));
  const line = `select ${scratch()("a.csv", rows)} -t price --count 2`;
  const { selected, stability } = await json(line);
  expect(selected).toEqual([expect.stringMatching(/area|feet/), "city"]);
  expect(stability[1]).toEqual({ feature: "city", share: 1, standIns: [] });
  expect((await json(`${line} --keep noise --search ranking --tolerance 0.1`)).selected[0]).toBe("noise");
});

describe("segment", () => {
  // The slope of `dose` turns at an age of 40.
  const rows = times(400, (i) => {
    const [age, dose] = [i % 80, i % 7];
    return {
      age,
      dose,
      ill: age >= 40 ? i % 4 > 0 : i % 4 === 0,
      cost: age >= 40 ? 100 + dose : 10.5 - dose,
    };
  });

  test("finds where the target changes, and the saved segments label new rows", async () => {
    const path = scratch();
    const line = `segment ${path("a.csv", rows)} -t cost --by age --bins 2 -o ${path("m")} --plot ${path("p.svg")}`;
    const { segments } = await json(line);
    expect(segments).toMatchObject([{ by: "age", cuts: [39.5], bins: [{ count: 200 }, { count: 200 }] }]);
    expect(readFileSync(path("p.svg"), "utf8")).toMatch(/^<svg/);
    expect(await output(`predict ${path("m")} -`, { input: "age\n70\n" })).toBe(
      "prediction,label\n1,> 39.5\n",
    );
  });

  test("takes cuts, special values and the class to show", async () => {
    const line = `segment ${scratch()("a.csv", rows)} -t ill --by age --cuts 39 --special-values 0 --positive false`;
    expect(await output(line)).toMatch(/Share of false.*> 39 +200 +25\.0%.*= 0 +5 +0\.0%/s);
  });

  test("takes lists as JSON too, and null for no trend", async () => {
    const line = `segment ${scratch()("a.csv", rows)} -t cost --by age`;
    expect((await json(`${line} --cuts [20,39] --cuts 60`)).segments[0].cuts).toEqual([20, 39, 60]);
    const zigzag = times(400, (i) => ({ x: i % 4, y: 10.5 * (i % 2) }));
    const { segments } = await json(
      `segment ${scratch()("b.csv", zigzag)} -t y --task regression --by x --monotonic null`,
    );
    expect(segments[0].cuts).toEqual([0.5, 1.5, 2.5]);
  });

  test("says that a model for each segment pays where the slopes differ", async () => {
    const { heldOut } = await json(
      `segment ${scratch()("a.csv", rows)} -t cost --by age --bins 2 --model linear`,
    );
    expect(heldOut.score).toBeCloseTo(1, 6);
    expect(heldOut.pooledScore).toBeLessThan(0.9);
  });

  test("without --by cuts every column, the most telling first", async () => {
    const { segments } = await json(`segment ${scratch()("a.csv", sales(400))} -t sold --drop price`);
    expect(segments.map(({ by }) => by)).toEqual(["area", "city", "noise"]);
  });
});

describe("export", () => {
  const table = c.Table.from(sales());
  const model = new c.RandomForestRegressor({ nEstimators: 3 }).fit(
    table.drop("price"),
    table.column("price"),
  );
  const input = c.saveModel(model);

  test("gives what the library gives", async () => {
    const path = scratch();
    const sql = await output("export - --to sql --dialect sqlite --table shop.orders", { input });
    expect(sql).toBe(`${toSql(model, { dialect: "sqlite", table: ["shop", "orders"] })}\n`);
    const { bytes } = await coppice("export - --to compact", { input });
    expect(bytes.equals(c.saveModel(model, { compact: true }))).toBe(true);
    const result = await json(`export - -o ${path("m.onnx")}`, { input });
    expect(readFileSync(path("m.onnx")).equals(toOnnx(model))).toBe(true);
    expect(result).toMatchObject({ format: "onnx", bytes: toOnnx(model).length });
  });

  test("to ONNX leaves intervals out aloud, and names the flag that avoids the parts of dates", async () => {
    const [X, y] = [{ day: times(30, (i) => new Date(i * 1e8)) }, times(30)];
    const tree = new c.DecisionTreeRegressor();
    const conformal = new c.ConformalRegressor({ estimator: tree }).fit(X, y);
    const { bytes, err } = await coppice("export - --to onnx", { input: c.saveModel(conformal) });
    expect([bytes.equals(toOnnx(conformal.estimator)), err]).toEqual([
      true,
      expect.stringContaining("intervals"),
    ]);
    const dated = new c.Pipeline({ dates: new c.DateFeatures(), tree }).fit(X, y);
    await expectFailure("export - --to onnx", 1, "--no-date-parts", { input: c.saveModel(dated) });
  });

  test.each([
    ["export -", "Pass --to"],
    ["export - --to sql --table t", "SQL needs --dialect and --table"],
    ["export - --to onnx --table t", "--table is for --to sql"],
    ["export - --to onnx", "not text. Pass --out"],
  ])("%s is refused at a terminal", (line, message) =>
    expectFailure(line, 2, message, { input, isTerminal: true }),
  );
});

test.each(["fit", "predict", "select", "segment", "export", "worker"])(
  "the help of %s has examples whose flags it lists",
  async (name) => {
    const [flags, examples] = (await output(`${name} --help`)).split("Examples:");
    for (const flag of examples.match(/--[\w-]+/g))
      expect(flags).toMatch(new RegExp(`^  (-\\w, )?${flag} `, "m"));
  },
);

test.each([
  ["fti", "Did you mean fit?"],
  ["fit a.csv", "--target"],
  ["fit a.csv -t y --modle tree", "Did you mean --model?"],
  ["fit a.csv -t y --set depth", "name=value"],
  ["fit a.csv -t y --types a=text,b", "every item as column=value"],
  ["fit a.csv -t y --decimal , --decimal a=.", "every item as column=value"],
  ["fit a.csv -t y --decimal a=. --decimal ,", "every item as column=value"],
  ["fit a.csv -t y --missing age=-999", "applies to every column"],
  ["segment a.csv -t y --by a --cuts [1,", "is not JSON"],
  ["segment a.csv -t y --plot p.svg", "Name it with --by"],
])("%s is a misuse", (line, message) => expectFailure(line, 2, message));
