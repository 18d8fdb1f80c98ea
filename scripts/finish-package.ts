// Adds to the compiled modules in dist/ what `require`, a plain module script and a host that forbids compiling need.

import { chmodSync, copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type BuildOptions, build, type OutputFile, transformSync } from "esbuild";
import { BROWSER_ENTRIES, ENTRIES, type Entry } from "./entries.js";
import { bundledPackages, headerOf, writeLicences } from "./licences.js";

export async function finishPackage(): Promise<void> {
  // npm marks the command only when it links it, and a later build replaces the file.
  chmodSync("dist/addons/cli/main.js", 0o755);
  copyFileSync("build/coppice.wasm", "dist/coppice.wasm");
  writeFileSync(
    "dist/wasm-module.d.ts",
    "declare const module: WebAssembly.Module;\nexport default module;\n",
  );
  // Next.js's webpack refuses to build for the edge any file that could compile WebAssembly, as the loader could.
  writeFileSync(
    "dist/edge-loader.js",
    "export const instantiateSync = (module, imports) => ({ instance: new WebAssembly.Instance(module, imports) });\n",
  );
  await Promise.all([buildForBrowsers(), buildForRequire()]);
}

async function buildForBrowsers(): Promise<void> {
  const entryPoints = (entries: readonly Entry[]) =>
    entries.map(({ name, folder }) => ({ in: `dist/${folder}/index.js`, out: name }));
  // Chunks that it shared with the other entry points would bring all of the core.
  const isAlone = ({ name }: Entry): boolean => name === "predict";
  await bundle(
    "dist/browser",
    [BROWSER_ENTRIES.filter((entry) => !isAlone(entry)), BROWSER_ENTRIES.filter(isAlone)].map((entries) => ({
      entryPoints: entryPoints(entries),
      minify: true,
    })),
  );
}

/**
 * Where `require` can load ES modules, `imports` in package.json leads it to the very same ones as `import`, so there is no
 * second copy of the classes or the memory. Elsewhere it leads to this build, which holds the dependencies too, as most
 * have no CommonJS form.
 */
async function buildForRequire(): Promise<void> {
  for (const { folder } of ENTRIES) {
    writeFileSync(`dist/${folder}/index.cjs`, `module.exports = require("#required/${folder}");\n`);
    writeFileSync(
      `dist/${folder}/index.d.cts`,
      '// @ts-ignore: index.cjs has the same exports.\nexport * from "./index.js";\n',
    );
  }
  const options: BuildOptions = {
    entryPoints: ENTRIES.map(({ folder }) => ({ in: `dist/${folder}/index.js`, out: `${folder}/index` })),
    external: ["node:*", ...Object.keys(JSON.parse(readFileSync("package.json", "utf8")).peerDependencies)],
    outExtension: { ".js": ".cjs" },
  };
  // esbuild splits only ES modules into shared chunks, so each is converted afterwards.
  const toCommonJs = (text: string): string =>
    transformSync(text, { format: "cjs", platform: "node", supported: { "dynamic-import": false } }).code;
  await bundle("dist/commonjs", [options], toCommonJs);
}

/** Writes bundles into `folder`, with the licences of all that they hold. */
async function bundle(
  folder: string,
  builds: BuildOptions[],
  convert = (text: string) => text,
): Promise<void> {
  const all: string[] = [];
  for (const options of builds) {
    const { outputFiles, metafile } = await build({
      ...options,
      outdir: folder,
      bundle: true,
      splitting: true,
      format: "esm",
      target: "es2022",
      write: false,
      metafile: true,
    });
    for (const [path, output] of Object.entries(metafile.outputs)) {
      const packages = bundledPackages(output);
      const { text } = outputFiles.find((file) => file.path === resolve(path)) as OutputFile;
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, headerOf(packages) + convert(text));
      all.push(...packages);
    }
  }
  writeLicences(folder, all);
}
