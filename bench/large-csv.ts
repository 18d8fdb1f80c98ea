// Reads a million flights and fits a forest on them. Prints the peak memory, and the time beside papaparse's.
//
//   COPPICE_DATA=path/to/data npx tsx bench/large-csv.ts

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { RandomForestRegressor } from "coppice";
import { readCsv } from "coppice/csv";
import Papa from "papaparse";
import { figure, publish, ratio } from "./report.js";

const FILE = "flights_1m.csv.gz";
const ROUNDS = 5;

function measureMemory(bytes: Uint8Array): string[][] {
  const peak = (): string => `${(process.resourceUsage().maxRSS / 1024).toFixed(0)} MiB`;
  const flights = readCsv(bytes);
  const afterReading = peak();
  const forest = new RandomForestRegressor({ nEstimators: 10, minSamplesLeaf: 5 });
  forest.fit(flights.drop("delay"), flights.numbers("delay"));
  return [
    ["Peak memory after reading", afterReading],
    ["Peak memory after fitting", peak()],
  ];
}

function measureTime(text: string): string[][] {
  const readers = Object.entries({
    readCsv: () => readCsv(text),
    "papaparse, keeping the rows": () => Papa.parse(text),
    "papaparse, keeping nothing": () => Papa.parse(text, { fastMode: false, step: () => {} }),
  }).map(([name, read]) => ({ name, read, times: [] as number[] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { read, times } of readers) {
      const start = performance.now();
      read();
      times.push(performance.now() - start);
    }
  }
  const medians = readers.map(({ times }) => times.sort((a, b) => a - b)[ROUNDS >> 1]);
  return readers.map(({ name }, k) => [
    name,
    `${figure(medians[k])} ms${k > 0 ? ` (${ratio(medians[k] / medians[0])})` : ""}`,
  ]);
}

const folder = process.env.COPPICE_DATA;
if (folder && existsSync(join(folder, FILE))) {
  const bytes = gunzipSync(readFileSync(join(folder, FILE)));
  // Memory comes first, because the process's peak would otherwise be that of papaparse's rows.
  publish("Large CSV", ["", "Result"], [...measureMemory(bytes), ...measureTime(bytes.toString())]);
} else {
  console.log(`This benchmark needs ${FILE}. Set COPPICE_DATA to the folder that holds it.`);
}
