// Keeps each node's positions together.
//
// The positions are divided into *stripes*, and each stripe is partitioned by itself. So threads can take a stripe each,
// and their results never have to be joined.

import { create, reserve, reserveGrid } from "../memory/reserve";
import { View } from "../memory/view";
import { Feature } from "./bins";


@final
@unmanaged
export class DataPartition {
  /** Two halves. A split reads a node's positions in one, and writes its children's to the same place in the other. */
  private order: View<i32>;
  private half: i32;
  /** By stripe and node: where its positions start in `order`, and their number. */
  private ranges: View<i32>;
  private nodeCount: i32;

  static create(rowCount: i32, stripeCount: i32, nodeCount: i32): DataPartition {
    const partition = create<DataPartition>();
    partition.order = reserveGrid<i32>(2, rowCount);
    partition.half = rowCount;
    partition.ranges = reserveGrid<i32>(2 * stripeCount, nodeCount);
    partition.nodeCount = nodeCount;
    return partition;
  }


  @inline
  private rangeOf(stripe: i32, node: i32): View<i32> {
    return this.ranges.from(2 * (stripe * this.nodeCount + node));
  }


  @inline
  positionsOf(stripe: i32, node: i32): View<i32> {
    return this.order.from(this.rangeOf(stripe, node)[0]);
  }


  @inline
  countOf(stripe: i32, node: i32): i32 {
    return this.rangeOf(stripe, node)[1];
  }

  /** Gives a node `count` places from `start` on. For the root, the caller then writes the positions there. */
  @inline
  place(stripe: i32, node: i32, start: i32, count: i32): void {
    const range = this.rangeOf(stripe, node);
    range[0] = start;
    range[1] = count;
  }

  /** Shares the positions of `node` between `left` and the node after it. `goesLeft` is by bin. */
  split(stripe: i32, node: i32, left: i32, feature: Feature, goesLeft: View<u8>): void {
    const start = this.rangeOf(stripe, node)[0];
    const count = this.countOf(stripe, node);
    const target = start < this.half ? start + this.half : start - this.half;
    const from = this.order.from(start);
    const to = this.order.from(target);
    const leftCount = feature.isWide
      ? splitPositions<u16>(from, count, feature.bins.cast<u16>(), goesLeft, to)
      : splitPositions<u8>(from, count, feature.bins, goesLeft, to);
    this.place(stripe, left, target, leftCount);
    this.place(stripe, left + 1, target + leftCount, count - leftCount);
  }
}

/** Fills `to` from its start with those that go left, and from its end with the others, without a branch. */
function splitPositions<Bin>(
  from: View<i32>,
  count: i32,
  bins: View<Bin>,
  goesLeft: View<u8>,
  to: View<i32>,
): i32 {
  let left = to.addressOf(0);
  let unwritten = <usize>count * 4;
  for (let next = from.addressOf(0); unwritten != 0; next += 4) {
    const position = load<i32>(next);
    unwritten -= 4;
    // It is written to the next free place at both ends. Only one end moves on, and the other is overwritten later.
    store<i32>(left, position);
    store<i32>(left + unwritten, position);
    left += 4 * <usize>goesLeft[<i32>bins[position]];
  }
  return <i32>((left - to.addressOf(0)) >> 2);
}
