import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import webpack from "webpack";
import { samplesOf } from "../../scripts/samples";
import { emptyProject, importsFrom, installPacked, PROGRAM, REQUIRES, run } from "./packed";
import { launchChromium, openPage, serveFolder } from "./support";

const { folder, tarball } = await installPacked();
const browser = await launchChromium();
const write = (name, text) => writeFileSync(join(folder, name), text);
const node = (...args) => run(process.execPath, args, folder);
const pageWith = (script) =>
  `<!doctype html><link rel="icon" href="data:,"><script type="module" src="${script}"></script>`;
const PUBLISH =
  "results().then((value) => { globalThis.outcome = value; }, (error) => { globalThis.outcome = String(error); });";
let expected: unknown;

beforeAll(async () => {
  write("program.js", importsFrom(({ specifier }) => specifier) + PROGRAM);
  write("main.js", `import { results } from "./program.js"; ${PUBLISH}`);
  write(
    "print.js",
    'import { results } from "./program.js"; results().then((value) => console.log(JSON.stringify(value)));',
  );
  write("index.html", pageWith("./main.js"));
  expected = JSON.parse(await node("print.js"));
});

afterAll(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** What the page at `url` leaves in `outcome`. It must print nothing. */
async function outcomeAt(url, { isQuiet = true } = {}) {
  const { page, errors } = await openPage(browser);
  page.on("console", (message) => message.text().startsWith("[vite]") || errors.push(message.text()));
  await page.goto(url);
  const outcome = await (await page.waitForFunction(() => globalThis.outcome)).jsonValue();
  await page.close();
  if (isQuiet) expect(errors).toEqual([]);
  return outcome;
}

async function outcomeOf(path, serving, options?) {
  const server = await serveFolder(join(folder, path, ".."), serving);
  try {
    return await outcomeAt(new URL(path.split("/").at(-1), server.url).href, options);
  } finally {
    await server.close();
  }
}

async function expectNodesResults(path) {
  for (const isolated of [false, true]) expect(await outcomeOf(path, { isolated })).toEqual(expected);
}

describe("the packed package gives the same bits, and prints nothing,", () => {
  test("on workers as on the calling thread", () => {
    expect(expected.onWorkers).toEqual(expected.fitted);
    expect(expected.served).toEqual(expected.predictions[3]);
    expect([expected.read, expected.imported]).toEqual([[{ a: 1.5, b: "x" }], [0, 1, 0]]);
  });

  test("through require, with the very classes that import gives", async () => {
    const report =
      'import("coppice").then(async ({ Table }) => console.log(JSON.stringify([Table === coppice.Table, await results()])));';
    write("required.cjs", REQUIRES + PROGRAM.replace("export ", "") + report);
    expect(JSON.parse(await node("required.cjs"))).toEqual([true, expected]);
  });

  test("from esbuild, for browsers and as CommonJS for Node", async () => {
    const shared = { absWorkingDir: folder, bundle: true, minify: true };
    await esbuild.build({ ...shared, entryPoints: ["main.js"], outfile: "esbuilt.js" });
    await esbuild.build({ ...shared, entryPoints: ["print.js"], outfile: "esbuilt.cjs", platform: "node" });
    write("esbuild.html", pageWith("./esbuilt.js"));
    await expectNodesResults("esbuild.html");
    expect(JSON.parse(await node("esbuilt.cjs"))).toEqual(expected);
  });

  test("from webpack", async () => {
    const stats = await promisify(webpack)({
      mode: "production",
      context: folder,
      entry: "./main.js",
      output: { path: folder, filename: "webpacked.js" },
    });
    expect(stats.compilation.errors).toEqual([]);
    write("webpack.html", pageWith("./webpacked.js"));
    await expectNodesResults("webpack.html");
  });

  test("from a Vite build", async () => {
    await vite.build({ root: folder, configFile: false, logLevel: "error" });
    await expectNodesResults("dist/index.html");
  });

  test("from Vite's dev server", async () => {
    const server = await vite.createServer({
      root: folder,
      configFile: false,
      logLevel: "error",
      server: { host: "127.0.0.1" },
    });
    try {
      await server.listen();
      expect(await outcomeAt(server.resolvedUrls.local[0])).toEqual(expected);
    } finally {
      await server.close();
    }
  });

  test("from a plain module script, and inside the user's own worker", async () => {
    const plain = importsFrom(({ name }) => `./node_modules/coppice/dist/browser/${name}.js`) + PROGRAM;
    write("plain.js", plain + PUBLISH);
    write("plain.html", pageWith("./plain.js"));
    await expectNodesResults("plain.html");
    write("worker.js", `${plain} results().then(postMessage, (error) => postMessage(String(error)));`);
    write(
      "boss.js",
      'new Worker("./worker.js", { type: "module" }).onmessage = ({ data }) => { globalThis.outcome = data; };',
    );
    write("worker.html", pageWith("./boss.js"));
    await expectNodesResults("worker.html");
  });

  test("from a module that is handed in, where compiling is forbidden", async () => {
    write(
      "forbidden.js",
      `import { readFileSync } from "node:fs";
      import { setWasmModule } from "coppice";
      import { results } from "./program.js";
      const module = new WebAssembly.Module(readFileSync(new URL(import.meta.resolve("coppice/coppice.wasm"))));
      const other = new WebAssembly.Module(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0]));
      WebAssembly.Module = new Proxy(WebAssembly.Module, { construct() { throw new Error("forbidden"); } });
      const codes = [await results().catch((error) => error.code)];
      try { setWasmModule(other); } catch (error) { codes.push(error.code); }
      setWasmModule(module);
      console.log(JSON.stringify([codes, await results()]));`,
    );
    expect(JSON.parse(await node("forbidden.js"))).toEqual([["WASM_UNAVAILABLE", "INVALID_INPUT"], expected]);
  });
});

describe("a page", () => {
  const script = (name, body) => {
    write(
      `${name}.js`,
      `import * as coppice from "./node_modules/coppice/dist/browser/coppice.js"; async function results() { ${body} } ${PUBLISH}`,
    );
    write(`${name}.html`, pageWith(`./${name}.js`));
    return `${name}.html`;
  };

  test.each([false, true])(
    "keeps answering during fitAsync, and can abort it, when isolated is %s",
    async (isolated) => {
      const page = script(
        "busy",
        `const data = new Float64Array(400000).map((_, i) => Math.sin(i * i));
      const X = { data, shape: [40000, 10] };
      const y = data.slice(0, 40000);
      const controller = new AbortController();
      // Only a page whose timers still run can stop a fit this long.
      let ticks = 0;
      const onProgress = ({ done }) => done === 1 && setInterval(() => ++ticks === 20 && controller.abort(), 10);
      const forest = new coppice.RandomForestRegressor({ nEstimators: 1500 });
      const code = await forest.fitAsync(X, y, { signal: controller.signal, onProgress }).catch((error) => error.code);
      const next = await new coppice.DecisionTreeRegressor().fitAsync([[1], [2]], [3, 4]);
      return [crossOriginIsolated, code, next.predict([[2]])[0]];`,
      );
      expect(await outcomeOf(page, { isolated })).toEqual([isolated, "ABORTED", 4]);
    },
  );

  // Electron is not installed for this. Its pages are Chromium's, with a `process` like this one.
  test("uses web workers where Node's are there but cannot start, as in Electron's renderer", async () => {
    const page = script(
      "electron",
      `class Worker { constructor() { throw new Error("The V8 platform used by this instance of Node does not support creating Workers"); } }
      globalThis.process = { type: "renderer", versions: { node: "22.20.0" }, getBuiltinModule: () => ({ Worker }) };
      return (await new coppice.DecisionTreeRegressor().fitAsync([[1], [2]], [3, 4])).predict([[2]])[0];`,
    );
    expect(await outcomeOf(page)).toBe(4);
  });

  test.each([
    ["script-src 'self'", /'wasm-unsafe-eval' to its script-src/],
    ["script-src 'self' 'wasm-unsafe-eval'", /blob: to its worker-src/],
    ["script-src 'self' 'wasm-unsafe-eval'; worker-src blob:", /^fitted$/],
  ])("with the policy %s says %s", async (policy, outcome) => {
    const page = script(
      "policy",
      'await new coppice.DecisionTreeRegressor().fitAsync([[1], [2]], [3, 4]); return "fitted";',
    );
    expect(
      await outcomeOf(page, { headers: { "Content-Security-Policy": policy } }, { isQuiet: false }),
    ).toMatch(outcome);
  });
});

test("a bundle with only a forest is at most 60 kB gzipped, and holds no plots, CSV or data", async () => {
  const stdin = { contents: 'export { RandomForestClassifier } from "coppice";', resolveDir: folder };
  const { outputFiles, metafile } = await esbuild.build({
    stdin,
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    metafile: true,
  });
  const included = Object.keys(Object.values(metafile.outputs)[0].inputs);
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThanOrEqual(60_000);
  expect(
    included.filter((path) => /d3-|papaparse|pbf|\/(csv|plot|onnx|datasets)\/|titanic|breast/.test(path)),
  ).toEqual([]);
});

test("coppice/queue fits files without BullMQ, and says how to install it for a queue", async () => {
  write("rows.csv", "x,y\n1,5\n2,5\n");
  write(
    "queue.js",
    `import { RandomForestRegressor } from "coppice";
    import { fitFiles, startWorker } from "coppice/queue";
    console.log((await fitFiles(new RandomForestRegressor(), "rows.csv", { target: "y" })).predict([[1]])[0]);
    await startWorker({ url: "redis://queue.invalid" }).catch(({ message }) => console.log(message));`,
  );
  expect(await node("queue.js")).toMatch(/^5\n.*npm install bullmq ioredis$/);
});

describe.each(["browser", "commonjs"])("the bundles in dist/%s", (name) => {
  const root = join(folder, "node_modules/coppice/dist", name);
  const files = readdirSync(root, { recursive: true }).filter((file) => /\.c?js$/.test(file));
  const code = files.map((file) => readFileSync(join(root, file), "utf8")).join("\n");

  test("name each dependency that they hold, and come with its licence", () => {
    const licences = readFileSync(join(root, "LICENSES.txt"), "utf8");
    const { commander: _, ...dependencies } = JSON.parse(readFileSync("package.json", "utf8")).dependencies;
    for (const each of [...Object.keys(dependencies), "d3-array", "fzstd", "assemblyscript"]) {
      expect(code).toMatch(new RegExp(`^/\\*! Holds code of (.*, )?${each} `, "m"));
      expect(licences).toContain(`==== ${each} `);
    }
    expect(licences).toContain(readFileSync("node_modules/pbf/LICENSE", "utf8").trim());
  });

  test("credit the data", () => {
    expect(code).toMatch(/\/\*! Data: Breast Cancer.*Wolberg.*CC BY 4\.0/);
    expect(code).toMatch(/\/\*! Data: Kaggle's Titanic/);
  });
});

test("the browser build of coppice/predict is one file of at most 35 kB gzipped", () => {
  const code = readFileSync(join(folder, "node_modules/coppice/dist/browser/predict.js"), "utf8");
  expect(code).not.toContain("./chunk-");
  expect(gzipSync(code).length).toBeLessThanOrEqual(35_000);
});

test("publint and attw find no fault", async () => {
  expect(await run("npx", ["publint", "--strict", tarball])).toContain("All good");
  expect(await run("npx", ["attw", tarball])).toContain("No problems found");
});

describe("the README's example runs in an empty folder", () => {
  const [{ code }] = samplesOf("README.md");
  const OUTPUT = /^AUC 0\.9\d+\nkept \[.*'worst .*\]$/s;

  test("installed from the tarball", async () => {
    write("readme.js", code);
    expect(await node("readme.js")).toMatch(OUTPUT);
  });

  test("installed from a git URL", { timeout: 900_000 }, async () => {
    const project = emptyProject();
    await run("npm", ["install", "--prefer-offline", `git+${pathToFileURL(".")}`], project);
    writeFileSync(join(project, "readme.js"), code);
    expect(await run(process.execPath, ["readme.js"], project)).toMatch(OUTPUT);
    expect(await run("npx", ["--no", "--", "coppice", "--help"], project)).toContain("coppice fit");
    rmSync(project, { recursive: true });
  });
});
