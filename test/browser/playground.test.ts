import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import {
  DecisionTreeClassifier,
  FeatureSelector,
  loadModel,
  RandomForestClassifier,
  SMOTE,
  saveModel,
  TreeBinner,
  trainTestSplit,
} from "coppice";
import { loadTitanic } from "coppice/datasets";
import { fromOnnx } from "coppice/onnx";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { times } from "../support/random.js";
import { launchChromium, openPage, serveFolder } from "./support.js";

const root = fileURLToPath(new URL("../..", import.meta.url));

// What the page starts with, worked out again in Node.
const titanic = loadTitanic();
const { XTrain, XTest, yTrain, yTest } = trainTestSplit(
  titanic.X.drop("PassengerId", "Name", "Ticket", "Cabin"),
  titanic.y.map((survived) => (survived ? "survived" : "died")),
  { stratify: true },
);
const accuracyOf = (model) => `${(100 * model.score(XTest, yTest)).toFixed(1)}%`;
const treeOf = (maxDepth) => new DecisionTreeClassifier({ maxDepth }).fit(XTrain, yTrain);

const HOUSES = `area;town;price\n${times(80, (i) => `${40 + i},5;${["Oslo", "Bern"][i % 2]};${1000 + 20 * i + 300 * (i % 2)}`).join("\n")}`;

let server: unknown;
let browser: unknown;
let home: string;

beforeAll(async () => {
  server = spawn(process.execPath, ["--import", "tsx", "scripts/playground.ts"], {
    cwd: root,
    env: { ...process.env, PORT: "0" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [output] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  [home] = String(output).match(/http:\/\/127\.0\.0\.1:\d+\//);
  browser = await launchChromium();
});
afterAll(async () => {
  server?.kill();
  await browser?.close();
});

/** Opens the playground. The test fails if the page logs an error, as it does when its policy blocks something. */
async function visit(options = {}, url = home) {
  const { page, errors } = await openPage(browser, options);
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(url);
  const panel = page.getByRole("tabpanel");
  const button = (name) => page.getByRole("button", { name, exact: true });
  await panel.getByRole("img").waitFor();
  return {
    page,
    panel,
    button,
    open: (name) => page.getByRole("tab", { name }).click(),
    tile: (name) => panel.locator(`dt:text-is("${name}") + dd`).textContent(),
    upload: (name, content) =>
      page.setInputFiles("#file", { name, mimeType: "text/csv", buffer: Buffer.from(content) }),
    async download(name = "Download the model") {
      const [file] = await Promise.all([page.waitForEvent("download"), button(name).click()]);
      return new Uint8Array(readFileSync(await file.path()));
    },
  };
}

describe("the tree", () => {
  test("follows the depth, with the held-out score that Node gives", async () => {
    const { page, tile } = await visit();
    for (const depth of [1, 6, 20]) {
      await page.getByLabel("Depth").fill(String(depth));
      await expect.poll(() => tile("Leaves")).toBe(String(treeOf(depth).getNLeaves()));
      expect(await tile("Held-out accuracy")).toBe(accuracyOf(treeOf(depth)));
    }
  });

  test("marks a held-out row's path, and tells its true class", async () => {
    const { page, panel } = await visit();
    await page.getByLabel("Follow held-out row").fill("2");
    await panel.getByText(`The actual Fate of held-out row 2 is ${yTest[1]}.`).waitFor();
    expect(await panel.getByRole("img").textContent()).toContain("The row’s path");
  });

  test("downloads as the bytes that Node saves, and as ONNX", async () => {
    const { download } = await visit();
    expect(await download()).toEqual(saveModel(treeOf(3)));
    expect(fromOnnx(await download("Download as ONNX")).predict(XTest)).toEqual(treeOf(3).predict(XTest));
  });
});

describe.each(["isolated", "plain"])("the forest, on a page that is %s,", (kind) => {
  test("shows progress, can be cancelled, and then fits as in Node", async () => {
    const plain = await serveFolder(`${root}build/playground`);
    onTestFinished(plain.close);
    const { page, panel, open, button, tile, download, upload } = await visit(
      {},
      kind === "plain" ? plain.url : home,
    );
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(kind === "isolated");

    // Enough rows and trees that the fit cannot end before it is cancelled.
    await upload("long.csv", `a,b\n${times(20_000, (i) => `${i},${(i * i) % 1009}`).join("\n")}`);
    await page.getByText("20,000 rows").waitFor();
    await open("Forest");
    await panel.getByLabel("Trees", { exact: true }).fill("20000");
    await panel.getByLabel("Smallest leaf").fill("50");
    await button("Fit the forest").click();
    await expect.poll(() => page.getByRole("progressbar").evaluate((bar) => bar.value)).toBeGreaterThan(0);
    await button("Cancel").click();
    await panel.getByText("Cancelled.").waitFor();
    expect(await panel.getByRole("img").count()).toBe(0);

    await page.getByLabel("Data set", { exact: true }).selectOption("Titanic");
    await panel.getByLabel("Trees", { exact: true }).fill("30");
    await panel.getByLabel("Smallest leaf").fill("2");
    await button("Fit the forest").click();
    const expected = new RandomForestClassifier({ nEstimators: 30, minSamplesLeaf: 2 }).fit(XTrain, yTrain);
    expect(await tile("Held-out accuracy")).toBe(accuracyOf(expected));
    expect(await download()).toEqual(saveModel(expected));
  });
});

test("reducing keeps the columns that Node keeps, and hands them to the tree", async () => {
  const { page, open, button, tile } = await visit();
  const { selected } = new FeatureSelector({ sampler: new SMOTE() }).fit(XTrain, yTrain);
  await open("Reduce");
  await page.getByLabel("SMOTE").check();
  await button("Select columns").click();
  expect(await tile("Columns kept")).toBe(`${selected.length} of 7`);
  await button("Grow a tree on these columns").click();
  const ticked = await page
    .locator("#columns :checked")
    .evaluateAll((boxes) => boxes.map(({ value }) => value));
  expect(ticked.sort()).toEqual(selected.toSorted());
  await page.getByRole("img", { name: "A tree for Fate" }).waitFor();
});

test("segmenting follows the column, the count of bins and the class", async () => {
  const { page, panel, open, download } = await visit();
  await open("Segment");
  await panel.getByLabel("Column").selectOption("Fare");
  await page.getByLabel("Most bins").fill("3");
  await page.getByRole("img", { name: "Fare in 3 bins" }).waitFor();
  const expected = new TreeBinner({ nBins: 3, minBinShare: 0.05 }).fit(XTrain.select("Fare"), yTrain);
  expect(loadModel(await download(), TreeBinner).cuts).toEqual(expected.cuts);
  await page.getByLabel("Class to show").selectOption(String(expected.classes[0]));
  await panel.getByText(`“${expected.classes[0]}”`).first().waitFor({ state: "attached" });
  expect(loadModel(await download(), TreeBinner).posLabel).toBe(expected.classes[0]);
});

test("the benchmark can be cancelled, and times both forests on the columns that both can take", async () => {
  const { panel, open, button, tile } = await visit();
  await open("Benchmark");
  await button("Run the benchmark").click();
  await button("Cancel").click();
  await panel.getByText("Cancelled.").waitFor();
  await panel.getByLabel("Rows").selectOption("The chosen data set");
  await button("Run the benchmark").click();
  expect(await tile("Fitting speed-up")).toMatch(/^\d+\.\d×$/);
  const text = await panel.textContent();
  expect(text).toContain("Fitting 20 trees on 668 rows of 4 columns");
  expect(text).toContain("Both left out 3 columns");
  const [, ours, theirs] = text.match(/([\d.]+)% for Coppice and ([\d.]+)%/);
  expect(Math.abs(ours - theirs)).toBeLessThan(6);
});

describe("the user's file", () => {
  test("can be dropped, and goes through every view without leaving the page", async () => {
    const { page, panel, open, button, tile } = await visit();
    const requests = [];
    page.context().on("request", (request) => requests.push(request.url()));
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "houses.csv"));
      return transfer;
    }, HOUSES);
    await page.dispatchEvent("#drop-zone", "drop", { dataTransfer });
    expect(Number(await tile("Held-out R²"))).toBeGreaterThan(0.8);
    await open("Table");
    expect(await panel.getByRole("row").nth(1).getByRole("cell").allTextContents()).toEqual([
      "1000",
      "40.5",
      "Oslo",
    ]);
    await open("Forest");
    await button("Fit the forest").click();
    await page.getByRole("img", { name: "Predicted against actual" }).waitFor();
    await open("Reduce");
    await button("Select columns").click();
    expect(await tile("Columns kept")).toBe("2 of 2");
    await open("Segment");
    await page.getByRole("img", { name: "area in 4 bins" }).waitFor();
    expect(requests.filter((url) => !url.startsWith("blob:"))).toEqual([]);
  });

  test("could not be sent even to the page's own server", async () => {
    const { page } = await openPage(browser);
    await page.goto(home);
    await expect(page.evaluate(() => fetch("main.css"))).rejects.toThrow("Failed to fetch");
    await page.close();
  });

  test("keeps markup in its names and cells as text", async () => {
    const { page, panel, open, upload } = await visit();
    await upload("<b>.csv", `<b>x</b>,<i>y\n${times(20, (i) => `<b>${i % 2},<b>${i % 2}`).join("\n")}`);
    await page.getByRole("img", { name: "A tree for <i>y" }).waitFor();
    await open("Table");
    expect(await panel.getByRole("cell").first().textContent()).toBe("<b>0");
    expect(await page.locator("b, i").count()).toBe(0);
  });
});

describe("an error appears beside its cause", () => {
  const errorAt = (page, id) => page.locator(`#${id}-error`).textContent();

  test("for a file in doubt, with the option that settles it", async () => {
    const { page, upload } = await visit();
    await upload("days.csv", `day,y\n${times(8, (i) => `0${i + 1}/02/2024,${i % 2}`).join("\n")}`);
    await expect.poll(() => errorAt(page, "file")).toMatch(/^days\.csv: .*dateOrder/s);
    await page.getByLabel("dateOrder").selectOption('"dmy"');
    await page.getByRole("img", { name: "A tree for y" }).waitFor();
    expect(await errorAt(page, "file")).toBe("");
  });

  test("for an empty file, while the earlier data stays", async () => {
    const { page, upload, tile } = await visit();
    await upload("empty.csv", "");
    await expect.poll(() => errorAt(page, "file")).toMatch(/^empty\.csv: \w/);
    expect(await tile("Held-out accuracy")).toBe(accuracyOf(treeOf(3)));
  });

  test("for a target that does not suit the task, and for no columns", async () => {
    const { page, panel, button } = await visit();
    await page.getByLabel("numbers", { exact: true }).check();
    expect(await errorAt(page, "target")).toContain("holds text");
    expect(await panel.count()).toBe(0);
    await page.getByLabel("Target", { exact: true }).selectOption("Age");
    await page.getByText("Leaving out 177 rows with no target.").waitFor();
    await page.getByLabel("classes", { exact: true }).check();
    expect(await errorAt(page, "target")).toContain("looks continuous");
    await button("None").click();
    expect(await errorAt(page, "columns")).toBe("Tick at least one column.");
  });

  test("for a number out of range", async () => {
    const { page, panel, open, button } = await visit();
    await open("Forest");
    await panel.getByLabel("Trees", { exact: true }).fill("0");
    await button("Fit the forest").click();
    expect(await errorAt(page, "forest-trees")).toContain("1");
    expect(await page.getByRole("progressbar").count()).toBe(0);
  });

  test("for a fit that fails", async () => {
    const { page, open, button, upload } = await visit();
    await upload("few.csv", "x,y\n1,a\n2,b\n3,a\n4,b");
    await page.getByRole("img", { name: "A tree for y" }).waitFor();
    await open("Reduce");
    await button("Select columns").click();
    await expect.poll(() => page.locator("#reduce > .error").textContent()).toContain("folds");
  });
});

test("the keyboard alone moves the depth, changes the view and fits a forest", async () => {
  const { page, tile } = await visit();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const focused = () => page.evaluate(() => document.activeElement.textContent);
  await press("Tab", "Enter", "Tab", "Tab", "ArrowLeft");
  await expect.poll(() => tile("Leaves")).toBe("4");
  await press("Shift+Tab", "ArrowRight");
  expect(await focused()).toBe("Forest");
  await press("Tab", "Tab", "Tab", "Enter");
  expect(await tile("Trees")).toBe("300");
  expect(await focused()).toBe("Fit the forest");
  await press("Tab");
  expect(await focused()).toBe("Download the model");
});

test("no view is wider than a phone, and plots follow the width and the colour scheme", async () => {
  const { page, panel, open, button } = await visit({ viewport: { width: 340, height: 700 } });
  const steps = {
    Table: null,
    Tree: null,
    Forest: "Fit the forest",
    Reduce: "Select columns",
    Benchmark: null,
    Segment: null,
  };
  for (const [view, action] of Object.entries(steps)) {
    await open(view);
    if (action)
      await button(action)
        .click()
        .then(() => panel.getByText("Done.").waitFor());
    expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(340);
  }
  const plot = panel.getByRole("img");
  expect(Number(await plot.getAttribute("width"))).toBeLessThan(340);
  await page.setViewportSize({ width: 800, height: 700 });
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(async () => Number(await plot.getAttribute("width"))).toBeGreaterThan(700);
  await expect.poll(() => plot.getAttribute("class")).toContain("coppice-dark");
});
