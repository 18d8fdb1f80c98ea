// A forest on files that no process holds, beside one on a twentieth of their rows; then `coppice predict` on them.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createReadStream, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { logLoss, RandomForestClassifier, saveModel } from "coppice";
import { readCsv } from "coppice/csv";
import { fitFiles } from "coppice/queue";
import { fail, figure, progress, publish } from "../report.js";
import { COMMAND, peakOf, withCluster } from "./cluster.js";
import { HEADER, TARGET, writeFiles } from "./sorted-files.js";

/** At the full size, a twentieth is the million rows that `fitFiles` samples by default. */
const STRIDE = 20;
const MAX_MEGABYTES = 2_000;
/** Level memory: the peak after all the rows is at most this many times that after a quarter of them. */
const MAX_GROWTH = 1.2;

export async function measureFiles(rowCount: number): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "coppice-"));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  const interrupt = (): never => process.exit(130);
  process.once("exit", remove).once("SIGINT", interrupt);
  try {
    await measureIn(folder, rowCount);
  } finally {
    remove();
    process.off("exit", remove).off("SIGINT", interrupt);
  }
}

async function measureIn(folder: string, rowCount: number): Promise<void> {
  const sampleSize = Math.ceil(rowCount / STRIDE);
  const [all, few] = [rowCount, sampleSize].map((count) => `${count.toLocaleString("en")} rows`);
  progress(`Writing ${all}`);
  const { paths, some, held } = writeFiles(folder, rowCount, STRIDE, Math.min(rowCount, 500_000));
  const forest = new RandomForestClassifier({ nEstimators: 40, minSamplesLeaf: 10 });

  progress("fitFiles on two workers");
  const { seconds, peaks } = await withCluster(
    ["--folder", folder],
    async ({ executor, workers, server }) => {
      // This starts the record of this process's peak anew.
      writeFileSync("/proc/self/clear_refs", "5");
      const start = performance.now();
      await fitFiles(forest, paths, { target: TARGET, sampleSize, executor });
      const seconds = (performance.now() - start) / 1000;
      return { seconds, peaks: [process, ...workers, server].map(({ pid }) => peakOf(pid)) };
    },
  );
  if (Math.max(...peaks) >= MAX_MEGABYTES) fail(`A process held ${figure(Math.max(...peaks))} MB.`);

  progress(`The same forest on ${few}`);
  const [train, test] = [some, held].map((path) => readCsv(readFileSync(path)));
  const baseline = await forest.clone().fitAsync(train.drop(TARGET), train.column(TARGET));
  const [own, other] = [forest, baseline].map((model) => ({
    accuracy: model.score(test, test.column(TARGET)),
    loss: logLoss(test.column(TARGET), model.predictProba(test)),
  }));
  if (own.accuracy < other.accuracy || own.loss > other.loss)
    fail(`fitFiles scores worse than a forest on ${few}.`);

  progress("coppice predict");
  const model = join(folder, "forest.coppice");
  writeFileSync(model, saveModel(forest));
  const predicted = await predictAll(model, paths, rowCount);
  if (predicted.peak > MAX_GROWTH * predicted.earlyPeak || predicted.peak >= MAX_MEGABYTES)
    fail("The memory of coppice predict is not level.");

  const scores = ({ accuracy, loss }: typeof own): string => `${accuracy.toFixed(4)}, ${loss.toFixed(4)}`;
  const megabytes = (...values: number[]): string => `${values.map(figure).join(", ")} MB`;
  publish(
    "Sorted files",
    ["", "Result"],
    [
      [
        `${paths.length} files of ${all}`,
        megabytes(paths.reduce((sum, path) => sum + statSync(path).size / 1e6, 0)),
      ],
      ["`fitFiles` on two workers", `${figure(seconds)} s`],
      ["Peak memory of the caller, each worker and Redis", megabytes(...peaks)],
      ["Held-out accuracy and log loss", scores(own)],
      [`Those of \`fit\` on ${few}`, scores(other)],
      ["`coppice predict` on all the rows", `${figure(predicted.seconds)} s`],
      [
        "Its peak memory after a quarter of them, and after all",
        megabytes(predicted.earlyPeak, predicted.peak),
      ],
    ],
  );
}

/** Pipes the files through one `coppice predict`, as one file. */
async function predictAll(
  model: string,
  paths: readonly string[],
  rowCount: number,
): Promise<{ seconds: number; earlyPeak: number; peak: number }> {
  const start = performance.now();
  const child = spawn(process.execPath, [COMMAND, "predict", model, "-"], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  let [lineCount, earlyPeak, peak] = [0, 0, 0];
  child.stdout.on("data", (bytes: Buffer) => {
    for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1)) lineCount++;
    if (child.exitCode === null) peak = Math.max(peak, peakOf(child.pid));
    if (earlyPeak === 0 && lineCount >= rowCount / 4) earlyPeak = peak;
  });
  async function* joined(): AsyncGenerator<Buffer> {
    for (const [i, path] of paths.entries())
      yield* createReadStream(path, { start: i === 0 ? 0 : HEADER.length });
  }
  const [[code]] = await Promise.all([once(child, "close"), pipeline(joined, child.stdin)]);
  if (code !== 0 || lineCount !== rowCount + 1)
    fail(`coppice predict exited with ${code} after ${lineCount} lines.`);
  return { seconds: (performance.now() - start) / 1000, earlyPeak, peak };
}
