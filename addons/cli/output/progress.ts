import type { AsyncOptions, Progress } from "../../../bindings/base/progress.js";
import type { Terminal } from "../terminal.js";

const WIDTH = 24;
const REDRAW_MILLISECONDS = 200;

/** Runs `work` under a bar. Where standard error is no terminal, it gets the label alone. */
export async function withProgress<T>(
  terminal: Terminal,
  label: string,
  work: (onProgress: NonNullable<AsyncOptions["onProgress"]>) => Promise<T>,
): Promise<T> {
  const start = performance.now();
  let share = 0;
  const draw = (): void => {
    const filled = Math.floor(share * WIDTH);
    const seconds = Math.floor((performance.now() - start) / 1000);
    terminal.status(
      `${label} ${"█".repeat(filled)}${"░".repeat(WIDTH - filled)} ${Math.floor(100 * share)}% ${seconds} s`,
    );
  };
  if (!terminal.host.stderr.isTTY) terminal.note(label);
  draw();
  const timer = setInterval(draw, REDRAW_MILLISECONDS);
  try {
    return await work(({ done, total }: Progress) => {
      share = Math.max(share, Math.min(done / total, 1));
    });
  } finally {
    clearInterval(timer);
    terminal.clearStatus();
  }
}
