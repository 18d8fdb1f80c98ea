import { DecisionTreeClassifier, DecisionTreeRegressor, LinearRegression, Table } from "coppice";
import { expect, test } from "vitest";
import { seeded, times } from "../../support/random";
import { column, dialect, expectSameScores } from "./support";

const AWKWARD = [
  "it's",
  'say "no"',
  "back\\",
  "\\'; DROP TABLE orders; --",
  "\\u0041\\n",
  "`tick`",
  // biome-ignore-start lint/suspicious/noTemplateCurlyInString: Spark would substitute these.
  "${env:HOME}",
  "$${x}{y} $1 $$",
  // biome-ignore-end lint/suspicious/noTemplateCurlyInString: see above
  "100% :name ? {0}",
  "/* a.b",
  "two\r\nlines\t",
  "🌳 東京\u00a0é",
  "_cp1",
  "select",
];

/** A line that gives each category, any other text and a missing value a number of its own. */
function lineOn(categories) {
  const cells = [...categories, null];
  const X = Table.from(column("x", cells), { types: { x: "text" } });
  return new LinearRegression({ missing: "impute" }).fit(
    X,
    times(cells.length, (i) => 2 ** (i / 2)),
  );
}

export function testTexts() {
  test("categories and labels stay text, whatever they hold", async () => {
    const rows = column("x", [...AWKWARD, ...AWKWARD]);
    const model = new DecisionTreeClassifier().fit(rows, [...AWKWARD, ...AWKWARD]);
    const added = await expectSameScores(model, rows);
    expect(added.prediction).toEqual([...AWKWARD, ...AWKWARD]);
    expect(Object.keys(added).slice(1)).toEqual(model.classes.map((label) => `probability_${label}`));
  });

  test("the names of columns and tables stay names, whatever they hold", async () => {
    const random = seeded(1);
    const rows = times(40, () => Object.fromEntries(AWKWARD.map((name) => [name, random.normal()])));
    const model = new LinearRegression().fit(rows, times(40, random.normal));
    for (const table of ["a.b \"c\" `d` 'e' \\", AWKWARD[6], "_cplayer1", "source", "scored"])
      await expectSameScores(model, rows, { table });
  });

  test("similar names that toSql accepts are separate columns in the engine", () => {
    const long = ["1", "2"].map((end) => `${"é".repeat(31)}${end}`);
    const names = [
      ...long,
      ...(dialect === "spark" ? [] : ["É", "é"]),
      ...(dialect === "postgresql" ? ["X", "x"] : []),
    ];
    const random = seeded(1);
    const rows = times(20, () => Object.fromEntries(names.map((name) => [name, random.normal()])));
    return expectSameScores(new LinearRegression().fit(rows, times(20, random.normal)), rows);
  });

  test("the table's columns may have the names that the query uses for itself", () => {
    const names = [
      "letter",
      "letters",
      "place",
      "done",
      "source",
      "source_row",
      "scored",
      "outputs",
      "value",
      "total",
      "term",
    ];
    const others = Object.fromEntries(names.map((name) => [name, "z"]));
    return expectSameScores(
      lineOn(["Köln", "Bern"]),
      column("x", ["KÖLN", "ｂern"]).map((row) => ({ ...others, ...row })),
    );
  });

  test("outputs get names that the engine can tell from each other and from the table's", async () => {
    const rows = column("Prediction", [1, 2]);
    for (const labels of [["a", "A"], ["1", "2"].map((end) => "é".repeat(30) + end)]) {
      const added = await expectSameScores(new DecisionTreeClassifier().fit(rows, labels), rows);
      expect(Object.keys(added)).toEqual(["prediction_", "probability_0", "probability_1"]);
    }
  });

  test("a category is found in another letter case, spacing or width", () => {
    const categories = [
      "New York",
      "Straße",
      "Köln",
      "ΟΔΟΣ",
      "İzmir",
      "Москва",
      "ガス",
      "서울",
      "kg",
      "a\u0301b",
      "𐐀x",
    ];
    const respellings = [
      (text) => text.toUpperCase(),
      (text) => text.toLowerCase(),
      (text) => text.normalize("NFD"),
      (text) => text.normalize("NFC"),
      (text) => `\u00a0${[...text].join(" \u200b")}\t\n`,
      (text) => text.replace(/[!-~]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0xfee0)),
      (text) => `${text}x`,
      (text) => text.normalize("NFD").replace(/\p{M}/gu, ""),
    ];
    const others = ["newyork", "ｶﾞｽ", "㎏", "𝐊𝐆", "οδοσ", "STRAẞE", "izmir", "\u212ag"];
    return expectSameScores(
      lineOn(categories),
      column("x", [...respellings.flatMap((respell) => categories.map(respell)), ...others]),
    );
  });

  test.for(["text", "caseless"])("categories that fold alike stay apart in a %s column", (kind) => {
    const cells = ["AA", "aa", "Aa", " AA", "aa\u3000", "BB", "bb", "É", " E\u0301", "TRUE", "True"];
    return expectSameScores(lineOn(["AA", "aa", "bb", "É", "é", "true", "True"]), column("x", cells), {
      kinds: { x: kind },
    });
  });

  test("a word such as NA is missing, unless it is a category", async () => {
    const rows = column("x", ["NA", "na", " n/a ", "NULL", "?", "\\N", "", "  ", null, "none", "N A", "b"]);
    await expectSameScores(lineOn(["a", "b"]), rows);
    await expectSameScores(lineOn(["NA", "b", " "]), rows);
  });

  test("a text finds the category that a parser would make of it, and the other way round", () => {
    const model = lineOn(["007", "08", "008", "9", "1.50", "TRUE", "x"]);
    const cells = ["7", "07", "7.0", "8", "09", "9.0", " +9 ", "9e0", "1.5", "true", "1e999", "9x"];
    return expectSameScores(model, column("x", cells));
  });

  test.for(["integer", "double", "decimal"])("codes may be stored in a column of kind %s", async (kind) => {
    const rows = column("x", [3, 7, 10, 12_345_678_900, -1, 4, null]);
    await expectSameScores(lineOn(["3", "10", "12345678900", "-1"]), rows, { kinds: { x: kind } });
    await expectSameScores(lineOn(["003", "007", "x"]), rows, { kinds: { x: kind } });
  });

  test("rare and unseen categories share the pool, and a column of ids is all pool", async () => {
    const random = seeded(2);
    const row = (i) => ({
      shop: i % 17 ? `shop ${Math.floor(80 * random.next() ** 3)}` : null,
      name: i % 5 ? `name ${i}` : null,
    });
    const X = times(800, row);
    const y = X.map(({ shop, name }) => Math.sin(Number(shop?.slice(5) ?? 99)) + Number(name === null));
    const rows = [...times(200, row), { shop: "SHOP 1", name: "NA" }, { shop: "new", name: "é" }];
    await expectSameScores(new DecisionTreeRegressor().fit(X, y), rows);
    await expectSameScores(new LinearRegression({ missing: "impute" }).fit(X, y), rows);
  });
}
