// Walks many (row, tree) *slots* to their leaves at once.
//
// One walk is a chain of dependent loads, and a branch per node is a coin toss. So each pass takes four slots
// at a time a few steps without branching, and keeps the slots that have not reached a leaf for the next.

import { create, reserve } from "../memory/reserve";
import { View } from "../memory/view";
import { PackedNode } from "./packed";

export const MAX_SLOTS = 512;
const STEPS_PER_PASS = 4;

/** What a walk must be ready for. Each is slower than the one before. */
export const enum Terrain {
  Plain,
  Gaps,
  Sets,
}


@final
@unmanaged
export class Walker {
  /** By slot: its node, which starts as a root and ends as a leaf, and the address of its row. */
  nodes: View<PackedNode>;
  rows: View<usize>;
  active: View<i32>;

  static create(): Walker {
    const walker = create<Walker>();
    walker.nodes = reserve<PackedNode>(MAX_SLOTS);
    walker.rows = reserve<usize>(MAX_SLOTS);
    walker.active = reserve<i32>(MAX_SLOTS);
    return walker;
  }

  walk(slotCount: i32, terrain: Terrain): void {
    const active = this.active;
    for (let slot = 0; slot < slotCount; slot++) active[slot] = slot;
    for (let count = slotCount; count > 0;) {
      // Walking a slot twice does no harm, so the last one fills its group of four.
      active.setVector(count, i32x4.splat(active[count - 1]));
      if (terrain == Terrain.Plain) advancePlain(this, count);
      else if (terrain == Terrain.Gaps) advanceWithGaps(this, count);
      else advanceWithSets(this, count);
      count = dropFinished(this, count);
    }
  }
}

function advancePlain(walker: Walker, count: i32): void {
  advance(walker, count, Terrain.Plain);
}

function advanceWithGaps(walker: Walker, count: i32): void {
  advance(walker, count, Terrain.Gaps);
}

function advanceWithSets(walker: Walker, count: i32): void {
  advance(walker, count, Terrain.Sets);
}


@inline
function advance(walker: Walker, count: i32, terrain: Terrain): void {
  const nodes = walker.nodes;
  const rows = walker.rows;
  for (
    let group = walker.active, end = group.addressOf(count);
    group.addressOf(0) < end;
    group = group.from(4)
  ) {
    let a = nodes[group[0]];
    let b = nodes[group[1]];
    let c = nodes[group[2]];
    let d = nodes[group[3]];
    const rowA = rows[group[0]];
    const rowB = rows[group[1]];
    const rowC = rows[group[2]];
    const rowD = rows[group[3]];
    for (let i = 0; i < STEPS_PER_PASS; i++) {
      a = step(a, rowA, terrain);
      b = step(b, rowB, terrain);
      c = step(c, rowC, terrain);
      d = step(d, rowD, terrain);
    }
    nodes[group[0]] = a;
    nodes[group[1]] = b;
    nodes[group[2]] = c;
    nodes[group[3]] = d;
  }
}


@inline
function step(node: PackedNode, row: usize, terrain: Terrain): PackedNode {
  const value = node.cellIn(row);
  if (terrain == Terrain.Plain) return node.byThreshold(value);
  return terrain == Terrain.Gaps ? node.byThresholdOrGap(value) : node.next(value);
}

function dropFinished(walker: Walker, count: i32): i32 {
  const active = walker.active;
  const nodes = walker.nodes;
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const slot = active[i];
    active[kept] = slot;
    kept += i32(nodes[slot].isSplit);
  }
  return kept;
}
