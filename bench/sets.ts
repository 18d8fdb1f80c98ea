// The benchmark's data sets, as plain numbers: text becomes integer codes, so that every library does the same work.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { DecisionTree } from "coppice";
import { loadBreastCancer } from "coppice/datasets";
import Papa from "papaparse";

export interface Rows {
  X: { data: Float64Array; shape: [number, number] };
  y: Float64Array;
}

/** The rows are shuffled. The first `trainCount` are fitted on and the rest are held out. */
export interface BenchSet extends Rows {
  name: string;
  task: "classification" | "regression";
  trainCount: number;
}

const TRAIN_SHARE = 0.8;

export function seeded(seed: number): { next(): number; normal(): number } {
  let state = seed;
  const next = (): number => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  return { next, normal: () => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next()) };
}

export function rowRange({ X, y }: Rows, start: number, end: number): Rows {
  const width = X.shape[1];
  return {
    X: { data: X.data.subarray(start * width, end * width), shape: [end - start, width] },
    y: y.subarray(start, end),
  };
}

export const trainRows = (set: BenchSet): Rows => rowRange(set, 0, set.trainCount);
export const heldOutRows = (set: BenchSet): Rows => rowRange(set, set.trainCount, set.y.length);

/** A set whose row `i` is `fill`ed in place, which returns its target. */
export function generated(
  name: string,
  task: BenchSet["task"],
  [rowCount, width]: [number, number],
  fill: (row: Float64Array, i: number) => number,
): BenchSet {
  const data = new Float64Array(rowCount * width);
  const y = Float64Array.from({ length: rowCount }, (_, i) =>
    fill(data.subarray(i * width, (i + 1) * width), i),
  );
  return {
    name,
    task,
    X: { data, shape: [rowCount, width] },
    y,
    trainCount: Math.round(TRAIN_SHARE * rowCount),
  };
}

function fromColumns(
  name: string,
  task: BenchSet["task"],
  columns: ArrayLike<number>[],
  y: ArrayLike<number>,
): BenchSet {
  const { next } = seeded(1);
  const keys = Array.from(y, next);
  const order = keys.map((_, row) => row).sort((a, b) => keys[a] - keys[b]);
  return generated(name, task, [y.length, columns.length], (row, i) => {
    for (let j = 0; j < columns.length; j++) row[j] = columns[j][order[i]];
    return y[order[i]];
  });
}

export function breastCancer(): BenchSet {
  const { X, y } = loadBreastCancer();
  return fromColumns(
    "breast cancer",
    "classification",
    X.names.map((name) => X.numbers(name)),
    y,
  );
}

/** Two overlapping classes of four Gaussian clusters each. Half the columns are noise, and 5% of labels are flipped. */
export function continuous(rowCount = 100_000, width = 28): BenchSet {
  const random = seeded(2);
  const centres = Array.from({ length: 8 }, () =>
    Array.from({ length: width / 2 }, () => (random.next() < 0.5 ? -0.6 : 0.6)),
  );
  return generated("continuous", "classification", [rowCount, width], (row) => {
    const cluster = Math.floor(random.next() * centres.length);
    for (let j = 0; j < width; j++) row[j] = (centres[cluster][j] ?? 0) + random.normal();
    return (cluster + Number(random.next() < 0.05)) % 2;
  });
}

/** The target is the last column. An empty text cell is one more category. */
function fromFile(name: string, task: BenchSet["task"], file: string): BenchSet {
  const bytes = readFileSync(join(process.env.COPPICE_DATA as string, file));
  const text = (file.endsWith(".gz") ? gunzipSync(bytes) : bytes).toString();
  const [header, ...rows] = Papa.parse<string[]>(text, { skipEmptyLines: true }).data;
  const columns = header.map((_, j) => {
    const cells = rows.map((row) => row[j]);
    if (!cells.some((cell) => Number.isNaN(Number(cell)))) return cells.map(Number);
    const texts = [...new Set(cells)].sort();
    return cells.map((cell) => texts.indexOf(cell));
  });
  return fromColumns(name, task, columns.slice(0, -1), columns[header.length - 1]);
}

const FILES = [
  ["letter", "classification", "letter.csv"],
  ["adult", "classification", "adult.csv.gz"],
  ["MNIST", "classification", "mnist_10k.csv.gz"],
  ["diamonds", "regression", "diamonds.csv.gz"],
] as const;

/** The six sets, or the two that need no files when `COPPICE_DATA` is not set. */
export function sixSets(): BenchSet[] {
  const files = process.env.COPPICE_DATA ? FILES : [];
  if (files.length === 0)
    console.log(`COPPICE_DATA is not set, so these are left out: ${FILES.map(([name]) => name).join(", ")}.`);
  return [breastCancer(), ...files.map(([name, task, file]) => fromFile(name, task, file)), continuous()];
}

/** The work that a tree's shape asks of any search: each split counts its rows. */
export function rowsAtSplits({ tree }: DecisionTree): number {
  return tree.nNodeSamples.reduce((sum, rows, node) => sum + (tree.childrenLeft[node] < 0 ? 0 : rows), 0);
}
