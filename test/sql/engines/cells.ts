import {
  DateFeatures,
  DecisionTreeRegressor,
  LinearRegression,
  LogisticRegression,
  Pipeline,
  SegmentedClassifier,
  TreeBinner,
} from "coppice";
import { readCsv } from "coppice/csv";
import { expect, test } from "vitest";
import { seeded, times } from "../../support/random";
import { column, dialect, expectSameScores, score } from "./support";

/** The float that is `steps` further from 0. */
function neighbour(value, steps) {
  const bits = new BigInt64Array(Float64Array.of(value).buffer);
  bits[0] += BigInt(steps);
  return new Float64Array(bits.buffer)[0];
}

/** A tree that tells all of `cells` apart. */
function memorise(cells, options?) {
  return new DecisionTreeRegressor(options).fit(column("x", cells), times(cells.length));
}

const withNeighbours = (values) =>
  values.flatMap((value) => [-1, 0, 1].map((steps) => neighbour(value, steps)));

export function testCells() {
  test("thresholds part neighbouring floats of every size", () => {
    const random = seeded(1);
    const values = times(
      600,
      (i) => random.normal() * 10 ** (i % 2 ? random.below(8) - 4 : random.below(620) - 315),
    );
    const cells = withNeighbours([
      ...values,
      2 ** 53,
      1e18,
      1e21,
      1e22,
      1e-7,
      1e-323,
      neighbour(Number.MAX_VALUE, -1),
    ]);
    return expectSameScores(memorise(cells), column("x", cells));
  });

  test("a float32 is compared as the float64 that it equals", () => {
    const cells = times(40, (i) => (i + 1) / 10);
    const stored = cells.map(Math.fround);
    return expectSameScores(memorise([...withNeighbours(stored), ...cells]), column("x", stored), {
      kinds: { x: "float" },
    });
  });

  test("an integer is compared as its nearest float64", () => {
    const cells = [-7n, 0n, 3n, 2n ** 24n + 1n, 2n ** 53n + 1n, 2n ** 53n + 3n, 2n ** 62n + 1n];
    const model = memorise([0, ...withNeighbours(cells.filter(Boolean).map(Number))]);
    return expectSameScores(model, column("x", cells), { kinds: { x: "integer" } });
  });

  test("a decimal is compared as its nearest float64", () => {
    const random = seeded(2);
    const cells = times(200, () => (1e4 * random.next()).toFixed(random.pick([1, 2, 6])));
    return expectSameScores(memorise(withNeighbours(cells.map(Number))), column("x", cells), {
      kinds: { x: "decimal" },
    });
  });

  test.for(["double", "float"])(
    "NULL and NaN in a %s column take the route of missing values",
    async (kind) => {
      const rows = column("x", [1, null, Number.NaN, 9]);
      for (const y of [
        [0, 0, 5],
        [0, 5, 5],
        [0, 9, 0],
      ]) {
        await expectSameScores(new DecisionTreeRegressor().fit(column("x", [1, null, 9]), y), rows, {
          kinds: { x: kind },
        });
      }
    },
  );

  test("the numbers and texts that training took as missing are missing", () => {
    const table = readCsv("x,t,y\n1,a,1\n-999,b,20\n5,none,300\n7,a,4\n-999,none,500\n2,b,6", {
      missing: ["-999", "none"],
    });
    const rows = [1, -999, -998].flatMap((x) => ["a", "none", " none ", "None"].map((t) => ({ x, t })));
    return expectSameScores(new DecisionTreeRegressor().fit(table.drop("y"), table.column("y")), rows);
  });

  test("a date or a boolean that training took as missing is missing", async () => {
    const fitOn = (cells, options) =>
      new DecisionTreeRegressor().fit(readCsv(["x", ...cells].join("\n"), options), [1, 2, 30]);
    const days = ["2020-01-01", "1970-01-01", "1900-01-01"];
    const dates = column(
      "x",
      days.map((day) => new Date(day)),
    );
    for (const x of ["date", "timestamp"])
      await expectSameScores(fitOn(days, { missing: ["1900-01-01", "0"] }), dates, { kinds: { x } });
    const words = ["true", "false", "-"];
    await expectSameScores(
      fitOn(words, { onInvalid: "missing", types: { x: "boolean" } }),
      column("x", words),
    );
  });

  test("booleans that are categories may be stored as booleans or numbers", async () => {
    const model = memorise([true, false, null], { categorical: ["x"] });
    await expectSameScores(model, column("x", [true, false, null]));
    for (const x of ["integer", "double"])
      await expectSameScores(model, column("x", [1, 0, 2, null]), { kinds: { x } });
  });

  test("booleans may be stored as booleans, numbers or words", async () => {
    const model = memorise([true, false, null]);
    await expectSameScores(model, column("x", [true, false, null]));
    await expectSameScores(model, column("x", [1, 0, null]), { kinds: { x: "integer" } });
    await expectSameScores(model, column("x", [1, 0, Number.NaN]));
    await expectSameScores(model, column("x", ["TRUE", " false", "1", "NA", ""]));
  });

  test.for(["timestamp", "zoned"])("a %s is compared to the millisecond, in UTC", (kind) => {
    const instants = [-86_400_001, -1, 0, 1_711_846_799_999, 4_102_444_800_000].flatMap((time) => [
      time - 1,
      time,
      time + 1,
    ]);
    const stored = instants.flatMap((time) => [time, time + 0.75]);
    const given = column(
      "x",
      stored.map((time) => new Date(Math.floor(time))),
    );
    const model = memorise(instants.map((time) => new Date(time)));
    return expectSameScores(model, column("x", stored), { kinds: { x: kind }, given });
  });

  test("a date is its midnight in UTC", () => {
    const days = [-400, 0, 19_800].map((day) => 86_400_000 * day);
    const model = memorise(days.flatMap((time) => [time - 1, time, time + 1].map((each) => new Date(each))));
    return expectSameScores(model, column("x", [...days.map((time) => new Date(time)), null]), {
      kinds: { x: "date" },
    });
  });

  test("the parts of dates are those of DateFeatures", () => {
    const random = seeded(3);
    const edges = ["2024-02-29", "2000-12-31T23:59:59.999Z", "1900-03-01", "1969-12-31T23:00Z"].map(
      (text) => new Date(text),
    );
    const rows = column("x", [
      ...edges,
      null,
      ...times(200, () => new Date(Math.round(4e12 * (random.next() - 0.4)))),
    ]);
    const dates = new DateFeatures({ parts: ["year", "month", "day", "weekday", "dayOfYear", "timeOfDay"] });
    const model = new Pipeline({ dates, line: new LinearRegression({ missing: "impute" }) });
    return expectSameScores(model.fit(rows, times(rows.length, random.normal)), rows, {
      kinds: { x: "zoned" },
    });
  });

  test("dates may be categories", () => {
    const days = ["2024-01-01", "2024-06-01", "2024-07-01"].map((text) => new Date(text));
    const model = memorise([...days, null], { categorical: ["x"] });
    return expectSameScores(model, column("x", [...days, new Date(0), null]), { kinds: { x: "date" } });
  });

  test("a value on a cut is in the bin below it", async () => {
    const binner = new TreeBinner({ nBins: 4 }).fit(
      column(
        "x",
        times(40, (i) => i / 7),
      ),
      times(40),
    );
    const rows = column("x", withNeighbours([...binner.cuts]));
    expect((await score(binner, rows)).prediction).toEqual([0, 0, 1, 1, 1, 2, 2, 2, 3]);
  });

  test("a row that predict refuses stops the query, with the cause", async () => {
    const strict = new LinearRegression().fit(column("it's", [1, 2, 3]), [2, 4, 7]);
    await expectSameScores(strict, column("it's", [1, 5]));
    await expect(score(strict, column("it's", [1, null]))).rejects.toThrow(/it'+s" has a missing value/);
    await expect(score(strict, column("it's", [1, 1.7e308]))).rejects.toThrow(/overflow/);
    await expect(score(memorise([1, 2]), column("x", [1, Number.NEGATIVE_INFINITY]))).rejects.toThrow(
      '"x" is infinite',
    );
    await expect(score(memorise([1, 2]), column("x", ["1", "12 kg"]))).rejects.toThrow(/not a number|12 kg/);
    await expect(score(memorise([true, false]), column("x", [1, 2]))).rejects.toThrow("not a boolean");
    await expect(score(memorise([new Date(0), new Date(1)]), column("x", [20240131]))).rejects.toThrow(
      /not a date|isfinite|epoch|TIMESTAMP/,
    );
  });

  test("a segment's model refuses no row of another segment", () => {
    const X = times(60, (row) => ({ side: Number(row < 30), x: row % 5 }));
    const model = new SegmentedClassifier({
      by: "side",
      nBins: 2,
      estimator: new LogisticRegression(),
      cv: null,
    });
    model.fit(
      X,
      X.map(({ side, x }) => side === 1 && x > 1),
    );
    return expectSameScores(model, [...X, { side: 0, x: null }]);
  });

  test.runIf(dialect === "sqlite")(
    "the text of an imported file is read as numbers, dates and missing values",
    async () => {
      await expectSameScores(
        memorise([-1, 0, 2.5, 1000, null]),
        column("x", ["-1", "0", " 2.5", "1e3", "", "NA", " "]),
      );
      const texts = [
        "2024-01-31",
        "2024-01-31 10:00",
        "2024-01-31T10:00+02:00",
        "2024-01-31T10:00:00.5Z",
        "",
      ];
      await expectSameScores(memorise(texts), column("x", texts));
    },
  );
}
