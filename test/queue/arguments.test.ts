// What test/fuzz/arguments.test.ts does for the other functions. No value that is offered is the address of a server.

import { RandomForestRegressor } from "coppice";
import { queueExecutor, startWorker } from "coppice/queue";
import { expect, onTestFinished, test } from "vitest";
import { attempt, attemptAsync, REFUSED } from "../fuzz/support";
import { VALUES } from "../fuzz/values";
import { cluster, digest } from "./support";

const [X, y] = [
  [[1], [2], [3], [4]],
  [1, 2, 4, 8],
];
const forest = new RandomForestRegressor({ nEstimators: 2 });
const expected = digest(forest.clone().fit(X, y));

/** Node warns of a timer that is too long for it, and fires it at once. */
function collectWarnings() {
  const warnings = new Set();
  const note = ({ name }) => warnings.add(name);
  process.on("warning", note);
  onTestFinished(() => process.off("warning", note));
  return warnings;
}

const spoilt = (usual, names) =>
  VALUES.flatMap((value) => [value, ...names.map((name) => ({ ...usual, [name]: value }))]);

test("any options of queueExecutor give an executor that works, or a CoppiceError", async () => {
  const [queue, warnings] = [await cluster(), collectWarnings()];
  await queue.worker();
  let made = 0;
  for (const options of spoilt({ url: queue.url }, ["url", "timeout"])) {
    const executor = attempt(() => queueExecutor(options));
    if (executor === REFUSED) continue;
    expect(digest(await forest.clone().fitAsync(X, y, { executor })), `${options.timeout}`).toBe(expected);
    await executor.close();
    made++;
  }
  expect(made).toBeGreaterThan(0);
  expect([...warnings]).toEqual([]);
});

test("any options of startWorker give a worker that works, or a CoppiceError", async () => {
  const [queue, warnings] = [await cluster(), collectWarnings()];
  const executor = queue.executor();
  let made = 0;
  for (const options of spoilt({ url: queue.url }, ["url", "threads", "folder", "lockDuration", "onError"])) {
    const worker = await attemptAsync(() => startWorker(options));
    if (worker === REFUSED) continue;
    const fitted = await forest.clone().fitAsync(X, y, { executor }).finally(worker.close);
    expect(digest(fitted), `${options.lockDuration}`).toBe(expected);
    made++;
  }
  expect(made).toBeGreaterThan(0);
  expect([...warnings]).toEqual([]);
});
