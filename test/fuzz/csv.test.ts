import { Table } from "coppice";
import { readCsv } from "coppice/csv";
import fc from "fast-check";
import { expect } from "vitest";
import { seeded, times } from "../support/random";
import { attempt, fuzz, REFUSED } from "./support";

const two = (number) => String(number).padStart(2, "0");
const WORDS = ["Oslo", "New York", "Köln", "a;b", "x, y", 'the "inn"', "one\ntwo", "p|q", "O'Hara", "東京"];

/** Each gives a value and the way that a file with these habits spells it. */
const CELLS = {
  count(random) {
    const value = random.below(2000) - 1000;
    return [value, `${value}`];
  },
  measure(random, { decimal, groups }) {
    const digits = ((random.next() - 0.3) * 10 ** random.below(8)).toFixed(random.pick([1, 2, 4]));
    const [whole, fraction] = digits.split(".");
    const marked = groups ? whole.replace(/\B(?=(\d{3})+$)/g, decimal === "." ? "," : ".") : whole;
    return [Number(digits), marked + decimal + fraction];
  },
  code(random) {
    const code = `0${1000 + random.below(9000)}`;
    return [code, code];
  },
  word(random) {
    const word = random.pick(WORDS);
    return [word, word];
  },
  truth(random) {
    const word = random.pick(["true", "TRUE", "False", "false"]);
    return [/^t/i.test(word), word];
  },
  day(random, { dates }) {
    const [y, m, d] = [1950 + random.below(100), 1 + random.below(12), 1 + random.below(28)];
    const spellings = {
      iso: `${y}-${two(m)}-${two(d)}`,
      dmy: `${two(d)}/${two(m)}/${y}`,
      mdy: `${m}/${d}/${y}`,
    };
    return [new Date(Date.UTC(y, m - 1, d)), spellings[dates]];
  },
  duration(random) {
    const [h, m, s] = [random.below(5), random.below(60), 15 * random.below(4)];
    return [60 * h + m + s / 60, `${h}:${two(m)}:${two(s)}`];
  },
};

const habits = fc.record({
  kinds: fc.array(fc.constantFrom(...Object.keys(CELLS)), { minLength: 2, maxLength: 5 }),
  rowCount: fc.integer({ min: 1, max: 30 }),
  seed: fc.nat(),
  delimiter: fc.constantFrom(",", ";", "\t", "|", " "),
  top: fc.constantFrom("header", "header", "row names", "none"),
  lineEnd: fc.constantFrom("\n", "\r\n", "\r"),
  decimal: fc.constantFrom(".", ","),
  groups: fc.boolean(),
  dates: fc.constantFrom("iso", "dmy", "mdy"),
  missing: fc.constantFrom("", "NA", "null", "?"),
  padding: fc.constantFrom("", " "),
  quotesAll: fc.boolean(),
  opening: fc.constantFrom("", "\ufeff", "Figures for the last quarter of this year\n\n"),
});

fuzz("a table, however it is spelt, is read as it was or refused", 500, habits, (style) => {
  const { kinds, rowCount, delimiter, lineEnd, padding } = style;
  const random = seeded(style.seed);
  // A first row of texts alone cannot always be told from a header.
  const isHeadless = style.top === "none" && kinds.some((kind) => kind !== "word");
  // The lone line "0,33 962 936" is as well two cells, split at the comma, with spaces between thousands.
  fc.pre(!(isHeadless && rowCount === 1 && delimiter === " "));
  // And "2012-01-15 4:58:15" is as well one cell, a date with its time.
  fc.pre(!(delimiter === " " && kinds.join() === "day,duration"));
  const names = kinds.map((kind, j) => (isHeadless ? `x${j}` : `${kind}_${j}`));
  const rows = times(rowCount, (row) =>
    kinds.map((kind, j) => {
      const isMissing = row > 0 && j > 0 && random.next() < 0.15;
      return isMissing
        ? [null, ["word", "code"].includes(kind) ? "" : style.missing]
        : CELLS[kind](random, style);
    }),
  );
  const write = (text) =>
    style.quotesAll ||
    /["\n]/.test(text) ||
    text.includes(delimiter) ||
    (delimiter === " " && !/^[\w.,:/-]+$/.test(text))
      ? `"${text.replaceAll('"', '""')}"`
      : padding + text + padding;
  const hasRowNames = style.top === "row names";
  const header = names.map((name) => (hasRowNames ? `"${name}"` : write(name)));
  const body = rows.map((row, i) => [
    ...(hasRowNames ? [`"${i + 1}"`] : []),
    ...row.map(([, text]) => write(text)),
  ]);
  const lines = (isHeadless ? body : [header, ...body]).map((cells) => cells.join(delimiter));
  const records = attempt(() => readCsv(Buffer.from(style.opening + lines.join(lineEnd))).toRecords());
  if (records === REFUSED) return false;
  expect(records).toEqual(rows.map((row) => Object.fromEntries(row.map(([value], j) => [names[j], value]))));
  return true;
});

const PIECES = [
  ...[",", ",", ";", "\t", "|", "\n", "\n", "\r", '"', "'", " ", "\0", "\ufeff", "\u00a0", "#", "sep="],
  ...[
    "0",
    "1",
    "12",
    "007",
    "1.5",
    "1,234",
    "1e999",
    "9007199254740993",
    ".",
    "-",
    "−",
    ":",
    "/",
    "%",
    "$",
    "(",
    ")",
  ],
  ...[
    "a",
    "Total",
    "NA",
    "true",
    "__proto__",
    "2024-02-30",
    "31/01/24",
    "Jan",
    "PM",
    "T10:00Z",
    "99:59",
    "#DIV/0!",
  ],
];
const cell = fc.array(fc.constantFrom(...PIECES), { maxLength: 3 }).map((pieces) => pieces.join(""));
const grid = (item) =>
  fc
    .integer({ min: 1, max: 3 })
    .chain((width) => fc.array(fc.array(item, { minLength: width, maxLength: width })));
const TYPES = { number: "number", text: "string", boolean: "boolean", date: "object" };

/** Whether a table came. If so, each cell is missing or of its column's type, and the table survives a round trip. */
function isSound(table) {
  if (table === REFUSED) return false;
  const summaries = attempt(() => table.describe());
  if (summaries === REFUSED) return false;
  const records = table.toRecords();
  for (const { name, type } of summaries) {
    const fits = (value) => value === null || (typeof value === TYPES[type] && `${value}` !== "Invalid Date");
    expect(records.every((record) => fits(record[name]))).toBe(true);
  }
  const types = Object.fromEntries(summaries.map(({ name, type }) => [name, type]));
  if (records.length > 0) expect(Table.from(records, { types }).toRecords()).toEqual(records);
  return String(table).startsWith("Table");
}

const leniency = fc.record(
  {
    onInvalid: fc.constant("missing"),
    onRagged: fc.constantFrom("pad", "skip"),
    onDuplicateName: fc.constant("rename"),
    header: fc.boolean(),
    quote: fc.constantFrom("'", false),
    decimal: fc.constantFrom(".", ","),
    durations: fc.constantFrom("m:ss", "h:mm"),
    skipFooter: fc.nat(2),
    skipLines: fc.nat(2),
  },
  { requiredKeys: [] },
);

fuzz(
  "any text gives a sound table or a CoppiceError",
  1000,
  fc.tuple(grid(cell), leniency),
  ([rows, options]) => isSound(attempt(() => readCsv(rows.join("\n"), options))),
);

const anyCell = fc.oneof(
  cell,
  fc.double(),
  fc.bigInt(),
  fc.boolean(),
  fc.date(),
  fc.constantFrom(null, undefined, {}),
);
const anyType = fc.option(fc.constantFrom(...Object.keys(TYPES)));

fuzz(
  "any cells give a sound table or a CoppiceError",
  500,
  fc.tuple(grid(anyCell), anyType),
  ([rows, type]) =>
    isSound(attempt(() => Table.from(rows, type ? { types: { x0: type }, onInvalid: "missing" } : {}))),
);
