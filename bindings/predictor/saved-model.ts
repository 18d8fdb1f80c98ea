// The readers of trees are methods of the state that a loader passes in. The models import only its type, so a bundle
// that loads no model leaves them out.

import type { Label } from "../data/labels.js";
import { aClassList, aSavedSchema, noClasses } from "../data/saved-rules.js";
import { Schema } from "../data/schema.js";
import { targetKindOf } from "../data/target.js";
import type { Task } from "../data/task.js";
import { expandTrees } from "../engine/expand.js";
import type { TreeNodes } from "../engine/nodes.js";
import { findFault, holdsShares, loadTrees } from "../engine/saved.js";
import { SavedState } from "../persistence/snapshot.js";

interface LoadedTrees<L extends Label> {
  schema: Schema;
  classes: readonly L[];
  trees: TreeNodes[];
}

/** The whole saved state of one model. */
export class SavedModelState extends SavedState {
  /** Reads what `TreeModel.saveState` wrote. With `hasClassLeaves`, leaves hold classes if there are over two. */
  trees<L extends Label>(task: Task, hasClassLeaves: boolean): LoadedTrees<L> {
    const schema = new Schema(this.get("schema", aSavedSchema));
    const classes = Object.freeze(
      this.get("classes", task === "classification" ? aClassList : noClasses),
    ) as readonly L[];
    const leafClassCount =
      hasClassLeaves && targetKindOf(classes.length) === "multiclass" ? classes.length : 0;
    const saved = this.part("trees");
    const trees = saved.has("isSplit")
      ? expandTrees(saved, schema.fields, leafClassCount > 0)
      : loadTrees(saved);
    trees.forEach((nodes, index) => {
      const fault = findFault(nodes, schema.fields, leafClassCount);
      this.require(!fault, `in tree ${index}, ${fault}`);
    });
    return { schema, classes, trees };
  }

  /** `trees`, where each is a model by itself: its leaves hold a prediction, and not a boosting step. */
  standaloneTrees<L extends Label>(task: Task): LoadedTrees<L> {
    const loaded = this.trees<L>(task, true);
    this.require(
      task === "regression" || loaded.trees.every((nodes) => holdsShares(nodes, loaded.classes.length)),
      "the class shares of a leaf do not add up to 1",
    );
    return loaded;
  }
}
