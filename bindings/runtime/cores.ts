import { nodeModule } from "./host.js";

let quota: number | undefined;

/** How many threads can run at once: the cores, or fewer under a container's CPU quota. */
export function coreCount(): number {
  quota ??= cpuQuota();
  const cores =
    globalThis.navigator?.hardwareConcurrency ??
    nodeModule<typeof import("node:os")>("os")?.availableParallelism() ??
    1;
  return Math.min(cores, quota);
}

/** Linux's control groups give it as time per period: version 2 in one file, and version 1 in two. */
function cpuQuota(): number {
  const fs = nodeModule<typeof import("node:fs")>("fs");
  for (const names of [["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]]) {
    try {
      const [time, period] = names
        .flatMap((name) => fs?.readFileSync(`/sys/fs/cgroup/${name}`, "utf8").split(" "))
        .map(Number);
      if (time > 0) return Math.ceil(time / period);
    } catch {
      // This is not such a system, or the process may not read the file.
    }
  }
  return Number.POSITIVE_INFINITY;
}
