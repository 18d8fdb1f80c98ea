import { readFileSync } from "node:fs";
import {
  LinearRegression,
  LogisticRegression,
  loadModel,
  Pipeline,
  SMOTE,
  StandardScaler,
  saveModel,
} from "coppice";
import { loadTitanic } from "coppice/datasets";
import { describe, expect, test } from "vitest";
import { expectClose } from "../support/expect.js";
import { seeded, times } from "../support/random.js";
import { dot, normalRows, passengers, sparseRows } from "./support.js";

const EXPECTED = JSON.parse(readFileSync("test/fixtures/intervals.json", "utf8"));
const { table, X, sampleWeight: counts } = passengers();
const [siblings, survived, ticketClass] = ["SibSp", "Survived", "Pclass"].map((name) => table.numbers(name));
const fractions = siblings.map((count) => 1 / (1 + count));
const line = (options?) => new LinearRegression(options);
const logistic = (options?) => new LogisticRegression({ penalty: null, ...options });
const errorsOf = (model) => model.coefficients.map(({ standardError }) => standardError);
const withoutError = (model) =>
  model.coefficients.filter(({ standardError }) => standardError === null).map(({ name }) => name);

function withMissing() {
  const { X: all, y } = loadTitanic();
  const ports = all.texts("Embarked").map((port, row) => (row % 20 === 0 ? null : port));
  return logistic({ missing: "impute" }).fit(all.withColumn("Embarked", ports).select(X.names), y);
}

/** Classes drawn from a true model in which class k's score is k times the row's. */
function drawClasses(rows, coef, classCount, random) {
  return rows.map((row) => {
    const odds = times(classCount, (k) => Math.exp(k * dot(coef, row)));
    let left = random.next() * odds.reduce((a, b) => a + b);
    return odds.findIndex((each) => {
      left -= each;
      return left < 0;
    });
  });
}

test.each(
  Object.entries({
    line: () => line().fit(X, siblings),
    lineOfFewRows: () => line().fit(X.take(times(14, (row) => row)), siblings.slice(0, 14)),
    lineThroughOrigin: () => line({ fitIntercept: false }).fit(X, siblings),
    lineWithCounts: () => line().fit(X, siblings, { sampleWeight: counts }),
    lineWithFractions: () => line().fit(X, siblings, { sampleWeight: fractions }),
    logistic: () => logistic().fit(X, survived),
    logisticWithMissing: withMissing,
    logisticWithCounts: () => logistic().fit(X, survived, { sampleWeight: counts }),
    logisticWithFractions: () => logistic().fit(X, survived, { sampleWeight: fractions }),
    penalised: () => new LogisticRegression({ C: 0.5 }).fit(X, survived),
    threeClasses: () => logistic().fit(X, ticketClass),
    threeClassesWithFractions: () => logistic().fit(X, ticketClass, { sampleWeight: counts.map(() => 0.3) }),
  }),
)("errors, intervals and p-values are statsmodels', also once saved: %s", (name, fitted) => {
  const { coefficients } = fitted();
  for (const [field, expected] of Object.entries(EXPECTED[name])) {
    const ratios = coefficients.map((each, at) => each[field] / expected[at]);
    // A p-value of 1e-40 magnifies the error's last digits.
    expectClose(
      ratios,
      times(expected.length, () => 1),
      field === "pValue" ? 1e-4 : 1e-5,
    );
  }
  expect(loadModel(saveModel(fitted())).coefficients).toEqual(coefficients);
});

test("with one degree of freedom, the interval and the p-value are Cauchy's", () => {
  const [{ coef, standardError, upper, pValue }] = line().fit([[0], [1], [2]], [0, 1.001, 2]).coefficients;
  expectClose(standardError / 0.001, 1 / Math.sqrt(3));
  expectClose((upper - coef) / standardError, Math.tan(0.475 * Math.PI));
  expectClose(pValue / Math.atan(standardError / coef), 2 / Math.PI);
});

test.each([2, 3])(
  "95% intervals of the default model of %i classes hold the truth that often",
  (classCount) => {
    const [random, truth] = [seeded(classCount), [0.6, -0.3, 0, 0.2]];
    const hits = times(120, (seed) => {
      const rows = normalRows(300, 4, seed);
      const model = new LogisticRegression().fit(rows, drawClasses(rows, truth, classCount, random));
      // The last class's score is one step above the first's of two, and above the average of three.
      return model.coefficients.slice(-4).map(({ lower, upper }, j) => lower < truth[j] && truth[j] < upper);
    }).flat();
    expectClose(hits.filter(Boolean).length / hits.length, 0.95, 0.03);
  },
);

test("the effect per standard deviation is the coefficient of the standardised column", () => {
  const scaled = logistic().fit(new StandardScaler().fitTransform(X), survived).coefficients;
  logistic()
    .fit(X, survived)
    .coefficients.forEach(({ name, feature, perStandardDeviation }, at) => {
      if (name === feature) expectClose(perStandardDeviation, scaled[at].coef);
      else expect(perStandardDeviation).toBeNull();
    });
});

test("errors follow a column's unit, and not its offset", () => {
  const moved = X.withColumn(
    "Age",
    X.numbers("Age").map((age) => 1.7e12 + age * 3e10),
  );
  const [plain, found] = [X, moved].map((each) => errorsOf(line().fit(each, siblings)));
  expectClose(found.with(2, found[2] * 3e10), plain, 1e-10);
});

describe("errors that are left until they are read", () => {
  const rows = sparseRows(900, 40).map((row) => row.slice(0, -1));
  const y = drawClasses(rows, [0.2, -0.2], 2, seeded(1));

  test("are those of the rows as they were in fit", () => {
    const data = Float64Array.from(rows.flat());
    const model = new LogisticRegression().fit({ data, shape: [900, 39] }, y);
    data.fill(7);
    // An offset keeps a fit from skipping zeros, so this one has its Hessian already.
    const dense = new LogisticRegression().fit(
      rows.map((row) => row.map((cell) => cell + 50)),
      y,
    );
    expect(withoutError(model)).toEqual([]);
    expectClose(errorsOf(model), errorsOf(dense), 1e-6);
  });

  test("are the same from fitAsync, and a file has them without the rows", async () => {
    const bytes = saveModel(new LogisticRegression().fit(rows, y));
    expect(saveModel(await new LogisticRegression().fitAsync(rows, y))).toEqual(bytes);
    expect(bytes.length).toBeLessThan(39 * 250);
  });
});

describe("there are no errors where they would mislead", () => {
  const names = logistic().fit(X, survived).coefNames;

  test("after a sampler, however its rows arrive", async () => {
    const grown = new SMOTE().fitResample(X, survived);
    const pipeline = new Pipeline({ smote: new SMOTE(), scale: new StandardScaler(), model: logistic() });
    for (const model of [
      logistic().fit(grown.X, grown.y).withPrior(0.4),
      await logistic().fitAsync(grown.X.select(X.names), grown.y),
      pipeline.fit(X, survived).namedSteps.model,
      (await pipeline.fitAsync(X, survived)).namedSteps.model,
    ]) {
      expect(withoutError(model)).toEqual(names);
      expect(model.coefficients[2]).toMatchObject({ lower: null, upper: null, pValue: null });
    }
    expect(withoutError(pipeline.clone({ smote: null }).fit(X, survived).namedSteps.model)).toEqual([]);
  });

  test("under class weights, unless they change nothing", () => {
    expect(withoutError(logistic({ classWeight: "balanced" }).fit(X, survived))).toEqual(names);
    expect(withoutError(logistic({ classWeight: { 0: 1, 1: 1 } }).fit(X, survived))).toEqual([]);
  });

  test("for rows in groups", () => {
    const pipeline = new Pipeline({ model: logistic() }).fit(X, survived, { groups: table.texts("Ticket") });
    expect(withoutError(pipeline.namedSteps.model)).toEqual(names);
  });

  test.each([line(), logistic(), new LogisticRegression()])(
    "for collinear and constant columns alone",
    (model) => {
      const more = X.withColumn(
        "Months",
        X.numbers("Age").map((age) => 12 * age),
      ).withColumn(
        "One",
        counts.map(() => 1),
      );
      const [before, after] = [X, more].map((each) => model.clone().fit(each, survived));
      expect(withoutError(after)).toEqual(["Age", "Months", "One"]);
      expectClose(errorsOf(after).slice(3, 7), errorsOf(before).slice(3), 1e-4);
    },
  );

  test("for a category or a flag whose rows share a class", () => {
    const isLucky = Array.from(survived, (each, row) => each === 1 && row % 4 === 0);
    const ports = X.texts("Embarked").map((port, row) => (isLucky[row] ? "Z" : port));
    const lacking = (rows) => withoutError(new LogisticRegression().fit(rows, survived));
    expect(lacking(X.withColumn("Embarked", ports))).toEqual(["Embarked=Z"]);
    expect(lacking(X.withColumn("Lucky", isLucky))).toEqual(["Lucky"]);
    expect(
      lacking(
        X.withColumn(
          "Unlucky",
          isLucky.map((each) => Number(!each)),
        ),
      ),
    ).toEqual(["Unlucky"]);
  });

  test("where the columns separate a class from the rest", () => {
    const rows = normalRows(400, 2);
    const two = rows.map(([a, b]) => Number(a + b > 1));
    const three = rows.map(([a], row) => (a > 1 ? 2 : row % 2));
    expect(withoutError(new LogisticRegression({ C: 100 }).fit(rows, two))).toHaveLength(2);
    expect(withoutError(new LogisticRegression({ C: 100 }).fit(rows, three))).toHaveLength(6);
  });

  test("where the penalty outweighs the rows, as on a column of tiny numbers", () => {
    const tiny = X.withColumn(
      "Age",
      X.numbers("Age").map((age) => age / 1e4),
    );
    expect(withoutError(new LogisticRegression().fit(tiny, survived))).toEqual(["Age"]);
    expect(withoutError(new LogisticRegression({ standardize: true }).fit(tiny, survived))).toEqual([]);
  });

  test("for a line with no residuals", () => {
    expect(errorsOf(line().fit([[1], [2]], [3, 7]))).toEqual([null]);
    expect(
      errorsOf(
        line().fit(
          [
            [1, 5],
            [2, 3],
            [3, 8],
            [4, 1],
          ],
          [3, 5, 7, 9],
        ),
      ),
    ).toEqual([null, null]);
  });

  test("in a file of format 1", () => {
    const model = loadModel(readFileSync("test/fixtures/models/format-1/LinearRegression.coppice"));
    for (const each of model.coefficients)
      expect(each).toMatchObject({ standardError: null, pValue: null, perStandardDeviation: null });
  });
});
