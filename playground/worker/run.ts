import type { Progress } from "../../bindings/index.js";

/** One call, as its steps see it. */
export interface Run {
  /** Tells the page what is being done, and returns the options for a `fitAsync` that does it. */
  step(name: string): { signal: AbortSignal; onProgress(progress: Progress): void };
}
