import { loadModel, saveModel, TreeBinner } from "coppice";
import { loadTitanic } from "coppice/datasets";
import { describe, expect, test } from "vitest";
import { expectClose, expectError } from "../support/expect.js";
import { seeded, times } from "../support/random.js";
import { AS_A_TREE, field, learn, STEPS } from "./support.js";

describe("weight of evidence", () => {
  // Of Titanic's 342 survivors 233 were women, and of its 549 dead 81.
  const { X, y } = loadTitanic();
  const [men, women] = [Math.log(109 / 342 / (468 / 549)), Math.log(233 / 342 / (81 / 549))];

  test("is the log ratio of a bin's shares of the two classes", () => {
    const binner = learn({}, X.column("Sex"), y);
    expectClose(field(binner, "woe"), [men, women]);
    expectClose(binner.informationValue, (109 / 342 - 468 / 549) * men + (233 / 342 - 81 / 549) * women);
    expectClose(binner.transform(["female", null], { output: "woe" }), [women, 0]);
  });

  test("posLabel chooses the class that means and evidence speak of", () => {
    const binner = learn(
      { posLabel: "died" },
      X.column("Sex"),
      y.map((lived) => (lived ? "lived" : "died")),
    );
    expect(binner.bins[1]).toMatchObject({ label: "male", mean: 468 / 577 });
    expectClose(binner.bins[1].shares, [468 / 577, 109 / 577]);
    expectClose(field(binner, "woe"), [-women, -men]);
  });

  test("a bin without positives counts against them, finitely, however rare they are", () => {
    const x = times(1000, (row) => Number(row >= 3));
    const [first] = field(
      learn(
        AS_A_TREE,
        x,
        times(1000, (row) => Number(row > 997)),
      ),
      "woe",
    );
    expectClose(first, Math.log(0.001 / (3 / 998 + 0.001)));
  });

  test("is the same for a table of counts as for its rows, and for equal weights that are no counts", () => {
    const [x, y, counts] = [
      [1, 2, 2, 3, 3, 4],
      [0, 0, 1, 0, 1, 1],
      [70, 400, 9, 300, 80, 3],
    ];
    const repeat = (values) => values.flatMap((value, row) => times(counts[row], () => value));
    const rows = learn({}, repeat(x), repeat(y));
    const shares = repeat(x).map(() => 1 / 862);
    for (const binner of [learn({}, x, y, counts), learn({}, repeat(x), repeat(y), shares)]) {
      expectClose(field(binner, "woe"), field(rows, "woe"));
      expectClose(binner.informationValue, rows.informationValue);
    }
  });

  test.each(["greedy", "optimal"])(
    "follows the trend of %s bins, also where a small one has one class",
    (method) => {
      let pureBins = 0;
      for (const seed of times(40)) {
        const random = seeded(seed);
        const x = times(600, random.normal);
        const y = x.map((value) => random.next() < 1 / (1 + Math.exp((seed % 5) - 2 - value)));
        const sign = seed % 2 ? 1 : -1;
        const monotonic = [sign > 0 ? "increasing" : "decreasing", "auto"][Number(seed % 3 === 0)];
        const fitted = learn(
          { method, monotonic, nBins: 12, minBinShare: 0 },
          x.map((value) => sign * value),
          y,
        );
        const { bins } = loadModel(saveModel(fitted), TreeBinner);
        const woes = bins.map(({ woe }) => sign * woe);
        expect(woes).toEqual(woes.toSorted((a, b) => a - b));
        pureBins += bins.filter(({ mean }) => mean === 0 || mean === 1).length;
      }
      expect(pureBins).toBeGreaterThan(20);
    },
  );

  test("is absent for other targets", () => {
    const binner = learn({}, ...STEPS);
    expect([binner.informationValue, binner.bins[0].woe]).toEqual([null, null]);
    expectError(() => binner.transform([1], { output: "woe" }), "INVALID_OPTION", "two classes");
  });
});
