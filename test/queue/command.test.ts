import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { cluster, digest, LONG, longFit } from "./support";

const COMMAND = ["dist/addons/cli/main.js", "worker"];
const { COPPICE_REDIS_URL, ...env } = process.env;

test("coppice worker serves a fit, and ends cleanly on Ctrl-C", async () => {
  const queue = await cluster("--requirepass", "s3cret");
  const url = queue.url.replace("//", "//:s3cret@");
  const child = spawn(process.execPath, [...COMMAND, "--threads", "2"], {
    env: { ...env, COPPICE_REDIS_URL: url },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  expect(String(await once(child.stderr, "data"))).toBe(
    `Waiting for tasks from 127.0.0.1:${queue.server.port}.\n`,
  );
  const { forest, expected } = longFit();
  expect(digest(await forest.fitAsync(LONG.X, LONG.y, { executor: queue.executor({ url }) }))).toBe(expected);
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(await queue.redis.keys("*")).toEqual([]);
});

test("coppice fit --redis writes the model that it writes without", async () => {
  const queue = await cluster();
  await queue.workerProcess();
  const folder = mkdtempSync(join(tmpdir(), "coppice-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const modelWith = (...flags) => {
    const out = join(folder, `${flags.length}.coppice`);
    const args = [
      "fit",
      "addons/datasets/titanic.csv",
      "-t",
      "Survived",
      "-m",
      "forest",
      "--no-report",
      "-q",
      "-o",
      out,
    ];
    execFileSync(process.execPath, [COMMAND[0], ...args, ...flags]);
    return readFileSync(out);
  };
  expect(modelWith("--redis", queue.url).equals(modelWith())).toBe(true);
  expect(await queue.redis.keys("*-tables:id")).toHaveLength(1);
});

test("coppice worker names what is wrong, and never the password", async () => {
  const queue = await cluster("--requirepass", "another");
  const url = queue.url.replace("//", "//:s3cret@");
  for (const [args, status, part] of [
    [[], 2, "--redis"],
    [["--redis", "localhost"], 2, "--redis must be"],
    [["--redis", url], 1, "WRONGPASS"],
    [["--redis", url, "--threads", "0"], 2, "--threads must be"],
    [["--redis", url, `--url=${url}`], 2, "unknown option"],
    [["--redis", url, url], 2, "too many arguments"],
  ]) {
    const result = spawnSync(process.execPath, [...COMMAND, ...args], { env, encoding: "utf8" });
    expect([result.status, result.stderr]).toEqual([status, expect.stringContaining(part)]);
    expect(result.stderr).not.toContain("s3cret");
  }
});
