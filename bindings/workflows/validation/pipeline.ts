import { CoppiceError } from "../../base/errors.js";
import type { OptionRules } from "../../base/options.js";
import type { Run } from "../../base/progress.js";
import { arrayOf, isPlainObject, type Rule, rule } from "../../base/rules.js";
import { show } from "../../base/text.js";
import { conform } from "../../data/conform.js";
import { copyOf, Table, type TableInput } from "../../data/table.js";
import type { Task } from "../../data/task.js";
import type { EncodedProblem } from "../../engine/encoded-problem.js";
import type { Component } from "../../models/base/component.js";
import { ENSEMBLE_SIZE, type EnsembleSize, ensembleSizeOf } from "../../models/base/ensemble-size.js";
import { type Estimator, TableModel } from "../../models/base/estimator.js";
import {
  GROUPED_FIT_RULES,
  VALIDATED_FIT_RULES,
  type ValidatedFitOptions,
} from "../../models/base/fit-options.js";
import { OWN_FIT_RULES } from "../../models/base/learner.js";
import { fittedCopy, stateOf } from "../../models/base/model.js";
import { SELF_SCORING, type SelfScoring } from "../../models/base/self-scoring.js";
import { ColumnTransformer } from "../../models/preprocessing/transformer.js";
import { Sampler, sizesAfter } from "../../models/sampling/sampler.js";
import type { SavedState } from "../../persistence/snapshot.js";
import type { Work } from "../../runtime/job.js";
import {
  type AnyEstimator,
  aFittedEstimator,
  anEstimator,
  checkAfterSampler,
  cloneOf,
  declaredTask,
  isOwnModel,
  nestedOverrides,
  type OwnTransformer,
  selfScoringOf,
} from "./parts.js";
import { holdOutFor, resample } from "./resampling.js";
import { fitOn, transformed } from "./steps.js";
import { schemaOf, Workflow, type WorkflowState } from "./workflow.js";

/** A step that rewrites a table, such as `StandardScaler`, `TreeDiscretizer` or `FeatureSelector`. */
export interface Transformer extends TableModel {
  transform(X: TableInput): Table;
}

/** Named steps, in order: transformers and samplers, then one estimator. A step that is `null` is skipped. */
export type Steps = Readonly<Record<string, Transformer | OwnTransformer | Sampler | AnyEstimator | null>>;

/** For some steps, a replacement or the options to change. */
export type StepChanges<S extends Steps> = {
  [Name in keyof S]?: Steps[string] | (S[Name] extends Component<infer Options> ? Partial<Options> : never);
};

type EstimatorsOf<S extends Steps> = Extract<S[keyof S], AnyEstimator>;

/** The last step's type. An estimator that also transforms is last only where there is no other. */
export type FinalStep<S extends Steps> = [Exclude<EstimatorsOf<S>, AnyTransformer>] extends [never]
  ? EstimatorsOf<S>
  : Exclude<EstimatorsOf<S>, AnyTransformer>;

type AnyTransformer = Transformer | OwnTransformer;

interface PipelineState<E extends AnyEstimator> extends WorkflowState<E> {
  readonly transformers: readonly AnyTransformer[];
}

const aTransformer: Rule<AnyTransformer> = rule(
  "a transformer",
  (value) => (value instanceof TableModel && "transform" in value) || isOwnModel(value, "transform"),
);

const anEarlyStep = rule(
  "a transformer, a sampler or null, since only the last step predicts",
  (value) => value === null || value instanceof Sampler || aTransformer.accepts(value),
);

/**
 * Steps that are fitted and applied as one model, so that cross-validation redoes them all in each fold.
 * A sampler acts in `fit` only.
 *
 * @example new Pipeline({ smote: new SMOTE(), forest: new RandomForestClassifier() }).fit(XTrain, yTrain);
 */
export class Pipeline<S extends Steps = Steps> extends Workflow<
  FinalStep<S>,
  S,
  PipelineState<FinalStep<S>>,
  ValidatedFitOptions
> {
  readonly #early: readonly (AnyTransformer | Sampler)[];
  readonly #last: FinalStep<S>;

  /** @internal */
  static readonly kind = "Pipeline";

  constructor(steps: S) {
    super(stepRules(steps), steps);
    const all = Object.values<Steps[string]>(this.options).filter((step) => step !== null);
    this.#early = all.slice(0, -1) as (AnyTransformer | Sampler)[];
    this.#last = all.at(-1) as FinalStep<S>;
    const first = all.findIndex((step) => step instanceof Sampler);
    for (const step of first < 0 ? [] : all.slice(first + 1))
      if (!(step instanceof Sampler)) checkAfterSampler("Pipeline", all[first] as Sampler, step);
  }

  /** The fitted steps, by name. They are copies, so refitting one does not change the pipeline. */
  get namedSteps(): S {
    const { transformers, estimator } = this.state;
    const fitted = [...transformers, estimator].reverse();
    const entries = Object.entries(this.options).map(([name, step]) => [
      name,
      step === null || step instanceof Sampler ? step : fittedCopy(fitted.pop() as object),
    ]);
    return Object.fromEntries(entries);
  }

  /**
   * An unfitted copy, with some steps replaced or their options changed.
   *
   * @example pipeline.clone({ forest: { maxDepth: 5 }, smote: null });
   */
  override clone(overrides: StepChanges<S> | Partial<S> = {}): this {
    if (!isPlainObject(overrides)) return super.clone(overrides as Partial<S>);
    const unknown = Object.keys(overrides).find((name) => !Object.hasOwn(this.options, name));
    if (unknown === undefined) return super.clone(nestedOverrides(this, overrides));
    throw new CoppiceError(
      "INVALID_OPTION",
      `This Pipeline has no step ${show(unknown)}. Its steps are: ${Object.keys(this.options).join(", ")}. ` +
        "Nest a step's options under its name.",
    );
  }

  protected declaredTask(): Task | null {
    return declaredTask(this.#last);
  }

  /** @internal */
  override get [OWN_FIT_RULES](): OptionRules<ValidatedFitOptions> {
    return selfScoringOf(this.#last)?.holdOut ? VALIDATED_FIT_RULES : (GROUPED_FIT_RULES as never);
  }

  /** @internal */
  get [ENSEMBLE_SIZE](): EnsembleSize<this> | undefined {
    const own = ensembleSizeOf(this.#last);
    if (!own) return undefined;
    const name = Object.keys(this.options).at(-1) as string;
    const resized = (size: number): this =>
      super.clone({ [name]: own.resized(size) } as unknown as Partial<S>);
    const prefix = (size: number): this => {
      const estimator = ensembleSizeOf(this.state.estimator)?.prefix(size) as FinalStep<S>;
      return resized(size).adopt({ ...this.state, estimator });
    };
    return { ...own, resized, prefix };
  }

  /** @internal */
  protected *fitParts(given: EncodedProblem, run: Run): Work<PipelineState<FinalStep<S>>> {
    const transformers: AnyTransformer[] = [];
    const samplers = this.#early.filter((step) => step instanceof Sampler);
    const readsTarget = this.#early.some((step) => !(step instanceof ColumnTransformer));
    let problem = readsTarget ? holdOutFor(this.#last, samplers, given) : given;
    run.expect(this.#early.length - samplers.length + 1);
    for (const step of this.#early) {
      if (step instanceof Sampler) {
        problem = yield* resample(step, problem);
        continue;
      }
      const model = yield* fitOn(cloneOf(step), problem, run);
      const { validation } = problem;
      transformers.push(model);
      problem = problem.withTable(yield* transformed(model, problem.X), {
        validation: validation && { ...validation, X: yield* transformed(model, validation.X) },
      });
      run.advance();
    }
    const estimator = yield* fitOn(cloneOf(this.#last), problem, run);
    run.advance();
    return { schema: schemaOf(transformers[0] ?? estimator, given), transformers, estimator };
  }

  protected override prepare(X: TableInput): TableInput {
    const { schema, transformers } = this.state;
    return transformers.reduce((input: TableInput, step, i): TableInput => {
      if (step instanceof TableModel) return step.transform(input);
      return step.transform(i === 0 ? copyOf(conform(schema, input)) : Table.from(input));
    }, X);
  }

  protected saveState({ transformers, estimator }: PipelineState<FinalStep<S>>): object {
    return { transformers, estimator };
  }

  protected loadState(saved: SavedState): PipelineState<FinalStep<S>> {
    const transformers = saved.get("transformers", arrayOf(aTransformer)) as readonly Transformer[];
    const estimator = saved.get("estimator", aFittedEstimator<FinalStep<S> & Estimator>());
    const kinds = (steps: readonly object[]): string => steps.map((step) => (step as Component).kind).join();
    saved.require(
      kinds([...transformers, estimator]) ===
        kinds([...this.#early.filter(aTransformer.accepts), this.#last]) &&
        transformers.every((step) => step.isFitted),
      "its fitted steps are not its steps",
    );
    return { schema: stateOf(transformers[0] ?? estimator).schema, transformers, estimator };
  }

  /** @internal */
  get [SELF_SCORING](): SelfScoring | null {
    const early = this.#early.filter(aTransformer.accepts).map(selfScoringOf);
    const own = selfScoringOf(this.#last);
    const holdOut = own?.holdOut;
    const samplers = this.#early.filter((step) => step instanceof Sampler);
    return (
      early.find((scoring) => scoring !== null) ??
      (holdOut ? { ...own, holdOut: (rows) => holdOut(sizesAfter(samplers, rows)) } : own)
    );
  }
}

function stepRules<S extends Steps>(steps: S): OptionRules<S> {
  const names = isPlainObject(steps) ? Object.keys(steps) : [];
  // Objects list keys that are whole numbers first, whatever order they were written in.
  if (names.length === 0 || names.some((name) => /^\d+$/.test(name))) {
    throw new CoppiceError(
      "INVALID_OPTION",
      "Pipeline takes an object of steps whose names are not numbers, such as " +
        `{ scale: new StandardScaler(), model: new LogisticRegression() }, but got ${show(steps)}.`,
    );
  }
  const entries = names.map((name, i) => [
    name,
    [i === names.length - 1 ? anEstimator() : anEarlyStep, undefined],
  ]);
  return Object.fromEntries(entries);
}
