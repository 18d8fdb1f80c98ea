import { CoppiceError } from "./errors.js";
import type { OptionRules } from "./options.js";
import { aFunction, orNull, rule, wholeNumber } from "./rules.js";

/** How far a long call has come, in its own steps: trees for a forest, fits for a search. */
export interface Progress {
  done: number;
  total: number;
}

export const COMPLETE = Symbol("coppice.complete");

/** Runs a call's tasks on other machines. `queueExecutor` of `coppice/queue` makes one. */
export interface RemoteExecutor {
  /** @hidden */
  [COMPLETE]<Result>(steps: Generator<unknown, Result, void>, options: AsyncOptions): Promise<Result>;
}

export interface AsyncOptions {
  /** How many workers to use. By default, one per core. The result does not depend on it. */
  threads?: number | null;
  /** Stops the call, which then rejects with the code `"ABORTED"`. */
  signal?: AbortSignal | null;
  onProgress?: ((progress: Progress) => void) | null;
  /** Where the tasks run. By default, on this machine's workers. The result does not depend on it. */
  executor?: RemoteExecutor | null;
}

export const ASYNC_RULES: OptionRules<AsyncOptions> = {
  threads: [orNull(wholeNumber(1, 256)), null],
  signal: [orNull(rule("an AbortSignal", (value) => value instanceof AbortSignal)), null],
  onProgress: [orNull(aFunction()), null],
  executor: [orNull(rule("the result of queueExecutor", (value) => COMPLETE in Object(value))), null],
};

/** One call of `fit` or `fitAsync`, as its steps see it. */
export class Run {
  #done = 0;
  #total = 0;

  /** `isInline` says that tasks run on this thread, so that the caller's arrays need no copy. */
  constructor(
    readonly isInline: boolean,
    private readonly onProgress?: AsyncOptions["onProgress"],
  ) {}

  /** The run of a part, whose own progress is not reported. */
  get part(): Run {
    return new Run(this.isInline);
  }

  expect(total: number): void {
    this.#total = total;
  }

  advance(count = 1): void {
    for (let i = 0; i < count; i++) this.onProgress?.({ done: ++this.#done, total: this.#total });
  }
}

export function abortError(signal: AbortSignal): CoppiceError {
  return new CoppiceError("ABORTED", "The call was aborted through its signal.", { cause: signal.reason });
}
