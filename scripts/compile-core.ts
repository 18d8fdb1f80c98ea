// Compiles assembly/ into one binary, and writes what the bindings import: its parts, inlined, and their types.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { FunctionPrototype, type Program } from "assemblyscript";
import asc from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";
import { encodeInlined } from "../bindings/base/inlined.js";
import { declare, exportsOf } from "./declare-kernels.js";

const WASM_FILE = "build/coppice.wasm";

export async function compileCore(target: string): Promise<void> {
  let program: Program | undefined;
  const transform = {
    afterInitialize(initialized: Program): void {
      program = initialized;
    },
    afterCompile: keepLoopsApart,
  };
  const { error } = await asc.main(["--config", "asconfig.json", "--target", target, "-o", WASM_FILE], {
    stderr: process.stderr,
    transforms: [transform as unknown as asc.Transform],
  });
  if (error) throw error;
  const whole = readFileSync(WASM_FILE);
  const build = `coppice ${createHash("sha256").update(whole).digest("hex").slice(0, 12)}`;
  writeFileSync(WASM_FILE, marked(whole, build));
  const parts = ["Essentials", "Growth", "Serving", "Extras"].map((name) => {
    const elements = exportsOf(program as Program, name.toLowerCase());
    const names = elements.filter(([, element]) => element instanceof FunctionPrototype).map(([key]) => key);
    return { name, elements, binary: partOf(whole, names, target === "profile") };
  });
  // One file keeps the parts side by side in a bundle, which drops those that it does not use.
  const constants = parts.map(
    ({ name, binary }) =>
      `export const ${name.toUpperCase()}: string = ${JSON.stringify(encodeInlined(binary, parts[1].binary))};\n`,
  );
  writeFileSync("bindings/generated/binaries.ts", constants.join(""));
  const declarations = parts.map(({ name, elements }) => declare(name, elements));
  writeFileSync(
    "bindings/generated/kernels.ts",
    `export const BUILD = "${build}";\n${declarations.join("")}`,
  );
}

/**
 * Stops Binaryen from folding a function with a loop into its caller. V8 optimises a function only between its
 * calls, and gives a short one better registers.
 */
function keepLoopsApart(module: binaryen.Module): void {
  for (let index = 0; index < module.getNumFunctions(); index++) {
    const { name, body } = binaryen.getFunctionInfo(module.getFunctionByIndex(index));
    if (!body || !binaryen.emitText(body).includes("(loop ")) continue;
    binaryen.setPassArgument("no-inline", name);
    module.runPasses(["no-inline"]);
  }
}

/** The binary with only these exports and what they reach. Constants keep their addresses, so parts can share a memory. */
function partOf(whole: Uint8Array, names: readonly string[], keepsNames: boolean): Uint8Array {
  const module = binaryen.readBinary(whole);
  module.setFeatures(binaryen.Features.All);
  for (let index = module.getNumExports() - 1; index >= 0; index--) {
    const { name } = binaryen.getExportInfo(module.getExportByIndex(index));
    if (!names.includes(name)) module.removeExport(name);
  }
  module.runPasses(["remove-unused-module-elements", "reorder-locals", "reorder-functions"]);
  binaryen.setDebugInfo(keepsNames);
  return withoutUnusedData(module).emitBinary();
}

/**
 * Drops each table of constants that no number in the code points into; Binaryen keeps them all. asconfig.json puts the
 * tables at addresses that the code is unlikely to use for anything else, which would keep a table needlessly.
 */
function withoutUnusedData(module: binaryen.Module): binaryen.Module {
  const segment = /^ \(data \S+ \(i32\.const (\d+)\) "(.*)"\)$/gm;
  const text = module.emitText();
  const code = text.replace(segment, "");
  const numbers = Array.from(code.matchAll(/(?:i32\.const |offset=)(\d+)/g), ([, number]) => Number(number));
  const lean = binaryen.parseText(
    text.replace(segment, (whole, start, bytes) => {
      const end = Number(start) + bytes.replace(/\\(?:[0-9a-f]{2}|.)/g, ".").length;
      return numbers.some((number) => number >= Number(start) && number < end) ? whole : "";
    }),
  );
  lean.setFeatures(binaryen.Features.All);
  return lean;
}

/** `binary` with an empty custom section called `name`, which is under 127 bytes long. */
function marked(binary: Uint8Array, name: string): Uint8Array {
  return Buffer.concat([binary, Buffer.from([0, name.length + 1, name.length]), Buffer.from(name)]);
}
