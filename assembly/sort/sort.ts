// Sorts items by a 32-bit key. An item is `key << 32 | payload`, where the payload is a row or a position.

import { create, reserve } from "../memory/reserve";
import { View } from "../memory/view";

const INSERTION_LIMIT = 20;
const MAX_DIGIT_BITS = 11;


@inline
export function item(key: u32, payload: i32): u64 {
  return ((<u64>key) << 32) | (<u32>payload);
}


@inline
export function keyAt(items: View<u64>, index: i32): u32 {
  return load<u32>(items.addressOf(index), 4);
}


@inline
export function payloadAt(items: View<u64>, index: i32): i32 {
  return load<i32>(items.addressOf(index));
}

/** Scratch for sorting up to a fixed number of items. */
@final
@unmanaged
export class Sorter {
  items: View<u64>;
  private spare: View<u64>;
  private counters: View<i32>;

  static create(capacity: i32): Sorter {
    const sorter = create<Sorter>();
    sorter.items = reserve<u64>(capacity);
    sorter.spare = reserve<u64>(capacity);
    sorter.counters = reserve<i32>(1 << MAX_DIGIT_BITS);
    return sorter;
  }

  /** Sorts `items` in linear time. No key is above `highestKey`, and equal keys arrive in payload order. */
  sort(items: View<u64>, count: i32, highestKey: u32): void {
    if (count <= INSERTION_LIMIT) {
      insertionSort(items, count);
      return;
    }
    // `| 1` keeps one pass even where every key is 0.
    const keyBits = 32 - <i32>clz(highestKey | 1);
    // Clearing and summing the counters should not cost more than moving the items.
    const widest = min(max(33 - clz(count), 8), MAX_DIGIT_BITS);
    const passes = (keyBits + widest - 1) / widest;
    const digitBits = (keyBits + passes - 1) / passes;
    let source = items;
    let target = this.spare;
    for (let shift = 0; shift < keyBits; shift += digitBits) {
      sortByDigit(source, target, count, shift, digitBits, this.counters);
      const emptied = source;
      source = target;
      target = emptied;
    }
    if (source != items) items.copyFrom(source, count);
  }

  /** Fills `items` so that their payloads list the positions of `values` in ascending order, `NaN` last. */
  sortValues(values: View<f64>, count: i32): void {
    const items = this.items;
    for (let i = 0; i < count; i++) items[i] = item(<u32>(orderedBits(values[i]) >> 32), i);
    this.sort(items, count, u32.MAX_VALUE);
    // The upper halves settle nearly everything. Only a run that shares one is sorted by the lower half.
    for (let start = 0, end = 1; start < count; start = end++) {
      while (end < count && keyAt(items, end) == keyAt(items, start)) end++;
      if (end - start == 1) continue;
      let highestKey: u32 = 0;
      for (let i = start; i < end; i++) {
        const key = <u32>orderedBits(values[payloadAt(items, i)]);
        items[i] = item(key, payloadAt(items, i));
        highestKey |= key;
      }
      if (highestKey != 0) this.sort(items.from(start), end - start, highestKey);
    }
  }
}

/** Bits that order as the number does. Both zeros give the same bits, as does every `NaN`. */
@inline
export function orderedBits(value: f64): u64 {
  // A negative number has all its bits flipped, and any other only its sign.
  const bits = reinterpret<i64>(value + 0.0);
  return select<u64>(u64.MAX_VALUE, bits ^ ((bits >> 63) | i64.MIN_VALUE), isNaN(value));
}

function insertionSort(items: View<u64>, count: i32): void {
  for (let i = 1; i < count; i++) {
    const moving = items[i];
    let slot = i;
    for (; slot > 0 && items[slot - 1] > moving; slot--) items[slot] = items[slot - 1];
    items[slot] = moving;
  }
}

function sortByDigit(
  source: View<u64>,
  target: View<u64>,
  count: i32,
  shift: i32,
  bits: i32,
  counters: View<i32>,
): void {
  const mask = (1 << bits) - 1;
  for (let digit = 0; digit <= mask; digit += 4) counters.setVector(digit, i32x4.splat(0));
  for (let i = 0; i < count; i++) counters[(keyAt(source, i) >> shift) & mask] += 1;
  for (let digit = 0, start = 0; digit <= mask; digit++) {
    const size = counters[digit];
    counters[digit] = start;
    start += size;
  }
  for (let i = 0; i < count; i++) {
    const digit = (keyAt(source, i) >> shift) & mask;
    const slot = counters[digit];
    counters[digit] = slot + 1;
    target[slot] = source[i];
  }
}
