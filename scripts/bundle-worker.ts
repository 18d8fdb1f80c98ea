// Bundles each of the workers' scripts into a string, which needs no bundler settings and no file beside the package.

import { writeFileSync } from "node:fs";
import { build, type Plugin } from "esbuild";

const SCRIPTS = ["trees", "boosting", "models"];
const constantOf = (name: string): string => `${name.toUpperCase()}_SCRIPT`;

/** What a worker gets in place of the modules that only the calling thread needs. */
const STAND_INS: readonly (readonly [path: RegExp, contents: string])[] = [
  // A worker is handed its compiled modules, and starts no workers of its own.
  [
    /generated\/(binaries|\w+-script)\.js$/,
    ["ESSENTIALS", "GROWTH", "SERVING", "EXTRAS", ...SCRIPTS.map(constantOf)]
      .map((name) => `export const ${name} = "";`)
      .join(""),
  ],
  [/\/module\.js$/, "export const modules = {}; export const moduleOf = (part) => modules[part];"],
  // The loader reads strings and managed objects, which the core lacks.
  [/\/loader\.js$/, "export const withLoader = undefined;"],
];

const withStandIns: Plugin = {
  name: "with-stand-ins",
  setup(bundler) {
    STAND_INS.forEach(([filter, contents], index) => {
      const namespace = `stand-in-${index}`;
      bundler.onResolve({ filter }, () => ({ path: "module", namespace }));
      bundler.onLoad({ filter: /./, namespace }, () => ({ contents }));
    });
  },
};

export async function bundleWorker(): Promise<void> {
  for (const name of SCRIPTS) {
    const { outputFiles } = await build({
      entryPoints: [`bindings/workers/${name}.ts`],
      bundle: true,
      minify: true,
      format: "iife",
      target: "es2022",
      write: false,
      plugins: [withStandIns],
    });
    writeFileSync(
      `bindings/generated/${name}-script.ts`,
      `export const ${constantOf(name)}: string = ${JSON.stringify(outputFiles[0].text)};\n`,
    );
  }
}
