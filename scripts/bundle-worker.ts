// Bundles the workers' script into a string, which needs no bundler settings and no file beside the package.

import { writeFileSync } from "node:fs";
import { build, type Plugin } from "esbuild";

/** A worker is handed its compiled modules, and starts no workers of its own. */
const withoutPayloads: Plugin = {
  name: "without-payloads",
  setup(bundler) {
    bundler.onResolve({ filter: /generated\/(essentials|extras|worker-source)\.js$/ }, ({ path }) => ({
      path,
      namespace: "empty",
    }));
    bundler.onLoad({ filter: /./, namespace: "empty" }, () => ({
      contents: 'export const BINARY = "", WORKER_SOURCE = "";',
    }));
  },
};

export async function bundleWorker(): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: ["bindings/worker.ts"],
    bundle: true,
    minify: true,
    format: "iife",
    target: "es2022",
    write: false,
    plugins: [withoutPayloads],
  });
  writeFileSync(
    "bindings/generated/worker-source.ts",
    `export const WORKER_SOURCE: string = ${JSON.stringify(outputFiles[0].text)};\n`,
  );
}
