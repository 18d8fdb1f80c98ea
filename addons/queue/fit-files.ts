import { sum } from "../../bindings/base/arrays.js";
import { CoppiceError } from "../../bindings/base/errors.js";
import { check, type OptionRules, type Resolved, resolveOptions } from "../../bindings/base/options.js";
import { ASYNC_RULES, type AsyncOptions, abortError, Run } from "../../bindings/base/progress.js";
import { deriveSeed } from "../../bindings/base/random.js";
import { arrayOf, aString, orNull, rule, wholeNumber } from "../../bindings/base/rules.js";
import { counted } from "../../bindings/base/text.js";
import { checkTableSize, LIMITS } from "../../bindings/data/limits.js";
import { averageOf } from "../../bindings/engine/ensemble.js";
import { checkNodeCount, nodeCountOf } from "../../bindings/engine/saved.js";
import { CLASSES } from "../../bindings/load-model.js";
import { unpack } from "../../bindings/models/base/codec.js";
import { stateOf, withState } from "../../bindings/models/base/model.js";
import type { Forest } from "../../bindings/models/ensembles/forest.js";
import { countOf } from "../../bindings/models/trees/options.js";
import type { ForestState } from "../../bindings/predictor/forests.js";
import { packFields, type QueueCall } from "./caller/call.js";
import type { RedisExecutor } from "./executor.js";
import { aForest, type FileJob, SAMPLE_JOB, SURVEY_JOB } from "./files/jobs.js";
import { anywhere } from "./files/locate.js";
import { type FileHost, READING_RULES, type ReadingOptions } from "./files/reading.js";
import type { Survey } from "./files/survey.js";

/** Beside these, it takes the options of `readCsv` and of `fitAsync`, but for `sampleWeight`. */
export interface FitFilesOptions extends ReadingOptions, AsyncOptions {
  /** The rows in a task's sample. Default `null`: a million, or fewer where that would be over 25 million cells. */
  sampleSize?: number | null;
  /** How many trees grow on one sample. Fewer make the forest see more rows, and read the files more often. Default 10. */
  treesPerSample?: number;
}

const RULES: OptionRules<FitFilesOptions> = {
  ...READING_RULES,
  sampleSize: [orNull(wholeNumber(1, LIMITS.rows)), null],
  treesPerSample: [wholeNumber(1, LIMITS.trees), 10],
  ...ASYNC_RULES,
};

const DEFAULT_SAMPLE_ROWS = 1_000_000;
/** A task holds about 40 bytes per cell of its sample, at the most. */
const DEFAULT_SAMPLE_CELLS = 25_000_000;

const aPathList = rule<readonly string[]>(
  "a path, or an array of one or more",
  (value) => arrayOf(aString).accepts(value) && value.length > 0,
);

/** Does the tasks of a job, and gives each result to `take` with the task's position. */
type RunTasks = <Input extends object, Result>(
  job: FileJob<Input, Result>,
  input: Input,
  tasks: readonly number[],
  take: (result: Result, index: number) => void,
) => Promise<void>;

/**
 * Fits a forest on files of CSV, gzipped CSV or Parquet that may be too large for one process. A first pass settles
 * the columns and the classes. Then each task draws a sample from all the files, so their order does no harm, and grows
 * a few trees on it. The model is the same with and without an `executor`. With one, the workers read the files.
 *
 * @example await fitFiles(new RandomForestClassifier({ minSamplesLeaf: 20 }), ["2025.csv", "2026.csv"], { target: "paid" });
 */
export async function fitFiles<F extends Forest>(
  forest: F,
  paths: string | readonly string[],
  options: FitFilesOptions,
): Promise<F> {
  check("fitFiles", "forest", aForest, forest);
  const list = [...check("fitFiles", "paths", aPathList, typeof paths === "string" ? [paths] : paths)];
  const resolved = resolveOptions("fitFiles", RULES, options);
  if (forest.options.oobScore)
    throw new CoppiceError(
      "INVALID_OPTION",
      "fitFiles gives no oobScore. Score the forest on a file that it has not seen.",
    );
  // A user's subclass cannot be sent to a worker, so the built-in class is fitted with the same options.
  const template = new CLASSES[forest.kind](forest.options as never) as Forest;
  const growBy = (runTasks: RunTasks): Promise<ForestState> => grow(template, list, resolved, runTasks);
  const { executor, threads, signal } = resolved;
  const state = await (executor
    ? (executor as RedisExecutor).withCall("files", resolved, (call) => growBy(onQueue(call)))
    : growBy(inTurn({ locate: anywhere, threads, signal })));
  if (signal?.aborted) throw abortError(signal);
  return withState(forest, state);
}

async function grow(
  forest: Forest,
  paths: readonly string[],
  {
    sampleSize: askedSize,
    treesPerSample,
    threads,
    signal,
    onProgress,
    executor,
    ...reading
  }: Resolved<FitFilesOptions>,
  runTasks: RunTasks,
): Promise<ForestState> {
  let survey!: Survey;
  await runTasks(SURVEY_JOB, { forest, paths, reading }, [0], (result) => {
    survey = result;
  });
  const rowCount = sum(survey.files.map((file) => file.rowCount));
  const sampleSize = sampleSizeOf(askedSize, rowCount, survey.schema.fields.length, forest);
  const { firstTree, nEstimators } = forest.options;
  const [first, last] = [firstTree, firstTree + nEstimators - 1].map((tree) =>
    Math.floor(tree / treesPerSample),
  );
  const samples = Array.from({ length: last - first + 1 }, (_, i) => first + i);
  const parts = new Array<ForestState>(samples.length);
  const run = new Run(false, onProgress);
  run.expect(nEstimators);
  let [treesSoFar, nodesSoFar] = [0, 0];
  await runTasks(
    SAMPLE_JOB,
    { forest, reading, survey, sampleSize, treesPerSample },
    samples,
    (part, index) => {
      parts[index] = stateOf<ForestState>(part);
      const { members } = parts[index].ensemble;
      treesSoFar += members.length;
      nodesSoFar += sum(members.map(({ nodes }) => nodeCountOf(nodes)));
      checkNodeCount((nodesSoFar / treesSoFar) * nEstimators);
      run.advance(members.length);
    },
  );
  const trees = parts.flatMap(({ ensemble }) => ensemble.members.map(({ nodes }) => nodes));
  const { schema, classes, fingerprint } = parts[0];
  // Each sample has a fingerprint of its own, and `mergeForests` needs one for all that come from these files.
  const sampling = JSON.stringify([
    survey.files.map((file) => [file.bytes, file.rowCount]),
    survey.target.name,
    sampleSize,
    treesPerSample,
  ]);
  return {
    ...parts[0],
    ensemble: averageOf(trees, schema.fields.length, classes.length),
    fingerprint: sampleSize === rowCount ? fingerprint : deriveSeed(0, sampling),
  };
}

function sampleSizeOf(
  asked: number | null,
  rowCount: number,
  columnCount: number,
  { options }: Forest,
): number {
  const size = Math.min(
    asked ?? Math.min(DEFAULT_SAMPLE_ROWS, Math.ceil(DEFAULT_SAMPLE_CELLS / columnCount)),
    rowCount,
  );
  checkTableSize(size, columnCount);
  const draws = countOf(options.maxSamples, size, Math.round);
  if (draws <= size) return size;
  throw new CoppiceError(
    "INVALID_OPTION",
    `maxSamples is ${draws}, but a tree draws from a sample of ${counted(size, "row")}. Lower it, or raise sampleSize.`,
  );
}

/** One task at a time, as this thread parses the files. Its trees grow on the pool. */
function inTurn(host: FileHost): RunTasks {
  return async (job, input, tasks, take) => {
    for (const [index, task] of tasks.entries()) take(await job.run(input, task, host), index);
  };
}

function onQueue(call: QueueCall): RunTasks {
  return (job, input, tasks, take) =>
    call.send({
      job: job.name,
      input: packFields(input) as Record<string, unknown>,
      count: tasks.length,
      task: (index) => tasks[index],
      take: (message, index) => take(unpack(message, CLASSES) as never, index),
    });
}
