// Scores each tree of a forest on the rows that its bootstrap sample left out.

import { Dataset } from "../encode/dataset";
import { Bootstrap, startStream, Stream } from "../grow/bootstrap";
import { create, reserve } from "../memory/reserve";
import { View } from "../memory/view";
import { Random } from "../random/random";
import { addLeaf, Ensemble, EVERY_CLASS } from "./ensemble";
import { PackedNode } from "./packed";
import { terrainOf } from "./predict";
import { MAX_SLOTS, Terrain, Walker } from "./walker";


@final
@unmanaged
export class OutOfBag {
  ensemble: Ensemble;
  /** The training targets and weights. It needs no columns. */
  dataset: Dataset;
  cells: View<f64>;
  terrain: Terrain;
  seed: u32;
  draws: i32;
  bootstrap: Bootstrap;
  walker: Walker;
  random: Random;
  /** The rows that the current tree did not see. */
  rows: View<i32>;
  rowCount: i32;
  /** By feature: the last row, as a running number, whose path tested it. */
  lastSeen: View<i32>;


  @inline
  addressOf(row: i32): usize {
    return this.cells.addressOf(row * this.ensemble.featureCount);
  }

  listRows(treeIndex: i32): void {
    this.bootstrap.draw(this.seed, treeIndex, this.draws);
    let count = 0;
    for (let i = 0; i < this.dataset.usableRowCount; i++) {
      this.rows[count] = this.dataset.rows[i];
      count += i32(this.bootstrap.counts[i] == 0);
    }
    this.rowCount = count;
  }

  /** Walks the listed rows from `first` on, as many as fit, and returns how many. */
  walkFrom(tree: i32, first: i32): i32 {
    const count = min(MAX_SLOTS, this.rowCount - first);
    for (let slot = 0; slot < count; slot++) {
      this.walker.nodes[slot] = this.ensemble.roots[tree];
      this.walker.rows[slot] = this.addressOf(this.rows[first + slot]);
    }
    this.walker.walk(count, this.terrain);
    return count;
  }
}

/** `cells` holds all the training rows. `seed` and `draws` are those that grew the forest. */
export function createOutOfBag(
  ensemble: Ensemble,
  dataset: Dataset,
  cells: View<f64>,
  hasGaps: bool,
  seed: u32,
  draws: i32,
): OutOfBag {
  const bag = create<OutOfBag>();
  bag.ensemble = ensemble;
  bag.dataset = dataset;
  bag.cells = cells;
  bag.terrain = terrainOf(ensemble, hasGaps);
  bag.seed = seed;
  bag.draws = draws;
  bag.bootstrap = Bootstrap.create(dataset);
  bag.walker = Walker.create();
  bag.random = create<Random>();
  bag.rows = reserve<i32>(dataset.usableRowCount);
  bag.lastSeen = reserve<i32>(ensemble.featureCount);
  return bag;
}

/** For each row that `tree`, grown as number `treeIndex`, left out: adds its leaf to `sums` and 1 to `votes`. */
export function addOutOfBagVotes(
  bag: OutOfBag,
  tree: i32,
  treeIndex: i32,
  sums: View<f64>,
  votes: View<i32>,
): void {
  const ensemble = bag.ensemble;
  bag.listRows(treeIndex);
  for (let first = 0; first < bag.rowCount; first += MAX_SLOTS) {
    for (let slot = 0, count = bag.walkFrom(tree, first); slot < count; slot++) {
      const row = bag.rows[first + slot];
      addLeaf(bag.walker.leaves[slot], ensemble.outputs[tree], 1.0, sums.from(row * ensemble.outputCount));
      votes[row] += 1;
    }
  }
}

/** Turns each row's sums into raw outputs. A row with no vote gets the baseline. */
export function averageVotes(bag: OutOfBag, sums: View<f64>, votes: View<i32>): void {
  const ensemble = bag.ensemble;
  for (let row = 0, i = 0; row < bag.dataset.rowCount; row++) {
    for (let k = 0; k < ensemble.outputCount; k++, i++)
      sums[i] = ensemble.baseline[k] + sums[i] / <f64>max(votes[row], 1);
  }
}

/**
 * Adds to `rises`, per feature, how much the tree's mean squared error on its left-out rows rises when each
 * takes that feature's value from another of them, drawn at random. Returns false if it left none out.
 *
 * That can only change a row whose path tests the feature, so each row is walked again only from the first
 * test of each feature on its path. The cost does not grow with the number of columns.
 */
export function addPermutationRises(bag: OutOfBag, tree: i32, treeIndex: i32, rises: View<f64>): bool {
  const dataset = bag.dataset;
  const output = bag.ensemble.outputs[tree];
  bag.listRows(treeIndex);
  const rows = bag.rows;
  let totalWeight = 0.0;
  for (let i = 0; i < bag.rowCount; i++) totalWeight += dataset.weights[rows[i]];
  startStream(bag.random, bag.seed, treeIndex, Stream.Permutation);
  bag.lastSeen.clear(bag.ensemble.featureCount);
  for (let first = 0; first < bag.rowCount; first += MAX_SLOTS) {
    for (let slot = 0, count = bag.walkFrom(tree, first); slot < count; slot++) {
      const row = rows[first + slot];
      const address = bag.addressOf(row);
      const target = dataset.targets[row] * dataset.targetUnit;
      const error = squaredError(bag.walker.leaves[slot], output, target);
      for (let node = bag.ensemble.roots[tree]; node.isSplit; node = node.next(node.cellIn(address))) {
        const feature = node.feature;
        if (bag.lastSeen[feature] == first + slot + 1) continue;
        bag.lastSeen[feature] = first + slot + 1;
        const donor = bag.addressOf(rows[bag.random.below(bag.rowCount)]);
        let leaf = node;
        while (leaf.isSplit) leaf = leaf.next(leaf.cellIn(select(donor, address, leaf.feature == feature)));
        rises[feature] += (dataset.weights[row] / totalWeight) * (squaredError(leaf, output, target) - error);
      }
    }
  }
  return bag.rowCount > 0;
}

/** For classes, half the Brier score, which is the error rate where leaves are pure. */
function squaredError(leaf: PackedNode, output: i32, target: f64): f64 {
  if (output != EVERY_CLASS) return (leaf.payload - target) * (leaf.payload - target);
  if (leaf.classCount == 0) return f64(<i32>leaf.reference != <i32>target);
  let error = 1.0;
  for (let k = 0; k < leaf.classCount; k++) {
    error += leaf.shares[k] * (leaf.shares[k] - 2.0 * f64(leaf.classes[k] == <i32>target));
  }
  return 0.5 * error;
}
