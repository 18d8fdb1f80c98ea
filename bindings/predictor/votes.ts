// The state of AdaBoost, in which each tree casts a weighted vote for one class.

import { sum } from "../base/arrays.js";
import { type Ensemble, EVERY_CLASS } from "../engine/ensemble.js";
import { prepareLink } from "../engine/link.js";
import { LEAF, spanStarts, type TreeNodes } from "../engine/nodes.js";
import { finiteNumbers } from "../persistence/snapshot.js";
import type { SavedModelState } from "./saved-model.js";
import type { TreeModelState } from "./trees.js";

export interface AdaBoostState extends TreeModelState {
  /** As grown, with class shares. The ensemble holds their votes. */
  readonly trees: readonly TreeNodes[];
  readonly weights: Float64Array;
  readonly errors: Float64Array;
}

/** No fit gives a tree more weight, even with the highest learning rate and the least error. */
const MAX_WEIGHT = 1e4;

export function loadAdaBoost(saved: SavedModelState): AdaBoostState {
  const loaded = saved.standaloneTrees("classification");
  const [weights, errors] = ["weights", "errors"].map((name) =>
    saved.get(name, finiteNumbers(loaded.trees.length)),
  );
  saved.require(
    loaded.classes.length > 1 && weights.every((weight) => weight > 0 && weight < MAX_WEIGHT),
    "its trees have no weight",
  );
  return withVotes({ ...loaded, weights, errors });
}

/** Scales the votes so that the link gives scikit-learn's probabilities. */
export function withVotes(state: Omit<AdaBoostState, "ensemble">): AdaBoostState {
  const { schema, classes, trees, weights } = state;
  const isBinary = classes.length === 2;
  const others = (classes.length - 1) ** 2;
  const ensemble: Ensemble = {
    featureCount: schema.fields.length,
    members: trees.map((nodes, i) => ({
      nodes: isBinary
        ? { ...nodes, value: nodes.value.map((share) => (share > 0.5 ? 1 : -1)) }
        : heaviestOnly(nodes),
      output: isBinary ? 0 : EVERY_CLASS,
      scale: (weights[i] * classes.length) / others,
    })),
    baseline: isBinary ? new Float64Array(1) : new Float64Array(classes.length).fill(-1 / others),
    divisor: sum(weights),
    link: prepareLink(isBinary ? "Sigmoid" : "Softmax"),
  };
  return { ...state, ensemble };
}

/** The tree with each leaf given wholly to its heaviest class, the first on a tie. */
function heaviestOnly(nodes: TreeNodes): TreeNodes {
  const { left, span, weight, leafClasses, leafWeights } = nodes;
  const starts = spanStarts(nodes);
  const leaves = Array.from(left.keys()).filter((node) => left[node] === LEAF);
  const heaviest = (leaf: number): number =>
    Array.from({ length: span[leaf] }, (_, k) => starts[leaf] + k).sort(
      (a, b) => leafWeights[b] - leafWeights[a] || leafClasses[a] - leafClasses[b],
    )[0];
  return {
    ...nodes,
    span: span.map((length, node) => (left[node] === LEAF ? 1 : length)),
    leafClasses: Uint16Array.from(leaves, (leaf) => leafClasses[heaviest(leaf)]),
    leafWeights: Float64Array.from(leaves, (leaf) => weight[leaf]),
  };
}
