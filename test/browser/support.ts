import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export { serveFolder } from "../../scripts/serve-folder.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome.exe"];

/** Starts the browser that COPPICE_CHROMIUM names, or else the first Chromium or Chrome on PATH. */
export function launchChromium() {
  const onPath = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = process.env.COPPICE_CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath)
    throw new Error("Chromium is not on PATH. Install it, or set COPPICE_CHROMIUM to its path.");
  return chromium.launch({ executablePath });
}

/** A new page, and a list that collects its uncaught errors and what it logs as errors. */
export async function openPage(browser, options = {}) {
  const page = await browser.newPage(options);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  return { page, errors };
}
