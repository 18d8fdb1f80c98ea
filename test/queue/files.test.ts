import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { RandomForestRegressor } from "coppice";
import { fitFiles } from "coppice/queue";
import { afterAll, expect, test } from "vitest";
import { expectRejection } from "../support/expect";
import { atStep, cluster, digest, LONG } from "./support";

const top = mkdtempSync(join(tmpdir(), "coppice-"));
afterAll(() => rmSync(top, { recursive: true }));

const folder = join(top, "data");
const csvOf = (rows) => ["a,b,c,d,y", ...rows.map(({ x, y }) => [...x, y].join())].join("\n");
const sorted = LONG.rows.toSorted((a, b) => a.y - b.y);
for (const name of ["data/high", "data-private"]) mkdirSync(join(top, name), { recursive: true });
writeFileSync(join(folder, "low.csv"), csvOf(sorted.slice(0, 9000)));
writeFileSync(join(folder, "high/..rest.csv"), csvOf(sorted.slice(9000)));
writeFileSync(join(top, "data-private/secret.csv"), csvOf(sorted.slice(-9)));
symlinkSync("low.csv", join(folder, "inside.csv"));
symlinkSync("../data-private/secret.csv", join(folder, "outside.csv"));
symlinkSync("../data-private", join(folder, "door"));
symlinkSync("data", join(top, "alias"));

const NAMES = ["low.csv", "high/..rest.csv"];
const PATHS = NAMES.map((name) => join(folder, name));
const forest = () => new RandomForestRegressor({ nEstimators: 16 });
const options = { target: "y", sampleSize: 3000, treesPerSample: 2 };

test("files give the model of one process on two workers, of which one is killed", async () => {
  const queue = await cluster();
  const [victim] = await Promise.all([
    queue.workerProcess({ folder }),
    queue.workerProcess({ folder }),
    queue.worker(),
  ]);
  const onProgress = atStep(3, victim.kill);
  const fitted = await fitFiles(forest(), NAMES, { ...options, executor: queue.executor(), onProgress });
  expect(digest(fitted)).toBe(digest(await fitFiles(forest(), PATHS, options)));
  await expect.poll(queue.workKeys).toEqual([]);
});

test("a worker reads only what really lies under its folder", async () => {
  const queue = await cluster();
  await queue.worker({ folder: join(top, "alias") });
  const fitOn = (path) =>
    fitFiles(forest().clone({ nEstimators: 1 }), path, { ...options, executor: queue.executor() });
  for (const path of [PATHS[0], join(top, "alias/low.csv"), "inside.csv", "high/../low.csv"])
    expect((await fitOn(path)).isFitted).toBe(true);
  const secret = "data-private/secret.csv";
  for (const path of [
    join(top, secret),
    `../${secret}`,
    `high/../../${secret}`,
    "outside.csv",
    "door/secret.csv",
    "../none.csv",
    "high",
    "",
  ])
    await expectRejection(fitOn(path), "INVALID_INPUT", `A worker has no file ${path} under its folder`);
});

test("a worker that was given no folder reads nothing, and one that is not there is refused", async () => {
  const queue = await cluster();
  await queue.worker();
  const fit = fitFiles(forest(), PATHS, { ...options, executor: queue.executor({ timeout: 1000 }) });
  await expectRejection(fit, "QUEUE_UNAVAILABLE", "may read files", "--folder");
  for (const wrong of ["", join(top, "none"), PATHS[0]])
    await expectRejection(queue.worker({ folder: wrong }), "INVALID_OPTION", "no folder");
});

test("an abort ends the reading, and leaves nothing in Redis", async () => {
  const queue = await cluster();
  await queue.worker({ folder });
  const stop = new AbortController();
  const more = { executor: queue.executor(), signal: stop.signal, onProgress: () => stop.abort() };
  await expectRejection(fitFiles(forest(), PATHS, { ...options, ...more }), "ABORTED");
  await expect.poll(queue.workKeys).toEqual([]);
});
