// Writes trees with only what prediction needs; docs/model-format.md describes the arrays, and expand.ts reads them.
// Nodes are numbered anew, depth first, so that one bit per node gives a tree's shape.

import { sum } from "../base/arrays.js";
import type { Field } from "../data/schema.js";
import { Distinct } from "../generated/kernels.js";
import { writeVarying } from "../persistence/write-varying.js";
import { withExtras } from "../runtime/extras.js";
import { copyIn, copyOut, type NumberArray, view } from "../runtime/memory.js";
import { AS_BITS, MIXED, ROUTE_BITS } from "./expand.js";
import { categoriesBySide, LEAF, spanStarts, type TreeNodes } from "./nodes.js";

const BLOCK = 8192;

/** An array that grows at its end. */
class Appender<T extends NumberArray> {
  #items: T;
  #length = 0;

  constructor(
    readonly type: new (length: number) => T,
    capacity: number,
  ) {
    this.#items = new type(capacity);
  }

  add(value: number): void {
    if (this.#length === this.#items.length) {
      const larger = new this.type(2 * this.#length);
      larger.set(this.#items);
      this.#items = larger;
    }
    this.#items[this.#length++] = value;
  }

  get items(): T {
    return this.#items.subarray(0, this.#length) as T;
  }
}

export function compactTrees(trees: readonly TreeNodes[], fields: readonly Field[]): object {
  const nodeCounts = Int32Array.from(trees, ({ left }) => left.length);
  const nodeCount = sum(nodeCounts);
  const leafCount = (nodeCount + trees.length) / 2;
  const isSplit = new Uint8Array(Math.ceil(nodeCount / 8));
  // Few arrays outgrow an entry per leaf, and pages that are never written take no memory.
  const [tests, sets, leafClasses, mixedClasses] = [0, 1, 2, 3].map(
    () => new Appender(Int32Array, leafCount),
  );
  const [thresholds, values, mixedWeights] = [0, 1, 2].map(() => new Appender(Float64Array, leafCount));
  const setBits = new Appender(Uint8Array, leafCount);

  /** Deep nodes see few categories, and all the others go one way. Then a list of the few is shorter than the bits. */
  function addSet(nodes: TreeNodes, node: number, start: number): void {
    const sides = categoriesBySide(nodes, start, fields[nodes.feature[node]].categories.length);
    const side = Number(sides[1].length < sides[0].length);
    const listed = sides[side];
    if (listed.length < nodes.span[node]) {
      sets.add(2 * listed.length + side);
      for (let k = 0; k < listed.length; k++) sets.add(listed[k] - (k > 0 ? listed[k - 1] : 0));
    } else {
      sets.add(AS_BITS);
      for (let k = 0; k < nodes.span[node]; k++) setBits.add(nodes.sets[start + k]);
    }
  }

  function addClasses(nodes: TreeNodes, node: number, start: number): void {
    const isPure = nodes.span[node] === 1 && nodes.leafWeights[start] === nodes.weight[node];
    leafClasses.add(isPure ? nodes.leafClasses[start] : MIXED);
    if (isPure) return;
    mixedClasses.add(nodes.span[node]);
    mixedWeights.add(nodes.weight[node]);
    for (let entry = start; entry < start + nodes.span[node]; entry++) {
      mixedClasses.add(nodes.leafClasses[entry]);
      mixedWeights.add(nodes.leafWeights[entry]);
    }
  }

  let bit = 0;
  for (const nodes of trees) {
    const { left, feature, missing, span, threshold, value } = nodes;
    const starts = spanStarts(nodes);
    const order = depthFirstOrder(left);
    for (let i = 0; i < order.length; i++, bit++) {
      const node = order[i];
      if (left[node] === LEAF) {
        if (span[node] > 0) addClasses(nodes, node, starts[node]);
        else values.add(value[node]);
        continue;
      }
      isSplit[bit >> 3] |= 1 << (bit & 7);
      tests.add((feature[node] << ROUTE_BITS) | missing[node]);
      if (span[node] > 0) addSet(nodes, node, starts[node]);
      else thresholds.add(threshold[node]);
    }
  }
  return {
    nodeCounts,
    isSplit,
    tests: tests.items,
    thresholds: shared(thresholds.items),
    sets: sets.items,
    setBits: setBits.items,
    values: shared(values.items),
    leafClasses: leafClasses.items,
    mixedClasses: mixedClasses.items,
    mixedWeights: shared(mixedWeights.items),
  };
}

/** The nodes in the order in which they are made, if each left subtree is grown before the right. */
function depthFirstOrder(left: Int32Array): Int32Array {
  const order = new Int32Array(left.length);
  const pending = [0];
  for (let end = 1; end < order.length; ) {
    const child = left[pending.pop() as number];
    if (child === LEAF) continue;
    order[end++] = child;
    order[end++] = child + 1;
    pending.push(child + 1, child);
  }
  return order;
}

/** `numbers` as codes into a table of the distinct ones, where that is shorter. */
function shared(numbers: Float64Array): { numbers: Float64Array; codes?: Uint16Array } {
  return withExtras((space, { codeDistinct }) => {
    const [block, blockCodes, table] = [8 * BLOCK, 2 * BLOCK, 8 * Distinct.most].map((bytes) =>
      space.reserve(bytes),
    );
    const slots = space.zeros(Int32Array, Distinct.slots);
    const codes = new Uint16Array(numbers.length);
    let size = 0;
    for (let start = 0; start < numbers.length; start += BLOCK) {
      const part = numbers.subarray(start, start + BLOCK);
      copyIn(block, part);
      size = codeDistinct(block, part.length, blockCodes, table, size, slots);
      if (size < 0) return { numbers };
      codes.set(view(Uint16Array, blockCodes, part.length), start);
    }
    const distinct = copyOut(Float64Array, table, size);
    return bytesOf(distinct) + bytesOf(codes) < bytesOf(numbers) ? { numbers: distinct, codes } : { numbers };
  });
}

function bytesOf(array: NumberArray): number {
  return Math.min(array.byteLength, writeVarying([array]));
}
