// Hosts that forbid compiling WebAssembly, and have no workers.

import { copyFileSync, cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { loadModel } from "coppice";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { run } from "../browser/packed";
import {
  folder,
  installed,
  modules,
  nodes,
  outcomeOf,
  SMALL_ASYNC_FIT,
  SMALL_FIT,
  start,
  withoutWorkers,
  write,
} from "./support";

/** Code for a handler that runs the program, and then a call that needs workers. */
const fitting = (specifier) => `
  import { DecisionTreeRegressor, setWasmModule } from "coppice";
  import wasm from "${specifier}";
  import { results } from "./program.js";
  setWasmModule(wasm);
  async function handle() {
    return Response.json([${outcomeOf("results({ hasWorkers: false })")}, ${outcomeOf(SMALL_ASYNC_FIT)}]);
  }`;

/** Code for a handler that was given no module. */
const unprepared = () => `
  import { DecisionTreeRegressor } from "coppice";
  const handle = async () => Response.json(${outcomeOf(SMALL_FIT)});`;

/** Code for a handler that takes a saved model, and has nothing but `coppice/predict`. */
const serving = (specifier) => `
  import { loadPredictor, setWasmModule } from "coppice/predict";
  import wasm from "${specifier}";
  setWasmModule(wasm);
  async function handle(request) {
    const rows = JSON.parse(request.headers.get("rows"));
    return Response.json(loadPredictor(await request.arrayBuffer()).predictProba(rows));
  }`;

async function expectFits(url) {
  const [program, refusal] = await (await fetch(url, { method: "POST" })).json();
  expect(program).toEqual(withoutWorkers);
  expect(refusal).toMatch(/^WORKER_FAILED: .*has no workers.*fit in place of fitAsync/);
  expect(refusal).not.toMatch(/page|policy/);
}

async function expectAdvice(url) {
  const refusal = await (await fetch(url)).json();
  expect(refusal).toMatch(/^WASM_UNAVAILABLE: .*setWasmModule/);
  expect(refusal).not.toMatch(/page|policy/);
}

async function expectServes(url) {
  const body = readFileSync("test/fixtures/models/format-2/CalibratedClassifierCV-compact.coppice");
  const rows = [{ size: 40, rooms: 2, town: "Oslo", lift: true, built: "2001-03-04" }];
  const response = await fetch(url, { method: "POST", body, headers: { rows: JSON.stringify(rows) } });
  expect(await response.json()).toEqual(loadModel(body).predictProba(rows).toArray());
}

test.each([
  ["fits the same models, and says that it has no workers", fitting, expectFits],
  ["asks for setWasmModule", unprepared, expectAdvice],
  ["serves a saved model", serving, expectServes],
])("workerd %s", async (_, handler, check) => {
  const { resolve } = createRequire(join(folder, "program.js"));
  copyFileSync(resolve("coppice/coppice.wasm"), join(folder, "coppice.wasm"));
  await build({
    entryPoints: [write("handler.js", `${handler("./coppice.wasm")} export default { fetch: handle };`)],
    outfile: join(folder, "worker.js"),
    bundle: true,
    format: "esm",
    external: ["*.wasm"],
  });
  const config = write(
    "config.capnp",
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [(name = "main", worker = (
        modules = [(name = "worker.js", esModule = embed "worker.js"), (name = "coppice.wasm", wasm = embed "coppice.wasm")],
        compatibilityDate = "2026-12-01",
      ))],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
    );`,
  );
  const [, port] = await start(installed("workerd"), ["serve", "--control-fd=1", config]).printed(
    /"port":(\d+)/,
  );
  await check(`http://127.0.0.1:${port}/`);
});

test.each(["turbopack", "webpack"])(
  "Next.js's edge runtime fits and serves, built by %s",
  async (bundler) => {
    // The app lies beside Next.js's own packages, as its bundlers do not follow links to them.
    const root = dirname(modules);
    const app = mkdtempSync(join(root, "app-"));
    onTestFinished(() => rmSync(app, { recursive: true }));
    cpSync(join(folder, "node_modules"), join(app, "node_modules"), { recursive: true });
    write(`${app}/package.json`, "{}");
    write(`${app}/next.config.mjs`, `export default ${JSON.stringify({ outputFileTracingRoot: root })};`);
    write(`${app}/program.js`, readFileSync(join(folder, "program.js")));
    for (const [route, handler] of Object.entries({ fit: fitting, serve: serving })) {
      const code = handler("coppice/coppice.wasm?module").replace("./program.js", "../../program.js");
      write(
        `${app}/app/${route}/route.js`,
        `${code} export const runtime = "edge"; export { handle as POST };`,
      );
    }
    const next = installed("next");
    expect(await run(nodes[24], [next, "build", `--${bundler}`], app)).not.toMatch(/node_modules\/coppice/);
    const server = start(nodes[24], [next, "start", "--hostname", "127.0.0.1", "--port", "0"], { cwd: app });
    const [, url] = await server.printed(/(http:\/\/127\.0\.0\.1:\d+).*Ready/s);
    await expectFits(`${url}/fit`);
    await expectServes(`${url}/serve`);
  },
);
