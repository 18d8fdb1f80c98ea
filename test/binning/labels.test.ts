import { expect, test } from "vitest";
import { times } from "../support/random.js";
import { field, learn } from "./support.js";

test("labels are short where they can be, and long where they must be to differ", () => {
  const labels = (x) =>
    field(
      learn(
        {},
        x,
        times(x.length, (i) => 2 ** i),
      ),
      "label",
    );
  expect(labels([0.1, 0.2, 2 / 3])).toEqual(["<= 0.15", "(0.15, 0.433333]", "> 0.433333"]);
  expect(labels([1.0000001, 1.0000003, 1.0000005])[1]).toBe("(1.0000002, 1.0000004]");
  expect(labels([0, 1_000_000, 1_000_001, 9_000_000])[1]).toBe("(500000, 1000000.5]");
  expect(labels([new Date("2020-01-01"), new Date("2020-01-03")])).toEqual(["<= 2020-01-02", "> 2020-01-02"]);
  expect(labels([false, true])).toEqual(["false", "true"]);
  expect(labels(["(missing)", "a, b", null])).toEqual(['"(missing)"', '"a, b"', "(missing)"]);
});
