import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { describe, expect, test } from "vitest";

const page = readFileSync("docs/architecture.md", "utf8");
const sourcesIn = (root) => readdirSync(root, { recursive: true }).filter((path) => path.endsWith(".ts"));
const partOf = (path) => path.split(sep)[0].replace(/\.(js|ts)$/, "");

/** The page's table for `root`, from its top row down: each part, with those that it says it uses. */
function documented(root) {
  const section = page.split(`## \`${root}/\``)[1].split("\n## ")[0];
  const rows = section.split("\n").filter((line) => line.startsWith("| `"));
  const names = (cell) => Array.from(cell.matchAll(/`([\w-]+)/g), ([, name]) => name);
  return rows
    .map((row) => row.split("|"))
    .map((cells) => ({ part: names(cells[1])[0], uses: names(cells[3]) }));
}

/** Each part of `root`, with the other parts that its files import. */
function actual(root) {
  const uses = new Map();
  for (const path of sourcesIn(root).filter((each) => partOf(each) !== "generated")) {
    const specifiers = Array.from(
      readFileSync(join(root, path), "utf8").matchAll(/from "(\.[^"]*)"/g),
      ([, each]) => each,
    );
    const parts = specifiers.map((each) => partOf(relative(root, join(root, dirname(path), each))));
    uses.set(
      partOf(path),
      new Set([...(uses.get(partOf(path)) ?? []), ...parts].filter((part) => part !== partOf(path))),
    );
  }
  return uses;
}

describe.each([
  ["bindings", ["model", "metrics", "persistence", "data", "runtime", "base", "generated"]],
  ["assembly", ["sort", "random", "memory"]],
])("in %s/", (root, foundations) => {
  const table = documented(root);
  const imports = actual(root);

  test("the architecture page lists every part, and what it uses above the foundations", () => {
    const described = Object.fromEntries(table.map(({ part, uses }) => [part, uses.toSorted()]));
    const above = (parts) => [...parts].filter((part) => !foundations.includes(part)).sort();
    expect(described).toEqual(Object.fromEntries([...imports].map(([part, parts]) => [part, above(parts)])));
  });

  test("imports point down that page's table", () => {
    const order = [...table.map(({ part }) => part), "generated"];
    const upward = [...imports].flatMap(([part, parts]) =>
      [...parts]
        .filter((used) => order.indexOf(used) < order.indexOf(part))
        .map((used) => `${part} imports ${used}`),
    );
    expect(upward).toEqual([]);
  });
});

test("only the runtime knows the loader, the memory and workers", () => {
  const knowing = (pattern) =>
    sourcesIn("bindings").filter(
      (path) => partOf(path) !== "generated" && pattern.test(readFileSync(join("bindings", path), "utf8")),
    );
  expect(knowing(/@assemblyscript\/loader/)).toEqual([join("runtime", "runtime.ts")]);
  expect(new Set(knowing(/WebAssembly\.\w+\(|memory\.buffer|new Worker|worker_threads/).map(partOf))).toEqual(
    new Set(["runtime"]),
  );
});
