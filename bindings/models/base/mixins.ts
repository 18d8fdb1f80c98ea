// The one classifier and the one regressor. Each is mixed into a family's base class, which gives the outputs.

import { resolveOptions } from "../../base/options.js";
import { ASYNC_RULES, type AsyncOptions, Run } from "../../base/progress.js";
import type { Label } from "../../data/labels.js";
import { likeliest, Probabilities } from "../../data/matrix.js";
import type { TableInput } from "../../data/table.js";
import type { Work } from "../../runtime/job.js";
import { runAsync } from "../../runtime/pool-executor.js";
import { isBuiltIn } from "./component.js";
import type { BaseEstimator, ClassifierState, Estimator } from "./estimator.js";
import type { LabelMembers } from "./label-types.js";

export interface ClassifierMembers<L extends Label> extends LabelMembers<L> {
  readonly task: "classification";
}

export interface RegressorMembers {
  readonly task: "regression";
  /** Each row's predicted number. */
  predict(X: TableInput): Float64Array;
  /** `predict` on workers. It copies `X` before it returns. */
  predictAsync(X: TableInput, options?: AsyncOptions): Promise<Float64Array>;
}

export type Classifier<L extends Label = Label, Options extends object = object> = ClassifierMembers<L> &
  Estimator<Options>;
export type Regressor<Options extends object = object> = RegressorMembers & Estimator<Options>;

type Family<Args extends unknown[], Model> = abstract new (...args: Args) => Model;

export function classifierOf<Args extends unknown[], Model extends BaseEstimator>(
  Base: Family<Args, Model>,
): abstract new <L extends Label>(
  ...args: Args
) => Model & ClassifierMembers<L> {
  abstract class Classifier
    extends (Base as unknown as typeof BaseEstimator<object, ClassifierState>)
    implements ClassifierMembers<Label>
  {
    override readonly task = "classification";

    get classes(): readonly Label[] {
      return this.state.classes;
    }

    predict(X: TableInput): Label[] {
      return this.labels(X);
    }

    predictProba(X: TableInput): Probabilities {
      return new Probabilities(this.outputs(X), this.classes);
    }

    async predictAsync(X: TableInput, options?: AsyncOptions): Promise<Label[]> {
      if (hasOwnSyncOnly(this, Classifier, "predict")) return this.predict(X);
      return likeliest(await this.#onWorkers(X, options));
    }

    async predictProbaAsync(X: TableInput, options?: AsyncOptions): Promise<Probabilities> {
      if (hasOwnSyncOnly(this, Classifier, "predictProba")) return this.predictProba(X);
      return this.#onWorkers(X, options);
    }

    async #onWorkers(X: TableInput, options?: AsyncOptions): Promise<Probabilities> {
      const { classes } = this;
      return new Probabilities(
        await predictOnWorkers(this.kind, (run) => this.outputWork(X, run), options),
        classes,
      );
    }
  }
  return Classifier as never;
}

export function regressorOf<Args extends unknown[], Model extends BaseEstimator>(
  Base: Family<Args, Model>,
): Family<Args, Model & RegressorMembers> {
  abstract class Regressor extends (Base as unknown as typeof BaseEstimator) implements RegressorMembers {
    override readonly task = "regression";

    predict(X: TableInput): Float64Array {
      return this.outputs(X);
    }

    async predictAsync(X: TableInput, options?: AsyncOptions): Promise<Float64Array> {
      if (hasOwnSyncOnly(this, Regressor, "predict")) return this.predict(X);
      return predictOnWorkers(this.kind, (run) => this.outputWork(X, run), options);
    }
  }
  return Regressor as never;
}

/** Whether a user's subclass overrides `method` but not its async form, which must then call it to agree with it. */
export function hasOwnSyncOnly(model: object, Base: { prototype: object }, method: string): boolean {
  const isInherited = (name: string): boolean =>
    Reflect.get(model, name) === Reflect.get(Base.prototype, name);
  return !isBuiltIn(model) && !isInherited(method) && isInherited(`${method}Async`);
}

export function predictOnWorkers<Result>(
  kind: string,
  steps: (run: Run) => Work<Result>,
  options: AsyncOptions | undefined,
): Promise<Result> {
  const resolved = resolveOptions(`${kind}.predictAsync`, ASYNC_RULES, options);
  return runAsync(steps(new Run(false, resolved.onProgress)), resolved);
}
