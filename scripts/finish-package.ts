// Adds to the compiled modules in dist/ what `require`, a plain module script and a host that forbids compiling need.

import { chmodSync, copyFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { BROWSER_ENTRIES, ENTRIES } from "./entries.js";

export async function finishPackage(): Promise<void> {
  // npm marks the command only when it links it, and a later build replaces the file.
  chmodSync("dist/addons/cli/main.js", 0o755);
  copyFileSync("build/coppice.wasm", "dist/coppice.wasm");
  // `require` gets the very same ES modules, so there is never a second copy of the classes or the memory.
  for (const { folder } of ENTRIES) {
    writeFileSync(`dist/${folder}/index.cjs`, 'module.exports = require("./index.js");\n');
    writeFileSync(
      `dist/${folder}/index.d.cts`,
      '// @ts-ignore: Node 20.19 and later can require an ES module.\nexport * from "./index.js";\n',
    );
  }
  await build({
    entryPoints: BROWSER_ENTRIES.map(({ name, folder }) => ({ in: `dist/${folder}/index.js`, out: name })),
    outdir: "dist/browser",
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2022",
  });
}
