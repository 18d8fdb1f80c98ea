// Holds the state, and what follows from it. After any change, every part of the page is brought up to date from here.

import { Job } from "./calls/job.js";
import { WorkerQueue } from "./calls/worker-queue.js";
import { keyOf, type Problem, type ResultView, type Settings } from "./shared/requests.js";
import { FIRST_STATE, type Source, type State } from "./state.js";
import type { CallName } from "./worker/calls.js";
import type { ColumnFacts } from "./worker/data/columns.js";
import type { Summary, TargetFacts } from "./worker/data/summary.js";

/** A part of the page. `show` brings it up to date, and is cheap when nothing has changed. */
export interface Part<Inputs extends unknown[] = []> {
  readonly node: HTMLElement;
  show(...inputs: Inputs): void;
}

/** What a model can be fitted on, and what is known of it. */
export interface Ready {
  readonly problem: Problem;
  readonly summary: Summary;
  readonly facts: TargetFacts;
}

export class Page {
  state: State = FIRST_STATE;
  /** For reading the file, and for the views that follow their controls at once. */
  readonly quickWorker = new WorkerQueue();
  /** For the models that are fitted at the press of a button. Each uses every core, so they take turns. */
  readonly fittingWorker = new WorkerQueue();
  readonly summaryJob = this.job("summary", this.quickWorker);
  #isDue = false;

  constructor(private readonly show: () => void) {}

  get source(): Source {
    return this.state.sources[this.state.chosen];
  }

  /** What is known of the chosen file. While it is read again, that is what was known before. */
  get summary(): Summary | null {
    const { result, fault } = this.summaryJob;
    return !fault && result?.request.reading.file === this.source.reading.file ? result.answer : null;
  }

  /** The ticked columns that can be used. */
  get columns(): string[] {
    return this.candidates.filter((column) => this.isTicked(column)).map(({ name }) => name);
  }

  /** Every column but the target. */
  get candidates(): ColumnFacts[] {
    const { summary } = this;
    return summary?.columns.filter(({ name }) => name !== summary.target) ?? [];
  }

  get ready(): Ready | null {
    const { summary, columns, summaryJob, source } = this;
    if (!summary || typeof summary.facts === "string" || columns.length === 0) return null;
    if (keyOf(summaryJob.result?.request) !== keyOf(this.#summaryRequest)) return null;
    const { target, facts } = summary;
    return { problem: { reading: source.reading, target, task: facts.task, columns }, summary, facts };
  }

  isTicked({ name, kind, fault, id }: ColumnFacts): boolean {
    if (fault || kind === "empty") return false;
    return this.source.ticks.get(name) ?? (!id?.isLeftOut || this.summary?.columns.length === 2);
  }

  job<Name extends CallName>(name: Name, worker: WorkerQueue): Job<Name> {
    return new Job(name, worker, () => this.refresh());
  }

  change(changes: Partial<State>): void {
    this.state = { ...this.state, ...changes };
    this.refresh();
  }

  choose(changes: Partial<Source>): void {
    this.change({ sources: this.state.sources.with(this.state.chosen, { ...this.source, ...changes }) });
  }

  tick(names: readonly string[], isTicked: boolean): void {
    this.choose({
      ticks: new Map([...this.source.ticks, ...names.map((name) => [name, isTicked] as const)]),
    });
  }

  set<View extends ResultView>(view: View, changes: Partial<Settings[View]>): void {
    const { settings } = this.source;
    this.choose({ settings: { ...settings, [view]: { ...settings[view], ...changes } } });
  }

  /** Changes that are made together are shown together. */
  refresh(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      this.summaryJob.ensure(this.#summaryRequest);
      this.show();
    });
  }

  get #summaryRequest() {
    const { reading, target, task } = this.source;
    return { reading, target, task };
  }
}
