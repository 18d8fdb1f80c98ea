import { execFile } from "node:child_process";
import { promisify } from "node:util";

/** Runs an ES module in a new Node process, where "coppice" is the built package. Returns what it printed. */
export async function runInNewProcess(source, { flags = [], timeout = 50_000 } = {}) {
  const args = [...flags, "--input-type=module", "--eval", source];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { timeout });
  return stdout.trim() + stderr;
}
