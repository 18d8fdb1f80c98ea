import { readdirSync, readFileSync } from "node:fs";
import * as c from "coppice";
import { readCsv } from "coppice/csv";
import { toOnnx } from "coppice/onnx";
import { describe, expect, test } from "vitest";
import { latest } from "../import/support";
import { times } from "../support/random";
import { coppice, expectFailure, output, rowsOf, sales, scratch } from "./support";

const ROWS = sales();
const TABLE = c.Table.from(ROWS);
const X = TABLE.select("area", "city", "noise");
const forest = new c.RandomForestClassifier({ nEstimators: 10 }).fit(X, TABLE.column("sold"));
const tree = new c.DecisionTreeRegressor({ maxDepth: 4 }).fit(X, TABLE.column("price"));

/** The start of a command line that predicts `data` with `model`. */
function predicting(model, data = ROWS, path = scratch()) {
  return `predict ${path("model", model instanceof Uint8Array ? model : c.saveModel(model))} ${path("data", data)}`;
}
const numbersOf = (rows, name) => rows.map((row) => Number(row[name]));

test("it writes the library's own predictions and probabilities, to the bit", async () => {
  const rows = rowsOf(await output(`${predicting(forest)} --probabilities`));
  expect(Object.keys(rows[0])).toEqual(["prediction", "probability_no", "probability_yes"]);
  expect(rows.map(({ prediction }) => prediction)).toEqual(forest.predict(X));
  expect(numbersOf(rows, "probability_yes")).toEqual([...forest.predictProba(X).forClass("yes")]);
});

test("a file of no rows gives a header", async () => {
  expect(await output(`${predicting(forest, "area,city,noise\n")} --probabilities --reasons --top 1`)).toBe(
    "prediction,probability_no,probability_yes,reason_1,reason_1_effect\n",
  );
});

test("kept columns come as they were written, and make way for an answer's name", async () => {
  const data = 'id,AREA,City,noise,prediction\n007,40.50,"Oslo, N",0,old\n';
  const prediction = tree.predict([[40.5, "other", 0]])[0];
  expect(await output(`${predicting(tree, data)} --keep-all`)).toBe(
    `id,AREA,City,noise,prediction_,prediction\n007,40.50,"Oslo, N",0,old,${prediction}\n`,
  );
  expect(JSON.parse(await output(`${predicting(tree, data)} --keep AREA,id --json`))).toEqual({
    AREA: 40.5,
    id: "007",
    prediction,
  });
});

test("text cannot become a formula, and negative numbers stay numbers", async () => {
  const labels = ["=1+1", "-2+3", "@SUM(A1)", "+A1", "-5", "-1,5", "-1e-7", "-"];
  const x = times(labels.length);
  const model = new c.DecisionTreeClassifier().fit({ x }, labels);
  const data = x.map((i) => ({ x: i, "=name": labels[i], debt: -i - 0.5 }));
  const rows = rowsOf(await output(`${predicting(model, data)} --keep-all`));
  const expected = ["'=1+1", "'-2+3", "'@SUM(A1)", "'+A1", "-5", "-1,5", "-1e-7", "-"];
  expect(rows.map((row) => [row["'=name"], row.prediction, +row.debt])).toEqual(
    expected.map((text, i) => [text, text, -i - 0.5]),
  );
  const below = new c.DecisionTreeRegressor().fit({ x: [0] }, [-2.5e-9]);
  expect(await output(predicting(below, "x\n0\n"))).toBe("prediction\n-2.5e-9\n");
});

test("a model that was fitted with --intervals gives ranges, which --coverage widens", async () => {
  const path = scratch();
  const file = path("a.csv", ROWS);
  await output(`fit ${file} -t price -m linear --intervals --no-report -o ${path("m")}`);
  const model = c.loadModel(readFileSync(path("m")));
  for (const [flag, coverage] of [
    ["--intervals", 0.9],
    ["--coverage 0.5", 0.5],
  ]) {
    const rows = rowsOf(await output(`predict ${path("m")} ${file} ${flag}`));
    expect(numbersOf(rows, "prediction_upper")).toEqual([
      ...model.predictInterval(TABLE, { coverage }).upper,
    ]);
    const held = rows.filter(
      (row, i) => row.prediction_lower <= ROWS[i].price && ROWS[i].price <= row.prediction_upper,
    );
    expect(Math.abs(held.length / ROWS.length - coverage)).toBeLessThan(0.1);
  }
});

describe("reasons", () => {
  test("for a number are the largest SHAP values, up or down", async () => {
    const rows = rowsOf(await output(`${predicting(tree)} --reasons`));
    const { values, features } = c.shapValues(tree, X);
    for (const [i, row] of rows.entries()) {
      const [first] = [...values.row(i)].sort((a, b) => Math.abs(b) - Math.abs(a));
      expect([row.reason_1, +row.reason_1_effect]).toEqual([features[values.row(i).indexOf(first)], first]);
    }
  });

  test("for a class are the columns that speak for the predicted one", async () => {
    const cells = times(90, (i) => ({ a: +(i % 3 === 0), b: +(i % 3 === 1), c: +(i % 3 === 2) }));
    const model = new c.LogisticRegression().fit(
      cells,
      times(90, (i) => "abc"[i % 3]),
    );
    const rows = rowsOf(await output(`${predicting(model, cells.slice(0, 3))} --top 1`));
    expect(rows.map((row) => row.prediction + row.reason_1)).toEqual(["aa", "bb", "cc"]);
  });

  test("of a scorecard are its lost points", async () => {
    const card = new c.Scorecard().fit(X, TABLE.column("sold"));
    const rows = rowsOf(await output(`${predicting(card)} --reasons`));
    expect(numbersOf(rows, "points")).toEqual([...card.predictPoints(X)]);
    expect(rows.map((row) => row.reason_1)).toEqual(card.reasons(X).map(([first]) => first?.feature ?? ""));
  });

  test("of a compact model need --background", async () => {
    const path = scratch();
    const line = `${predicting(c.saveModel(tree, { compact: true }), ROWS.slice(0, 20), path)} --top 1`;
    await expectFailure(line, 2, "needs --background");
    const [row] = rowsOf(await output(`${line} --background ${path("data")}`));
    const { values } = c.shapValues(tree, [ROWS[0]], { background: ROWS.slice(0, 20) });
    expect(+row.reason_1_effect).toBe(values.row(0)[X.names.indexOf(row.reason_1)]);
  });
});

describe("another library's file", () => {
  test.each(["xgboost", "lightgbm"])("of %s is told by its content", async (library) => {
    const { file, open } = latest(library, "pandas categories");
    const model = open();
    const record = Object.fromEntries(model.featureNamesIn.map((name) => [name, "1"]));
    const rows = rowsOf(await output(predicting(file, [record])));
    expect(rows).toEqual([{ prediction: String(model.predict([record])[0]) }]);
  });

  test("without names goes by position, or by --columns", async () => {
    const model = new c.DecisionTreeRegressor().fit(
      [
        [0, 5],
        [1, 5],
      ],
      [3, 4],
    );
    expect(await output(predicting(toOnnx(model), "a,b\n1,0\n"))).toBe("prediction\n4\n");
    expect(await output(predicting(toOnnx(model), ",a,b\n0,1,0\n"))).toBe("prediction\n4\n");
    const line = predicting(toOnnx(model), "id,b,a\n9,0,1\n");
    await expectFailure(line, 2, /2 columns without names, and the file has 3.*--columns/);
    expect(await output(`${line} --columns a,b`)).toBe("prediction\n4\n");
  });
});

test("a model of a file without a header predicts that file", async () => {
  const path = scratch();
  const file = path("a.csv", ROWS.map(({ sold, area, noise }) => [area, sold, noise].join()).join("\n"));
  await output(`fit ${file} -t x1 -m tree --no-report -o ${path("m")}`);
  const rows = rowsOf(await output(`predict ${path("m")} ${file}`));
  expect(rows.map(({ prediction }) => prediction)).toEqual(ROWS.map(({ sold }) => sold));
});

describe("over several parts", () => {
  /** Makes a part of 2 Mi characters about a thousand rows. */
  const PAD = "x".repeat(2000);
  const fileOf = (name, cellAt) => `${name},pad\n${times(3500, (row) => `${cellAt(row)},${PAD}\n`).join("")}`;

  test("a category stays one where a part alone would make it a number or a missing value", async () => {
    const grades = ["1", "NA", "3+", "01", "low"];
    const model = new c.DecisionTreeRegressor().fit({ grade: grades }, [0, 1, 2, 3, 4]);
    const gradeAt = (row) => (row < 1200 ? 0 : row < 2400 ? 1 : row % 5);
    const rows = rowsOf(
      await output(
        predicting(
          model,
          fileOf("grade", (row) => grades[gradeAt(row)]),
        ),
      ),
    );
    expect(numbersOf(rows, "prediction")).toEqual(times(3500, gradeAt));
  });

  test("dates in doubt are refused when another part is not written as the model's were", async () => {
    const days = readCsv("day,y\n13/01/2024,1\n13/06/2024,2");
    const model = new c.DecisionTreeRegressor().fit(days.drop("y"), days.column("y"));
    const path = scratch();
    const dayAt = (row) => (row < 10 ? "01/31/2024" : row < 2500 ? "" : "02/06/2024");
    const line = `${predicting(model, fileOf("day", dayAt), path)} -o ${path("out")}`;
    await expectFailure(line, 1, /in doubt .* Pass --date-order\.\n/);
    expect(readdirSync(path())).toEqual(["data", "model"]);
    await output(`${line} --date-order mdy`);
    expect(readFileSync(path("out"), "utf8").endsWith("\n1\n")).toBe(true);
  });

  test("an invalid cell is placed by its row in the file", async () => {
    const model = new c.DecisionTreeRegressor().fit({ size: [1, 2] }, [1, 2]);
    const line = predicting(
      model,
      fileOf("size", (row) => (row === 3000 ? "row 5" : 1)),
    );
    await expectFailure(
      `${line} -o /dev/null`,
      1,
      /has "row 5" at row 3000 .* pass --on-invalid missing\.\n/,
    );
  });
});

test.each([
  [tree, "--probabilities", 2, "predicts numbers"],
  [tree, "--intervals", 2, "coppice fit --intervals"],
  [tree, "--top 0", 2, "--top must be a whole number"],
  [tree, "--keep Area", 1, 'Did you mean "area"? Check --keep.'],
  [tree, "--names a,b,c,d,e", 1, /no column "area"/],
  [new c.StandardScaler().fit(X), "--quiet", 1, "makes no predictions"],
  [Buffer.from("area,city\n1,a"), "--quiet", 1, "The model comes first"],
  [Buffer.from([0x80, 4, 0]), "--quiet", 1, "a Python pickle"],
])("what a model cannot give is refused before any output: %#", (model, flags, code, message) =>
  expectFailure(`${predicting(model)} ${flags}`, code, message),
);

test("a nested column is blamed on the flag that asked for it", async () => {
  const model = new c.DecisionTreeRegressor().fit(X.select("area"), TABLE.column("price"));
  const line = predicting(model, readFileSync("test/fixtures/parquet/nested.parquet"));
  await expectFailure(`${line} --keep-all`, 1, /"tags" holds nested values.* to copy with --keep\.$/m);
  await expectFailure(`${line} --keep tags`, 1, "Leave it out of --keep");
});

test("a text column with none of the model's categories gets a warning, even when quiet", async () => {
  const errorsOn = async (cities) =>
    (
      await coppice(
        `${predicting(
          tree,
          cities.map((city) => ({ area: 50, city, noise: 0 })),
        )} --quiet`,
      )
    ).err;
  expect(await errorsOn([0, 1, 2])).toMatch(
    /^note: Column "city" has texts such as "0", and none of .*"Oslo"/,
  );
  expect(await errorsOn([0, "OSLO"])).toBe("");
  expect(await errorsOn(["", "NA"])).toBe("");
});
