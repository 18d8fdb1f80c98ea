// Installs the package as a user would, from its tarball and from a git URL, and runs `npx coppice fit` and `predict` on
// every table in COPPICE_DATA. A file with invalid cells is fitted again with the flag that its error names.
//
//   npm run test:command                            everything
//   npm run test:command -- --tarball titanic suite  one way to install, and the files whose paths have these words

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";

/** Every other table's target is its last column. */
const TARGETS = { titanic: "Survived", marathon: "gender_place" };

const { values: ways, positionals: words } = parseArgs({
  options: { tarball: { type: "boolean" }, git: { type: "boolean" } },
  allowPositionals: true,
});
if (!process.env.COPPICE_DATA) throw new Error("Set COPPICE_DATA to the folder of the larger data sets.");
const folder = resolve(process.env.COPPICE_DATA);
const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
  .filter(
    (file) => /\.csv(\.gz)?$/.test(file) && (words.length === 0 || words.some((word) => file.includes(word))),
  )
  .sort();
if (files.length === 0) throw new Error(`No table in ${folder} matches.`);

function install(way: "tarball" | "git", project: string): void {
  const npm = (args: string[], cwd?: string): string => execFileSync("npm", args, { cwd, encoding: "utf8" });
  writeFileSync(join(project, "package.json"), '{ "private": true }');
  const source =
    way === "git"
      ? `git+${pathToFileURL(".")}`
      : `./${JSON.parse(npm(["pack", "--silent", "--json", "--pack-destination", project]))[0].filename}`;
  npm(["install", "--silent", "--prefer-offline", source], project);
}

/** Returns a line on how it went, and throws if it went wrong. */
function check(file: string, project: string): string {
  const path = join(folder, file);
  const coppice = (...args: string[]) =>
    spawnSync("npx", ["--no", "--", "coppice", ...args], {
      cwd: project,
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    });
  const bytes = readFileSync(path);
  const lines = String(file.endsWith(".gz") ? gunzipSync(bytes) : bytes)
    .trimEnd()
    .split("\n");
  const target =
    Object.entries(TARGETS).find(([word]) => file.includes(word))?.[1] ?? lines[0].replace(/.*,|["\r]/g, "");
  const fit = ["fit", path, "--target", target, "--json"];
  let fitted = coppice(...fit);
  const mayHaveFlag = fitted.status !== 0 && file.includes("marathon");
  const flag = mayHaveFlag ? /pass (--\S+) (\S+)/.exec(fitted.stderr)?.slice(1) : undefined;
  if (flag) fitted = coppice(...fit, ...flag);
  if (fitted.status !== 0) throw new Error(fitted.stderr);
  const { task, scores, baseline, model, report } = JSON.parse(fitted.stdout);
  const loss = task === "regression" ? "rmse" : "logLoss";
  const figures = `${loss} ${scores[loss].toPrecision(4)}, baseline ${baseline[loss].toPrecision(4)}`;
  if (!(scores[loss] < baseline[loss])) throw new Error(`It is no better than the baseline: ${figures}.`);
  if (statSync(join(project, report)).size === 0) throw new Error("The report is empty.");
  const predicted = coppice("predict", model, path);
  if (predicted.status !== 0) throw new Error(predicted.stderr);
  if (predicted.stdout.trimEnd().split("\n").length !== lines.length)
    throw new Error("Some row has no prediction.");
  return [`${task} of ${target}`, figures, ...(flag ? [`with ${flag.join(" ")}`] : [])].join("; ");
}

for (const way of ["tarball", "git"] as const) {
  if (Object.keys(ways).length > 0 && !ways[way]) continue;
  const project = mkdtempSync(join(tmpdir(), "coppice-"));
  try {
    install(way, project);
    for (const file of files) {
      const start = performance.now();
      let outcome: string;
      try {
        outcome = check(file, project);
      } catch (error) {
        outcome = `FAILED: ${(error as Error).message}`;
        process.exitCode = 1;
      }
      console.log(`${way}  ${file}  ${Math.round((performance.now() - start) / 1000)} s  ${outcome}`);
    }
  } finally {
    rmSync(project, { recursive: true });
  }
}
