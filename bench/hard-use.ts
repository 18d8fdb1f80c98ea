// Memory under repeated large fits and repeated calls, and how each public function grows with its input.
//
//   npm run bench:hard-use [-- memory queue leaks rows columns classes]     COPPICE_ONLY=Forest picks calls by name

import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Region } from "../bindings/runtime/heap.js";
import { runtime } from "../bindings/runtime/runtime.js";
import { RedisServer } from "../scripts/redis.js";
import { type Call, callsOn, type Shape } from "./every-call.js";
import { fail, figure, machine, progress, publish, ratio, runSections } from "./report.js";

const MOST_PEAK_RATIO = 1.2;
/**
 * Ten times the input may cost this much more than its job needs, for sorting's logarithm and for caches.
 * It is below √10, so a linear job that grows as the power 1.5 fails.
 */
const GROWTH_SLACK = 3;
/**
 * The calls that are known to grow by more, with the most that they may. At each node, extra trees for regression read
 * the values of every column. Those of 1,000 columns stay in cache, and those of 10,000 do not.
 */
const EXCEPTIONS: Partial<Record<keyof Shape, Record<string, number>>> = {
  columns: { ExtraTreesRegressor: 50 },
};
/** Shorter times are mostly noise, so a quick call is repeated for this long. */
const LEAST_MILLISECONDS = 20;

const LEAK_SHAPE: Shape = { rows: 20_000, columns: 6, classes: 2 };
const MOST_LEAK_REPEATS = 15;

const isChosen = (name: string): boolean => new RegExp(process.env.COPPICE_ONLY ?? "").test(name);

/**
 * In a new process: the MiB of linear memory and the peak MiB of the process, after one fit and after ten. With the
 * `url` of a Redis, the fits go through a queue to a worker in that process.
 */
function peaks(model: string, method: string, url?: string): number[][] {
  const source = `
    import * as coppice from "coppice";
    import { queueExecutor, startWorker } from "coppice/queue";
    import { runtime } from "./dist/bindings/runtime/runtime.js";
    const url = ${JSON.stringify(url)};
    const [worker, options] = url ? [await startWorker({ url }), { executor: queueExecutor({ url }) }] : [];
    const [rows, width] = [1_000_000, url ? 10 : 50];
    const data = new Float64Array(rows * width).map((_, i) => Math.sin(i * i));
    const y = new Int32Array(rows).map((_, row) => data[row * width] + data[row * width + 1] > data[row * width + 2]);
    const marks = [];
    for (let fit = 0; fit < 10; fit++) {
      await new coppice.${model}.${method}({ data, shape: [rows, width] }, y, options);
      marks.push([runtime().memory.buffer.byteLength / 2 ** 20, process.resourceUsage().maxRSS / 2 ** 10]);
    }
    await worker?.close();
    console.log(JSON.stringify([marks[0], marks[9]]));`;
  return JSON.parse(
    execFileSync(process.execPath, ["--input-type=module", "--eval", source], { encoding: "utf8" }),
  );
}

function publishPeaks(title: string, fits: readonly (readonly string[])[]): void {
  const rows = fits.map(([model, method, url]) => {
    const name = `${model.split("(")[0]}.${method}`;
    progress(name);
    const [one, ten] = peaks(model, method, url);
    if (ten.some((peak, i) => peak > MOST_PEAK_RATIO * one[i]))
      fail(`${name} peaks too high after ten fits.`);
    return [name, ...one.flatMap((peak, i) => [figure(peak), `${figure(ten[i])} (${ratio(ten[i] / peak)})`])];
  });
  publish(title, ["", "WebAssembly MiB, one fit", "ten", "Process MiB, one fit", "ten"], rows);
}

async function memory(): Promise<void> {
  publishPeaks("Ten large fits", [
    ["RandomForestClassifier({ nEstimators: 2 })", "fit"],
    ["RandomForestClassifier({ nEstimators: 2 })", "fitAsync"],
    ["HistGradientBoostingClassifier({ maxIter: 5 })", "fit"],
    ["LinearRegression()", "fit"],
  ]);
}

async function queue(): Promise<void> {
  const redis = await RedisServer.start();
  try {
    publishPeaks("Ten fits on a queue", [
      ["RandomForestClassifier({ nEstimators: 2 })", "fitAsync", redis.url],
    ]);
  } finally {
    await redis.stop();
  }
}

function reservedBytes(): number {
  const { holes } = runtime().heap as unknown as { holes: readonly Region[] };
  return holes.reduce((used, { start, end }) => used - (end - start), 2 ** 32);
}

/** The bytes that this thread keeps alive: objects, buffers, and what is reserved of linear memory. */
async function heldBytes(): Promise<number> {
  // Workers give their memory back just after they have answered, and buffers are freed just after a collection.
  for (let round = 0; round < 2; round++) {
    await sleep(5);
    globalThis.gc?.();
  }
  // `arrayBuffers` would also count those that were moved to a worker, until the worker collects them.
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external + reservedBytes();
}

/** Compiled code and caches grow at first, so the call is repeated until two in a row each add at most `enough` bytes. */
async function keptBytes(call: () => unknown, enough: number): Promise<number> {
  const marks: number[] = [];
  let kept = Infinity;
  while (kept > enough && marks.length < MOST_LEAK_REPEATS) {
    await call();
    marks.unshift(await heldBytes());
    if (marks.length > 2) kept = Math.max(marks[0] - marks[1], marks[1] - marks[2], 0);
  }
  return kept;
}

/** Fails a call that keeps half a column of its table each time. */
async function leaks(): Promise<void> {
  const most = (8 * LEAK_SHAPE.rows) / 2;
  const rows: string[][] = [];
  for (const [name, { prepare }] of Object.entries(callsOn(LEAK_SHAPE)).filter(([name]) => isChosen(name))) {
    progress(name);
    const kept = await keptBytes(prepare(), most);
    if (kept > most) fail(`${name} keeps memory after each call.`);
    rows.push([name, figure(kept / 1000), figure(most / 1000)]);
  }
  publish("Memory kept by each call, kB", ["", "Kept", "At most"], rows);
}

/** Processor time of all threads, which other work on the machine disturbs less than the clock. */
async function milliseconds(call: () => unknown): Promise<number> {
  // What preparing left behind is not the call's to collect.
  globalThis.gc?.();
  const start = process.cpuUsage();
  for (let count = 1; ; count++) {
    await call();
    const { user, system } = process.cpuUsage(start);
    const total = (user + system) / 1000;
    if (total >= LEAST_MILLISECONDS) return total / count;
  }
}

async function shortestTime({ prepare }: Call): Promise<number> {
  const call = prepare();
  return Math.min(await milliseconds(call), await milliseconds(call));
}

async function growth(dimension: keyof Shape, usual: Shape): Promise<void> {
  const larger = { ...usual, [dimension]: 10 * usual[dimension] };
  const [small, large] = [callsOn(usual), callsOn(larger)];
  const rows: string[][] = [];
  for (const [name, { powers }] of Object.entries(small)) {
    const power = powers[dimension];
    if (power === undefined || !isChosen(name)) continue;
    progress(name);
    const [before, after] = [await shortestTime(small[name]), await shortestTime(large[name])];
    const most = EXCEPTIONS[dimension]?.[name] ?? GROWTH_SLACK * 10 ** power;
    if (after > most * before) fail(`${name} grows too fast with ${dimension}.`);
    rows.push([name, figure(before), figure(after), ...[after / before, 10 ** power, most].map(ratio)]);
  }
  const sizes = [usual, larger].map((shape) => `${shape[dimension].toLocaleString("en")} ${dimension}`);
  publish(`Growth with ${dimension}, ms`, ["", ...sizes, "Growth", "The job's own", "At most"], rows);
}

console.log(machine());
await runSections({
  memory,
  queue,
  leaks,
  rows: () => growth("rows", { rows: 100_000, columns: 6, classes: 2 }),
  columns: () => growth("columns", { rows: 200, columns: 1000, classes: 2 }),
  classes: () => growth("classes", { rows: 10_000, columns: 6, classes: 100 }),
});
