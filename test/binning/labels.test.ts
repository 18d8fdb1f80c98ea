import { readCsv } from "coppice/csv";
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

test("a bin of categories is named by its commonest, and lists them all in that order", () => {
  const [{ label, categories }] = learn(
    { nBins: 1 },
    [..."abcdefgh"],
    times(8, (i) => i + 0.5),
    [1, 2, 3, 9, 8, 7, 7, 4],
  ).bins;
  expect([label, categories.join("")]).toEqual(["d, e, f, g, h, c and 2 more", "defghcba"]);
});

test("dates and durations are written as their values are, and a label's end is in its bin", () => {
  const firstLabel = (cells, options?) => {
    const x = readCsv(["when", ...cells].join("\n"), options);
    const binner = learn({}, x, [0, 1]);
    const { label } = binner.bins[0];
    expect(Array.from(binner.transform([label.slice(3)]))).toEqual([0]);
    return label;
  };
  expect(firstLabel(["2024-06-20", "2024-06-21"])).toBe("<= 2024-06-20");
  expect(firstLabel(["1960-06-20", "1960-06-23"])).toBe("<= 1960-06-21");
  expect(firstLabel(["2024-06-20 13:44", "2024-06-20 13:47"])).toBe("<= 2024-06-20 13:45");
  expect(firstLabel(["2024-06-20 13:44:01", "2024-06-20 13:44:02"])).toBe("<= 2024-06-20 13:44:01");
  expect(firstLabel(["22:28", "22:29"], { durations: "m:ss" })).toBe("<= 22:28");
  expect(firstLabel(["0:07.4", "0:07.6"])).toBe("<= 0:07.5");
  expect(firstLabel(["9:10", "9:11"], { durations: "h:mm" })).toBe("<= 9:10");
  expect(firstLabel(["3:00:00", "3:00:01"])).toBe("<= 3:00:00");
});
