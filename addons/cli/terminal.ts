// The command's streams and signals. Results go to standard output, and all else to standard error.

import type { EventEmitter } from "node:events";
import type { Readable, Writable } from "node:stream";

/** The part of `process` that the command uses. */
export interface Host extends Pick<EventEmitter, "on" | "off"> {
  readonly stdin: Readable;
  readonly stdout: Writable & { readonly isTTY?: boolean };
  readonly stderr: Writable & { readonly isTTY?: boolean; readonly columns?: number };
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export type StopSignal = (typeof SIGNALS)[number];

/** Removes control characters, so that a file's text cannot send escape sequences to the terminal. */
export function printable(text: string): string {
  return text.replace(/(?!\n)\p{Cc}/gu, " ");
}

export class Terminal {
  /** The signal that interrupted the work. */
  stoppedBy: StopSignal | undefined;
  isQuiet = false;
  #hasStatus = false;

  constructor(readonly host: Host) {
    // A failed write of results rejects `print`. A note that cannot be written is no reason to stop.
    for (const stream of [host.stdout, host.stderr]) stream.on("error", () => {});
  }

  /** What to read for a path that the user gave. */
  source(path: string): string | Readable {
    return path === "-" ? this.host.stdin : path;
  }

  /** Writes a result, and waits until the reader has taken it. */
  print(content: string | Uint8Array): Promise<void> {
    if (this.host.stdout.isTTY) this.clearStatus();
    return new Promise((resolve, reject) => {
      this.host.stdout.write(content, (error) => (error ? reject(error) : resolve()));
    });
  }

  /** A line on standard error, unless `--quiet` is set. */
  note(line: string): void {
    if (!this.isQuiet) this.warn(line);
  }

  /** A line that `--quiet` does not hold back. */
  warn(line: string): void {
    this.clearStatus();
    this.host.stderr.write(`${printable(line)}\n`);
  }

  /** A line that the next one replaces. Only a terminal gets it. */
  status(line: string): void {
    const { stderr } = this.host;
    if (this.isQuiet || !stderr.isTTY) return;
    stderr.write(`\r${line.slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
    this.#hasStatus = true;
  }

  clearStatus(): void {
    if (this.#hasStatus) this.host.stderr.write("\r\x1b[K");
    this.#hasStatus = false;
  }

  /**
   * Runs work that has something to clean up. The first Ctrl-C or SIGTERM aborts its signal. A second one, or one at any
   * other time, ends the process at once.
   */
  async interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController();
    const stop = (signal: StopSignal): void => {
      release();
      this.stoppedBy = signal;
      controller.abort();
    };
    const release = (): void => {
      for (const signal of SIGNALS) this.host.off(signal, stop);
    };
    for (const signal of SIGNALS) this.host.on(signal, stop);
    try {
      return await work(controller.signal);
    } finally {
      release();
    }
  }
}
