import fc from "fast-check";
import { expect, test } from "vitest";
import { TaskRanges } from "../../bindings/runtime/task-ranges.js";

const WORKERS = [{}, {}, {}, {}];

test("every task is dealt once, in whatever order the workers ask", () => {
  const property = fc.property(fc.array(fc.constantFrom(...WORKERS), { maxLength: 60 }), (askers) => {
    const ranges = new TaskRanges(askers.length);
    const dealt = askers.map((worker) => ranges.nextFor(worker));
    expect(dealt.sort((a, b) => a - b)).toEqual(askers.map((_, i) => i));
  });
  fc.assert(property, { seed: 1 });
});

test("two workers of one speed each get one run of consecutive tasks", () => {
  const ranges = new TaskRanges(8);
  const dealt = [[], []];
  for (let turn = 0; turn < 8; turn++) dealt[turn % 2].push(ranges.nextFor(WORKERS[turn % 2]));
  expect(dealt).toEqual([
    [0, 1, 2, 3],
    [4, 5, 6, 7],
  ]);
});
