import { execFile } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { BROWSER_ENTRIES } from "../../scripts/entries";

/** Runs a program and returns all that it printed. */
export async function run(program, args, cwd?) {
  const { stdout, stderr } = await promisify(execFile)(program, args, { cwd });
  return (stdout + stderr).trim();
}

export function emptyProject() {
  const folder = mkdtempSync(join(tmpdir(), "coppice-"));
  writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }');
  return folder;
}

/** A new project in which the packed package is installed, and the tarball's path. */
export async function installPacked() {
  const folder = emptyProject();
  const [{ filename }] = JSON.parse(
    await run("npm", ["pack", "--silent", "--json", "--pack-destination", folder]),
  );
  await run("npm", ["install", "--prefer-offline", `./${filename}`], folder);
  return { folder, tarball: join(folder, filename) };
}

/**
 * A user's program, without its imports. It uses most subpaths, and every part of the core that takes a logarithm or
 * an exponential.
 */
export const PROGRAM = `
export async function results({ hasWorkers = true } = {}) {
  const { X, y } = datasets.loadTitanic();
  const digest = async (model) =>
    new Uint8Array(await crypto.subtle.digest("SHA-256", coppice.saveModel(model))).join();
  const line = new coppice.LogisticRegression({ missing: "impute" });
  const boosted = new coppice.HistGradientBoostingClassifier({ maxIter: 12 });
  const models = [
    new coppice.RandomForestClassifier({ nEstimators: 12, criterion: "entropy" }),
    boosted,
    new coppice.AdaBoostClassifier({ nEstimators: 5 }),
    new coppice.CalibratedClassifierCV({ estimator: boosted.clone(), cv: 2 }),
    line,
  ];
  const fits = hasWorkers ? models.map((model) => model.clone().fitAsync(X, y, { threads: 2 })) : [];
  const onWorkers = await Promise.all((await Promise.all(fits)).map(digest));
  const rows = X.take([0, 1, 5]);
  const file = await new Response(coppice.saveModel(models[3].fit(X, y), { compact: true })).arrayBuffer();
  return {
    fitted: await Promise.all(models.map((model) => digest(model.fit(X, y)))),
    onWorkers,
    predictions: models.map((model) => model.predictProba(rows).toArray()),
    served: predict.loadPredictor(file).predictProba(rows).toArray(),
    read: csv.readCsv(await new Response("a;b\\n1,5;x").arrayBuffer()).toRecords(),
    plot: plot.plotImportances(models[0]),
    imported: onnx.fromOnnx(onnx.toOnnx(models[0])).predict(rows),
  };
}
`;

/** What the program calls an entry point. `import` is a reserved word. */
const variableOf = ({ name }) => (name === "import" ? "importers" : name);

/** The program's import lines, given where each entry point comes from. */
export const importsFrom = (specifierOf) =>
  BROWSER_ENTRIES.map((entry) => `import * as ${variableOf(entry)} from "${specifierOf(entry)}";`).join("\n");

export const REQUIRES = BROWSER_ENTRIES.map(
  (entry) => `const ${variableOf(entry)} = require("${entry.specifier}");`,
).join("\n");
