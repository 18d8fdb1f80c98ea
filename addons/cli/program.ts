// The command `coppice`: its subcommands, and how errors become exit codes.

import { createRequire } from "node:module";
import { constants } from "node:os";
import { getSystemErrorMap } from "node:util";
import { Command, CommanderError } from "commander";
import { CoppiceError } from "../../bindings/base/errors.js";
import { withoutPassword } from "../../bindings/base/text.js";
import { addExport } from "./commands/export.js";
import { addFit } from "./commands/fit.js";
import { addPredict } from "./commands/predict.js";
import { addSegment } from "./commands/segment.js";
import { addSelect } from "./commands/select.js";
import { addWorker } from "./commands/worker.js";
import { withExamples } from "./flags.js";
import { type Host, type StopSignal, Terminal } from "./terminal.js";
import { inFlags, showPath } from "./wording.js";

/** Each adds one subcommand. It imports what does the work only when it runs, so that `--help` is quick. */
const COMMANDS: readonly ((program: Command, terminal: Terminal) => void)[] = [
  addFit,
  addPredict,
  addSelect,
  addSegment,
  addExport,
  addWorker,
];

const FAILURE = 1;
const MISUSE = 2;

export interface Exit {
  readonly code: number;
  readonly signal?: StopSignal;
}

export async function run(args: readonly string[], host: Host): Promise<Exit> {
  const terminal = new Terminal(host);
  const program = new Command("coppice")
    .description("Decision trees and forests, from a file to a model.")
    .version(createRequire(import.meta.url)("coppice/package.json").version)
    .configureOutput({
      writeOut: (text) => host.stdout.write(text),
      writeErr: (text) => host.stderr.write(text),
      outputError: (text, write) => write(withoutPassword(text)),
    })
    .showHelpAfterError("Add --help to see the flags and some examples.")
    .exitOverride();
  for (const add of COMMANDS) add(program, terminal);
  withExamples(
    program,
    "coppice fit sales.csv --target price",
    "coppice predict sales.coppice new.csv",
    "coppice fit --help",
  );
  let running = program;
  program.hook("preAction", (_, command) => {
    running = command;
    terminal.isQuiet = command.opts().quiet === true;
  });
  try {
    await program.parseAsync(args, { from: "user" });
    return { code: 0 };
  } catch (error) {
    const signal = terminal.stoppedBy;
    return signal
      ? { code: 128 + constants.signals[signal], signal }
      : { code: explain(error, running, terminal) };
  } finally {
    terminal.clearStatus();
  }
}

/** Tells the user what went wrong, and returns the exit code. A fault of the program itself is rethrown. */
function explain(error: unknown, command: Command, terminal: Terminal): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : MISUSE;
  if (error instanceof CoppiceError) {
    terminal.warn(`error: ${inFlags(error.message, command)}`);
    return error.code === "INVALID_OPTION" ? MISUSE : FAILURE;
  }
  const { code, errno, path } = error as NodeJS.ErrnoException;
  // The reader of the output has closed it, as `head` does.
  if (code === "EPIPE") return 0;
  const [, reason] = getSystemErrorMap().get(errno ?? 0) ?? [];
  if (reason === undefined) throw error;
  terminal.warn(`error: ${path === undefined ? "" : `${showPath(path)}: `}${reason}.`);
  return FAILURE;
}
