// A Redis and two `coppice worker` processes of one thread each.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type QueueExecutor, queueExecutor } from "coppice/queue";
import { RedisServer } from "../../scripts/redis.js";

export const COMMAND = "dist/addons/cli/main.js";

export interface Cluster {
  readonly server: RedisServer;
  readonly workers: readonly ChildProcess[];
  readonly executor: QueueExecutor;
}

export async function withCluster<Result>(
  flags: readonly string[],
  use: (cluster: Cluster) => Promise<Result>,
): Promise<Result> {
  const server = await RedisServer.start();
  const args = [COMMAND, "worker", "--redis", server.url, "--threads", "1", ...flags];
  const workers = [1, 2].map(() => spawn(process.execPath, args, { stdio: ["ignore", "ignore", "pipe"] }));
  const exits = workers.map((worker) => once(worker, "exit"));
  try {
    // A worker's first line says that it is ready.
    await Promise.all(workers.map(({ stderr }) => once(stderr, "data")));
    for (const { stderr } of workers) stderr.pipe(process.stderr);
    return await use({ server, workers, executor: queueExecutor({ url: server.url }) });
  } finally {
    for (const worker of workers) worker.kill("SIGTERM");
    await Promise.all(exits);
    await server.stop();
  }
}

/** The most memory that a running process has held, in MB, on Linux. 0 once it has exited. */
export function peakOf(pid: number | undefined): number {
  const [, kibibytes = 0] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8")) ?? [];
  return (Number(kibibytes) * 1024) / 1e6;
}
