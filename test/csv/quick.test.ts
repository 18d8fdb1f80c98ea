import { readCsv } from "coppice/csv";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { QuickNumbers } from "../../addons/csv/quick/numbers.js";
import { KeptSpellings } from "../../addons/csv/quick/reader.js";
import { ShapedNumbers } from "../../addons/csv/quick/shaped-numbers.js";
import { QuickTimestamps } from "../../addons/csv/quick/timestamps.js";
import { toSource } from "../../bindings/data/forms.js";
import { cellsOf, writtenOf } from "../../bindings/data/written.js";
import { seeded, times } from "../support/random.js";

let random = seeded(0);
afterEach(() => vi.restoreAllMocks());
beforeEach(() => {
  random = seeded(0);
});
const below = (count) => random.below(count);
const pick = (...choices) => random.pick(choices);
const number = () => (random.next() - 0.3) * 10 ** (below(12) - 5);
const instant = () => new Date(Date.UTC(2023, 11, 5) + below(100 * 86_400) * 1000 + below(1000));
const iso = () => instant().toISOString();
const dayFirst = (separator) => iso().slice(0, 10).split("-").reverse().join(separator);
const clock = () => iso().slice(11, 19);

const USUAL = {
  "shortest decimals": () => String(number()),
  "fixed decimals": () => number().toFixed(pick(0, 2, 3, 6, 12)),
  "three decimals": () => Math.abs(number()).toFixed(3),
  "16 to 21 digits": () => number().toPrecision(16 + below(6)),
  "arbitrary digits": () => `${below(100)}.${times(13 + below(8), () => below(10)).join("")}`,
  exponents: () =>
    number()
      .toExponential(pick(0, 6, 18))
      .replace("e", pick("e", "E")),
  "decimal commas": () => pick(number().toFixed(2), String(number())).replace(".", ","),
  "whole numbers": () => String(below(1e9) - 1e8),
  prices: () =>
    (number() * 10).toLocaleString("en", { style: "currency", currency: "USD", currencySign: "accounting" }),
  "grouped thousands": () => (number() * 100).toLocaleString("en"),
  "grouped thousands and decimal commas": () =>
    (number() * 100).toLocaleString("de", { minimumFractionDigits: 2 }),
  "whole numbers with a unit": () => `${below(1e5)} kg`,
  "ISO timestamps": iso,
  "SQL timestamps": () =>
    iso()
      .slice(0, pick(16, 19, 21))
      .replace("T", " "),
  "microseconds and offsets": () =>
    iso().slice(0, 23) + pick("000", "999", "999999") + pick("+02:00", "-0530", " UTC"),
  "the day first": () => `${dayFirst(".")} ${clock()}`,
  "a twelve-hour clock": () =>
    `${1 + below(12)}/${1 + below(28)}/24 ${1 + below(12)}${clock().slice(2)} ${pick("AM", "pm")}`,
  "month names": () => instant().toUTCString(),
};
const ODD_CELLS = [
  ...[
    "",
    " ",
    "\t",
    "NA",
    "-999",
    "-0",
    "-0.00",
    "0",
    "007",
    "+1.5",
    "1.",
    ".5",
    "1,5",
    "1.234",
    "1,234.5",
    "5 kg",
    "0 g",
    "$0.00",
    "$1,23.00",
    "1.5 kg",
    "1e",
  ],
  ...[
    "1e999",
    "1e-320",
    "9007199254740993",
    "4503599627370496.5",
    " 2.50 ",
    "\t2.50",
    "−1.5",
    "#DIV/0!",
    "1:30",
    "true",
  ],
  ...[
    "2024-01-05",
    "20240105",
    "2024-02-30 10:00:00",
    "2024-01-05 24:00:00",
    "2024-01-05T24:00:01Z",
    "2024-01-05 9:05",
  ],
  ...[
    "2024-01-05 10:00:60",
    "2024-01-05 10:00:00.",
    "2024-01-05 10:00:00,5",
    "2024-01-05 10:00.5",
    "1/5/55 1:00:00 AM",
  ],
  ...[
    "1/5/24 13:00:00 pm",
    "1/5/24 0:30:00 AM",
    "13/5/24 1:00:00 AM",
    "05.13.2024 10:00:00",
    "1969-12-31 23:59:59.5",
  ],
];

/** All that a table knows of its first column, or the error. */
function outcome(cells, options, isQuick) {
  const refusals = (isQuick ? [] : [QuickNumbers, ShapedNumbers, QuickTimestamps]).map(({ prototype }) =>
    vi.spyOn(prototype, "read").mockReturnValue(Number.NaN),
  );
  try {
    const { delimiter = ";" } = options;
    const text = `a${delimiter}b\n${cells.map((cell, row) => `"${cell}"${delimiter}${row % 2}\n`).join("")}`;
    const [column] = toSource(readCsv(text, options)).columns;
    const values = Array.from(column.values, (value) => (Object.is(value, -0) ? "-0" : value));
    return JSON.stringify({ ...column, values, written: writtenOf(column).origin, cells: cellsOf(column) });
  } catch (error) {
    if (!error.code) throw error;
    return error.message;
  } finally {
    for (const refusal of refusals) refusal.mockRestore();
  }
}

function expectAsGeneral(cells, options = {}) {
  expect(outcome(cells, options, true)).toBe(outcome(cells, options, false));
}

describe.each(Object.entries(USUAL))("a long column of %s", (_, write) => {
  test("takes the fast path to the general reader's values, notation and cells", () => {
    const completions = vi.spyOn(KeptSpellings.prototype, "toJson");
    const cells = times(3000, write);
    expectAsGeneral(cells);
    expectAsGeneral(cells, { delimiter: "," });
    expect(completions).toHaveBeenCalledTimes(2);
  });

  test("is read as by the general reader whatever odd cell or option it meets", () => {
    const cells = times(600, write);
    const hasClock = (cell) => cell.includes(":");
    for (const odd of ODD_CELLS.filter(
      (cell) => hasClock(cell) === hasClock(cells[0]) || /^(NA|2024.*5|)$/.test(cell),
    )) {
      const options = pick({}, { delimiter: "," }, { onInvalid: "missing" }, { missing: ["-999", cells[3]] });
      expectAsGeneral(cells.with(1 + below(590), odd), options);
    }
    for (const options of [{ decimal: "," }, { decimal: "." }, { dateOrder: "mdy" }, { firstYear: 1900 }]) {
      expectAsGeneral(cells, options);
    }
    for (const a of ["number", "date", "text"]) expectAsGeneral(cells, { types: { a } });
  });
});
