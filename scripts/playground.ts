// Builds the playground into build/playground, a folder that any static host can serve, and serves it on loopback.
// PORT picks the port; by default it is any free one.

import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { serveFolder } from "./serve-folder.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const folder = `${root}build/playground`;

await build({
  absWorkingDir: `${root}playground`,
  entryPoints: ["index.html", "icon.svg", "main.css", "main.ts", "benchmark/worker.ts"],
  outdir: folder,
  loader: { ".html": "copy", ".svg": "copy" },
  bundle: true,
  minify: true,
  format: "esm",
});

const { url } = await serveFolder(folder, { port: Number(process.env.PORT ?? 0), isolated: true });
console.log(`The playground is at ${url}\nPress Ctrl+C to stop it.`);
