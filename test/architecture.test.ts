import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";

const page = readFileSync("docs/architecture.md", "utf8");
const sourcesIn = (root) =>
  readdirSync(root, { recursive: true })
    .map((path) => `${root}/${path.replaceAll("\\", "/")}`)
    .filter((path) => path.endsWith(".ts") && !path.includes("/generated/"));

/** Each source file, with the project's files that it imports. */
const IMPORTS = new Map(
  ["addons", "bindings", "assembly"].flatMap(sourcesIn).map((path) => {
    const specifiers = Array.from(
      readFileSync(path, "utf8").matchAll(/from "(\.[^"]*)"/g),
      ([, each]) => each,
    );
    const files = specifiers.map((each) =>
      `${join(dirname(path), each.replace(/\.js$/, ""))}.ts`.replaceAll("\\", "/"),
    );
    return [path, files.filter((file) => !file.includes("/generated/"))];
  }),
);

function reachedFrom(files) {
  const reached = new Set(files);
  for (const file of reached) for (const next of IMPORTS.get(file) ?? []) reached.add(next);
  return [...reached];
}

/** The paths in the first column of the page's table for `root`, from the top row down. */
function layersOf(root) {
  const section = page.split(`## \`${root}/\``)[1].split("\n## ")[0];
  return Array.from(section.matchAll(/^\| `([^`]+)`/gm), ([, name]) => `${root}/${name}`);
}

describe.each([[["addons", "bindings"]], [["assembly"]]])("in %s", (roots) => {
  const layers = roots.flatMap(layersOf);
  const files = roots.flatMap(sourcesIn);
  const layerOf = (file) =>
    layers.findIndex((layer) =>
      (file.replace(/\.ts$/, "/") + file.slice(-3)).startsWith(layer.replace(/\.ts$/, "/")),
    );

  test("the architecture page has a row for every file, and no other", () => {
    expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
    expect(layers.filter((_, layer) => !files.some((file) => layerOf(file) === layer))).toEqual([]);
  });

  test("imports point down that page's tables", () => {
    const upward = files.flatMap((file) =>
      IMPORTS.get(file)
        .filter((used) => layerOf(used) < layerOf(file))
        .map((used) => `${file} imports ${used}`),
    );
    expect(upward).toEqual([]);
  });
});

test("no file imports itself by way of others, even for types", () => {
  expect([...IMPORTS.keys()].filter((file) => reachedFrom(IMPORTS.get(file)).includes(file))).toEqual([]);
});

test("only the runtime knows the loader, the memory and workers", () => {
  const knowing = (pattern) =>
    ["addons", "bindings"].flatMap(sourcesIn).filter((path) => pattern.test(readFileSync(path, "utf8")));
  expect(knowing(/@assemblyscript\/loader/)).toEqual(["bindings/runtime/loader.ts"]);
  const users = knowing(/WebAssembly\.\w+\(|memory\.buffer|new Worker\(|worker_threads/);
  expect(new Set(users.map(dirname))).toEqual(new Set(["bindings/runtime"]));
});

test("the predictor imports nothing of training", () => {
  const others = reachedFrom(["bindings/predictor", "addons/predict"].flatMap(sourcesIn)).filter(
    (file) => !/^(addons\/predict|bindings\/(predictor|persistence|data|base))\//.test(file),
  );
  const allowed =
    /imported\/(codes|state)|engine\/(nodes|ensemble|expand|link|saved)|runtime\/(heap|host|memory|module|runtime|serving|workspace)/;
  expect(others).toContain("bindings/engine/nodes.ts");
  expect(others.filter((file) => !allowed.test(file))).toEqual([]);
});
