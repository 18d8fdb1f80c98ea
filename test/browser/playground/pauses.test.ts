// A pause is one task of the page's thread. Its CPU time is what the page answers for: on a busy machine, the clock
// also counts the time that other programs take.

import { join } from "node:path";
import { expect, test } from "vitest";
import { usePlayground } from "./support.js";

const visit = usePlayground();
const DATA = process.env.COPPICE_DATA;
const LONGEST_PAUSE = 200;

/** The longest task of the page's thread during `act`, in milliseconds of CPU and of the clock. */
async function longestTask({ browser, page }, act) {
  await browser.startTracing(page, {
    categories: ["disabled-by-default-devtools.timeline", "blink.user_timing"],
  });
  await page.evaluate(() => performance.mark("on the page’s thread"));
  await act();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const { pid, tid } = traceEvents.find(({ name }) => name === "on the page’s thread");
  const tasks = traceEvents.filter(
    (event) => event.name === "RunTask" && event.pid === pid && event.tid === tid,
  );
  const longest = (key) => tasks.reduce((most, task) => Math.max(most, task[key] ?? 0), 0) / 1000;
  return { cpu: longest("tdur"), clock: longest("dur") };
}

test("a page that keeps its thread busy is caught", async () => {
  const user = await visit();
  const spin = async () => {
    // What the driver itself runs is no task of the page's, so this waits for one that is.
    await new Promise((resolve) => setTimeout(resolve));
    let sum = 0;
    for (let i = 0; i < 3e8; i++) sum = (sum + i * 0.5) / 3;
    await new Promise((resolve) => setTimeout(resolve));
    return sum;
  };
  expect((await longestTask(user, () => user.page.evaluate(spin))).cpu).toBeGreaterThan(LONGEST_PAUSE);
});

test("on Adult, no step pauses the page for over 200 ms", { timeout: 900_000 }, async ({
  skip,
  annotate,
}) => {
  skip(!DATA, "COPPICE_DATA is not set, so Adult is left out");
  const adult = join(DATA, "adult.csv.gz");
  const user = await visit();
  const { page, panel, upload, open, press, enter, choose, download, predict, button, tile } = user;
  page.setDefaultTimeout(600_000);
  const fitIn = async (view, action) => {
    await open(view);
    await press(action);
    expect(Number.parseFloat(await tile("Held-out accuracy"))).toBeGreaterThan(80);
  };
  const steps = {
    Reading: () => upload(adult).then(() => enter("Missing marks", "90")),
    Tree: () =>
      open("Tree")
        .then(() => enter("Depth", 20))
        .then(() => enter("Follow row", 500)),
    Forest: () => fitIn("Forest", "Fit the forest"),
    Saving: () => press(/^Model/).then(() => download(/^Download [\d.]+ MB/)),
    AutoBoost: () => fitIn("AutoBoost", "Fit AutoBoost"),
    Report: () => download(/^Report/),
    Reduce: () => fitIn("Reduce", "Select columns").then(() => press("Keep fewer")),
    Predicting: () => predict(adult).then(() => download("Download 48,842 predictions")),
    async Segment() {
      await open("Segment");
      await choose("Column", "native_country");
      expect(await panel.locator("svg text").allTextContents()).toContainEqual(
        expect.stringMatching(/^United-States/),
      );
      await button(/^Model/).waitFor();
    },
  };
  const found = [];
  for (const [name, act] of Object.entries(steps)) {
    const { cpu, clock } = await longestTask(user, act);
    found.push(`${name} ${cpu.toFixed(0)} (${clock.toFixed(0)})`);
    expect.soft(cpu, name).toBeLessThan(LONGEST_PAUSE);
  }
  await annotate(`Longest task in ms of CPU (and of the clock): ${found.join(", ")}`);
});
