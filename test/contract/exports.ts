// What the package exports, on every subpath. The contract, the fuzzers and bench:hard-use are each checked against it.

import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { ENTRIES } from "../../scripts/entries";

const modules = await Promise.all(ENTRIES.map(({ folder }) => import(resolve(folder, "index.ts"))));

export const EXPORTS = Object.assign({}, ...modules);

export const FUNCTIONS = Object.keys(EXPORTS)
  .filter((name) => /^[a-z]/.test(name))
  .sort();

function prototypesOf(prototype) {
  if (!prototype || prototype === Object.prototype) return [];
  return [prototype, ...prototypesOf(Object.getPrototypeOf(prototype))];
}

const PROTOTYPES = Object.values(EXPORTS).flatMap(({ prototype }) => prototypesOf(prototype));

/** The built declarations of those classes. A mixin's are in an interface, such as `ClassifierMembers`. */
const DECLARATIONS = readdirSync("dist/bindings", { recursive: true })
  .filter((path) => path.endsWith(".d.ts"))
  .flatMap((path) => [
    ...readFileSync(`dist/bindings/${path}`, "utf8").matchAll(/^\w.*\b(?:class|interface) (\w+)[\s\S]*?^}/gm),
  ])
  .filter(([, name]) => name.endsWith("Members") || PROTOTYPES.some((each) => each.constructor.name === name))
  .map(([text]) => text);

/** The names of the public methods. At run time, nothing sets them apart from the protected and internal ones. */
export const METHODS = [...new Set(DECLARATIONS.join("\n").match(/(?<=^ {4}(static )?)\w+(?=[<(])/gm))]
  .filter((name) => name !== "constructor")
  .sort();
