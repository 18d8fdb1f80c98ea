// bench:hard-use is too slow for CI, so its calls are checked here, on a small table.

import { readFileSync } from "node:fs";
import { readParquet } from "coppice/parquet";
import { expect, test } from "vitest";
import { callsOn } from "../../bench/every-call";
import { parquetFile } from "../../bench/parquet-file";
import { EXPORTS, METHODS } from "../contract/exports";

const CALLS = callsOn({ rows: 60, columns: 4, classes: 2 });

/** These take no table, or are timed through their maker. The benchmark's section `queue` has the last two. */
const LEFT_OUT =
  /^(CoppiceError|LIMITS|setWasmModule|loadTitanic|loadBreastCancer|Imported.*|queueExecutor|startWorker)$/;
/** These take no table, or give what `describe`, `toRecords` or `saveModel` gives in another form. */
const METHODS_LEFT_OUT = ["getDepth", "getNLeaves", "withPrior", "toString", "toJSON"];

test("the benchmark has a call of every export and public method", () => {
  const titles = Object.keys(CALLS).map((title) => title.split(",")[0]);
  expect(Object.keys(EXPORTS).filter((name) => !titles.includes(name) && !LEFT_OUT.test(name))).toEqual([]);
  const source = readFileSync("bench/every-call.ts", "utf8");
  expect(METHODS.filter((name) => !source.includes(`.${name}(`)).sort()).toEqual(METHODS_LEFT_OUT.toSorted());
});

test("each of its calls gives a result", async () => {
  for (const [title, { prepare }] of Object.entries(CALLS)) expect(await prepare()(), title).toBeDefined();
});

test("its Parquet file holds the numbers that it was given", async () => {
  const columns = { a: Float64Array.of(1.5, -2), b: Float64Array.of(9, 0, 1e300).subarray(1) };
  expect((await readParquet(parquetFile(columns))).toRecords()).toEqual([
    { a: 1.5, b: 0 },
    { a: -2, b: 1e300 },
  ]);
});
