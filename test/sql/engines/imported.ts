import { test } from "vitest";
import { VARIED } from "../../import/support";
import { expectSameScores } from "./support";

export function testImported() {
  test.each(VARIED)("$title of $maker", async ({ open, rows }) => {
    const model = open();
    const named = (row) => Object.values(row).map((cell, j) => [model.featureNamesIn[j], cell]);
    await expectSameScores(
      model,
      rows.map((row) => Object.fromEntries(named(row))),
    );
  });
}
