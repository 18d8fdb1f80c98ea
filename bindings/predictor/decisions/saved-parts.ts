import { arrayOf, isPlainObject, rule } from "../../base/rules.js";
import { SavedState } from "../../persistence/snapshot.js";

/** A saved field that is a list of records. */
export function savedParts(saved: SavedState, name: string): SavedState[] {
  return saved.get(name, arrayOf(rule("a record", isPlainObject))).map((part) => new SavedState(part));
}
