// What an ensemble declares so that a search over its size grows only the largest.

/** The key of a model's `EnsembleSize`. Models whose smaller fits are not a part of their larger ones have none. */
export const ENSEMBLE_SIZE = Symbol("coppice.ensembleSize");

export interface EnsembleSize<M> {
  /** Its count of trees or rounds. */
  readonly size: number;
  /** Whether one fit can keep many threads busy. */
  readonly isParallel: boolean;
  /** An unfitted copy of another size. */
  resized(size: number): M;
  /** Cuts a fitted model down to exactly the one that a fit of this smaller size gives. */
  prefix(size: number): M;
}

export function ensembleSizeOf<M extends object>(model: M): EnsembleSize<M> | undefined {
  return (model as { [ENSEMBLE_SIZE]?: EnsembleSize<M> })[ENSEMBLE_SIZE];
}
