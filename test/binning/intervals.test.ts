import { loadModel, saveModel, TreeBinner } from "coppice";
import { expect, test } from "vitest";
import { expectClose } from "../support/expect.js";
import { seeded, times } from "../support/random.js";
import { learn } from "./support.js";

const intervals = (binner) => binner.bins.flatMap(({ meanLower, meanUpper }) => [meanLower, meanUpper]);

test("a share has Wilson's interval, also at 0 and 1, and a table of counts has that of its rows", () => {
  const binner = learn({ cuts: [1, 2] }, [1, 2, 2, 3], [0, 0, 1, 1], [20, 182, 81, 29]);
  // The roots of (share - p)² = z² p (1 - p) / n.
  const roots = ([share, n]) => {
    const k = 1.959963984540054 ** 2 / n;
    const b = 2 * share + k;
    return [-1, 1].map((sign) => (b + sign * Math.sqrt(b * b - 4 * (1 + k) * share ** 2)) / (2 + 2 * k));
  };
  expectClose(
    intervals(binner),
    [
      [0, 20],
      [81 / 263, 263],
      [1, 29],
    ].flatMap(roots),
    1e-9,
  );
});

test("a mean has Student's interval at any scale, and a single row has none", () => {
  // With 4 degrees of freedom t is 2.7764451052, and these five numbers have a variance of 2.5.
  const half = 2.7764451052 * Math.sqrt(2.5 / 5);
  for (const scale of [1, 1e-300, 1e98]) {
    const y = [1, 2, 3, 4, 5, 9].map((value) => value * scale);
    const fitted = learn({ cuts: [0], task: "regression" }, [0, 0, 0, 0, 0, 1], y);
    const [lower, upper, ...single] = intervals(loadModel(saveModel(fitted), TreeBinner));
    expectClose([lower / scale, upper / scale], [3 - half, 3 + half], 1e-9);
    expect(single).toEqual([null, null]);
  }
});

test("about 95% of the intervals of given bins hold the true mean", () => {
  const random = seeded(1);
  const x = times(20_000, (row) => row % 500);
  for (const y of [x.map(() => random.next() < 0.3), x.map(() => 0.3 + random.normal())]) {
    const { bins } = learn({ cuts: times(499) }, x, y);
    const held = bins.filter(({ meanLower, meanUpper }) => meanLower <= 0.3 && 0.3 <= meanUpper).length;
    expect(Math.abs(held / 500 - 0.95)).toBeLessThan(0.03);
  }
});
