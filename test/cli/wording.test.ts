import { describe, expect, test } from "vitest";
import { reword } from "../../bindings/base/reword";
import { times } from "../support/random";
import { coppice, expectFailure } from "./support";

const FIT = "fit - -t y -m tree --no-report -o /dev/null";
const body = (line) => times(30, line).join("\n");
const PLAIN = `a,y\n${body((i) => `${i % 7},${i % 2}`)}`;

test.each([
  ["a ragged row", `${PLAIN}\n1,2,3`, "--on-ragged skip"],
  ["totals", `n,${PLAIN.replaceAll("\n", "\nx,")}\nTotal,87,15`, "--skip-footer 1"],
  ["a row of units", PLAIN.replace("\n", "\nkg,1\n"), "--skip-lines '[2]'"],
  ["an invalid cell", `${PLAIN}\n#REF!,1`, "--on-invalid missing"],
  ["an invalid cell under an odd name", `it's ${PLAIN}\n#REF!,1`, `--types 'it'\\''s a=text'`],
  ["a repeated name", `a,a,y\n${body((i) => `${i % 3},${i % 7},${i % 2}`)}`, "--on-duplicate-name rename"],
  ["an unclosed quote", `${PLAIN.replace(/^\d/gm, "x$&")}\n"x,1`, "--no-quote"],
  ["thousands or decimals", `a;y\n${body((i) => `${1 + (i % 7)},250;${i % 2}`)}`, "--decimal ,"],
  ["a century", `a,y\n${body((i) => `1/${13 + (i % 7)}/55,${i % 2}`)}`, "--first-year 1930"],
  ["minutes or hours", `a,y\n${body((i) => `1${i % 7}:30,${i % 2}`)}`, "--durations h:mm"],
  ["another encoding", Buffer.from(`é${PLAIN}`, "latin1"), "--encoding windows-1252"],
])("the error for %s names a flag that mends it, and no option", async (_, input, flag) => {
  const { code, err } = await coppice(FIT, { input });
  expect([code, err]).toEqual([1, expect.stringContaining(flag)]);
  expect(err.replace(/"[^"]*"/g, "")).not.toMatch(
    /[a-z][A-Z]|Table\.|\w: ["\d[{]|(?<!-)\b(names|types)\b(?! both)/,
  );
  const [, name, value] = /^(\S+) ?'?(.*?)'?$/.exec(flag.replace("'\\''", "'"));
  const mended = await coppice([...FIT.split(" "), name, ...(value ? [value] : [])], { input });
  expect(mended.code, mended.err).toBe(0);
});

test.each([
  ["--first-year 12", 2, "error: --first-year must be a whole number"],
  ["--seed x", 2, "--seed must be a whole number"],
  ["--threads 0", 2, "--threads must be"],
  ["--types b=text", 1, "Check --types."],
  ["--drop b", 1, "Check --drop."],
  ["--keep b", 1, 'has 2 columns: "a", "y". Check --keep.'],
  ["-m boosting --task regression --set quantile=0.9", 2, "--set loss=quantile"],
  ["--groups y", 2, "is the target"],
  ["--set maxDept=2", 2, 'Did you mean "maxDepth"?'],
  ["-m linear --task regression --set missing=error --missing 3", 1, 'its option missing: "impute"'],
])("%s is explained in flags", (flags, code, message) =>
  expectFailure(`${FIT} ${flags}`, code, message, { input: PLAIN }),
);

test("a queue's URL in place of a file keeps its password", () =>
  expectFailure("fit redis://:secret@queue -t y", 1, '"redis://***@queue": no such file'));

describe("another front end's words", () => {
  const LABELS = {
    onInvalid: "Invalid cells",
    header: "Header",
    decimal: "Decimal mark",
    maxIter: "Rounds",
    time: "Time",
  };
  const vocabulary = {
    option: (name, values) =>
      LABELS[name] && `[${LABELS[name]}${values.length ? ` = ${values.join(" | ")}` : ""}]`,
    terms: { y: "the outcome", readCsv: "" },
  };

  test.each([
    ['Pass onInvalid: "missing" to readCsv.', "Pass [Invalid cells = missing]."],
    [
      'Pass decimal: "." or ",", or header: false if not.',
      "Pass [Decimal mark = . | ,], or [Header = false] if not.",
    ],
    ["readCsv: decimal must be a mark.", "[Decimal mark] must be a mark."],
    [
      "y is odd. Check the option header, or raise maxIter for y.",
      "The outcome is odd. Check [Header], or raise [Rounds] for the outcome.",
    ],
    ["Mend the folds, or drop time.", "Mend the folds, or drop [Time]."],
  ])("replace the library's: %s", (message, expected) => expect(reword(message, vocabulary)).toBe(expected));

  test.each([
    'Column "y" has "pass header: true, \\" maxIter" in it.',
    "It could be a title or the header. Rows of one time stay together.",
    "Pass skipLines: 3.",
  ])("leave users' text, plain words and unknown options alone: %s", (message) =>
    expect(reword(message, vocabulary)).toBe(message),
  );
});
