import { fileURLToPath } from "node:url";
import { build } from "esbuild";

/** Builds the playground into `folder`, which any static host can serve. */
export async function buildPlayground(folder: string): Promise<void> {
  await build({
    absWorkingDir: fileURLToPath(new URL("../playground", import.meta.url)),
    entryPoints: ["index.html", "icon.svg", "main.css", "main.ts", { in: "worker/main.ts", out: "worker" }],
    outdir: folder,
    loader: { ".html": "copy", ".svg": "copy" },
    bundle: true,
    minify: true,
    format: "esm",
  });
}
