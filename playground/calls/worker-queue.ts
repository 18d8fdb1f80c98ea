import type { Activity, AnswerOf, CallName, Ending, Order, Reply, RequestOf } from "../worker/calls.js";

/** A worker gets this long to give up a call by itself, which spares what it has read and fitted. */
const GRACE_MILLISECONDS = 1000;

/** A worker from a blob inherits the page's content security policy. One from an address would be free to connect. */
const SCRIPT = URL.createObjectURL(
  new Blob([`import ${JSON.stringify(new URL("worker.js", import.meta.url))};`], { type: "text/javascript" }),
);

/** A worker, and the calls that wait for it. Each takes 4 GiB of the 16 GiB of addresses that iOS gives a page, so three is the most. */
export class WorkerQueue {
  #worker: Worker | undefined;
  #last: Promise<unknown> = Promise.resolve();
  /** The signal of the call that is running. */
  #running: AbortSignal | undefined;

  /** Gives `null` for a call that was aborted. */
  call<Name extends CallName>(
    name: Name,
    request: RequestOf<Name>,
    signal: AbortSignal,
    onActivity: (activity: Activity) => void,
  ): Promise<Ending<AnswerOf<Name>> | null> {
    const isBehind = this.#running !== undefined && !this.#running.aborted;
    onActivity({ step: isBehind ? "Waiting for earlier work" : "Starting", share: null });
    const ending = this.#last.then(() =>
      signal.aborted ? null : this.#send({ name, request }, signal, onActivity),
    );
    this.#last = ending;
    return ending as Promise<Ending<AnswerOf<Name>> | null>;
  }

  #send(order: Order, signal: AbortSignal, onActivity: (activity: Activity) => void): Promise<Ending | null> {
    this.#worker ??= new Worker(SCRIPT, { type: "module" });
    const worker = this.#worker;
    this.#running = signal;
    return new Promise((resolve) => {
      let timer: ReturnType<typeof setTimeout> | undefined;
      const end = (ending: Ending | null): void => {
        this.#running = undefined;
        clearTimeout(timer);
        signal.removeEventListener("abort", abort);
        resolve(ending);
      };
      const abort = (): void => {
        worker.postMessage("abort" satisfies Order);
        timer = setTimeout(() => {
          this.#stop();
          end(null);
        }, GRACE_MILLISECONDS);
      };
      signal.addEventListener("abort", abort);
      worker.onmessage = ({ data }: MessageEvent<Reply>) =>
        "activity" in data ? onActivity(data.activity) : end(data);
      worker.onerror = ({ message = "It could not be loaded." }) => {
        this.#stop();
        end({ fault: { message: `The page’s worker has stopped. ${message}`, options: [] } });
      };
      worker.postMessage(order);
    });
  }

  #stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}
