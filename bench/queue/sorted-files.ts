// Generated rows in files that are sorted by class and then by day. No one file could teach the rule: each has one
// class, and what a column means changes with the day.

import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { seeded } from "../sets.js";

export const HEADER = "day,a,b,c,d,e,region,paid\n";
export const TARGET = "paid";

const PERIODS = 5;
const DAYS = 1_000;
const LEVELS = 10_000;
const REGIONS = ["north", "south", "east", "west", "coast", "hills", "islands", "capital"];
/** Formatting each number anew would take longer than the fit. */
const WRITTEN = Array.from({ length: LEVELS }, (_, level) => (level / 100).toFixed(2));

class Writer {
  readonly #file: number;
  #text = HEADER;

  constructor(readonly path: string) {
    this.#file = openSync(path, "w");
  }

  add(line: string): void {
    this.#text += line;
    if (this.#text.length > 2 ** 16) this.#flush();
  }

  close(): string {
    this.#flush();
    closeSync(this.#file);
    return this.path;
  }

  #flush(): void {
    writeSync(this.#file, this.#text);
    this.#text = "";
  }
}

function eachRow(
  seed: number,
  rowCount: number,
  use: (line: string, isPaid: boolean, row: number) => void,
): void {
  const { next } = seeded(seed);
  const level = (): number => Math.floor(LEVELS * next());
  for (let row = 0; row < rowCount; row++) {
    const day = Math.floor((DAYS * row) / rowCount);
    const [a, b, c, d, e, region] = [level(), level(), level(), level(), level(), level() % REGIONS.length];
    const wave = Math.sin((6 * a) / LEVELS + (6 * day) / DAYS) + Math.sin((9 * b * c) / LEVELS ** 2);
    const logOdds = 2 * wave + ((region % 3) - 1) * ((4 * d) / LEVELS - 2) - 1;
    const isPaid = next() * (1 + Math.exp(-logOdds)) < 1;
    const cells = `${WRITTEN[a]},${WRITTEN[b]},${WRITTEN[c]},${WRITTEN[d]},${e % 10 ? WRITTEN[e] : ""}`;
    use(`${day},${cells},${REGIONS[region]},${isPaid ? "yes" : "no"}\n`, isPaid, row);
  }
}

/** `some` has every `stride`th of the rows in `paths`, and `held` has other rows. */
export function writeFiles(
  folder: string,
  rowCount: number,
  stride: number,
  heldCount: number,
): { paths: string[]; some: string; held: string } {
  const writerOf = (name: string): Writer => new Writer(join(folder, `${name}.csv`));
  const writers = ["no", "yes"].flatMap((label) =>
    Array.from({ length: PERIODS }, (_, period) => writerOf(`${label}-${period}`)),
  );
  const [some, held] = ["some", "held"].map(writerOf);
  eachRow(1, rowCount, (line, isPaid, row) => {
    writers[Number(isPaid) * PERIODS + Math.floor((PERIODS * row) / rowCount)].add(line);
    if (row % stride === 0) some.add(line);
  });
  eachRow(2, heldCount, (line) => held.add(line));
  return { paths: writers.map((writer) => writer.close()), some: some.close(), held: held.close() };
}
