import { CoppiceError } from "../../base/errors.js";
import { RESTORE, type SavedState, SNAPSHOT, type Snapshot } from "../../persistence/snapshot.js";
import type { SavedModelState } from "../../predictor/saved-model.js";
import { Component } from "./component.js";

const STATE = Symbol("coppice.state");

/**
 * A component that learns. All that it learns is one immutable `State`, swapped in as the last step of a fit,
 * so a fit that fails leaves the model as it was.
 */
export abstract class Model<Options extends object = object, State = unknown> extends Component<Options> {
  #state: State | undefined;

  get isFitted(): boolean {
    return this.#state !== undefined;
  }

  protected get state(): State {
    if (this.#state !== undefined) return this.#state;
    throw new CoppiceError(
      "NOT_FITTED",
      `This ${this.kind} is not fitted yet. Call fit, or await fitAsync. A Pipeline or a search fits a copy: its namedSteps or bestEstimator.`,
    );
  }

  protected adopt(state: State): this {
    this.#state = state;
    return this;
  }

  /** The state as values that a file can hold. Its field names are part of the model format. */
  protected abstract saveState(state: State): object;

  /** The reverse of `saveState`. It checks all that a kernel or a later call relies on. */
  protected abstract loadState(saved: SavedState): State;

  /** @internal */
  get [STATE](): State {
    return this.state;
  }

  /** @internal */
  set [STATE](state: State) {
    this.#state = state;
  }

  /** @internal */
  override [SNAPSHOT](): Snapshot {
    return { ...super[SNAPSHOT](), state: this.#state === undefined ? null : this.saveState(this.#state) };
  }

  /** @internal */
  [RESTORE](saved: SavedModelState): void {
    this.adopt(this.loadState(saved));
  }
}

/** A fitted model's state, for the package's own functions that take a model. */
export function stateOf<State>(model: Model<object, State>): State {
  return model[STATE];
}

/** Makes `model` fitted with a state that was learned elsewhere, as a forest's trees are. */
export function withState<M extends Model>(model: M, state: unknown): M {
  model[STATE] = state;
  return model;
}

/** A model to hand out: refitting it does not reach its owner, unless it is the user's own. */
export function fittedCopy<M extends object>(model: M): M {
  return model instanceof Model ? withState(model.clone(), stateOf(model)) : model;
}
