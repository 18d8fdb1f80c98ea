// Compiles assembly/ and writes what the bindings import: the binary, inlined, and its exports as types.

import { readFileSync, writeFileSync } from "node:fs";
import { type Element, Enum, EnumValue, type File, FunctionPrototype, type Program } from "assemblyscript";
import asc from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";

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
  const base64 = readFileSync(WASM_FILE).toString("base64");
  writeFileSync("bindings/generated/kernels.ts", declareExports(program as Program));
  writeFileSync("bindings/generated/binary.ts", `export const BINARY: string = "${base64}";\n`);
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

/** Exported functions become the `Kernels` interface and exported `const enum`s become constants. */
function declareExports(program: Program): string {
  const methods: string[] = [];
  const enums: string[] = [];
  for (const [name, element] of exportsOf(program.filesByName.get("assembly/index") as File)) {
    if (element instanceof FunctionPrototype) {
      const { parameters, returnType } = element.functionTypeNode;
      const list = parameters.map(({ name, type }) => `${name.text}: ${typeName(type.range.toString())}`);
      // A `bool` result arrives as 0 or 1.
      const result = returnType.range.toString() === "void" ? "void" : "number";
      methods.push(`  ${name}(${list.join(", ")}): ${result};`);
    } else if (element instanceof Enum) {
      const members = [...(element.members ?? [])].flatMap(([key, value]) =>
        value instanceof EnumValue ? [`${key}: ${i64_low(value.constantIntegerValue)}`] : [],
      );
      enums.push(`export const ${name} = { ${members.join(", ")} } as const;`);
    }
  }
  return ["export interface Kernels {", ...methods, "}", ...enums, ""].join("\n");
}

function exportsOf(file: File): [string, Element][] {
  return [...(file.exports ?? []), ...(file.exportsStar ?? []).flatMap(exportsOf)];
}

function typeName(assemblyType: string): string {
  return assemblyType === "bool" ? "boolean" : "number";
}

declare function i64_low(value: unknown): number;
