// Compiles every code sample in the docs as a strict user's project would, runs each, and follows every relative link.
// The programs in test/types, which say what must and must not compile, are checked with them.
// Given a commit, it takes the samples from that commit's docs, to show that a release's programs still work.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Sample, samplesOf } from "./samples.js";

const FOLDER = "build/samples";
const [commit] = process.argv.slice(2);

const pages = [".", "docs"].flatMap((folder) =>
  readdirSync(folder).flatMap((name) => (name.endsWith(".md") ? [join(folder, name)] : [])),
);

function samplesAt(commit: string): Sample[] {
  const git = (...args: string[]): string => execFileSync("git", args, { encoding: "utf8" });
  const files = git("ls-tree", "--name-only", commit, "./", "docs/").split("\n");
  return files
    .filter((file) => file.endsWith(".md"))
    .flatMap((page) => samplesOf(page, git("show", `${commit}:${page}`)));
}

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
// Samples open these files by their names.
cpSync("examples/models", FOLDER, { recursive: true });
const samples = commit ? samplesAt(commit) : pages.flatMap((page) => samplesOf(page));
const names = samples.map(({ page, line, code }) => {
  const name = `${basename(page, ".md")}-${line}`;
  writeFileSync(`${FOLDER}/${name}.ts`, code);
  return name;
});
cpSync("test/types", FOLDER, { recursive: true });
const compilerOptions = {
  strict: true,
  noUncheckedIndexedAccess: !commit,
  target: "ES2022",
  module: "NodeNext",
  types: ["node"],
  skipLibCheck: true,
};
writeFileSync(`${FOLDER}/tsconfig.json`, JSON.stringify({ compilerOptions }));
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", FOLDER], { stdio: "inherit" });
for (const name of names)
  execFileSync(process.execPath, [`${name}.js`], { cwd: FOLDER, stdio: ["ignore", "ignore", "inherit"] });
console.log(`${names.length} samples compile and run.`);
