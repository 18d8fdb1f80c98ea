// Programs from conda-forge, installed under build/environments/ on first use.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";

/** The path of `program` in the environment that a .yml file describes, and which is named after that file. */
export function condaProgram(program: string, file: string): string {
  const name = basename(file, ".yml");
  const prefix = resolve(`build/environments/${name}`);
  if (!existsSync(`${prefix}/bin/${program}`)) {
    const installer = ["micromamba", "mamba", "conda"].find(
      (each) => spawnSync(each, ["--version"]).status === 0,
    );
    if (!installer) throw new Error(`Installing ${file} needs micromamba, mamba or conda on PATH.`);
    console.error(`Creating the ${name} environment…`);
    execFileSync(installer, ["env", "create", "--yes", "--quiet", "--prefix", prefix, "--file", file], {
      stdio: "inherit",
    });
  }
  return `${prefix}/bin/${program}`;
}
