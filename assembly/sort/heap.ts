import { create, reserve } from "../memory/reserve";
import { View } from "../memory/view";

/** A binary heap of ids. The lowest key comes out first, and among equal keys the lowest id. */
@final
@unmanaged
export class Heap {
  size: i32;
  private keys: View<f64>;
  private ids: View<i32>;

  static create(capacity: i32): Heap {
    const heap = create<Heap>();
    heap.keys = reserve<f64>(capacity);
    heap.ids = reserve<i32>(capacity);
    return heap;
  }


  @inline
  get lowestKey(): f64 {
    return this.keys[0];
  }

  push(key: f64, id: i32): void {
    let slot = this.size++;
    for (; slot > 0 && !this.precedes((slot - 1) >> 1, key, id); slot = (slot - 1) >> 1) {
      this.move((slot - 1) >> 1, slot);
    }
    this.keys[slot] = key;
    this.ids[slot] = id;
  }

  pop(): i32 {
    const first = this.ids[0];
    const last = --this.size;
    let slot = 0;
    for (let child = 1; child < last; child = 2 * slot + 1) {
      if (child + 1 < last && this.precedes(child + 1, this.keys[child], this.ids[child])) child++;
      if (!this.precedes(child, this.keys[last], this.ids[last])) break;
      this.move(child, slot);
      slot = child;
    }
    this.move(last, slot);
    return first;
  }

  private precedes(slot: i32, key: f64, id: i32): bool {
    return this.keys[slot] < key || (this.keys[slot] == key && this.ids[slot] < id);
  }

  private move(from: i32, to: i32): void {
    this.keys[to] = this.keys[from];
    this.ids[to] = this.ids[from];
  }
}
