// What only a real process shows: signals, pipes and exit codes.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { DecisionTreeRegressor, saveModel } from "coppice";
import { expect, onTestFinished, test } from "vitest";
import { sales, scratch } from "./support";

const BIN = resolve(JSON.parse(readFileSync("package.json", "utf8")).bin.coppice);
const MODEL = saveModel(new DecisionTreeRegressor().fit({ x: [0, 1] }, [5, 6]));

function start(line, cwd) {
  const child = spawn(process.execPath, [BIN, ...line.split(" ")], { cwd });
  onTestFinished(() => child.kill("SIGKILL"));
  child.stdin.on("error", () => {});
  return { child, exit: once(child, "exit") };
}

test("fit names its files after the input, and a second run fails without touching them", async () => {
  const path = scratch();
  path("sales.csv", sales());
  expect(await start("fit sales.csv -t price -m tree", path()).exit).toEqual([0, null]);
  expect(await start("fit sales.csv -t price -m tree", path()).exit).toEqual([1, null]);
  expect(readdirSync(path())).toEqual(["sales.coppice", "sales.csv", "sales.report.html"]);
});

test("predict answers an endless input as it comes, and ends quietly when its reader does", async () => {
  const path = scratch();
  const { child, exit } = start(`predict ${path("m", MODEL)} -`, path());
  function* endless() {
    yield "x,pad\n";
    for (const block = `1,${"a".repeat(500)}\n`.repeat(100); ; ) yield block;
  }
  Readable.from(endless()).pipe(child.stdin);
  const [first] = await once(child.stdout, "data");
  expect(String(first)).toMatch(/^prediction\n/);
  child.stdout.destroy();
  expect([await text(child.stderr), await exit]).toEqual(["", [0, null]]);
});

test.each(["SIGINT", "SIGTERM"])(
  "%s while a file is written leaves the old one and nothing else",
  async (signal) => {
    const path = scratch();
    const { child, exit } = start(
      `predict ${path("m", MODEL)} - --force -o ${path("out.csv", "old")}`,
      path(),
    );
    child.stdin.write("x\n1\n");
    await expect.poll(() => readdirSync(path()).length, { timeout: 30_000 }).toBe(3);
    child.kill(signal);
    expect([await text(child.stderr), await exit]).toEqual(["", [null, signal]]);
    expect(readdirSync(path())).toEqual(["m", "out.csv"]);
    expect(readFileSync(path("out.csv"), "utf8")).toBe("old");
  },
);

test("Ctrl-C ends a fit with no trace and no file", async () => {
  const path = scratch();
  const { child, exit } = start(`fit ${path("a.csv", sales(5000))} -t price`, path());
  const printed = [];
  child.stderr.on("data", (chunk) => printed.push(String(chunk)));
  await once(child.stderr, "data");
  child.kill("SIGINT");
  expect(await exit).toEqual([null, "SIGINT"]);
  expect([printed, readdirSync(path())]).toEqual([["Fitting on 4,000 rows\n"], ["a.csv"]]);
});
