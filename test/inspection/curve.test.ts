import { bestSplits, DecisionTreeClassifier, exportText, impurityCurve, splitImpurity } from "coppice";
import { expect, test } from "vitest";
import { expectClose, expectError } from "../support/expect";
import { lossOf, weightOf } from "../support/oracle";
import { randomTable } from "../support/tables";

test.each([
  ["gini", 4],
  ["entropy", 4],
  ["squared_error", 0],
])(
  "every point of the %s curve is the plain sum, with missing values on their better side",
  (criterion, classCount) => {
    const table = randomTable(1, { rowCount: 80, columns: ["withMissing"], classCount, weights: "counts" });
    const rows = table.rows.filter(({ w }) => w > 0);
    const x = table.X.flat();
    const options = { criterion, sampleWeight: table.w };
    const { thresholds, impurities } = impurityCurve(x, table.y, options);
    const impurityWith = (threshold, gapsGoLeft) => {
      const goesLeft = ({ x: [cell] }) => (cell === null ? gapsGoLeft : cell <= threshold);
      const sides = [rows.filter(goesLeft), rows.filter((row) => !goesLeft(row))];
      return (lossOf(sides[0], criterion) + lossOf(sides[1], criterion)) / weightOf(rows);
    };
    const expected = thresholds.map((threshold) =>
      Math.min(impurityWith(threshold, true), impurityWith(threshold, false)),
    );
    expect(thresholds).toHaveLength(rows.filter(({ x: [cell] }) => cell !== null).length - 1);
    expectClose(impurities, expected);
    expectClose(
      thresholds.map((threshold) => splitImpurity(x, table.y, threshold, options)),
      expected,
    );
  },
);

test("a constant column has no curve, and text has no thresholds", () => {
  expect(impurityCurve([1, 1], [0, 1])).toMatchObject({ best: null, baseline: 0.5 });
  expectError(() => impurityCurve(["a", "b"], [0, 1]), "INVALID_INPUT", "bestSplits");
});

test.each([
  [[false, true], "x is false", "x is true"],
  [[new Date("2020-01-01"), new Date("2020-01-03")], "x <= 2020-01-02", "x > 2020-01-02"],
  [["2020-01-01", "2020-01-02"], "x <= 2020-01-01 12:00", "x > 2020-01-01 12:00"],
  [["41:27", "41:29"], "x <= 41:28", "x > 41:28"],
  [["1:04:56", "1:04:57"], "x <= 1:04:56.5", "x > 1:04:56.5"],
  [[1700000000000, 1700000000001], "x <= 1700000000000.5", "x > 1700000000000.5"],
  [[0.999999999998, 1], "x < 1", "x >= 1"],
  [[1, null], "x is present", "x is missing"],
])("a split of %o reads as its type does", (x, left, right) => {
  const tree = new DecisionTreeClassifier().fit({ x }, [0, 1]);
  const lines = exportText(tree).split("\n");
  expect(lines.slice(1).map((line) => line.slice(3, line.lastIndexOf(":")))).toEqual([left, right]);
  expect(tree.decisionPath({ x }).map(({ conditions }) => conditions[0])).toEqual([left, right]);
  expect(bestSplits({ x }, [0, 1])[0].condition).toBe(left);
});

test("a threshold stays a number: milliseconds for dates, and minutes for durations", () => {
  const X = { day: ["2020-01-01", "2020-01-03"], time: ["41:00", "42:00"] };
  expect(bestSplits(X, [0, 1]).map(({ threshold }) => threshold)).toEqual([Date.UTC(2020, 0, 2), 41.5]);
});
