// The package's entry points. `exports` in package.json is the one list of them.

import { readFileSync } from "node:fs";

export interface Entry {
  /** `"coppice"` or a subpath's name, which also names its browser build. */
  readonly name: string;
  /** What a program imports. */
  readonly specifier: string;
  /** Where its `index.ts` is, and under dist/ its `index.js`. */
  readonly folder: string;
}

const NODE_ONLY = ["queue"];

const { exports } = JSON.parse(readFileSync("package.json", "utf8"));

export const ENTRIES: readonly Entry[] = Object.keys(exports).flatMap((key) => {
  if (key === ".") return { name: "coppice", specifier: "coppice", folder: "bindings" };
  const name = key.slice("./".length);
  return name.includes(".") ? [] : { name, specifier: `coppice/${name}`, folder: `addons/${name}` };
});

export const BROWSER_ENTRIES: readonly Entry[] = ENTRIES.filter(({ name }) => !NODE_ONLY.includes(name));
