import { RandomForestClassifier } from "coppice";
import { readCsv } from "coppice/csv";
import { expect, test } from "vitest";
import { faultOf } from "../../playground/shared/fault.js";

function faultIn(act) {
  try {
    act();
  } catch (error) {
    return faultOf(error);
  }
}

test.each([
  [
    Uint8Array.of(97, 44, 163, 10),
    "such as “Western (Windows-1252)” or “UTF-16” under Encoding",
    ["encoding"],
  ],
  ["a,a\n1,2", "Choose “number them” under Repeated names to tell them apart.", ["onDuplicateName"]],
  ["a,b\n1,2\n3\n4,5", "“fill up” under Uneven rows to keep them", ["onRagged", "skipLines", "skipFooter"]],
  [
    "a,b\n1,2\n3,4,5\n6,7",
    "“leave out” under Uneven rows to drop such rows, or",
    ["onRagged", "skipLines", "skipFooter"],
  ],
  ['a,b\n"x,2\n3,4', "choose “none” under Quotes if", ["quote"]],
  ["10,50,90\n1,2,3\n2,1,2", "Choose “column names” under First row if", ["header"]],
  [
    "full name\nAnn Lee\nBo Ek",
    "“spaces” under Separator for several, or “tab” under Separator",
    ["delimiter"],
  ],
  ["a,b\nx,1\ny,2\nTotal,3", "Choose “1” under Lines to skip at the end", ["skipFooter"]],
  [
    'a,b\n"1,234",1',
    "“point, as in 1.5” or “comma, as in 1,5” under Decimal mark, or “text” under Type",
    ["decimal", "types"],
  ],
  ["a,b\n1/31/55,1", "“1930 to 2029” under Two-digit years", ["firstYear"]],
  ["pass y,b\n01/02/2024,1", 'Line 2 has "01/02/2024" in column "pass y", which', ["dateOrder", "types"]],
])("the fault of %j names the page's controls", (file, words, options) => {
  const fault = faultIn(() => readCsv(file).describe());
  expect(fault.message).toContain(words);
  expect([...new Set(fault.options)]).toEqual(options);
  expect(fault.message.replace(/".*?"/g, "")).not.toMatch(/\b[a-z]+[A-Z]|\bpass\b|counting from/);
});

test("a target that is no class sends the user to the page's own choice", () => {
  const { message } = faultIn(() => new RandomForestClassifier().fit([[1], [2], [3]], [0.5, 1.5, 2.5]));
  expect(message).toMatch(/^The target looks continuous: .* Choose “numbers”\.$/);
});
