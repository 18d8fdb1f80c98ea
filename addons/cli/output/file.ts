// Files are written under another name and renamed when whole, so that no one finds half of one.

import { randomBytes } from "node:crypto";
import type { Stats } from "node:fs";
import { access, constants, open, realpath, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { CoppiceError } from "../../../bindings/base/errors.js";
import type { Terminal } from "../terminal.js";
import { misuse, showPath } from "../wording.js";

export type Write = (content: string | Uint8Array) => Promise<void>;

export class Outputs {
  private constructor(
    private readonly terminal: Terminal,
    private readonly mayOverwrite: boolean,
  ) {}

  /** Finds out before any long work whether `paths` can be written. `-` stands for standard output or input. */
  static async check(
    terminal: Terminal,
    paths: readonly (string | false | undefined)[],
    inputs: readonly (string | undefined)[],
    { force = false }: { readonly force?: boolean },
  ): Promise<Outputs> {
    const outputs = new Outputs(terminal, force);
    const files = (list: typeof paths): string[] =>
      list.flatMap((path) => (path && path !== "-" ? path : []));
    // A missing input is reported before any fault of the outputs.
    const sources = await Promise.all(files(inputs).map((path) => stat(path)));
    const folder = files(inputs).find((_, i) => sources[i].isDirectory());
    if (folder) throw misuse(`${showPath(folder)} is a folder. Name a file in it.`);
    const taken = new Set<string>();
    for (const path of files(paths)) {
      const found = await statIfThere(path);
      if (found?.isDirectory()) throw misuse(`${showPath(path)} is a folder. Name a file in it.`);
      if (found && !found.isFile()) continue;
      if (sources.some(({ dev, ino }) => dev === found?.dev && ino === found.ino)) {
        throw misuse(`${showPath(path)} is this command's input. Write to another file.`);
      }
      if (taken.has(resolve(path)))
        throw misuse(`${showPath(path)} is named for two outputs. Give each its own.`);
      taken.add(resolve(path));
      outputs.#refuseToOverwrite(path, found);
      await access(dirname(path), constants.W_OK);
    }
    return outputs;
  }

  save(path: string, content: string | Uint8Array): Promise<void> {
    return this.stream(path, (write) => write(content));
  }

  /** The file appears only once `produce` has finished. Ctrl-C aborts the signal that it gets. */
  async stream(path: string, produce: (write: Write, signal?: AbortSignal) => Promise<void>): Promise<void> {
    if (path === "-") return produce((content) => this.terminal.print(content));
    const found = await statIfThere(path);
    // A device or a pipe, such as /dev/null, cannot be replaced.
    if (found && !found.isFile()) return writeTo(path, "w", undefined, produce);
    const target = found ? await realpath(path) : path;
    const draft = join(
      dirname(target),
      `.${basename(target).slice(0, 50)}.${randomBytes(4).toString("hex")}.part`,
    );
    await this.terminal.interruptible(async (signal) => {
      try {
        await writeTo(draft, "wx", found?.mode, (write) => untilAborted(produce(write, signal), signal));
        this.#refuseToOverwrite(path, await statIfThere(path));
        signal.throwIfAborted();
        await rename(draft, target);
      } finally {
        await rm(draft, { force: true });
      }
    });
  }

  #refuseToOverwrite(path: string, found: Stats | undefined): void {
    if (!found || this.mayOverwrite) return;
    throw new CoppiceError(
      "INVALID_INPUT",
      `${showPath(path)} exists. Pass --force to overwrite it, or name another file.`,
    );
  }
}

async function writeTo(
  path: string,
  flags: string,
  mode: number | undefined,
  produce: (write: Write) => Promise<void>,
): Promise<void> {
  const handle = await open(path, flags, mode);
  try {
    await produce((content) => handle.writeFile(content));
  } finally {
    await handle.close();
  }
}

/** Work that waits for input cannot notice its signal. */
function untilAborted(work: Promise<void>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    work.then(resolve, reject);
    if (signal.aborted) reject(signal.reason);
    signal.addEventListener("abort", () => reject(signal.reason));
  });
}

function statIfThere(path: string): Promise<Stats | undefined> {
  return stat(path).catch((error) => {
    if (error.code !== "ENOENT") throw error;
    return undefined;
  });
}
