// Drives the playground as a user does: by the names on its controls.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { trainTestSplit } from "coppice";
import { loadTitanic } from "coppice/datasets";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { times } from "../../support/random.js";
import { launchChromium, openPage, serveFolder } from "../support.js";

const root = fileURLToPath(new URL("../../..", import.meta.url));
/** A busy machine is slow, but no step should fail for that. */
const PATIENCE = 100_000;

/** What the page starts with, worked out again in Node. */
export function titanicSplit() {
  const { X, y } = loadTitanic();
  const fates = y.map((survived) => (survived ? "survived" : "died"));
  return {
    X,
    fates,
    ...trainTestSplit(X.drop("PassengerId", "Name", "Ticket", "Cabin"), fates, { stratify: true }),
  };
}

export const percent = (share) => `${(100 * share).toFixed(1)}%`;
export const csv = (header, count, line) => [header, ...times(count, line)].join("\n");

/** Serves the page and starts a browser for the tests of one file. Returns the function that opens the page. */
export function usePlayground() {
  const homes = {};
  let server: unknown;
  let plain: unknown;
  let browser: unknown;
  beforeAll(async () => {
    server = spawn(process.execPath, ["--import", "tsx", "scripts/playground.ts"], {
      cwd: root,
      env: { ...process.env, PORT: "0" },
      stdio: ["ignore", "pipe", "inherit"],
    });
    const [output] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
    [homes.isolated] = String(output).match(/http:\/\/127\.0\.0\.1:\d+\//);
    plain = await serveFolder(`${root}build/playground`);
    homes.plain = plain.url;
    browser = await launchChromium();
  });
  afterAll(async () => {
    server?.kill();
    await browser?.close();
    await plain?.close();
  });

  /** The test fails if the page logs an error, as it does when its policy blocks something. */
  return async function visit({ host = "isolated", ...options } = {}) {
    const { page, errors } = await openPage(browser, options);
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    page.setDefaultTimeout(PATIENCE);
    await page.goto(homes[host]);
    await page.getByRole("img", { name: "A tree for Fate" }).waitFor();
    return { browser, page, ...controlsOf(page) };
  };
}

function controlsOf(page) {
  const panel = page.getByRole("tabpanel");
  const side = page.getByRole("complementary");
  const button = (name) => page.getByRole("button", { name, exact: typeof name === "string" });
  const field = (name) =>
    page.getByLabel(name, { exact: true }).and(page.locator("input:visible, select:visible"));
  const isIdle = () =>
    ![...document.querySelectorAll(".status.running")].some((line) => line.checkVisibility());
  const idle = () => page.waitForFunction(isIdle);
  // With no content, the name is a path. The driver decodes content on the page's thread, which would count as a pause.
  const fileOf = (name, content) =>
    content ? { name, mimeType: "text/csv", buffer: Buffer.from(content) } : name;
  return {
    panel,
    side,
    button,
    field,
    idle,
    open: (name) => page.getByRole("tab", { name }).click().then(idle),
    press: (name) => button(name).click().then(idle),
    choose: (name, label) => field(name).selectOption({ label }).then(idle),
    async enter(name, text) {
      await field(name).fill(String(text));
      await field(name).blur();
      await idle();
    },
    chosen: (name) => field(name).evaluate((select) => select.selectedOptions[0]?.text),
    ticked: () => page.locator("#columns :checked").evaluateAll((boxes) => boxes.map(({ value }) => value)),
    tile: (name) => panel.locator(`dt:text-is("${name}") + dd`).textContent(),
    alerts: (within = panel) => within.getByRole("alert").filter({ hasText: /./ }).allTextContents(),
    row: (number) => panel.getByRole("row").nth(number).getByRole("cell").allTextContents(),
    async upload(name, content) {
      const sets = field("Data set").locator("option");
      const count = await sets.count();
      await side.locator("[type=file]").setInputFiles(fileOf(name, content));
      await sets.nth(count).waitFor({ state: "attached" });
      await idle();
    },
    predict: (name, content) => panel.locator("[type=file]").setInputFiles(fileOf(name, content)),
    async download(name) {
      const [file] = await Promise.all([page.waitForEvent("download"), button(name).click()]);
      return readFileSync(await file.path());
    },
  };
}
