// Builds the package into dist/. A step runs only when the files that it reads have changed.
// COPPICE_TARGET picks a target of asconfig.json.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundleWorker } from "./bundle-worker.js";
import { finishPackage } from "./finish-package.js";
import { generateDatasets } from "./generate-datasets.js";

const target = process.env.COPPICE_TARGET ?? "release";

function filesIn(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path).flatMap((name) => filesIn(join(path, name)));
}

async function step(name: string, inputs: string[], output: string, run: () => unknown): Promise<void> {
  const hash = createHash("sha256").update(target);
  for (const file of ["scripts", "package.json", ...inputs].flatMap(filesIn)) {
    hash.update(file).update(readFileSync(file));
  }
  const digest = hash.digest("hex");
  const stamp = `build/${name}.stamp`;
  if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  rmSync(stamp, { force: true });
  await run();
  writeFileSync(stamp, digest);
}

mkdirSync("build", { recursive: true });
mkdirSync("bindings/generated", { recursive: true });

await step(
  "core",
  ["assembly", "asconfig.json", "bindings/base/inlined.ts"],
  "bindings/generated/kernels.ts",
  async () => {
    const { compileCore } = await import("./compile-core.js");
    await compileCore(target);
  },
);

await step("datasets", ["addons/datasets"], "bindings/generated/titanic.ts", generateDatasets);

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
writeFileSync("bindings/generated/version.ts", `export const VERSION = "${version}";\n`);

await bundleWorker();

await step(
  "dist",
  ["bindings", "addons", "tsconfig.build.json", "package-lock.json"],
  "dist/bindings/index.js",
  () => {
    rmSync("dist", { recursive: true, force: true });
    execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.build.json"], {
      stdio: "inherit",
    });
    return finishPackage();
  },
);
