import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { plotPredictions } from "coppice/plot";
import { expect, onTestFinished, test } from "vitest";
import { writeReport } from "../../examples/report.js";

test("a report holds its plots as they are, and its headings as text", () => {
  const folder = mkdtempSync(join(tmpdir(), "coppice-report-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const svg = plotPredictions([1, 2], [1, 3]);
  const wanted = join(folder, "new", "report.html");
  expect(writeReport("R&D", [{ heading: "<b>", text: "a < b", plots: [svg] }], wanted)).toBe(wanted);
  const page = readFileSync(wanted, "utf8");
  for (const part of [svg, "<h1>R&amp;D</h1>", "<h2>&lt;b></h2>", "<p>a &lt; b</p>"])
    expect(page).toContain(part);
});
