// Compiles every code sample in the docs as a strict user's project would, runs each, and follows every relative link.
// The programs in test/types, which say what must and must not compile, are checked with them.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { samplesOf } from "./samples.js";

const FOLDER = "build/samples";

const pages = [".", "docs"].flatMap((folder) =>
  readdirSync(folder).flatMap((name) => (name.endsWith(".md") ? [join(folder, name)] : [])),
);

function brokenLinks(page: string): string[] {
  const links = Array.from(readFileSync(page, "utf8").matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g));
  return links.flatMap(([link, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : [`${page}: ${link}`];
  });
}

function anchorsOf(page: string): string[] {
  return Array.from(readFileSync(page, "utf8").matchAll(/^#+ (.*)$/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

const broken = pages.flatMap(brokenLinks);
if (broken.length > 0) throw new Error(`These links lead nowhere:\n${broken.join("\n")}`);

rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER, { recursive: true });
const names = pages.flatMap(samplesOf).map(({ page, line, code }) => {
  const name = `${basename(page, ".md")}-${line}`;
  writeFileSync(`${FOLDER}/${name}.ts`, code);
  return name;
});
cpSync("test/types", FOLDER, { recursive: true });
const compilerOptions = {
  strict: true,
  noUncheckedIndexedAccess: true,
  target: "ES2022",
  module: "NodeNext",
  types: ["node"],
  skipLibCheck: true,
};
writeFileSync(`${FOLDER}/tsconfig.json`, JSON.stringify({ compilerOptions }));
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", FOLDER], { stdio: "inherit" });
for (const name of names)
  execFileSync(process.execPath, [`${name}.js`], { cwd: FOLDER, stdio: ["ignore", "ignore", "inherit"] });
console.log(`${names.length} samples in ${pages.length} pages compile and run.`);
