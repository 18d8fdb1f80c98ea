// The threads that do a worker's tasks. They keep its main thread free to renew locks and to see an abort.
//
// Tasks arrive one at a time, so the pool would load their input anew for each. Here it stays loaded until the batch
// is closed: a forest's dataset once for all threads, and a `FitJob`'s input in each thread that has had it.

import { GROW_JOB, type GrowInput, type LoadedGrowInput } from "../../../bindings/engine/grow-job.js";
import { MODELS_SCRIPT } from "../../../bindings/generated/models-script.js";
import { allKernels } from "../../../bindings/runtime/extras.js";
import { isOutOfMemory } from "../../../bindings/runtime/heap.js";
import { Thread } from "../../../bindings/runtime/thread.js";
import { Workspace } from "../../../bindings/runtime/workspace.js";

/** A batch that is ready for its tasks. */
export interface Runner {
  /** The result as a message. Once `signal` aborts it may be anything. It settles only when the thread is done. */
  run(task: number, signal: AbortSignal): Promise<unknown>;
  /** For when none of its tasks is running. */
  release(): void;
}

export class Threads {
  readonly #idle = new Set<Thread>();
  readonly #running = new Set<Promise<unknown>>();
  /** By thread, the runner whose input it holds. */
  readonly #loadedFor = new Map<Thread, Runner>();

  /** `message` is the checked input of a `FitJob`, as its codec packed it. */
  fits(job: string, message: unknown): Runner {
    const runner: Runner = {
      run: (task, signal) =>
        this.#lend(runner, async (thread) => {
          if (this.#loadedFor.get(thread) !== runner) {
            this.#empty(thread);
            thread.send({ job, input: message });
            this.#loadedFor.set(thread, runner);
          }
          return ask(thread, job, task, undefined, signal);
        }),
      release: () => {
        for (const thread of this.#idle) if (this.#loadedFor.get(thread) === runner) this.#empty(thread);
      },
    };
    return runner;
  }

  trees(input: GrowInput): Runner {
    const growers = new Growers(input);
    const runner: Runner = {
      run: (task, signal) =>
        this.#lend(runner, (thread) =>
          growers.lend((grower) => ask(thread, GROW_JOB.name, task, grower, signal)),
        ),
      release: () => growers.space.release(),
    };
    return runner;
  }

  /** Waits for the tasks that are running. */
  async end(): Promise<void> {
    await Promise.allSettled(this.#running);
    for (const thread of this.#idle) {
      thread.rest();
      thread.end();
    }
    this.#idle.clear();
  }

  #lend(runner: Runner, use: (thread: Thread) => Promise<unknown>): Promise<unknown> {
    const idle = [...this.#idle];
    const holding = (wanted?: Runner) => idle.find((thread) => this.#loadedFor.get(thread) === wanted);
    const thread = holding(runner) ?? holding(undefined) ?? idle[0] ?? startThread();
    this.#idle.delete(thread);
    const running = use(thread)
      .catch((error) => {
        // The thread would answer its next tasks with the same error.
        this.#empty(thread);
        throw error;
      })
      .finally(() => {
        this.#running.delete(running);
        if (thread.isAlive) this.#idle.add(thread);
      });
    this.#running.add(running);
    return running;
  }

  /** Frees the input that `thread` holds. */
  #empty(thread: Thread): void {
    this.#loadedFor.delete(thread);
    thread.rest();
    thread.wake();
  }
}

/** A dataset in linear memory, with scratch for as many trees at once as are wanted and fit. */
class Growers {
  readonly space = new Workspace();
  readonly #spare: number[] = [];
  readonly #waiting: ((grower: number) => void)[] = [];
  readonly #loaded: LoadedGrowInput;
  #isFull = false;

  constructor(input: GrowInput) {
    try {
      this.#loaded = GROW_JOB.load(input, this.space);
      this.#spare.push(GROW_JOB.setUp(this.#loaded, this.space));
    } catch (error) {
      this.space.release();
      throw error;
    }
  }

  async lend(use: (grower: number) => Promise<unknown>): Promise<unknown> {
    const grower = this.#spare.pop() ?? (await this.#another());
    try {
      return await use(grower);
    } finally {
      const next = this.#waiting.shift();
      if (next) next(grower);
      else this.#spare.push(grower);
    }
  }

  async #another(): Promise<number> {
    try {
      if (!this.#isFull) return GROW_JOB.setUp(this.#loaded, this.space);
    } catch (error) {
      if (!isOutOfMemory(error)) throw error;
      this.#isFull = true;
    }
    return new Promise((resolve) => this.#waiting.push(resolve));
  }
}

function startThread(): Thread {
  allKernels();
  const thread = new Thread(MODELS_SCRIPT);
  thread.wake();
  return thread;
}

async function ask(
  thread: Thread,
  job: string,
  task: number,
  scratch: unknown,
  signal: AbortSignal,
): Promise<unknown> {
  const stop = new Int32Array(new SharedArrayBuffer(4));
  const raise = (): void => void Atomics.store(stop, 0, 1);
  signal.throwIfAborted();
  signal.addEventListener("abort", raise);
  return thread.ask({ job, task, scratch, stop }).finally(() => signal.removeEventListener("abort", raise));
}
