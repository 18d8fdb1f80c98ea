import { EventEmitter } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import Papa from "papaparse";
import { expect, onTestFinished } from "vitest";
import { run } from "../../addons/cli/program";
import { seeded, times } from "../support/random";

/** Runs the command in this process. A line of text is split at its spaces, and a list is taken as it is. */
export async function coppice(line, { input = "", isTerminal = false } = {}) {
  const chunks = { stdout: [], stderr: [] };
  const sink = (name) => {
    const write = (chunk, _, done) => done(void chunks[name].push(chunk));
    return Object.assign(new Writable({ write }), { isTTY: isTerminal });
  };
  const stdin = Readable.from([Buffer.from(input)]);
  const host = Object.assign(new EventEmitter(), { stdin, stdout: sink("stdout"), stderr: sink("stderr") });
  const { code } = await run(typeof line === "string" ? line.split(" ") : line, host);
  const bytes = Buffer.concat(chunks.stdout);
  return { code, bytes, out: String(bytes), err: String(Buffer.concat(chunks.stderr)) };
}

/** What a run that must succeed printed. */
export async function output(line, options?) {
  const { code, out, err } = await coppice(line, options);
  expect(code, err).toBe(0);
  return out;
}

export const json = async (line, options?) => JSON.parse(await output(`${line} --json`, options));

/** Expects a run to end with this exit code and message, and with no result. */
export async function expectFailure(line, code, message, options?) {
  const result = await coppice(line, options);
  expect(result.err).toMatch(message);
  expect([result.code, result.out]).toEqual([code, ""]);
}

/** A folder for one test. `path(name)` is a place in it, and `path(name, content)` also writes there. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "coppice-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return (name = "", content = undefined) => {
    const path = join(folder, name);
    if (content !== undefined) writeFileSync(path, Array.isArray(content) ? Papa.unparse(content) : content);
    return path;
  };
}

export const rowsOf = (csv) => Papa.parse(csv, { header: true, delimiter: ",", skipEmptyLines: true }).data;

/** `price` follows from `area` and `city` with some noise, and `sold` from the price. `noise` says nothing. */
export function sales(count = 200) {
  const random = seeded(3);
  return times(count, () => {
    const [area, city] = [30 + random.below(70), random.pick(["Oslo", "Bern", "Graz"])];
    const price = Math.round(2 * area + (city === "Oslo" ? 60 : 0) + 10 * random.normal());
    return {
      area,
      city,
      noise: random.next(),
      price,
      sold: price + 30 * random.normal() < 150 ? "yes" : "no",
    };
  });
}
