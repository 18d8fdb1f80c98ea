import type { Progress } from "coppice";
import { element, errorLine, find, messageOf } from "./dom.js";

export interface Run {
  /** Aborted by the Cancel button, by a newer run and by a change of data. */
  readonly signal: AbortSignal;
  onProgress(progress: Progress): void;
}

/** Computes what a panel shows. */
export type Work = (run: Run) => Promise<Node[]> | Node[];

/** One tab's form, error line and results, for as long as the data stays the same. */
export class Panel {
  readonly #section: HTMLElement;
  readonly #results: HTMLElement;
  readonly #error: HTMLElement;
  readonly #lifetime = new AbortController();
  readonly #added: Element[] = [];
  #running: AbortController | undefined;

  constructor(section: HTMLElement) {
    this.#section = section;
    this.#results = find(HTMLElement, ".results", section);
    this.#error = find(HTMLElement, ":scope > .error", section);
  }

  /** Stops the work, and undoes all that the panel did to its section. */
  close(): void {
    this.#lifetime.abort();
    this.#running?.abort();
    for (const added of this.#added) added.remove();
    this.#error.textContent = "";
    this.#results.replaceChildren();
    this.#results.ariaBusy = null;
  }

  /** Runs `work` now, and again whenever a control moves. */
  runLive(work: Work): void {
    const refresh = (): void => {
      for (const slider of this.#section.querySelectorAll(".slider"))
        find(HTMLElement, "span", slider).textContent = find(HTMLInputElement, "input", slider).value;
      if (isValid()) void this.#run(work, () => {});
    };
    const isValid = this.#validator();
    this.#on(this.#section, "input", refresh);
    this.#on(this.#section, "submit", (event) => event.preventDefault());
    refresh();
  }

  /** Runs `work` when the form is submitted, with a progress bar that counts `steps`, and a Cancel button. */
  runOnSubmit(steps: string, work: Work): void {
    const start = find(HTMLButtonElement, "[type=submit]", this.#section);
    const cancel = element("button", { type: "button", hidden: true }, "Cancel");
    const bar = element("progress", { hidden: true, ariaLabel: `Finished ${steps}` });
    // A screen reader follows the bar. It would be flooded if it also read out each new count.
    const tally = element("span", { className: "hint", ariaHidden: "true" });
    const status = element("span", { role: "status" });
    start.after(cancel, bar, tally, status);
    this.#added.push(cancel, bar, tally, status);
    const isValid = this.#validator();

    function setRunning(isRunning: boolean): void {
      // The button in use is about to go, so the focus moves to the other one.
      const [leaving, next] = isRunning ? [start, cancel] : [cancel, start];
      const hadFocus = document.activeElement === leaving;
      start.disabled = isRunning;
      cancel.hidden = bar.hidden = !isRunning;
      bar.removeAttribute("value");
      tally.textContent = "";
      if (hadFocus) next.focus();
    }

    this.#lifetime.signal.addEventListener("abort", () => setRunning(false));
    this.#on(cancel, "click", () => this.#running?.abort());
    this.#on(this.#section, "submit", async (event) => {
      event.preventDefault();
      if (!isValid()) return;
      status.textContent = "";
      setRunning(true);
      const outcome = await this.#run(work, ({ done, total }) => {
        bar.value = done / total;
        tally.textContent = `${done.toLocaleString("en")} of ${total.toLocaleString("en")} ${steps}`;
      });
      if (this.#lifetime.signal.aborted) return;
      setRunning(false);
      status.textContent = { done: "Done.", aborted: "Cancelled.", failed: "" }[outcome];
    });
  }

  async #run(work: Work, onProgress: Run["onProgress"]): Promise<"done" | "aborted" | "failed"> {
    this.#running?.abort();
    const running = new AbortController();
    const { signal } = running;
    this.#running = running;
    this.#results.ariaBusy = "true";
    try {
      const results = await work({ signal, onProgress });
      signal.throwIfAborted();
      this.#error.textContent = "";
      this.#results.replaceChildren(...results);
      return "done";
    } catch (error) {
      if (signal.aborted) return "aborted";
      this.#error.textContent = messageOf(error);
      this.#results.replaceChildren();
      return "failed";
    } finally {
      if (this.#running === running && !this.#lifetime.signal.aborted) this.#results.ariaBusy = null;
    }
  }

  /** The function returned checks each number field, and says below it what is wrong. */
  #validator(): () => boolean {
    const fields = Array.from(this.#section.querySelectorAll<HTMLInputElement>("[type=number]"), (input) => {
      const line = Object.assign(errorLine(), { id: `${input.id}-error` });
      input.after(line);
      input.setAttribute("aria-describedby", line.id);
      input.ariaInvalid = null;
      this.#added.push(line);
      return { input, line };
    });
    return () => {
      for (const { input, line } of fields) {
        line.textContent = input.validationMessage;
        input.ariaInvalid = String(!input.validity.valid);
      }
      return fields.every(({ input }) => input.validity.valid);
    };
  }

  #on(target: EventTarget, type: string, listener: (event: Event) => void): void {
    target.addEventListener(type, listener, { signal: this.#lifetime.signal });
  }
}
