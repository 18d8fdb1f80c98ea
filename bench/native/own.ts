// Coppice as a contender. It takes the same commands as peer.py.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import * as coppice from "coppice";
import { fromLightgbm, fromXgboost } from "coppice/import";
import { type BenchSet, heldOutRows, type Rows, rowRange, rowsAtSplits, trainRows } from "../sets.js";
import type { Command, Spec, Task } from "./contender.js";
import { columnsOf, TASKS, type Trial } from "./own-tasks.js";

const IMPORTS = [
  { library: "lightgbm", ending: "txt" },
  { library: "xgboost", ending: "ubj" },
];

interface Imported {
  library: string;
  model: coppice.ImportedClassifier | coppice.ImportedRegressor;
}

const spec: Spec = JSON.parse(process.argv[2]);
const set: BenchSet = { ...spec, X: { data: readNumbers("X"), shape: spec.shape }, y: readNumbers("y") };
const [train, heldOut, all] = [trainRows(set), heldOutRows(set), set].map(asInput);
const classifies = set.task === "classification";
const model = createModel(0);

function readNumbers(suffix: string): Float64Array {
  const bytes = readFileSync(`${spec.stem}.${suffix}`);
  return new Float64Array(bytes.buffer, bytes.byteOffset, bytes.length / 8);
}

/** A `Table` holds text as codes and a dictionary, as the peers' data frames do. */
function asInput({ X, y }: Rows): { X: coppice.TableInput; y: Float64Array } {
  return { X: set.textColumns ? coppice.Table.from(columnsOf(X, set.textColumns)) : X, y };
}

function createModel(randomState: number): coppice.TreeModel {
  const [Tree, Forest, Boosting] = classifies
    ? [coppice.DecisionTreeClassifier, coppice.RandomForestClassifier, coppice.HistGradientBoostingClassifier]
    : [coppice.DecisionTreeRegressor, coppice.RandomForestRegressor, coppice.HistGradientBoostingRegressor];
  if (spec.work === "tree") return new Tree();
  if (spec.work === "boosting")
    return new Boosting({
      maxIter: spec.trees,
      earlyStopping: false,
      minSamplesLeaf: 20,
      l2Regularization: 0,
    });
  return new Forest({ nEstimators: spec.trees, randomState });
}

function predict(fitted: coppice.TreeModel | Imported["model"], X: coppice.TableInput): unknown {
  return classifies ? (fitted as coppice.RandomForestClassifier).predictProba(X) : fitted.predict(X);
}

/** Row-and-column pairs that a plain search of the fitted forest's nodes would read. */
function visits(): number {
  const width = set.X.shape[1];
  const perSplit = classifies ? Math.floor(Math.sqrt(width)) : width;
  return perSplit * (model as coppice.Forest).estimators.reduce((sum, tree) => sum + rowsAtSplits(tree), 0);
}

function peakMegabytes(): number {
  const status = "/proc/self/status";
  return existsSync(status) ? Number.parseInt(readFileSync(status, "utf8").split("VmHWM:")[1], 10) / 1024 : 0;
}

/** Forgets the peak so far, which would hide a smaller one. */
function resetMemory(): number {
  // The second collection waits for the first to free its buffers.
  globalThis.gc?.();
  globalThis.gc?.();
  if (process.platform === "linux") writeFileSync("/proc/self/clear_refs", "5");
  peakBefore = peakMegabytes();
  return peakBefore;
}

function timed(action: (repeat: number) => unknown, repeats = 1): number {
  const start = performance.now();
  for (let i = 0; i < repeats; i++) action(i);
  return (performance.now() - start) / repeats;
}

async function timedOnTwoThreads(): Promise<number> {
  const start = performance.now();
  await model.fitAsync(train.X, train.y, { threads: 2 });
  return performance.now() - start;
}

function timedInTurn(modelCount: number, calls: number): number {
  const row = [Array.from(rowRange(set, 0, 1).X.data)];
  while (copies.length < modelCount)
    copies.push(coppice.loadModel(coppice.saveModel(model)) as coppice.TreeModel);
  return timed((call) => predict(copies[call % modelCount], row), calls);
}

function timedSave(compact: boolean): number {
  return timed(() => {
    savedBytes = coppice.saveModel(model, { compact }).length;
  });
}

function timedTask(task: Task, parameters: number[]): number {
  const { run, outcome }: Trial<unknown> = TASKS[task](set, model, ...parameters);
  return timed(() => {
    const result = run();
    lastOutcome = () => outcome(result);
  });
}

/** Opens the file that peer number `peer` of `IMPORTS` saved. */
function timedImport(peer: number): number {
  const { library, ending } = IMPORTS[peer];
  const bytes = readFileSync(`${spec.stem}.${ending}`);
  const columns = Array.from({ length: set.X.shape[1] }, (_, j) => `x${j}`);
  return timed(() => {
    const model = library === "lightgbm" ? fromLightgbm(bytes, { columns }) : fromXgboost(bytes, { columns });
    imported = { library, model };
  });
}

/** The largest difference from the peer's own predictions, as a share of the largest of those. */
function importError(): number {
  const { library, model } = imported as Imported;
  const own = model.task === "regression" ? model.predict(all.X) : model.predictProba(all.X).data;
  const theirs = readNumbers(library);
  const largest = (values: Float64Array): number =>
    values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return largest(theirs.map((value, i) => value - own[i])) / largest(theirs);
}

let imported: Imported | undefined;
const copies: coppice.TreeModel[] = [];
let lastOutcome = (): number => Number.NaN;
let [seed, savedBytes, peakBefore] = [0, 0, 0];
resetMemory();

const COMMANDS: Partial<Record<Command, (...parameters: number[]) => unknown>> = {
  fit: () => timed(() => model.fit(train.X, train.y)),
  fitOnTwoThreads: timedOnTwoThreads,
  predict: () => timed(() => predict(imported?.model ?? model, all.X)),
  import: timedImport,
  importError,
  predictOne: timedInTurn,
  score: () => model.score(heldOut.X, heldOut.y),
  scoreAnotherSeed: () => createModel(++seed).fit(train.X, train.y).score(heldOut.X, heldOut.y),
  // A saved model ends with the checksum of all that comes before.
  checksum: () => Buffer.from(coppice.saveModel(model).subarray(-4)).readUInt32LE(),
  memory: () => peakMegabytes() - peakBefore,
  resetMemory,
  visits,
  nodes: () => (model as coppice.Forest).estimators.reduce((sum, tree) => sum + 2 * tree.getNLeaves() - 1, 0),
  save: () => timedSave(false),
  saveCompact: () => timedSave(true),
  savedBytes: () => savedBytes,
  outcome: () => lastOutcome(),
};

for await (const line of createInterface({ input: process.stdin })) {
  const [command, ...parameters]: [Command, ...number[]] = JSON.parse(line);
  const answer =
    command in TASKS ? timedTask(command as Task, parameters) : COMMANDS[command]?.(...parameters);
  console.log(JSON.stringify(await answer));
}
