import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import {
  DecisionTreeClassifier,
  ExtraTreesRegressor,
  loadModel,
  mergeForests,
  RandomForestClassifier,
  RandomForestRegressor,
  saveModel,
} from "coppice";
import { readCsv } from "coppice/csv";
import { readParquet } from "coppice/parquet";
import { fitFiles } from "coppice/queue";
import { afterAll, describe, expect, test } from "vitest";
import { ColumnSurvey } from "../../addons/queue/files/column-survey";
import { expectError, expectRejection } from "../support/expect";
import { seeded, times } from "../support/random";

const folder = mkdtempSync(join(tmpdir(), "coppice-"));
afterAll(() => rmSync(folder, { recursive: true }));

let fileCount = 0;
function save(content, ending = "csv") {
  const path = join(folder, `${fileCount++}.${ending}`);
  writeFileSync(path, content);
  return path;
}

const csvOf = (header, rows) => `${[header, ...rows].join("\n")}\n`;
const bytesOf = (model) => Buffer.from(saveModel(model)).toString("base64");
const classifier = (options = {}) => new RandomForestClassifier({ nEstimators: 4, ...options });

/** Rows sorted by class. The first class has no `late`, and each has towns of its own. */
function sortedRows(seed, count) {
  const random = seeded(seed);
  return times(count, (row) => {
    const k = Math.floor((3 * row) / count);
    const late = k === 0 ? "" : random.below(50);
    const town = random.pick(["Oslo", "Bern", `Town ${k}`]);
    return [(2 * k + random.normal()).toFixed(2), late, town, 100 + random.below(3 + k), "abc"[k]];
  });
}
const HEADER = "x,late,town,code,label";
const ROWS = sortedRows(1, 900);
const PATHS = [0, 300, 600].map((start) => save(csvOf(HEADER, ROWS.slice(start, start + 300))));
const TABLE = readCsv(csvOf(HEADER, ROWS));

describe("where the sample is every row, the model is that of fit on the joined files", () => {
  test.each([
    [classifier({ classWeight: { a: 4 }, categorical: ["code"], nEstimators: 7, firstTree: 2 }), "label"],
    [classifier({ maxSamples: 0.5 }), "code"],
    [new ExtraTreesRegressor({ nEstimators: 4, monotonicCst: { code: 1 } }), "x"],
  ])("for %#", async (forest, target) => {
    const expected = forest.clone().fit(TABLE.drop(target), TABLE.column(target));
    expect(await fitFiles(forest, PATHS, { target, treesPerSample: 3 })).toBe(forest);
    expect(bytesOf(forest)).toBe(bytesOf(expected));
  });

  test("with gzip, another order of columns, a file with no rows, and rows and columns left out", async () => {
    const reversed = ROWS.slice(300).map((row) => row.toReversed());
    const paths = [
      save(gzipSync(csvOf(HEADER, [[1, 2, "Nowhere", 3, ""], ...ROWS.slice(0, 300)])), "csv.gz"),
      save(`${HEADER}\n`),
      save(csvOf("label,code,town,late,x", reversed)),
    ];
    const forest = await fitFiles(classifier(), paths, {
      target: "label",
      drop: ["code"],
      onMissingTarget: "skip",
    });
    expect(bytesOf(forest)).toBe(
      bytesOf(classifier().fit(TABLE.drop("label", "code"), TABLE.column("label"))),
    );
  });

  test("from Parquet, with its nested columns left out", async () => {
    const table = await readParquet(readFileSync("test/fixtures/parquet/sales-none.parquet"));
    const forest = new RandomForestRegressor({ nEstimators: 3 });
    const expected = forest.clone().fit(table.drop("price"), table.column("price"));
    await fitFiles(forest, "test/fixtures/parquet/nested.parquet", {
      target: "price",
      drop: ["tags", "owner"],
    });
    expect(bytesOf(forest)).toBe(bytesOf(expected));
  });

  test("when only a later file shows which number of a date is the day", async () => {
    const rows = times(60, (i) => `${String(1 + (i >> 1)).padStart(2, "0")}/03/2024;${i},5;${i % 7}`);
    const paths = [rows.slice(0, 4), rows.slice(4)].map((part) => save(csvOf("day;price;sold", part)));
    const table = readCsv(csvOf("day;price;sold", rows));
    const forest = new RandomForestRegressor({ nEstimators: 3 });
    const expected = forest.clone().fit(table.drop("sold"), table.column("sold"));
    expect(bytesOf(await fitFiles(forest, paths, { target: "sold" }))).toBe(bytesOf(expected));
    await expectRejection(
      fitFiles(forest, paths[0], { target: "sold" }),
      "AMBIGUOUS_CSV",
      paths[0],
      "dateOrder",
    );
  });
});

describe("with samples", () => {
  const sampled = { target: "label", sampleSize: 90, treesPerSample: 2 };

  test("files sorted by class score about as trees that draw from all the rows do, and no worse than one sample", async () => {
    const held = readCsv(csvOf(HEADER, sortedRows(2, 3000)));
    const scoreOf = (model) => model.score(held, held.column("label"));
    const forest = classifier({ nEstimators: 40, minSamplesLeaf: 3 });
    const fitOn = (table, options) => forest.clone(options).fit(table.drop("label"), table.column("label"));
    const score = scoreOf(await fitFiles(forest.clone(), PATHS, sampled));
    expect(score).toBeGreaterThan(scoreOf(fitOn(TABLE, { maxSamples: 90 })) - 0.02);
    expect(score).toBeGreaterThanOrEqual(scoreOf(fitOn(TABLE.take(times(90, (i) => 10 * i)))));
  });

  test("each has exactly its size, and every row is as likely as another", async () => {
    // A tree that sees each row of its sample once has a leaf for each, whose value is the row's number.
    const paths = [
      [0, 5],
      [5, 35],
    ].map(([start, count]) =>
      save(
        csvOf(
          "x,y",
          times(count, (i) => [start + i, start + i]),
        ),
      ),
    );
    const forest = new RandomForestRegressor({ nEstimators: 100, bootstrap: false });
    await fitFiles(forest, paths, { target: "y", sampleSize: 20, treesPerSample: 1, threads: 1 });
    const drawn = forest.estimators.map((tree) => new Set(tree.predict({ x: times(40) })));
    expect(drawn.map(({ size }) => size)).toEqual(times(100, () => 20));
    // Each count is binomial, with mean 50 and standard deviation 5.
    const counts = times(40, (row) => drawn.filter((rows) => rows.has(row)).length);
    expect(counts.filter((count) => Math.abs(count - 50) > 17)).toEqual([]);
  });

  test("rows that the reader passes over in a long file change nothing, though those left may look like other types", async () => {
    const note = "n".repeat(2000);
    const rows = times(4000, (i) => {
      const isRare = i % 9 === 0;
      return [
        i,
        `1.${String(i % 1000).padStart(3, "0")}${isRare ? ",5" : ""}`,
        isRare ? "A" : i % 3,
        note,
        isRare ? "x" : i % 2,
      ].join(";");
    });
    const path = save(csvOf(";price;code;note;label", rows));
    const options = { target: "label", drop: ["note"], sampleSize: 12 };
    // Where rows may lack a target, all are read.
    const [quick, plain] = [
      await fitFiles(classifier(), path, options),
      await fitFiles(classifier(), path, { ...options, onMissingTarget: "skip" }),
    ];
    expect(bytesOf(quick)).toBe(bytesOf(plain));
    expect([quick.featureNamesIn, quick.classes]).toEqual([
      ["price", "code"],
      ["0", "1", "x"],
    ]);
  });

  test("a class and a category that most of them lack are in the model, which can be saved", async () => {
    const paths = [...PATHS, save(csvOf(HEADER, [[9, 1, "Rare", 100, "z"]]))];
    const forest = await fitFiles(classifier({ classWeight: "balanced" }), paths, sampled);
    const loaded = loadModel(saveModel(forest));
    expect(loaded.classes).toEqual(["a", "b", "c", "z"]);
    expect(Buffer.from(saveModel(forest)).includes("Rare")).toBe(true);
    expect(loaded.predictProba(TABLE).data).toEqual(forest.predictProba(TABLE).data);
  });

  test("ranges of trees merge into the whole, whatever the threads, and progress counts trees", async () => {
    const seen = [];
    const onProgress = ({ done, total }) => seen.push(`${done}/${total}`);
    const whole = await fitFiles(classifier({ nEstimators: 5 }), PATHS, {
      ...sampled,
      threads: 2,
      onProgress,
    });
    const parts = await Promise.all(
      [{ nEstimators: 3 }, { nEstimators: 2, firstTree: 3 }].map((range) =>
        fitFiles(classifier(range), PATHS, { ...sampled, threads: 1 }),
      ),
    );
    expect(bytesOf(mergeForests(parts))).toBe(bytesOf(whole));
    expect(seen).toEqual(["1/5", "2/5", "3/5", "4/5", "5/5"]);
  });

  test("parts that predict different columns of the same files do not merge", async () => {
    const partFor = (target, other, firstTree) =>
      fitFiles(new RandomForestRegressor({ nEstimators: 1, firstTree }), PATHS, {
        target,
        drop: [other],
        sampleSize: 90,
      });
    const parts = [await partFor("x", "code", 0), await partFor("code", "x", 1)];
    expectError(() => mergeForests(parts), "INVALID_INPUT", "data");
  });

  test("an abort, or a file that changes, leaves the forest as it was", async () => {
    const [forest, stop, path] = [classifier(), new AbortController(), save(csvOf(HEADER, ROWS))];
    const aborted = fitFiles(forest, path, {
      ...sampled,
      signal: stop.signal,
      onProgress: () => stop.abort(),
    });
    await expectRejection(aborted, "ABORTED");
    const onProgress = () => appendFileSync(path, `${ROWS[0]}\n`);
    await expectRejection(
      fitFiles(forest, path, { ...sampled, onProgress }),
      "INVALID_INPUT",
      path,
      "must not change",
    );
    expect(forest.isFitted).toBe(false);
  });
});

test("a column of ids is counted in bounded memory, and its common texts are kept", () => {
  const survey = new ColumnSurvey("id");
  for (let part = 0; part < 3; part++) {
    const categories = ["common", ...times(50_000, (i) => `id ${part} ${i}`)];
    const values = Float64Array.from([...times(5, () => 0), ...categories.keys()]);
    survey.add({ name: "id", type: "text", values, categories }, "ids.csv");
  }
  expect(survey.field()).toMatchObject({ categories: ["common"], pooled: true });
});

test.each([
  [
    "a missing target",
    ["x,y\n1,a\n2,b\n", "x,y\n3,a\n4,\n"],
    {},
    "INVALID_TARGET",
    /Row 1 .*onMissingTarget/,
  ],
  ["an unknown target", ["x,y\n1,a\n"], { target: "Y" }, "UNKNOWN_COLUMN", 'mean "y"'],
  ["an unknown column to drop", ["x,y\n1,a\n"], { drop: ["z"] }, "UNKNOWN_COLUMN", "option drop"],
  ["a column that a file lacks", ["x,z,y\n1,2,a\n", "x,y\n1,a\n"], {}, "UNKNOWN_COLUMN", /In .*csv.*"z"/],
  ["a column that only a later file has", ["x,y\n1,a\n", "x,z,y\n1,2,a\n"], {}, "SHAPE_MISMATCH", '"z"'],
  [
    "numbers in one file and text in another",
    ["x,y\n1,a\n", "x,y\nred,a\nblue,b\n"],
    {},
    "AMBIGUOUS_CSV",
    "types",
  ],
  ["two orders of dates", ["x,y\n13/01/2024,a\n", "x,y\n01/13/2024,b\n"], {}, "AMBIGUOUS_CSV", "dateOrder"],
  [
    "an invalid cell",
    [csvOf("x,y", [...times(50, (i) => [i, "a"]), "oops,b"])],
    {},
    "INVALID_CELL",
    "Line 52",
  ],
  [
    "a misspelt label",
    [
      csvOf(
        "x,y",
        times(9, (i) => [i, "yes"]),
      ),
      "x,y\n1,Yes\n",
    ],
    {},
    "INVALID_TARGET",
    '"Yes"',
  ],
  ["measurements as classes", ["x,y\n1,0.1\n2,0.2\n", "x,y\n3,0.3\n"], {}, "INVALID_TARGET", "continuous"],
  ["no rows", ["x,y\n"], {}, "TOO_FEW_ROWS", "no row"],
  ["no column but the target", ["y\n1\n2\n"], {}, "INVALID_INPUT", "no column"],
])("%s is refused with its cause", async (_, contents, options, code, message) => {
  await expectRejection(
    fitFiles(
      classifier(),
      contents.map((content) => save(content)),
      { target: "y", ...options },
    ),
    code,
    message,
  );
});

test("wrong arguments are refused with their cause", async () => {
  const options = { target: "label" };
  await expectRejection(fitFiles(new DecisionTreeClassifier(), PATHS, options), "INVALID_OPTION", "forest");
  await expectRejection(fitFiles(classifier(), [], options), "INVALID_OPTION", "paths");
  await expectRejection(fitFiles(classifier(), PATHS), "INVALID_OPTION", "target");
  await expectRejection(
    fitFiles(classifier({ oobScore: true }), PATHS, options),
    "INVALID_OPTION",
    "oobScore",
  );
  await expectRejection(
    fitFiles(classifier({ maxSamples: 901 }), PATHS, options),
    "INVALID_OPTION",
    "sampleSize",
  );
  await expectRejection(
    fitFiles(classifier(), [...PATHS, folder], options),
    "INVALID_INPUT",
    `no file ${folder}`,
  );
  await expectRejection(
    fitFiles(new RandomForestRegressor(), PATHS, options),
    "INVALID_TARGET",
    "classifier",
  );
});
