import { expect, test } from "vitest";
import { csv, usePlayground } from "./support.js";

const visit = usePlayground();
const PHONE = { viewport: { width: 390, height: 800 } };

test("the keyboard alone moves the depth, fits a forest, downloads it and sets a column's type", async () => {
  const { page, tile, idle, panel } = await visit();
  const type = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key).then(idle);
  };
  const focused = () => page.evaluate(() => document.activeElement.textContent);
  await type("Tab", "Enter", "Tab", "Tab", "ArrowLeft");
  expect(await tile("Leaves")).toBe("4");
  await type("Shift+Tab", "ArrowRight", "Tab", "Tab", "Tab", "Enter");
  expect(await tile("Held-out accuracy")).toMatch(/%$/);
  expect(await focused()).toBe("Fit the forest");
  const [file] = await Promise.all([page.waitForEvent("download"), type("Tab", "Tab", "Enter")]);
  expect(file.suggestedFilename()).toBe("forest.coppice");
  await type(...Array(5).fill("Shift+Tab"), "Home", "Tab", "Tab", "Tab");
  expect(await focused()).toBe("Pclassnumber");
  await type("Enter", "Tab", "Tab", "ArrowDown", "ArrowDown");
  expect(await panel.getByRole("button", { pressed: true }).textContent()).toBe("Pclasstext");
});

test("no view is wider than a phone, even with long names, and plots follow the width and the colour scheme", async () => {
  const { page, panel, open, press, upload } = await visit(PHONE);
  const long = "a_name_with_no_space_".repeat(3);
  await upload(
    `${long}.csv`,
    csv(
      `${long}1,${long}2,${long}`,
      80,
      (i) => `${long}${i % 3},${i % 7},${long}${+(i % 3 > 0 && i % 7 > 1)}`,
    ),
  );
  const steps = {
    Table: null,
    Tree: null,
    Forest: "Fit the forest",
    AutoBoost: "Fit AutoBoost",
    Reduce: "Select columns",
    Benchmark: null,
    Segment: null,
  };
  for (const [view, action] of Object.entries(steps)) {
    await open(view);
    if (action) await press(action);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBeLessThanOrEqual(390);
    const hidden = (sheets) => sheets.filter((sheet) => sheet.scrollWidth > sheet.clientWidth).length;
    expect(await panel.locator(".figures .sheet").evaluateAll(hidden), view).toBe(0);
  }
  const plot = panel.getByRole("img");
  await page.setViewportSize({ width: 800, height: 700 });
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(async () => Number(await plot.getAttribute("width"))).toBeGreaterThan(700);
  await expect.poll(() => plot.getAttribute("class")).toContain("coppice-dark");
});

test("a phone shows a whole small tree, and a wide one keeps its scroll when the depth moves", async () => {
  const { panel, enter } = await visit(PHONE);
  expect(await panel.locator("[data-node]").count()).toBe(15);
  const sheet = panel.locator(".figures .sheet");
  await enter("Follow row", 500);
  await enter("Depth", 9);
  await sheet.evaluate((each) => each.scrollTo({ left: 40 }));
  await enter("Depth", 10);
  expect(await sheet.evaluate((each) => each.scrollLeft)).toBe(40);
});
