// Expected values are from pandas and scikit-learn 1.8. Pairs are for the held-out rows of 2016, then for 2017.

import { DecisionTreeRegressor, LinearRegression, meanSquaredError } from "coppice";
import { readCsv } from "coppice/csv";
import { describe, expect } from "vitest";
import { dataBytes, dataTest } from "../support/data.js";
import { expectClose, expectError } from "../support/expect.js";
import { times } from "../support/random.js";

const SPLITS = times(8, (i) => `${5 * (i + 1)}k_split`);
const TARGET = "gender_place";
const CASES = [
  {
    name: "every split and age",
    columns: [...SPLITS, "age"],
    line: {
      coef: [
        4.03789031098, 27.9273965252, -3.31782032062, -17.3516228159, -6.5536382684, -0.111783773175,
        5.83675007557, 52.2404847413, -0.77882388453,
      ],
      intercept: -9025.09381796,
      errors: [213124.294975, 327304.242547],
      r2: [0.98025769469, 0.966005431209],
    },
    root: ["40k_split", 282.125],
    limited: [
      { maxDepth: 3, errors: [179091.271868, 334632.258199] },
      { maxDepth: 5, errors: [21807.2250262, 185666.814637] },
    ],
    unlimited: [19794.5994857, 181605.023386],
  },
  {
    name: "the first three splits and age",
    columns: [...SPLITS.slice(0, 3), "age"],
    line: {
      coef: [-69.8473863095, -90.4799882573, 231.259202413, -15.0910597118],
      intercept: -8213.6683236,
      errors: [1769225.06871, 1701637.03519],
      r2: [0.836111685562, 0.823264077482],
    },
    root: ["15k_split", 96.5917],
    limited: [
      { maxDepth: 3, errors: [1736057.09374, 1811180.68023] },
      { maxDepth: 5, errors: [1519346.89282, 1658096.67518] },
    ],
    unlimited: [2341873.35487, 2665258.78289],
  },
];

const bytes = (year) => dataBytes(`${year}_la_marathon.csv.gz`);
const read = (year) => readCsv(bytes(year), { onInvalid: "missing" });

let cached: object | undefined;
function races() {
  if (cached) return cached;
  const runners = read(2016).dropMissing(SPLITS);
  const part = (isWanted) => runners.take(times(runners.rowCount).filter(isWanted));
  cached = {
    train: part((row) => row % 10 < 7),
    tests: [part((row) => row % 10 >= 7), read(2017).dropMissing(SPLITS)],
  };
  return cached;
}

function trained(model, columns) {
  const { train } = races();
  return model.fit(train.select(columns), train.column(TARGET));
}

function expectErrors(model, expected, tolerance) {
  const errors = races().tests.map((table) => meanSquaredError(table.column(TARGET), model.predict(table)));
  expectClose(errors, expected, tolerance);
}

dataTest("the malformed times of 2016 are an error by default", () => {
  expectError(() => readCsv(bytes(2016)).describe(), "INVALID_CELL", '"5k_split"', '"-24:0-33"', "onInvalid");
});

dataTest("2016 goes from bytes to 10,371 complete rows, with the malformed times listed", () => {
  const table = read(2016);
  expect(table.rowCount).toBe(11_499);
  expect(table.invalidCells.map(({ column, cell }) => `${column} ${cell}`)).toEqual([
    ...["-24:0-33", "-45:0-30", "-40:0-6", "-44:0-43"].map((cell) => `5k_split ${cell}`),
    ...["-37:0-9", "-37:0-4", "-32:0-31", "-32:0-32"].map((cell) => `10k_split ${cell}`),
    "clock_time 4603",
  ]);
  const missingCounts = table
    .select(SPLITS)
    .describe()
    .map(({ missing }) => missing);
  expect(missingCounts).toEqual([821 + 4, 158 + 4, 101, 91, 73, 140, 95, 161]);
  expect(table.dropMissing(SPLITS).rowCount).toBe(10_371);
});

dataTest("2017 needs no option", () => {
  expect(readCsv(bytes(2017)).dropMissing(SPLITS).rowCount).toBe(10_391);
});

describe.each(CASES)("a runner's place from $name", ({ columns, line, root, limited, unlimited }) => {
  dataTest("the line is scikit-learn's", () => {
    const model = trained(new LinearRegression(), columns);
    expectClose([...model.coef, model.intercept], [...line.coef, line.intercept], 1e-6);
    expectErrors(model, line.errors, 1e-6);
    expectClose(
      races().tests.map((table) => model.score(table, table.column(TARGET))),
      line.r2,
      1e-6,
    );
  });

  // scikit-learn rounds the times to float32 and breaks ties in its own way.
  dataTest("depth-limited trees have its root and, within 0.5%, its errors", () => {
    for (const { maxDepth, errors } of limited) {
      const model = trained(new DecisionTreeRegressor({ maxDepth, minSamplesSplit: 5 }), columns);
      expect(model.getNLeaves()).toBe(2 ** maxDepth);
      expect(columns[model.tree.feature[0]]).toBe(root[0]);
      expectClose(model.tree.threshold[0], root[1], 1e-6);
      expectErrors(model, errors, 0.005);
    }
  });

  dataTest("an unlimited tree has its errors within 10%", () => {
    expectErrors(trained(new DecisionTreeRegressor(), columns), unlimited, 0.1);
  });
});
