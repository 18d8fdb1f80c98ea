import { DecisionTreeRegressor } from "coppice";
import { readCsv } from "coppice/csv";
import { expect, test } from "vitest";
import { expectTravels } from "../onnx/support";
import { times } from "../support/random";

const read = (cells, options) =>
  readCsv(["x;y", ...cells.map((cell) => `${cell};1`)].join("\n"), options).drop("y");

test.each([
  ["a date", ["2020-01-01", "2021-01-01", "1900-01-01"], "1900-01-01", new Date("1900-01-01")],
  ["a written date", ["30/01/2020", "30/01/2021", "31/12/9999"], "31/12/9999", new Date("9999-12-31")],
  ["a number with a decimal comma", ["1,5", "2,5", "-99,9"], "-99,9", -99.9],
  ["a number with thousands", ["1,5", "1.000,5", "9.999"], "9.999", 9999],
  ["a number with more decimals", ["1.5", "2.5", "-999.0"], "-999", -999],
  ["a number with a unit", ["1 kg", "2 kg", "-999 kg"], "-999", -999],
  ["a duration", ["1:00:00", "2:00:00", "9:59:00"], "9:59:00", 599],
])("%s that the option missing lists is missing however it is written", async (_, cells, code, value) => {
  const X = read([cells[0], ...cells], { missing: [code] });
  expect(X.numbers("x")[3]).toBeNaN();
  for (const categorical of [[], ["x"]]) {
    const model = new DecisionTreeRegressor({ categorical }).fit(X, [1, 1, 2, 30]);
    for (const rows of [{ x: [value, null] }, { x: [cells[2], code] }, read([cells[2], code], {})])
      expect([...model.predict(rows)]).toEqual([30, 30]);
    expect(model.predict([{ x: value }])[0]).toBe(30);
    await expectTravels(model, { x: [value, null] });
  }
});

test("a long column loses the other spellings of a code too", () => {
  const cells = times(2000, (row) => (row % 100 === 7 ? "-999.00" : (row / 4).toFixed(2)));
  const X = read(cells, { missing: ["-999"] });
  expect([...X.numbers("x")]).toEqual(cells.map((cell) => (cell === "-999.00" ? Number.NaN : Number(cell))));
  const model = new DecisionTreeRegressor({ categorical: ["x"] }).fit({ x: ["a", "a", null] }, [1, 1, 30]);
  expect(model.predict(X.take([7]))[0]).toBe(30);
});

test.each([
  ["false", ["true", "false", "0"], false],
  ["the first day of 1970", ["2020-01-01", "1970-01-01", "0"], new Date(0)],
])("the code 0 is not %s", (_, cells, value) => {
  const model = new DecisionTreeRegressor().fit(read(cells, { missing: ["0"] }), [1, 2, 30]);
  expect([...model.predict({ x: [value, cells[1], "0", 0] })]).toEqual([2, 2, 30, 30]);
});

test("a category of a text column is not taken for a code with the same value", () => {
  const X = read(["1", "0", "00"], { missing: ["00"], types: { x: "text" } });
  const model = new DecisionTreeRegressor().fit(X, [1, 2, 30]);
  expect([...model.predict({ x: ["0", 0, "00"] })]).toEqual([2, 2, 30]);
});
