// Installs the hosts under build/environments/, and the packed package in a project that all the tests share.

import { execFileSync, spawnSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { condaProgram } from "../../scripts/conda";
import { importsFrom, installPacked, PROGRAM, REQUIRES, run } from "../browser/packed";

const PROGRAMS = "test/hosts/programs";
const DEBIAN_PACKAGES = ["firefox-esr", "webkit2gtk-driver", "xvfb", "xauth"];

export default async function setup({ provide }) {
  installBrowsers();
  provide("modules", installFromNpm());
  const nodeOf = (version) => condaProgram("node", `${PROGRAMS}/node-${version.replace(".", "-")}.yml`);
  provide("nodes", Object.fromEntries(["22.11", "22", "24"].map((version) => [version, nodeOf(version)])));

  const { folder } = await installPacked();
  const files = {
    "program.js": importsFrom(({ specifier }) => specifier) + PROGRAM,
    "program.cjs": `${REQUIRES}${PROGRAM.replace("export ", "")}exports.results = results;`,
    "print.js": 'import { results } from "./program.js"; console.log(JSON.stringify(await results()));',
    "print.cjs": 'require("./program.cjs").results().then((value) => console.log(JSON.stringify(value)));',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  provide("folder", folder);
  provide("expected", JSON.parse(await run(process.execPath, ["print.js"], folder)));
  return () => rmSync(folder, { recursive: true });
}

function installBrowsers() {
  if (spawnSync("dpkg", ["--status", ...DEBIAN_PACKAGES]).status === 0) return;
  if (process.getuid?.() !== 0) throw new Error(`Install Debian's packages ${DEBIAN_PACKAGES.join(", ")}.`);
  const options = { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
  execFileSync("apt-get", ["update", "-qq"], options);
  execFileSync("apt-get", ["install", "-y", "-qq", "--no-install-recommends", ...DEBIAN_PACKAGES], options);
}

/** Returns the `node_modules` that has the packages of programs/package.json. */
function installFromNpm() {
  const prefix = resolve("build/environments/hosts");
  const [wanted, stamp] = [`${PROGRAMS}/package.json`, join(prefix, "installed.json")];
  if (!existsSync(stamp) || !readFileSync(stamp).equals(readFileSync(wanted))) {
    mkdirSync(prefix, { recursive: true });
    copyFileSync(wanted, join(prefix, "package.json"));
    execFileSync("npm", ["install", "--no-audit", "--no-fund"], { cwd: prefix, stdio: "inherit" });
    copyFileSync(wanted, stamp);
  }
  return realpathSync(join(prefix, "node_modules"));
}
