import { RESTORE } from "../../persistence/snapshot.js";
import { SavedModelState } from "../../predictor/saved-model.js";

/** `state` is that of a `Snapshot`. A component that learns nothing ignores it. */
export function restore(model: { [RESTORE]?(saved: SavedModelState): void }, state: unknown): void {
  if (state !== null) model[RESTORE]?.(new SavedModelState(state));
}
