// Exact nearest neighbours, one leaf of queries at a time. Three tests discard pairs, each costlier than the
// last: the boxes of a k-d tree, the 16-bit sketches, and the float64 distance. With few columns the boxes
// discard nearly everything. With many they discard nothing, cost next to nothing, and what remains is a
// blocked brute-force search.
//
// When every row is a query the search is mutual: a leaf meets only the leaves after it, and each distance
// is offered to both its rows. A row displaces a neighbour only if it is strictly nearer, so many equal
// rows are not compared pair by pair, and the order in which the rows were shuffled settles ties.

import { create, reserve, reserveGrid } from "../memory/reserve";
import { View } from "../memory/view";
import { BLOCK_QUERIES, nearPairs } from "./filter";
import { Points } from "./points";
import { createSketcher, GROUP_ROWS, Sketcher } from "./sketch";
import { createKdTree, KdTree, leafNode, nodeOver } from "./tree";

const MIN_LEAF_ROWS = 64;
/** With more axes than this, a box rules out too few single queries to pay for the test. */
const FEW_AXES = 8;


@final
@unmanaged
class NeighborSearch {
  sketcher: Sketcher;
  queries: KdTree;
  /** Every row. In a mutual search this is `queries` itself. */
  others: KdTree;
  /** By row: its place in the list of queries, or -1. */
  slots: View<i32>;
  k: i32;
  nextLeaf: i32;
  /** [query position][k]: for each query, a heap of squared distances with the greatest on top. */
  distances: View<f64>;
  /** The row at each of `distances`. */
  neighbors: View<i32>;


  @inline
  get isMutual(): bool {
    return changetype<usize>(this.queries) == changetype<usize>(this.others);
  }

  /** Makes `row` a neighbour of `query` if it is nearer than the furthest so far. */
  @inline
  offer(query: i32, row: i32, distance: f64): void {
    if (distance < this.distances[query * this.k]) this.replaceFurthest(query, row, distance);
  }

  replaceFurthest(query: i32, row: i32, distance: f64): void {
    const k = this.k;
    const distances = this.distances.from(query * k);
    const neighbors = this.neighbors.from(query * k);
    let hole = 0;
    for (let child = 1; child < k; child = 2 * hole + 1) {
      if (child + 1 < k) child += i32(distances[child + 1] > distances[child]);
      if (distances[child] <= distance) break;
      distances[hole] = distances[child];
      neighbors[hole] = neighbors[child];
      hole = child;
    }
    distances[hole] = distance;
    neighbors[hole] = row;
    this.queries.limits[query] = this.sketcher.limit(distances[0]);
  }

  /** Takes the exact distance between two positions. */
  @inline
  measure(query: i32, other: i32): void {
    if (query >= this.queries.count || other >= this.others.count) return;
    const queryRow = this.queries.rows[query];
    const otherRow = this.others.rows[other];
    if (this.isMutual ? query >= other : queryRow == otherRow) return;
    const distance = this.sketcher.points.distance(queryRow, otherRow);
    this.offer(query, otherRow, distance);
    if (this.isMutual) this.offer(other, queryRow, distance);
  }

  /** Whether a leaf of the others could hold a neighbour for any of the queries from `first` up to `end`. */
  isWithinReach(first: i32, end: i32, otherLeaf: i32): bool {
    const points = this.sketcher.points;
    const low = this.others.low(leafNode(otherLeaf));
    const high = this.others.high(leafNode(otherLeaf));
    for (let query = first; query < end; query++) {
      const point = points.row(this.queries.rows[query]);
      if (points.between(point, point, low, high) < this.distances[query * this.k]) return true;
    }
    return false;
  }

  compareLeaves(leaf: i32, otherLeaf: i32): void {
    const queries = this.queries;
    const others = this.others;
    const queryEnd = queries.start(leaf + 1);
    const otherEnd = others.start(otherLeaf + 1);
    // A leaf of a rare class's queries spans many leaves of the others, each of which matters to few of them.
    const testsQueries = !this.isMutual && queries.points.width <= FEW_AXES;
    for (let query = queries.start(leaf); query < queryEnd; query += BLOCK_QUERIES) {
      if (testsQueries && !this.isWithinReach(query, min(query + BLOCK_QUERIES, queryEnd), otherLeaf))
        continue;
      // Within one leaf, each pair is met from its earlier row.
      const start = this.isMutual && leaf == otherLeaf ? query & -GROUP_ROWS : others.start(otherLeaf);
      for (let other = start; other < otherEnd; other += GROUP_ROWS) {
        for (let bits = nearPairs(this.sketcher, queries, query, others, other); bits; bits &= bits - 1) {
          // The lowest set bit, which the loop then drops.
          const bit = <i32>ctz(bits);
          this.measure(query + bit / GROUP_ROWS, other + (bit % GROUP_ROWS));
        }
      }
    }
    this.updateReach(leaf);
    if (this.isMutual) this.updateReach(otherLeaf);
  }

  updateReach(leaf: i32): void {
    const queries = this.queries;
    let reach = 0.0;
    for (let query = queries.start(leaf), end = queries.start(leaf + 1); query < end; query++) {
      const furthest = this.distances[query * this.k];
      if (furthest > reach) reach = furthest;
    }
    queries.reaches[leafNode(leaf)] = reach;
  }

  /** The squared distance from a leaf of queries to a node of the others. */
  distanceTo(leaf: i32, node: i32): f64 {
    const own = leafNode(leaf);
    const queries = this.queries;
    return queries.points.between(
      queries.low(own),
      queries.high(own),
      this.others.low(node),
      this.others.high(node),
    );
  }

  /** Compares `leaf` with those leaves from `first` up to `end`, `distance` away, that could matter to either side. */
  visit(leaf: i32, first: i32, end: i32, distance: f64): void {
    if (this.isMutual && end <= leaf + 1) return;
    const reaches = this.others.reaches;
    const node = nodeOver(first, end);
    if (distance >= max(this.queries.reaches[leafNode(leaf)], reaches[node])) return;
    if (end - first == 1) {
      this.compareLeaves(leaf, first);
      return;
    }
    const middle = (first + end) >> 1;
    const left = nodeOver(first, middle);
    const right = nodeOver(middle, end);
    const leftDistance = this.distanceTo(leaf, left);
    const rightDistance = this.distanceTo(leaf, right);
    if (leftDistance <= rightDistance) this.visit(leaf, first, middle, leftDistance);
    this.visit(leaf, middle, end, rightDistance);
    if (leftDistance > rightDistance) this.visit(leaf, first, middle, leftDistance);
    reaches[node] = max(reaches[left], reaches[right]);
  }
}

/**
 * Prepares to find, for each query, the `k` nearest of the other points; there must be that many.
 * `rows` lists every point, shuffled, and the search takes it over. `queryRows` lists some of them.
 */
export function createNeighborSearch(
  points: Points,
  rows: View<i32>,
  queryRows: View<i32>,
  queryCount: i32,
  k: i32,
): NeighborSearch {
  const search = create<NeighborSearch>();
  search.k = k;
  search.distances = reserveGrid<f64>(queryCount, k);
  search.neighbors = reserveGrid<i32>(queryCount, k);
  const slots = reserve<i32>(points.count);
  for (let row = 0; row < points.count; row++) slots[row] = -1;
  for (let slot = 0; slot < queryCount; slot++) slots[queryRows[slot]] = slot;
  search.slots = slots;
  const queries = reserve<i32>(queryCount);
  for (let i = 0, count = 0; i < points.count; i++) if (slots[rows[i]] >= 0) queries[count++] = rows[i];
  const sketcher = createSketcher(points, rows);
  // A leaf must hold enough neighbours for its own rows, or no reach is finite when the walks begin.
  const leafRows = max(MIN_LEAF_ROWS, (4 * k) & -GROUP_ROWS);
  const others = createKdTree(sketcher, rows, points.count, leafRows);
  const tree = queryCount == points.count ? others : createKdTree(sketcher, queries, queryCount, leafRows);
  search.sketcher = sketcher;
  search.others = others;
  search.queries = tree;
  for (let i = 0; i < queryCount * k; i++) search.distances[i] = Infinity;
  for (let query = 0; query < queryCount; query++) tree.limits[query] = i32.MAX_VALUE;
  for (let node = 0; node < 2 * tree.leafCount; node++) tree.reaches[node] = Infinity;
  if (search.isMutual) for (let leaf = 0; leaf < tree.leafCount; leaf++) search.compareLeaves(leaf, leaf);
  return search;
}

/** Returns whether there are more leaves to search. */
export function searchNextLeaf(search: NeighborSearch): bool {
  search.visit(search.nextLeaf++, 0, search.others.leafCount, 0.0);
  return search.nextLeaf < search.queries.leafCount;
}

/** Writes each query's neighbours, in no order, to `lists`, which is laid out as [place in queryRows][k]. */
export function listNeighbors(search: NeighborSearch, lists: View<i32>): void {
  const k = search.k;
  for (let query = 0; query < search.queries.count; query++) {
    const list = lists.from(search.slots[search.queries.rows[query]] * k);
    for (let i = 0; i < k; i++) list[i] = search.neighbors[query * k + i];
  }
}
