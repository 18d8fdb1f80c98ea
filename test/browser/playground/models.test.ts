import {
  DecisionTreeClassifier,
  FeatureSelector,
  loadModel,
  RandomForestClassifier,
  SMOTE,
  TreeBinner,
} from "coppice";
import { readCsv } from "coppice/csv";
import { fromOnnx } from "coppice/onnx";
import { describe, expect, test } from "vitest";
import { expectedFlow, HOUSES, NEW_HOUSES } from "./houses.js";
import { csv, percent, titanicSplit, usePlayground } from "./support.js";

const visit = usePlayground();
const { X, fates, XTrain, XTest, yTrain, yTest, testRows } = titanicSplit();
const accuracyOf = (model) => percent(model.score(XTest, yTest));
const treeOf = (maxDepth, rows = XTrain) => new DecisionTreeClassifier({ maxDepth }).fit(rows, yTrain);
const LONG = csv("a,b", 20_000, (i) => `${(i * 7) % 19_997},${(i * i) % 1009}`);

async function mainFlow({ panel, upload, row, open, press, tile, download, predict }) {
  await upload("houses.csv", HOUSES);
  const found = { firstRow: await row(1), titles: [], models: [] };
  for (const view of ["Tree", "Segment"]) {
    await open(view);
    found.titles.push(await panel.locator("svg > title").textContent());
  }
  await open("Reduce");
  await press("Select columns");
  found.kept = await panel.getByRole("heading", { name: "kept" }).textContent();
  for (const [view, action] of [
    ["Forest", "Fit the forest"],
    ["AutoBoost", "Fit AutoBoost"],
  ]) {
    await open(view);
    await press(action);
    const [report] = String(await download(/^Report/)).match(/\w+, scored on \d+ rows/);
    // The second view finds the file that the first was given.
    if (view === "Forest") await predict("new.csv", NEW_HOUSES);
    found.models.push({
      score: await tile("Held-out R²"),
      report,
      predictions: String(await download("Download 2 predictions")),
    });
  }
  return found;
}

describe.each(["isolated", "plain"])("on a page that is %s,", (host) => {
  test("a file goes through every view, and the page asks for nothing but its own script", async () => {
    const user = await visit({ host });
    const requests = [];
    user.page.context().on("request", (request) => requests.push(request.url()));
    expect(await user.page.evaluate(() => crossOriginIsolated)).toBe(host === "isolated");
    expect(await mainFlow(user)).toEqual(expectedFlow());
    expect(
      requests.filter((url) => !url.startsWith("blob:") && url !== `${user.page.url()}worker.js`),
    ).toEqual([]);
  });

  test("a forest shows progress, can be cancelled, and then fits as in Node", async () => {
    const { page, panel, open, button, press, enter, choose, tile, upload, download } = await visit({ host });
    // Enough rows and trees that the fit cannot end before it is cancelled.
    await upload("long.csv", LONG);
    await open("Forest");
    await enter("Trees", 20_000);
    await enter("Smallest leaf", 50);
    await button("Fit the forest").click();
    await expect.poll(() => page.getByRole("progressbar").evaluate((bar) => bar.value)).toBeGreaterThan(0);
    await button("Cancel").click();
    expect(await panel.getByText("Cancelled.").count()).toBe(1);
    expect(await panel.getByRole("img").count()).toBe(0);

    await choose("Data set", "Titanic");
    await enter("Trees", 30);
    await enter("Smallest leaf", 2);
    await press("Fit the forest");
    const expected = new RandomForestClassifier({ nEstimators: 30, minSamplesLeaf: 2 }).fit(XTrain, yTrain);
    expect(await tile("Held-out accuracy")).toBe(accuracyOf(expected));
    expect(loadModel(await download(/^Compact model/)).predictProba(XTest)).toEqual(
      expected.predictProba(XTest),
    );
  });
});

test("neither the page nor its worker could send data, even to the page's own server", async () => {
  const { page } = await visit();
  // The browser logs each refusal as an error.
  page.removeAllListeners("console");
  const send = (url) =>
    fetch(url).then(
      () => "sent",
      ({ name }) => name,
    );
  for (const realm of [page, page.workers()[0]])
    expect(await realm.evaluate(send, page.url())).toBe("TypeError");
});

describe("the tree", () => {
  test("follows the depth, with Node's score beside that of guessing", async () => {
    const { panel, enter, tile } = await visit();
    for (const depth of [1, 6, 20]) {
      await enter("Depth", depth);
      expect(await tile("Leaves")).toBe(String(treeOf(depth).getNLeaves()));
      expect(await tile("Held-out accuracy")).toBe(accuracyOf(treeOf(depth)));
    }
    const died = yTest.filter((fate) => fate === "died").length / yTest.length;
    expect(await panel.textContent()).toContain(`Always guessing “died”: ${percent(died)}`);
  });

  test("says so when it is no better than guessing", async () => {
    const { panel, upload, open } = await visit();
    await upload(
      "rare.csv",
      csv("x,y", 400, (i) => `${i % 3},${i % 20 ? "well" : "ill"}`),
    );
    await open("Tree");
    expect(await panel.textContent()).toContain("no more accurate than always guessing “well”");
  });

  test("shows a row's path, its values, and the prediction beside the truth", async () => {
    const { panel, enter, tile } = await visit();
    const row = testRows.find((each) => treeOf(3).predict(X.take([each]))[0] !== fates[each]);
    await enter("Follow row", row + 1);
    await panel.getByRole("heading", { name: `Row ${row + 1} was held out` }).waitFor();
    expect(await tile("Actual Fate")).toBe(fates[row]);
    expect(await tile("Predicted Fate")).toBe(fates[row] === "died" ? "survived" : "died");
    expect(await tile("Fare")).toBe(String(X.numbers("Fare")[row]));
    expect(await panel.getByRole("img").textContent()).toContain("The row’s path");
  });

  test("opens a folded branch, keeps it open at another depth, and leads back", async () => {
    const { page, panel, button, enter, idle, press } = await visit();
    const firstBox = () => panel.locator("[data-node]").first().textContent();
    await enter("Depth", 7);
    const folded = button(/^Open \d+ leaves where/).last();
    const [node, leaves] = await folded.evaluate(({ dataset }) => [dataset.node, dataset.folded]);
    await folded.focus();
    await page.keyboard.press("Enter").then(idle);
    expect(await panel.textContent()).toContain(`The branch from node ${node}: ${leaves} leaves`);
    const rows = `${treeOf(7).tree.nNodeSamples[node]} rows`;
    await enter("Depth", 9);
    expect(await firstBox()).toContain(rows);
    await press("Whole tree");
    expect(await firstBox()).toContain("668 rows");
  });

  test("downloads as Node's tree, and as ONNX", async () => {
    const { download } = await visit();
    const expected = treeOf(3).predictProba(XTest);
    expect(loadModel(await download(/^Model/)).predictProba(XTest)).toEqual(expected);
    expect(fromOnnx(await download(/^ONNX/)).predict(XTest)).toEqual(treeOf(3).predict(XTest));
  });
});

describe("a result", () => {
  test("of a view that follows its controls goes while one of them is invalid", async () => {
    const { panel, open, enter, choose, alerts, button } = await visit();
    await enter("Follow row", 5000);
    await enter("Depth", 5);
    expect(await alerts()).toEqual(["Enter a whole number from 1 to 891."]);
    expect([await panel.locator("svg").count(), await button(/^Model/).count()]).toEqual([0, 0]);
    await open("Segment");
    await enter("Smallest bin, in % of rows", "");
    await choose("Column", "Fare");
    expect([await panel.locator("svg").count(), await button(/^Model/).count()]).toEqual([0, 0]);
    await enter("Smallest bin, in % of rows", 2.5);
    await panel.getByRole("img", { name: "Fare in 4 bins" }).waitFor();
  });

  test("of a long fit is marked as old under other choices, and is current again under its own", async () => {
    const { panel, side, open, press, enter, choose, button } = await visit();
    const look = async () => [
      await panel.getByText("These results are for earlier choices").count(),
      await button(/^Model/).count(),
    ];
    await open("Forest");
    await press("Fit the forest");
    await enter("Trees", 7);
    expect(await look()).toEqual([1, 0]);
    await enter("Trees", 100);
    expect(await look()).toEqual([0, 1]);
    await side.getByRole("checkbox", { name: "Fare" }).uncheck();
    expect(await look()).toEqual([1, 0]);
    await side.getByRole("checkbox", { name: "Fare" }).check();
    await open("Table");
    await open("Forest");
    expect(await look()).toEqual([0, 1]);
    await choose("Data set", "Breast cancer");
    expect(await panel.locator("svg").count()).toBe(0);
    await choose("Data set", "Titanic");
    expect(await look()).toEqual([0, 1]);
  });
});

test("Reduce leads with Node's columns, keeps fewer, hands them to the tree, and is still there afterwards", async () => {
  const { panel, field, open, press, choose, tile } = await visit();
  const kept = () => panel.locator(".kept b").allTextContents();
  const select = (options) => new FeatureSelector({ sampler: new SMOTE(), ...options }).fit(XTrain, yTrain);
  const { selected } = select();
  await open("Reduce");
  await field("Balance the classes with SMOTE").check();
  await press("Select columns");
  expect(await kept()).toEqual(selected);
  await press("Keep fewer");
  const fewer = select({ nFeatures: selected.length - 1 });
  expect([await kept(), await tile("Held-out accuracy")]).toEqual([fewer.selected, accuracyOf(fewer)]);
  await press("Grow a tree on these columns");
  const names = XTrain.names.filter((name) => fewer.selected.includes(name));
  expect(await tile("Leaves")).toBe(String(treeOf(3, XTrain.select(names)).getNLeaves()));
  await open("Reduce");
  expect([await kept(), await panel.getByText("earlier choices").count()]).toEqual([fewer.selected, 0]);
  await choose("Rank by", "Impurity");
  expect(await panel.getByText("earlier choices").count()).toBe(1);
});

test("a long fit waits for another and says so, and each view keeps its result", async () => {
  const { page, panel, open, button, press, enter, tile, upload } = await visit();
  await upload("long.csv", LONG);
  await open("Forest");
  await enter("Trees", 20_000);
  await enter("Smallest leaf", 50);
  await button("Fit the forest").click();
  await page.getByRole("tab", { name: "AutoBoost" }).click();
  await button("Fit AutoBoost").click();
  await panel.getByText("Waiting for earlier work…").waitFor();

  await page.getByRole("tab", { name: "Forest" }).click();
  await button("Cancel").click();
  await open("AutoBoost");
  const time = await tile("Time to fit");
  await open("Forest");
  await enter("Trees", 2);
  await press("Fit the forest");
  // A new width draws the plots again, from the model that the worker has kept.
  await page.setViewportSize({ width: 900, height: 800 });
  await open("AutoBoost");
  expect(await tile("Time to fit")).toBe(time);
});

test("a fit that cannot be made names the control that mends it", async () => {
  const { field, upload, open, press, alerts, panel } = await visit();
  await upload(
    "rare.csv",
    csv("x,z,y", 40, (i) => `${i % 7},${i % 3},${i < 8 ? "rare" : "usual"}`),
  );
  await open("Reduce");
  await field("Balance the classes with SMOTE").check();
  await press("Select columns");
  expect(await alerts()).toEqual([
    expect.stringMatching(/^Class "rare" has 6 training rows.*Untick “Balance/),
  ]);
  await field("Balance the classes with SMOTE").uncheck();
  expect(await alerts()).toEqual([]);
  await press("Select columns");
  await panel.getByRole("heading", { name: "columns kept" }).waitFor();
});

test("Segment follows the column, the bins and the class, and lists the missing values after 12 bins", async () => {
  const { panel, open, choose, enter, download } = await visit();
  await open("Segment");
  await enter("Most bins", 12);
  await enter("Smallest bin, in % of rows", 0);
  const missing = XTrain.numbers("Age").filter(Number.isNaN).length;
  expect(await panel.locator("svg text").allTextContents()).toContain(String(missing));
  await choose("Column", "Fare");
  await choose("Class to show", "died");
  const expected = new TreeBinner({ nBins: 12, minBinShare: 0, posLabel: "died" }).fit(
    XTrain.select("Fare"),
    yTrain,
  );
  const saved = loadModel(await download(/^Model/), TreeBinner);
  expect([saved.cuts, saved.posLabel]).toEqual([expected.cuts, "died"]);
});

test("of many classes, the ROC plot has the commonest and says so", async () => {
  const { panel, upload, open, press } = await visit();
  await upload(
    "many.csv",
    csv("x,y", 640, (i) => `${i % 32},kind ${String.fromCharCode(0x430 + (i % 32))}`),
  );
  await open("Forest");
  await press("Fit the forest");
  const plot = panel.getByRole("img", { name: "ROC curves" });
  expect((await plot.locator("text").allTextContents()).join(" ")).toContain("7 commonest of 32 classes");
});

test("a large model tells its size, and waits to be asked for", async () => {
  const { page, upload, open, enter, press, button, download } = await visit();
  const started = [];
  page.on("download", (file) => started.push(file));
  await upload("long.csv", LONG);
  await open("Forest");
  await enter("Trees", 50);
  await press("Fit the forest");
  await press(/^Model/);
  const [, megabytes] = (await button(/^Download [\d.]+ MB/).textContent()).split(" ");
  expect(started).toEqual([]);
  expect((await download(/^Download [\d.]+ MB/)).length / 1e6).toBeCloseTo(Number(megabytes), 0);
});

describe("a second file", () => {
  const drop = async (page, target, name, text) => {
    const dataTransfer = await page.evaluateHandle(
      ([name, text]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        return transfer;
      },
      [name, text],
    );
    await target.dispatchEvent("drop", { dataTransfer });
  };

  test("is predicted when dropped below a model, and is a data set when dropped elsewhere", async () => {
    const { page, panel, download, chosen } = await visit();
    const rows =
      "=note,Sex,Pclass,Age,SibSp,Parch,Fare,Embarked\n=1+1,female,1,30,0,0,80,C\n@A1,male,3,,0,0,-7.5,S";
    await drop(page, panel.getByText("a file of rows to predict"), "new.csv", rows);
    const written = readCsv(await download("Download 2 predictions"));
    expect(written.column("prediction")).toEqual(treeOf(3).predict(readCsv(rows)));
    expect([...written.column("probability_died")]).toEqual([
      ...treeOf(3).predictProba(readCsv(rows)).forClass("died"),
    ]);
    // No text can become a formula, and a negative number stays one.
    expect([written.column("'=note"), written.numbers("Fare")[1]]).toEqual([["'=1+1", "'@A1"], -7.5]);
    await drop(page, page.getByRole("banner"), "houses.csv", HOUSES);
    await expect.poll(() => chosen("Data set")).toBe("houses.csv");
  });

  test("that the model cannot read gets a message, and the control that mends it", async () => {
    const { upload, open, predict, alerts, choose, button, download } = await visit();
    await upload("houses.csv", HOUSES);
    await open("Tree");
    await predict("lacking.csv", "town,rooms\nOslo,2");
    await expect.poll(alerts).toEqual([expect.stringContaining('no column "area"')]);
    await predict("spoilt.csv", "town,area\nOslo,50\nBern,large");
    await expect
      .poll(alerts)
      .toEqual([expect.stringMatching(/"large" at row 2, .*“read as missing” under Invalid cells\.$/)]);
    await choose("Invalid cells", "read as missing");
    expect(await button("Download 2 predictions").count()).toBe(1);
    await predict("bare.csv", "50;Oslo\n60;Bern\n70;Oslo");
    expect(String(await download("Download 3 predictions"))).toMatch(
      /^prediction,area,town\n[\d.]+,50,Oslo\n/,
    );
  });
});

test("the benchmark can be cancelled, and times both forests on the columns that both can take", async () => {
  const { panel, open, button, press, choose, enter, tile } = await visit();
  await open("Benchmark");
  await enter("Trees", 1000);
  await button("Run the benchmark").click();
  // The plain forest cannot pause, so its worker has to be stopped.
  await panel.getByText("Timing…").waitFor();
  await button("Cancel").click();
  await enter("Trees", 20);
  await choose("Rows", "The chosen data set");
  await press("Run the benchmark");
  expect(await tile("Fitting speed-up")).toMatch(/^\d+\.\d×$/);
  const text = await panel.textContent();
  expect(text).toContain("Fitting 20 trees on 668 rows of 4 columns");
  expect(text).toContain("Both left out 3 columns");
  const [, ours, theirs] = text.match(/([\d.]+)% for Coppice and ([\d.]+)%/);
  expect(Math.abs(ours - theirs)).toBeLessThan(6);
});
