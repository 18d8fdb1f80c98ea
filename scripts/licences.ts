// Notices for other projects' code in a bundle. They follow from what the bundler says that it took.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Metafile } from "esbuild";

const FILE = "LICENSES.txt";
/** Parts of its standard library are compiled into the core. */
const COMPILER = "node_modules/assemblyscript";

/** The folders of the packages that have code in `output`. */
export function bundledPackages({ inputs }: Metafile["outputs"][string]): string[] {
  const folders = Object.entries(inputs)
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([path]) =>
      path.endsWith("generated/binaries.js")
        ? COMPILER
        : (/.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
    );
  return [...new Set(folders)];
}

/** A comment to start a file with, of the kind that minifiers keep. */
export function headerOf(packages: readonly string[]): string {
  return packages.length > 0
    ? `/*! Holds code of ${packages.map(titleOf).join(", ")}. See ${FILE}. */\n`
    : "";
}

/** Writes Coppice's licence and those of `packages` into one file in `folder`. */
export function writeLicences(folder: string, packages: readonly string[]): void {
  const sections = [".", ...new Set(packages)].map((each) => {
    // The loader has none of its own, and is part of the same project.
    const home = each.endsWith("@assemblyscript/loader") ? COMPILER : each;
    const names = readdirSync(home).filter((name) => /^(licen[cs]e|notice)/i.test(name));
    if (names.length === 0) throw new Error(`${each} is bundled, but has no licence file to pass on.`);
    const texts = names.map((name) => readFileSync(join(home, name), "utf8").trim());
    return [`==== ${titleOf(each)} ====`, ...texts].join("\n\n");
  });
  writeFileSync(join(folder, FILE), `${sections.join("\n\n\n")}\n`);
}

function titleOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return `${name} ${version} (${license})`;
}
