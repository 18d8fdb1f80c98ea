// What both kinds of SHAP and partial dependence share: the current tree, and the output that is explained.

import { create, reserve, reserveGrid } from "../memory/reserve";
import { View } from "../memory/view";
import { Ensemble, EVERY_CLASS } from "../predict/ensemble";
import { NODE_BYTES, PackedNode } from "../predict/packed";


@final
@unmanaged
export class Explainer {
  ensemble: Ensemble;
  output: i32;
  root: PackedNode;
  hasClassLeaves: bool;
  /** What a leaf's value counts in the model's raw output. */
  scale: f64;

  /** One level per node of the current path. */
  frames: View<Frame>;
  /** By feature: the level that last tested it, or which row it is taken from. All zero between trees. */
  marks: View<i32>;

  /** For quadrature.ts. */
  pointCount: i32;
  points: View<f64>;
  pointWeights: View<f64>;
  groupSize: i32;
  products: View<f64>;
  sums: View<f64>;
  cases: View<u8>;
  /** [level][factors, credits][the three cases][point] */
  tables: View<f64>;

  choose(tree: i32): void {
    this.root = this.ensemble.roots[tree];
    this.hasClassLeaves = this.ensemble.outputs[tree] == EVERY_CLASS;
    this.scale = this.ensemble.scales[tree] / this.ensemble.divisor;
  }


  @inline
  frame(level: i32): Frame {
    return changetype<Frame>(changetype<usize>(this.frames) + <usize>level * FRAME_BYTES);
  }


  @inline
  idOf(node: PackedNode): i32 {
    return <i32>((changetype<usize>(node) - changetype<usize>(this.root)) / NODE_BYTES);
  }

  valueOf(leaf: PackedNode): f64 {
    if (!this.hasClassLeaves) return this.scale * leaf.payload;
    if (leaf.classCount == 0) return <i32>leaf.reference == this.output ? this.scale : 0.0;
    let share = 0.0;
    for (let k = 0; k < leaf.classCount; k++) if (leaf.classes[k] == this.output) share += leaf.shares[k];
    return this.scale * share;
  }
}

const FRAME_BYTES = 48;


@final
@unmanaged
export class Frame {
  node: PackedNode;
  /** How many of the node's children have been visited. */
  visited: i32;
  /** The mark that the feature had before this level. */
  earlier: i32;
  /** For background.ts: how many features are taken from the explained row. */
  taken: i32;
  /** The product of the weight shares of this feature's edges, or the Shapley weight of the path. */
  share: f64;
  /** For background.ts: what the leaves below add to each feature from the row, and take from each from the background. */
  gains: f64;
  losses: f64;
}

/**
 * Explains raw output `output` of trees at most `depth` deep. `points` and `pointWeights` are an even number of
 * Gauss-Legendre points on [0, 1]; there are none when a background is used.
 */
export function createExplainer(
  ensemble: Ensemble,
  output: i32,
  depth: i32,
  points: View<f64>,
  pointWeights: View<f64>,
  pointCount: i32,
): Explainer {
  const explainer = create<Explainer>();
  const levels = depth + 1;
  explainer.ensemble = ensemble;
  explainer.output = output;
  explainer.frames = reserveGrid<u8>(levels, FRAME_BYTES).cast<Frame>();
  explainer.marks = reserve<i32>(ensemble.featureCount);
  explainer.marks.clear(ensemble.featureCount);
  explainer.pointCount = pointCount;
  explainer.points = points;
  explainer.pointWeights = pointWeights;
  // Rows go in groups that share the work per edge, smaller where the path's products would leave the cache.
  const groupSize = min(max(65536 / levels / max(pointCount, 1), 1), 64);
  explainer.groupSize = groupSize;
  explainer.products = reserveGrid<f64>(levels, groupSize * pointCount);
  explainer.sums = reserveGrid<f64>(levels, groupSize * pointCount);
  explainer.cases = reserveGrid<u8>(levels, groupSize);
  explainer.tables = reserveGrid<f64>(levels, 6 * pointCount);
  return explainer;
}

/** What tree number `tree` adds to the output on average, by its nodes' training weights. */
export function expectedOutput(explainer: Explainer, tree: i32, weights: View<f64>, nodeCount: i32): f64 {
  explainer.choose(tree);
  let expected = 0.0;
  for (let id = 0; id < nodeCount; id++) {
    const node = changetype<PackedNode>(changetype<usize>(explainer.root) + <usize>id * NODE_BYTES);
    if (!node.isSplit) expected += (weights[id] / weights[0]) * explainer.valueOf(node);
  }
  return expected;
}
