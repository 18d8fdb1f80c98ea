// Which files a process will read.

import { realpath, stat } from "node:fs/promises";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { CoppiceError } from "../../../bindings/base/errors.js";

export interface Located {
  /** Without links or `..`. */
  readonly realPath: string;
  readonly bytes: number;
}

export type Locate = (path: string) => Promise<Located>;

/** For the caller's own process, which reads what its user names. */
export const anywhere: Locate = async (path) => {
  const file = await findFile(path);
  if (file) return file;
  throw new CoppiceError("INVALID_INPUT", `There is no file ${path}. A folder or a pipe will not do.`);
};

/** For a worker. A path is judged by where it really leads, and the error does not tell what exists elsewhere. */
export async function under(folder: string): Promise<Locate> {
  // An empty name, as from a variable that is not set, would stand for the working folder.
  const root = folder === "" ? undefined : await realpath(folder).catch(() => undefined);
  if (root === undefined || !(await stat(root)).isDirectory())
    throw new CoppiceError("INVALID_OPTION", `startWorker: there is no folder ${JSON.stringify(folder)}.`);
  return async (path) => {
    const file = await findFile(resolve(root, path));
    const inside = file && relative(root, file.realPath);
    if (inside && inside.split(sep)[0] !== ".." && !isAbsolute(inside)) return file;
    throw new CoppiceError(
      "INVALID_INPUT",
      `A worker has no file ${path} under its folder. Relative paths start at that folder, and links must stay in it.`,
    );
  };
}

/** Only a regular file, since each pass reads it again. */
async function findFile(path: string): Promise<Located | undefined> {
  try {
    const realPath = await realpath(path);
    const stats = await stat(realPath);
    return stats.isFile() ? { realPath, bytes: stats.size } : undefined;
  } catch {
    return undefined;
  }
}
