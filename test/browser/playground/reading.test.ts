import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { csv, usePlayground } from "./support.js";

const visit = usePlayground();

test("the target, the task and the ticks outlast any reading option, and a visit to another data set", async () => {
  const { page, side, field, upload, choose, enter, chosen, ticked, idle } = await visit();
  await upload(
    "a.csv",
    csv("a,size,b,c", 40, (i) => `${i % 7},${10 * (i % 4) + 10},${i % 5},${i % 9}.5`),
  );
  await choose("Target", "size");
  await field("classes").check().then(idle);
  await side.getByRole("checkbox", { name: /^b / }).uncheck();
  await page.getByText("How the file is laid out").click();
  const choices = async () => [await chosen("Target"), await field("classes").isChecked(), await ticked()];
  for (const change of [
    () => choose("Separator", "comma"),
    () => enter("Missing marks", "6"),
    () => choose("First row", "data").then(() => choose("First row", "automatic")),
    () => choose("Data set", "Titanic").then(() => choose("Data set", "a.csv")),
  ]) {
    await change();
    expect(await choices()).toEqual(["size", true, ["a", "c"]]);
  }
});

describe("the target", () => {
  test("is classes when it is coded 0, 1, 2, and a row id and a leak are pointed out", async () => {
    const { side, field, upload, ticked, press } = await visit();
    await upload(
      "codes.csv",
      csv("row_id,x,after,y", 90, (i) => `${i + 1},${i % 7},${10 * (i % 3)},${i % 3}`),
    );
    expect(await field("classes").isChecked()).toBe(true);
    expect(await side.textContent()).toMatch(
      /If they are amounts, choose “numbers”.*"after" alone nearly gives.*Left out "row_id"/,
    );
    await press("leave it out");
    expect(await ticked()).toEqual(["x"]);
  });

  test("has no class NA unless the user says so", async () => {
    const { side, upload, press } = await visit();
    await upload(
      "lands.csv",
      csv("x,land", 60, (i) => `${i % 7},${["NO", "SE", "NA"][i % 3]}`),
    );
    expect(await side.textContent()).toMatch(/Left out 20 rows with no "land".*learn from 30 rows/);
    await press("keep those rows");
    expect(await side.textContent()).toContain("learn from 45 rows");
  });

  test("that cannot be learned, or no column, leaves the table in sight", async () => {
    const { page, side, field, alerts, choose, open, press, upload, chosen, row, idle } = await visit();
    await field("numbers").check().then(idle);
    expect(await alerts(side)).toEqual([expect.stringMatching(/^"Fate" holds text.*Choose “classes”/)]);
    await choose("Target", "Age");
    await field("classes").check().then(idle);
    expect(await alerts(side)).toEqual([
      expect.stringMatching(/^The target looks continuous.*Choose “numbers”\.$/),
    ]);
    await field("numbers").check().then(idle);
    await press("None");
    expect(await page.locator("#notice").textContent()).toContain("no column to predict from");
    await open("Table");
    expect((await row(1))[2]).toBe("Braund, Mr. Owen Harris");
    await upload(
      "tail.csv",
      csv("x,y,note", 12, (i) => `${i % 5},${i % 2},`),
    );
    expect([await chosen("Target"), await row(1)]).toEqual(["y", ["0", "0", "missing"]]);
  });
});

describe("a column", () => {
  test("lists its invalid cells, and waits until they are allowed or marked", async () => {
    const { panel, upload, alerts, choose, enter, ticked, row, open, predict, button } = await visit();
    const weight = (i) => (i % 12 === 0 ? "unknown" : 50 + i / 4);
    await upload(
      "weights.csv",
      csv("weight,gain,y", 48, (i) => `${weight(i)},${(i % 3) - 1},${i % 2}`),
    );
    expect(await alerts()).toEqual([expect.stringContaining("4 cells cannot be read as a number")]);
    const listed = () => panel.getByRole("listitem").allTextContents();
    expect([await listed(), await ticked()]).toEqual([["unknown in rows 1, 13, 25, 37"], ["gain"]]);
    await choose("Invalid cells", "read as missing");
    expect([await listed(), await ticked()]).toEqual([["unknown in rows 1, 13, 25, 37"], ["weight", "gain"]]);
    await enter("Missing marks", "unknown; -1");
    expect([await listed(), await row(1)]).toEqual([[], ["missing", "-1", "0"]]);
    await open("Tree");
    await predict("new.csv", "weight,gain\nunknown,1\n60,0");
    await button("Download 2 predictions").waitFor();
  });

  test("has its own notation, and its times are written as times", async () => {
    const { panel, upload, alerts, choose, press, row, open, enter, tile } = await visit();
    const line = (i) => `${10 + (i % 2) * 10}:28,0${1 + (i % 3)}:30,0${1 + (i % 2) * 8}/02/2024`;
    await upload("times.csv", csv("lap,start,day", 24, line));
    expect(await alerts()).toEqual([
      expect.stringContaining("Choose “minutes:seconds” or “hours:minutes” under Durations"),
    ]);
    await choose("Durations", "minutes:seconds");
    await press("start");
    await choose("Durations", "hours:minutes");
    await press("day");
    await choose("Date order", "day first");
    expect(await row(1)).toEqual(["10:28", "1:30", "2024-02-01"]);
    await open("Tree");
    await enter("Follow row", 2);
    expect(await panel.locator("svg text").allTextContents()).toEqual(
      expect.arrayContaining(["lap ≤ 15:28", "value 2024-02-09"]),
    );
    expect(await tile("Predicted day")).toBe("2024-02-09");
  });

  test("keeps markup in its name and cells as text", async () => {
    const { page, upload, open, row, enter } = await visit();
    await upload(
      "<b>.csv",
      csv("<b>x</b>,__proto__,<i>y", 20, (i) => `<b>${i % 2},${i % 3},<b>${i % 2}`),
    );
    expect(await row(1)).toEqual(["<b>0", "0", "<b>0"]);
    await open("Tree");
    await enter("Follow row", 1);
    await page.getByRole("img", { name: "A tree for <i>y" }).waitFor();
    expect(await page.locator("b, i").count()).toBe(0);
  });
});

describe("a file", () => {
  test("in Windows-1250 is mended beside its error, which stays with it", async () => {
    const { page, upload, alerts, choose, row, field } = await visit();
    const lodz = Buffer.from(
      csv("town,y", 8, (i) => `\xa3\xf3d\x9f,${i % 2}`),
      "latin1",
    );
    await upload("towns.csv", lodz);
    expect(await alerts()).toEqual([expect.stringContaining("under Encoding")]);
    await choose("Data set", "Titanic");
    expect(await alerts(page)).toEqual([]);
    await upload("towns.csv", lodz);
    await choose("Encoding", "Central European (Windows-1250)");
    expect(await row(1)).toEqual(["Łódź", "0"]);
    const sets = await field("Data set").locator("option").allTextContents();
    expect(sets).toEqual(["Titanic", "Breast cancer", "towns.csv", "towns.csv (2)"]);
  });

  test("may be gzipped or Parquet, whose nested columns are left out with a word", async () => {
    const { panel, upload, row, alerts, choose, open, tile } = await visit();
    const packed = gzipSync(csv("x,y", 8, (i) => `${i},${i % 2}`));
    await upload("a.csv.gz", packed);
    expect(await row(2)).toEqual(["1", "1"]);
    await upload("cut.csv.gz", packed.subarray(0, 20));
    expect(await alerts()).toEqual(["The gzip file is damaged or cut short."]);
    for (const name of ["sales-zstd", "nested"]) {
      await upload(`${name}.parquet`, readFileSync(`test/fixtures/parquet/${name}.parquet`));
      expect(await row(2)).toEqual(["Bern", "31", "93000"]);
    }
    expect(await panel.textContent()).toContain('Left out "tags", "owner"');
    await choose("Type", "date");
    expect(await alerts()).toEqual([expect.stringContaining("300 cells cannot be read as a date")]);
    await choose("Type", "automatic");
    await open("Tree");
    expect(Number(await tile("Held-out R²"))).toBeGreaterThan(0.8);
  });

  test("can be cancelled while it is read, and read again", async () => {
    const { side, button, idle, press } = await visit();
    // The press comes in the very frame in which the button appears, so the file cannot be read first.
    await side.locator(".status").evaluate((line) => {
      const watcher = new MutationObserver(() => {
        watcher.disconnect();
        line.querySelector("button").click();
      });
      watcher.observe(line, { attributeFilter: ["class"] });
    });
    await side.locator("[type=file]").setInputFiles("addons/datasets/breast_cancer.csv");
    await button("Start again").waitFor().then(idle);
    expect(await side.textContent()).not.toContain("569 rows");
    await press("Start again");
    expect(await side.textContent()).toContain("569 rows, 31 columns");
  });
});
