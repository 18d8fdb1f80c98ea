// The output of the commands that learn from a file: saved files, and a result as text or JSON.

import { modelReport, type ReportSection } from "../../plot/index.js";
import type { OutputFlags } from "../flags.js";
import { Outputs } from "../output/file.js";
import { printable, type Terminal } from "../terminal.js";
import { misuse } from "../wording.js";
import type { Trial } from "./hold-out.js";
import type { Study } from "./study.js";

type Path = string | false | undefined;

export function checkSavedFiles(
  terminal: Terminal,
  paths: readonly Path[],
  input: string,
  flags: OutputFlags,
): Promise<Outputs> {
  if (paths.includes("-"))
    throw misuse("The result goes to standard output, so a file cannot. Give a file name in place of -.");
  return Outputs.check(terminal, paths, [input], flags);
}

/** Writes, in order, the files that have a path. */
export async function saveFiles(
  outputs: Outputs,
  ...files: (readonly [path: Path, content: () => string | Uint8Array])[]
): Promise<void> {
  for (const [path, content] of files) if (path) await outputs.save(path, content());
}

/** The report on the model that was scored. Its notes leave out the advice on flags. */
export function reportOn(
  trial: Trial,
  study: Study,
  terminal: Terminal,
  sections: ReportSection[] = [],
): string {
  terminal.status("Writing the report");
  const notes = [...study.notes.map(({ finding }) => finding), `The scores are those of ${trial.heldOut}.`];
  return modelReport(trial.model, trial.test.X, trial.test.y, {
    heldOut: true,
    target: study.target,
    notes,
    sections,
  });
}

export function printResult(
  terminal: Terminal,
  { json }: OutputFlags,
  result: object,
  paragraphs: readonly (string | false | undefined)[],
): Promise<void> {
  const text = json ? JSON.stringify(result, null, 2) : printable(paragraphs.filter(Boolean).join("\n\n"));
  return terminal.print(`${text}\n`);
}
