import { describe, expect, test } from "vitest";
import { run } from "../browser/packed";
import { expected, folder, installed, nodes, outcomeOf, SMALL_ASYNC_FIT, SMALL_FIT, write } from "./support";

const printedBy = async (program, ...args) => JSON.parse(await run(program, args, folder));

describe("the packed package gives the same bits, and prints nothing, on", () => {
  test.each(Object.keys(nodes))("Node %s, through import and require", async (version) => {
    for (const file of ["print.js", "print.cjs"])
      expect(await printedBy(nodes[version], file)).toEqual(expected);
  });

  test("Bun", async () => {
    for (const file of ["print.js", "print.cjs"])
      expect(await printedBy(installed("bun"), "--no-install", file)).toEqual(expected);
  });

  test("Deno", async () => {
    expect(await printedBy(installed("deno"), "run", "--cached-only", "--allow-read", "print.js")).toEqual(
      expected,
    );
  });

  test("Jest, with no settings", async () => {
    write("jest/package.json", "{}");
    write(
      "jest/program.test.js",
      `test("the program", async () => {
        const { results } = require("../program.cjs");
        expect(JSON.parse(JSON.stringify(await results()))).toEqual(${JSON.stringify(expected)});
      });
      test("the entry point that is only for Node", () => {
        expect(require("coppice/queue").queueExecutor).toBeInstanceOf(Function);
      });`,
    );
    expect(await run(installed("jest"), ["--no-cache"], `${folder}/jest`)).toMatch(
      /Tests: +2 passed, 2 total/,
    );
  });
});

test.each(["22", "24"])("on Node %s, require and import give the same classes", async (version) => {
  const script = 'import("coppice").then(({ Table }) => console.log(Table === require("coppice").Table))';
  expect(await printedBy(nodes[version], "--input-type=commonjs", "-e", script)).toBe(true);
});

describe("an error's advice mends it", () => {
  const script = write(
    "fits.js",
    `import { DecisionTreeRegressor } from "coppice";
    console.log(JSON.stringify([${outcomeOf(SMALL_FIT)}, ${outcomeOf(SMALL_ASYNC_FIT)}]));`,
  );

  test("under --permission", async () => {
    const flags = ["--permission", `--allow-fs-read=${folder}`, "--no-warnings"];
    const [fitted, refusal] = await printedBy(nodes[24], ...flags, script);
    expect(fitted).toBe(4);
    expect(refusal).toMatch(/^WORKER_FAILED: .*--allow-worker.*fit in place of fitAsync/);
    expect(refusal).not.toMatch(/page|policy/);
    expect(await printedBy(nodes[24], ...flags, "--allow-worker", script)).toEqual([4, 4]);
  });

  const limited = (...args) =>
    printedBy("sh", "-c", 'ulimit -v 8000000; exec "$@"', "sh", nodes[22], ...args);

  test("under ulimit -v", async () => {
    expect((await limited(script))[0]).toMatch(/^OUT_OF_MEMORY: .*ulimit -v.*--disable-wasm-trap-handler/);
    expect(await limited("--disable-wasm-trap-handler", script)).toEqual([4, 4]);
  });

  test("where the host gives less memory than WebAssembly can address", async () => {
    const large = write(
      "large.js",
      `import { DecisionTreeRegressor } from "coppice";
      const y = new Float64Array(200000).map(Math.random);
      console.log(JSON.stringify(${outcomeOf("new DecisionTreeRegressor({ maxDepth: 1 }).fit({ y }, y).isFitted")}));`,
    );
    const refusal = await printedBy(nodes[22], "--wasm-max-mem-pages=16", large);
    expect(refusal).toMatch(/^OUT_OF_MEMORY: .*the host gives no more.*raise its limit/);
    expect(await printedBy(nodes[22], "--wasm-max-mem-pages=1024", large)).toBe(true);
  });
});
