// The one `fit` and `fitAsync`. A class only describes its fit, as steps, and an executor runs them.

import { type OptionRules, resolveOptions } from "../../base/options.js";
import { ASYNC_RULES, type AsyncOptions, Run } from "../../base/progress.js";
import type { Label, Target } from "../../data/labels.js";
import type { TableInput } from "../../data/table.js";
import { SAMPLE_WEIGHT, type Weights } from "../../data/weights.js";
import { type Problem, readProblem } from "../../engine/problem.js";
import { runHere } from "../../runtime/inline-executor.js";
import type { Work } from "../../runtime/job.js";
import { runAsync } from "../../runtime/pool-executor.js";
import type { Fitted, TargetOf, WithLabels } from "./label-types.js";
import { Model } from "./model.js";

export interface FitOptions {
  /** How much each row counts. A row of weight 0 is ignored, and its cells are not read. */
  sampleWeight?: Weights | null;
}

export interface FitAsyncOptions extends FitOptions, AsyncOptions {}

export const FIT_RULES: OptionRules<FitOptions> = { sampleWeight: SAMPLE_WEIGHT };

/** The key of the steps by which a workflow fits a model on a problem. */
export const FIT = Symbol("coppice.fit");
/** The key of the rules of the options that a model's `fit` takes. A class that takes more overrides it. */
export const OWN_FIT_RULES = Symbol("coppice.fitRules");

/** A model that learns from rows. `Fit` is the type of its options to `fit`, and `Input` that of its `X`. */
export abstract class Learner<
  Options extends object = object,
  State = unknown,
  Fit extends FitOptions = FitOptions,
  Input = TableInput,
> extends Model<Options, State> {
  /** @internal */
  protected abstract train(problem: Problem, run: Run): Work<State>;

  /** @internal */
  get [OWN_FIT_RULES](): OptionRules<FitOptions> {
    return FIT_RULES;
  }

  /** @internal `X` in one of the forms of a table. */
  protected tableOf(X: Input): unknown {
    return X;
  }

  /** Learns from `X` and `y` on the calling thread, replacing whatever was learned before. */
  fit<Y extends Target, L extends Label = Label>(
    this: WithLabels<L>,
    X: Input,
    y: TargetOf<L, Y>,
    options?: Fit,
  ): Fitted<this, Y>;
  fit(X: Input, y: Target, options?: Fit): unknown {
    const resolved = resolveOptions(`${this.kind}.fit`, this[OWN_FIT_RULES], options);
    return readProblem(this.tableOf(X), y, resolved, (problem) => runHere(this[FIT](problem, new Run(true))));
  }

  /** `fit` on workers, with the same result to the bit. It copies its inputs before it returns. */
  fitAsync<Y extends Target, L extends Label = Label>(
    this: WithLabels<L>,
    X: Input,
    y: TargetOf<L, Y>,
    options?: Fit & AsyncOptions,
  ): Promise<Fitted<this, Y>>;
  async fitAsync(X: Input, y: Target, options?: Fit & AsyncOptions): Promise<unknown> {
    const rules = { ...this[OWN_FIT_RULES], ...ASYNC_RULES };
    const resolved = resolveOptions<FitAsyncOptions>(`${this.kind}.fitAsync`, rules, options);
    const run = new Run(false, resolved.onProgress);
    return readProblem(this.tableOf(X), y, resolved, (problem) =>
      runAsync(this[FIT](problem, run), resolved),
    );
  }

  /** @internal */
  *[FIT](problem: Problem, run: Run): Work<this> {
    return this.adopt(yield* this.train(problem, run));
  }
}
