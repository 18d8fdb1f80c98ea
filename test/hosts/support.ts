import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { inject, onTestFinished } from "vitest";

export const [folder, modules, nodes, expected] = ["folder", "modules", "nodes", "expected"].map((name) =>
  inject(name),
);

/** What the program gives on a host that has no workers. */
export const withoutWorkers = { ...expected, onWorkers: [] };

Object.assign(process.env, {
  DO_NOT_TRACK: "1",
  DENO_NO_UPDATE_CHECK: "1",
  DENO_DIR: join(folder, "deno-cache"),
  NEXT_TELEMETRY_DISABLED: "1",
  MOZ_CRASHREPORTER_DISABLE: "1",
});

export const installed = (name) => join(modules, ".bin", name);

/** Writes a file, by default into the project, and returns its path. */
export function write(name, text) {
  const path = resolve(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

/**
 * Starts a program that is ended, with its children, when the test finishes. `printed(pattern)` waits for a match in its
 * output, and `until(promise)` for anything else. Both reject if it exits first.
 */
export function start(program, args, { cwd = folder, env = {} } = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, detached: true });
  const streams = [child.stdout, child.stderr];
  let output = "";
  for (const stream of streams)
    stream.on("data", (data) => {
      output += data;
    });
  const exited = once(child, "exit");
  onTestFinished(async () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid);
    await exited;
  });
  const until = (promise) =>
    Promise.race([promise, exited.then(() => Promise.reject(new Error(`${program} exited:\n${output}`)))]);
  const printed = (pattern) =>
    until(
      new Promise((done) => {
        for (const stream of streams)
          stream.on("data", () => pattern.test(output) && done(pattern.exec(output)));
      }),
    );
  return { until, printed };
}

/** Code that gives what `call` returns, or its error's code and message. */
export const outcomeOf = (call) =>
  `await (async () => ${call})().catch((error) => \`\${error.code ?? error.name}: \${error.message}\`)`;

export const SMALL_FIT = "new DecisionTreeRegressor().fit([[1], [2]], [3, 4]).predict([[2]])[0]";
export const SMALL_ASYNC_FIT =
  "(await new DecisionTreeRegressor().fitAsync([[1], [2]], [3, 4])).predict([[2]])[0]";
