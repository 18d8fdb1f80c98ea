// Runs the tests against a core that traps on any access outside a live block. Arguments go to vitest.
// With COPPICE_TARGET=profile, a trap names its kernel.

import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import binaryen from "assemblyscript/binaryen";
import { BUILD } from "../bindings/generated/kernels.js";
import { instrument } from "./instrument.js";
import { CHECKED_FILE } from "./shadow.js";

const core = binaryen.readBinary(readFileSync("build/coppice.wasm"));
core.setFeatures(binaryen.Features.All);
writeFileSync(CHECKED_FILE, instrument(core.emitText(), BUILD));

const vitest = ["node_modules/vitest/vitest.mjs", "run", "--config", "vitest.checked.config.js"];
process.exitCode =
  spawnSync(process.execPath, [...vitest, ...process.argv.slice(2)], { stdio: "inherit" }).status ?? 1;
