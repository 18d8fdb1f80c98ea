// A library in a process of its own, which stays up so that contenders can take turns.

import { spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { ONE_THREAD, pythonOf } from "../python.js";
import { machine, progress, publishText } from "../report.js";
import type { BenchSet } from "../sets.js";

/** A timed piece of work other than a model's own calls. own-tasks.ts and peer_tasks.py each have all of them. */
export type Task =
  "select" | "smote" | "adasyn" | "shap" | "linear" | "logistic" | "exactDependence" | "recursiveDependence";

export type Command =
  | "fit"
  | "fitOnTwoThreads"
  | "predict"
  | "predictOne"
  | "score"
  | "scoreAnotherSeed"
  | "checksum"
  | "memory"
  | "visits"
  | "export"
  | "saveForImport"
  | "import"
  | "importError"
  | "nodes"
  | "save"
  | "saveCompact"
  | "savedBytes"
  | "resetMemory"
  | Task
  | "outcome"
  | "version";

/** Each Python library's environment file, and the name under which its version is known. */
const PEERS = {
  sklearn: ["scikit-learn", "scikit-learn"],
  sklearnex: ["onedal", "scikit-learn-intelex"],
  onnxruntime: ["onnxruntime", "onnxruntime"],
  lightgbm: ["boosting", "lightgbm"],
  xgboost: ["boosting", "xgboost"],
} as const;

export type Library = keyof typeof PEERS | "coppice";

export interface Spec extends Pick<BenchSet, "name" | "task" | "trainCount" | "textColumns"> {
  library: Library;
  work: "forest" | "tree" | "boosting";
  /** For boosting, the rounds. */
  trees: number;
  /** The set is in the files with this path and the endings .X and .y. */
  stem: string;
  shape: [number, number];
}

export interface Contender {
  ask(command: Command, ...parameters: number[]): Promise<number>;
  close(): void;
}

const written = new WeakMap<BenchSet, string>();
let writtenCount = 0;

/** Each Python library that has run, with its version. */
const versions = new Map<string, string>();

export async function start(
  library: Library,
  work: Spec["work"],
  set: BenchSet,
  trees = 100,
): Promise<Contender> {
  const { name, task, trainCount, textColumns, X } = set;
  const spec: Spec = {
    library,
    work,
    trees,
    name,
    task,
    trainCount,
    textColumns,
    stem: stemOf(set),
    shape: X.shape,
  };
  const [environment, distribution] = library === "coppice" ? [] : PEERS[library];
  const [program, ...args] = environment
    ? [pythonOf(environment), "-B", "bench/native/peer.py"]
    : [process.execPath, "--import=tsx", "--expose-gc", "bench/native/own.ts"];
  const child = spawn(program, [...args, JSON.stringify({ ...spec, distribution })], {
    env: ONE_THREAD,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  async function ask(command: Command, ...parameters: number[]): Promise<number> {
    child.stdin.write(`${JSON.stringify([command, ...parameters])}\n`);
    const { value, done } = await answers.next();
    if (done) throw new Error(`${library} stopped during "${command}" on ${name}.`);
    return JSON.parse(value);
  }
  // Waiting for an answer keeps one contender's start-up out of another's time.
  if (distribution) versions.set(distribution, String(await ask("version")));
  else await ask("memory");
  return { ask, close: () => child.stdin.end() };
}

export async function startAll(
  libraries: readonly Library[],
  work: Spec["work"],
  set: BenchSet,
  trees?: number,
): Promise<Contender[]> {
  progress(`${set.name}: ${libraries.join(", ")}`);
  // Nothing is timed until all have started, so they may start together.
  return Promise.all(libraries.map((library) => start(library, work, set, trees)));
}

export function closeAll(contenders: readonly Contender[]): void {
  for (const contender of contenders) contender.close();
}

/** The machine, and the versions of these libraries. */
export function publishVersions(title: string, libraries: readonly (keyof typeof PEERS)[]): void {
  const names = libraries.map((library) => PEERS[library][1]);
  publishText(title, `${machine()}; ${names.map((name) => `${name} ${versions.get(name)}`).join(", ")}.`);
}

/**
 * Runs the turns in order, round after round, so that a busy moment on the machine is not one contender's alone.
 * Returns each one's shortest time. Rounds go on for about `seconds`, and are at least `leastRounds`.
 */
export async function race(
  turns: readonly (() => Promise<number>)[],
  seconds: number,
  leastRounds = 1,
): Promise<number[]> {
  const best = turns.map(() => Number.POSITIVE_INFINITY);
  const deadline = performance.now() + 1000 * seconds;
  for (let round = 0; round < leastRounds || (round < 30 && performance.now() < deadline); round++) {
    for (const [i, turn] of turns.entries()) best[i] = Math.min(best[i], await turn());
  }
  return best;
}

export function turnsOf(
  command: Command,
  contenders: readonly Contender[],
  ...parameters: number[]
): (() => Promise<number>)[] {
  return contenders.map((contender) => () => contender.ask(command, ...parameters));
}

/** Asks each contender in turn. */
export function askAll(command: Command, contenders: readonly Contender[]): Promise<number[]> {
  return race(turnsOf(command, contenders), 0);
}

function stemOf(set: BenchSet): string {
  let stem = written.get(set);
  if (!stem) {
    stem = resolve(`build/bench/set-${writtenCount++}`);
    mkdirSync("build/bench", { recursive: true });
    writeFileSync(`${stem}.X`, set.X.data);
    writeFileSync(`${stem}.y`, set.y);
    written.set(set, stem);
  }
  return stem;
}
