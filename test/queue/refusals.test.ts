// Tasks that no executor would send. test/fuzz/tasks.test.ts has many more, without Redis.

import { RandomForestRegressor } from "coppice";
import { expect, test } from "vitest";
import { packFields } from "../../addons/queue/caller/call";
import { expectRejection } from "../support/expect";
import { cluster, digest, LONG } from "./support";

const dataset = {
  columns: [{ codes: Uint8Array.of(0, 1), values: Float64Array.of(3, 4) }],
  categoryCounts: [0],
  directions: [0],
  targets: Float64Array.of(1, 2),
  weights: Float64Array.of(1, 1),
  classCount: 0,
  keepRates: null,
  byTarget: false,
};

test("a worker refuses a job that it does not serve, and input that would misdirect a kernel, and goes on", async () => {
  const queue = await cluster();
  const told = [];
  await queue.worker({ onError: ({ code }) => told.push(code) });
  const executor = queue.executor();
  const send = (job, input) =>
    executor.withCall("tables", {}, (call) =>
      call.send({ job, input: packFields(input), count: 1, task: () => 0, take() {} }),
    );
  const forest = new RandomForestRegressor({ nEstimators: 2, maxDepth: 3 });
  const withColumn = (changes) => ({
    dataset: { ...dataset, columns: [{ ...dataset.columns[0], ...changes }] },
  });
  const badValues = [[4, 3], [3, Infinity], [-Infinity, 3], [Number.NaN], [3, Number.NaN]];
  const refusals = [
    ["call", { model: forest, method: "toJSON", args: [] }, "the name of its job"],
    ["survey", { forest, paths: ["package.json"], reading: { target: "y" } }, "the name of its job"],
    ["grow", withColumn({ codes: Uint8Array.of(0, 200) }), '"codes" of a column'],
    ...badValues.map((each) => [
      "grow",
      withColumn({ values: Float64Array.from(each) }),
      '"values" of a column',
    ]),
    ["grow", { dataset: { ...dataset, weights: Float64Array.of(1) } }, '"weights" of its dataset'],
    ["grow", { dataset, settings: { criterion: 0 } }, '"criterion" of its settings'],
    ["candidates", { problem: {} }, "its problem"],
  ];
  for (const [job, input, part] of refusals) await expectRejection(send(job, input), "INVALID_INPUT", part);
  expect(told).toEqual(refusals.map(() => "INVALID_INPUT"));
  const fitted = await forest.clone().fitAsync(LONG.X, LONG.y, { executor });
  expect(digest(fitted)).toBe(digest(forest.fit(LONG.X, LONG.y)));
});
