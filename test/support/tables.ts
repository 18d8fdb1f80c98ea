import { seeded, times } from "./random";

/** Kinds of column. Between them they reach every search path. */
export const COLUMNS = {
  binary: (random) => random.below(2),
  few: (random) => random.below(7),
  ties: (random) => Math.round(20 * random.normal()) / 8,
  continuous: (random) => random.normal(),
  sparse: (random) => (random.next() < 0.7 ? 0 : 1 + random.below(200)),
  clustered: (random) => (random.next() < 0.05 ? 1e6 * random.next() : random.next() * 1e-6),
  withMissing: (random) => (random.next() < 0.2 ? null : random.normal()),
  fewWithMissing: (random) => (random.next() < 0.3 ? null : random.below(3)),
  constant: () => 5,
  text: (random) => (random.next() < 0.1 ? null : random.pick(["a", "b", "c", "d", "e"])),
};

export const WEIGHTS = {
  none: () => 1,
  counts: (random) => random.below(4),
  spread: (random) => Math.exp(2 * random.normal()),
};

/**
 * Rows whose target depends on the first two columns, with noise. `classCount` 0 makes it a count-like number.
 * Returns them both as the oracle's rows and as X, y and w.
 */
export function randomTable(seed, { rowCount, columns, classCount = 0, weights = "none", noise = 1 }) {
  const random = seeded(seed);
  const effect = (cell) => Math.sin(typeof cell === "string" ? 2 * cell.charCodeAt(0) : (cell ?? 1.5));
  const rows = times(rowCount, () => {
    const x = columns.map((kind) => COLUMNS[kind](random));
    const signal = 2 + effect(x[0]) + effect(x[1]) + noise * random.normal();
    const y = classCount ? Math.floor(Math.abs(signal * classCount) / 4) % classCount : Math.max(signal, 0);
    return { x, y, w: WEIGHTS[weights](random) };
  });
  return { rows, X: rows.map(({ x }) => x), y: rows.map(({ y }) => y), w: rows.map(({ w }) => w) };
}
