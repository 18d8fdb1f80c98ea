// A random forest in plain JavaScript, written with care: typed arrays throughout, columns ranked once, the native
// sort on packed keys, running sums in the scan, and flat nodes. It is what WebAssembly has to beat.

export interface PlainMatrix {
  data: ArrayLike<number>;
  shape: readonly number[];
}

export interface PlainOptions {
  task: "classification" | "regression";
  nEstimators: number;
}

export interface PlainForest {
  /** The likeliest class, or the mean. */
  predict(X: PlainMatrix): Float64Array;
}

/** A node's right child follows its left one. `left` is 0 at a leaf. */
interface PlainTree {
  left: Int32Array;
  feature: Int32Array;
  threshold: Float64Array;
  /** The leaf's mean, or its class: a fully grown tree's leaves are pure wherever they can be. */
  value: Float64Array;
}

interface RankedColumn {
  values: Float64Array;
  ranks: Uint32Array;
}

/** Fits fully grown trees on bootstrap samples. Classes are 0, 1, 2 and so on, and no cell is missing. */
export function fitPlainForest(
  X: PlainMatrix,
  y: Float64Array,
  { task, nEstimators }: PlainOptions,
): PlainForest {
  const classCount = task === "classification" ? y.reduce((a, b) => Math.max(a, b)) + 1 : 0;
  const grower = new PlainGrower(
    Array.from({ length: X.shape[1] }, (_, j) => rankColumn(X, j)),
    y,
    classCount,
  );
  const trees = Array.from({ length: nEstimators }, () => grower.grow());
  return { predict: (rows) => predict(trees, classCount, rows) };
}

function rankColumn({ data, shape: [rowCount, width] }: PlainMatrix, j: number): RankedColumn {
  const cells = new Float64Array(rowCount);
  for (let row = 0; row < rowCount; row++) cells[row] = data[row * width + j];
  const values = cells
    .slice()
    .sort()
    .filter((value, i, sorted) => value !== sorted[i - 1]);
  const ranks = new Uint32Array(rowCount);
  for (let row = 0; row < rowCount; row++) {
    let low = 0;
    for (let high = values.length - 1; low < high; ) {
      const middle = (low + high) >> 1;
      if (values[middle] < cells[row]) low = middle + 1;
      else high = middle;
    }
    ranks[row] = low;
  }
  return { values, ranks };
}

class PlainGrower {
  readonly #rows: Int32Array;
  readonly #weights: Float64Array;
  /** Pairs of a row and its rank, which sort as one 64-bit number. */
  readonly #pairs: Uint32Array;
  readonly #keys: BigUint64Array;
  readonly #features: Int32Array;
  /** Per class its weight, or for regression one sum of targets: in the node, and left of the cut. */
  readonly #totals: Float64Array;
  readonly #moved: Float64Array;
  #state = 1;
  #best = { score: 0, feature: -1, rank: 0, threshold: 0 };

  constructor(
    readonly columns: RankedColumn[],
    readonly y: Float64Array,
    readonly classCount: number,
  ) {
    this.#rows = new Int32Array(y.length);
    this.#weights = new Float64Array(y.length);
    this.#pairs = new Uint32Array(2 * y.length);
    this.#keys = new BigUint64Array(this.#pairs.buffer);
    this.#features = Int32Array.from(columns.keys());
    this.#totals = new Float64Array(Math.max(classCount, 1));
    this.#moved = new Float64Array(Math.max(classCount, 1));
  }

  grow(): PlainTree {
    const rowCount = this.#drawSample();
    const left = new Int32Array(2 * rowCount);
    const feature = new Int32Array(2 * rowCount);
    const threshold = new Float64Array(2 * rowCount);
    const value = new Float64Array(2 * rowCount);
    let size = 1;
    const pending = [0, 0, rowCount];
    while (pending.length > 0) {
      const end = pending.pop() as number;
      const start = pending.pop() as number;
      const node = pending.pop() as number;
      const weight = this.#sumNode(start, end);
      const totals = this.#totals;
      if (this.#isPure(start, end) || !this.#search(start, end, weight)) {
        value[node] = this.classCount ? indexOfMax(totals, 0, totals.length) : totals[0] / weight;
        continue;
      }
      const middle = this.#partition(start, end);
      left[node] = size;
      feature[node] = this.#best.feature;
      threshold[node] = this.#best.threshold;
      pending.push(size + 1, middle, end, size, start, middle);
      size += 2;
    }
    return {
      left: left.slice(0, size),
      feature: feature.slice(0, size),
      threshold: threshold.slice(0, size),
      value: value.slice(0, size),
    };
  }

  #below(bound: number): number {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) | 0;
    return Math.floor(((this.#state >>> 0) / 2 ** 32) * bound);
  }

  #drawSample(): number {
    const weights = this.#weights.fill(0);
    for (let i = 0; i < weights.length; i++) weights[this.#below(weights.length)]++;
    let count = 0;
    for (let row = 0; row < weights.length; row++) if (weights[row] > 0) this.#rows[count++] = row;
    return count;
  }

  #sumNode(start: number, end: number): number {
    const totals = this.#totals.fill(0);
    let weight = 0;
    for (let i = start; i < end; i++) {
      const row = this.#rows[i];
      weight += this.#weights[row];
      if (this.classCount) totals[this.y[row]] += this.#weights[row];
      else totals[0] += this.#weights[row] * this.y[row];
    }
    return weight;
  }

  #isPure(start: number, end: number): boolean {
    for (let i = start + 1; i < end; i++)
      if (this.y[this.#rows[i]] !== this.y[this.#rows[start]]) return false;
    return true;
  }

  #search(start: number, end: number, weight: number): boolean {
    const features = this.#features;
    const budget = this.classCount ? Math.floor(Math.sqrt(features.length)) : features.length;
    this.#best.score = Number.NEGATIVE_INFINITY;
    this.#best.feature = -1;
    for (let drawn = 0; drawn < features.length && (drawn < budget || this.#best.feature < 0); drawn++) {
      const pick = drawn + this.#below(features.length - drawn);
      const feature = features[pick];
      features[pick] = features[drawn];
      features[drawn] = feature;
      if (this.#sort(feature, start, end)) this.#scan(feature, end - start, weight);
    }
    return this.#best.feature >= 0;
  }

  /** Returns false, without sorting, where the feature is constant. */
  #sort(feature: number, start: number, end: number): boolean {
    const { ranks } = this.columns[feature];
    const pairs = this.#pairs;
    let varies = 0;
    for (let i = start, at = 0; i < end; i++, at += 2) {
      pairs[at] = this.#rows[i];
      pairs[at + 1] = ranks[this.#rows[i]];
      varies |= pairs[at + 1] ^ pairs[1];
    }
    if (varies) this.#keys.subarray(0, end - start).sort();
    return varies !== 0;
  }

  /** Both criteria come down to the largest sum, over the sides, of squared totals by weight. */
  #scan(feature: number, count: number, weight: number): void {
    const pairs = this.#pairs;
    const totals = this.#totals;
    const moved = this.#moved.fill(0);
    const best = this.#best;
    let leftWeight = 0;
    let leftSquares = 0;
    let rightSquares = 0;
    for (let k = 0; k < totals.length; k++) rightSquares += totals[k] * totals[k];
    for (let at = 0; at < 2 * count - 2; at += 2) {
      const row = pairs[at];
      const k = this.classCount ? this.y[row] : 0;
      const amount = this.classCount ? this.#weights[row] : this.#weights[row] * this.y[row];
      leftSquares += amount * (2 * moved[k] + amount);
      rightSquares -= amount * (2 * (totals[k] - moved[k]) - amount);
      moved[k] += amount;
      leftWeight += this.#weights[row];
      if (pairs[at + 1] === pairs[at + 3]) continue;
      const score = leftSquares / leftWeight + rightSquares / (weight - leftWeight);
      if (score <= best.score) continue;
      const { values } = this.columns[feature];
      best.score = score;
      best.feature = feature;
      best.rank = pairs[at + 1];
      best.threshold = values[pairs[at + 1]] / 2 + values[pairs[at + 3]] / 2;
    }
  }

  #partition(start: number, end: number): number {
    const { ranks } = this.columns[this.#best.feature];
    const rows = this.#rows;
    let middle = start;
    for (let i = start; i < end; i++) {
      const row = rows[i];
      if (ranks[row] > this.#best.rank) continue;
      rows[i] = rows[middle];
      rows[middle++] = row;
    }
    return middle;
  }
}

function predict(
  trees: PlainTree[],
  classCount: number,
  { data, shape: [rowCount, width] }: PlainMatrix,
): Float64Array {
  const sums = new Float64Array(rowCount * Math.max(classCount, 1));
  for (const { left, feature, threshold, value } of trees) {
    for (let row = 0; row < rowCount; row++) {
      let node = 0;
      while (left[node] !== 0)
        node = left[node] + Number(data[row * width + feature[node]] > threshold[node]);
      if (classCount) sums[row * classCount + value[node]]++;
      else sums[row] += value[node] / trees.length;
    }
  }
  return classCount
    ? new Float64Array(rowCount).map((_, row) => indexOfMax(sums, row * classCount, classCount))
    : sums;
}

function indexOfMax(values: Float64Array, start: number, count: number): number {
  let best = 0;
  for (let k = 1; k < count; k++) if (values[start + k] > values[start + best]) best = k;
  return best;
}
