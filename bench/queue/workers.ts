// Two worker processes beside one thread, and what a task costs.

import {
  AutoBoostClassifier,
  type Estimator,
  GridSearchCV,
  HistGradientBoostingClassifier,
  type Progress,
  RandomForestClassifier,
  RandomForestRegressor,
  saveModel,
} from "coppice";
import { Redis } from "ioredis";
import { median } from "../../bindings/base/arrays.js";
import { fail, figure, progress, publish, ratio } from "../report.js";
import { continuous, type Rows, rowRange } from "../sets.js";
import { type Cluster, withCluster } from "./cluster.js";

const ROUNDS = 3;
const LEAST_GAIN = 1.6;

interface Case {
  readonly name: string;
  readonly model: Estimator;
  readonly size: [rows: number, columns: number];
  /** Set where the tasks do next to nothing, so that the time is the queue's own cost and no gain is possible. */
  readonly measuresOverhead?: boolean;
}

const CASES: readonly Case[] = [
  {
    name: "Regression forest, leaves of 5 rows",
    model: new RandomForestRegressor({ minSamplesLeaf: 5 }),
    size: [100_000, 28],
  },
  {
    name: "Grid search of boosting",
    model: new GridSearchCV({
      estimator: new HistGradientBoostingClassifier({ earlyStopping: false }),
      paramGrid: { learningRate: [0.05, 0.1], maxLeafNodes: [8, 16, 31] },
    }),
    size: [60_000, 28],
  },
  { name: "Forest classifier, fully grown", model: new RandomForestClassifier(), size: [100_000, 28] },
  { name: "AutoBoost", model: new AutoBoostClassifier(), size: [12_000, 28] },
  {
    name: "2,000 tiny trees",
    model: new RandomForestClassifier({ nEstimators: 2_000 }),
    size: [20, 2],
    measuresOverhead: true,
  },
];

export async function measureWorkers(): Promise<void> {
  const rows = await withCluster([], async (cluster) => {
    const redis = new Redis(cluster.server.url);
    const measured: string[][] = [];
    try {
      for (const each of CASES) measured.push(await measure(each, cluster, redis));
    } finally {
      redis.disconnect();
    }
    return measured;
  });
  const header = [
    "",
    "One thread",
    "Two workers",
    "Tasks",
    "One thread, per task",
    "kB per worker",
    "kB per task",
  ];
  publish("Two workers", header, rows);
}

async function measure(
  { name, model, size, measuresOverhead }: Case,
  { executor }: Cluster,
  redis: Redis,
): Promise<string[]> {
  progress(name);
  const set = continuous(size[0] + ROUNDS, size[1]);
  // Each round has a table that the workers have not seen, so its time includes sending that.
  const tableOf = (round: number): Rows => rowRange(set, round, round + size[0]);
  async function onQueue({ X, y }: Rows) {
    let tasks = 0;
    const onProgress = ({ total }: Progress): void => {
      tasks = total;
    };
    const [before, start] = [await bytesSentBy(redis), performance.now()];
    const fitted = await model.clone().fitAsync(X, y, { executor, onProgress });
    const time = performance.now() - start;
    return { fitted, time, tasks, bytes: (await bytesSentBy(redis)) - before };
  }
  await onQueue(tableOf(ROUNDS));
  const rounds: Record<"alone" | "time" | "gain" | "bytes", number>[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const table = tableOf(round);
    const start = performance.now();
    const own = model.clone().fit(table.X, table.y);
    const alone = performance.now() - start;
    const { fitted, ...cost } = await onQueue(table);
    if (Buffer.compare(saveModel(fitted), saveModel(own)) !== 0)
      fail(`${name}: the workers gave another model.`);
    rounds.push({ alone, gain: alone / cost.time, ...cost });
  }
  // The same table again is not fetched, so what Redis then sends out is the tasks' alone.
  const { bytes, tasks } = await onQueue(tableOf(ROUNDS - 1));
  const [alone, time, gain] = (["alone", "time", "gain"] as const).map((key) =>
    median(Float64Array.from(rounds, (round) => round[key])),
  );
  if (!measuresOverhead && gain < LEAST_GAIN)
    fail(`${name}: two workers are ${ratio(gain)} as fast as one thread, below ${LEAST_GAIN}×.`);
  return [
    `${name}, ${size.map((count) => count.toLocaleString("en")).join(" × ")}`,
    figure(alone),
    `${figure(time)} (${ratio(gain)})`,
    tasks.toLocaleString("en"),
    figure(alone / tasks),
    measuresOverhead ? "" : figure((rounds[ROUNDS - 1].bytes - bytes) / 2 / 1000),
    figure(bytes / tasks / 1000),
  ];
}

async function bytesSentBy(redis: Redis): Promise<number> {
  return Number(/total_net_output_bytes:(\d+)/.exec(await redis.info("stats"))?.[1]);
}
