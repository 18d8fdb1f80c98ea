// The reverse of compact.ts. Its trees are like imported ones: they have no rows, and no value but at a leaf.

import { sum } from "../base/arrays.js";
import { instanceOf } from "../base/rules.js";
import type { Field } from "../data/schema.js";
import { damaged } from "../persistence/container.js";
import type { SavedState } from "../persistence/snapshot.js";
import { allocateNodes, LEAF, type TreeNodes } from "./nodes.js";
import { checkNodeCount, nodeCountOf, savedArray, setBytesOf } from "./saved.js";

/** A test is its column, shifted to make room for its `Route` flags. */
export const ROUTE_BITS = 2;
/** In `sets`, a set that is stored in `setBits`. */
export const AS_BITS = -1;
/** In `leafClasses`, a leaf that is stored in `mixedClasses` and `mixedWeights`. */
export const MIXED = -1;

/** Reads an array from its start, and refuses to pass its end. */
class Reader {
  position = 0;

  constructor(
    readonly name: string,
    readonly items: ArrayLike<number>,
  ) {}

  next(): number {
    if (this.position >= this.items.length) throw damaged(`its array "${this.name}" is too short.`);
    return this.items[this.position++];
  }
}

/** The trees are well formed, but their tests and leaves are still to be checked. */
export function expandTrees(
  saved: SavedState,
  fields: readonly Field[],
  hasClassLeaves: boolean,
): TreeNodes[] {
  const nodeCounts = saved.get("nodeCounts", instanceOf(Int32Array, "a list of sizes"));
  const isSplit = savedArray(saved, "isSplit", Uint8Array);
  const total = sum(nodeCounts);
  saved.require(
    total > 0 && nodeCounts.every((count) => count > 0) && isSplit.length === Math.ceil(total / 8),
    "its tree sizes are wrong",
  );
  const readers = [
    ...["tests", "sets", "leafClasses", "mixedClasses"].map(
      (name) => new Reader(name, savedArray(saved, name, Int32Array)),
    ),
    ...["thresholds", "values", "mixedWeights"].map(
      (name) => new Reader(name, sharedNumbers(saved.part(name))),
    ),
    new Reader("setBits", savedArray(saved, "setBits", Uint8Array)),
  ];
  const [tests, sets, leafClasses, mixedClasses, thresholds, values, mixedWeights, setBits] = readers;
  const setBytes = fields.map(setBytesOf);
  let size = 0;

  /** Room for the next tree, which takes a look ahead at its tests and leaves. */
  function allocate(nodeCount: number): TreeNodes {
    const ahead = [tests, leafClasses, mixedClasses];
    const positions = ahead.map(({ position }) => position);
    let [bytes, entries] = [0, 0];
    for (let split = 0; split < nodeCount >> 1; split++) bytes += setBytes[tests.next() >> ROUTE_BITS];
    saved.require(bytes >= 0, "a node tests a column that is out of range");
    for (let leaf = 0; hasClassLeaves && leaf <= nodeCount >> 1; leaf++) {
      const isMixed = leafClasses.next() === MIXED;
      const count = isMixed ? mixedClasses.next() : 1;
      saved.require(count > 0 && count < 2 ** 16, "a leaf has a wrong number of classes");
      for (let k = 0; isMixed && k < count; k++) mixedClasses.next();
      entries += count;
    }
    ahead.forEach((reader, i) => {
      reader.position = positions[i];
    });
    size += nodeCountOf({
      left: { length: nodeCount },
      sets: { length: bytes },
      leafClasses: { length: entries },
    });
    checkNodeCount(size);
    return allocateNodes([nodeCount, bytes, entries]);
  }

  function readSet(bits: Uint8Array, start: number, field: number): void {
    const head = sets.next();
    if (head === AS_BITS) {
      for (let k = 0; k < setBytes[field]; k++) bits[start + k] = setBits.next();
      return;
    }
    // The listed categories go to the side in the lowest bit, and all the others to the other side.
    if ((head & 1) === 0) bits.fill(0xff, start, start + setBytes[field]);
    for (let k = 0, category = 0; k < head >> 1; k++) {
      category += sets.next();
      saved.require(
        category >= 0 && category <= fields[field].categories.length,
        "a set has an unknown category",
      );
      bits[start + (category >> 3)] ^= 1 << (category & 7);
    }
  }

  function readClasses(nodes: TreeNodes, node: number, start: number): number {
    const label = leafClasses.next();
    const isMixed = label === MIXED;
    const count = isMixed ? mixedClasses.next() : 1;
    if (isMixed) nodes.weight[node] = mixedWeights.next();
    for (let entry = start; entry < start + count; entry++) {
      nodes.leafClasses[entry] = isMixed ? mixedClasses.next() : label;
      nodes.leafWeights[entry] = isMixed ? mixedWeights.next() : 1;
    }
    return count;
  }

  function readTree(nodes: TreeNodes): void {
    const { left, feature, missing, span, threshold, value, weight } = nodes;
    weight.fill(1);
    for (let node = 0, bytes = 0, entries = 0; node < left.length; node++) {
      if (left[node] === LEAF) {
        feature[node] = LEAF;
        if (hasClassLeaves) span[node] = readClasses(nodes, node, entries);
        else value[node] = values.next();
        entries += span[node];
        continue;
      }
      const test = tests.next();
      feature[node] = test >> ROUTE_BITS;
      missing[node] = test & ((1 << ROUTE_BITS) - 1);
      span[node] = setBytes[feature[node]];
      if (span[node] > 0) readSet(nodes.sets, bytes, feature[node]);
      else threshold[node] = thresholds.next();
      bytes += span[node];
    }
    // Only a leaf's weight has a meaning here, but no node may weigh less than its child.
    for (let node = left.length - 1; hasClassLeaves && node >= 0; node--)
      if (left[node] !== LEAF) weight[node] = Math.max(weight[left[node]], weight[left[node] + 1]);
  }

  let firstBit = 0;
  const trees = Array.from(nodeCounts, (nodeCount) => {
    const nodes = allocate(nodeCount);
    saved.require(linkChildren(nodes.left, isSplit, firstBit), "a tree's shape does not match its size");
    firstBit += nodeCount;
    readTree(nodes);
    return nodes;
  });
  for (const { name, items, position } of readers)
    saved.require(position === items.length, `its array "${name}" is too long`);
  return trees;
}

/** Gives each split, depth first, the next two nodes as children. Says whether that used up just all the nodes. */
function linkChildren(left: Int32Array, isSplit: Uint8Array, firstBit: number): boolean {
  const pending = [0];
  let end = 1;
  left.fill(LEAF);
  while (pending.length > 0 && end <= left.length) {
    const node = pending.pop() as number;
    const bit = firstBit + node;
    if (((isSplit[bit >> 3] >> (bit & 7)) & 1) === 0) continue;
    left[node] = end;
    pending.push(end + 1, end);
    end += 2;
  }
  return end === left.length;
}

function sharedNumbers(saved: SavedState): Float64Array {
  const table = savedArray(saved, "numbers", Float64Array);
  if (!saved.has("codes")) return table;
  const codes = savedArray(saved, "codes", Uint16Array);
  const numbers = new Float64Array(codes.length);
  for (let i = 0; i < codes.length; i++) {
    if (codes[i] >= table.length) throw damaged("a code points past its table of numbers.");
    numbers[i] = table[codes[i]];
  }
  return numbers;
}
