// The command `coppice`: its subcommands, and how their ends become exit codes.

import { createRequire } from "node:module";
import { constants } from "node:os";
import { Command, CommanderError } from "commander";
import { CoppiceError } from "../../bindings/base/errors.js";
import { withoutPassword } from "../../bindings/base/text.js";
import { addWorker } from "./commands/worker.js";
import { type Host, type StopSignal, Terminal } from "./terminal.js";

/** Each adds one subcommand. It imports what does the work only when it runs, so that `--help` is quick. */
const COMMANDS: readonly ((program: Command, terminal: Terminal) => void)[] = [addWorker];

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
    .exitOverride();
  for (const add of COMMANDS) add(program, terminal);
  try {
    await program.parseAsync(args, { from: "user" });
    return { code: 0 };
  } catch (error) {
    const signal = terminal.stoppedBy;
    if (signal) return { code: 128 + constants.signals[signal], signal };
    if (error instanceof CommanderError) return { code: error.exitCode === 0 ? 0 : MISUSE };
    if (!(error instanceof CoppiceError)) throw error;
    terminal.warn(`error: ${error.message}`);
    return { code: error.code === "INVALID_OPTION" ? MISUSE : FAILURE };
  } finally {
    terminal.clearStatus();
  }
}
