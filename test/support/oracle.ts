// CART by its definition, with no thought for speed. A row is { x: cells, y, w }; a missing cell is null.

const sum = (items, term) => items.reduce((total, item) => total + term(item), 0);

export const weightOf = (rows) => sum(rows, ({ w }) => w);

export const meanOf = (rows) => sum(rows, ({ y, w }) => w * y) / weightOf(rows);

function classShares(rows) {
  const weights = new Map();
  for (const { y, w } of rows) weights.set(y, (weights.get(y) ?? 0) + w);
  const total = weightOf(rows);
  return [...weights.values()].map((weight) => weight / total);
}

function lowerMedian(rows) {
  let remaining = weightOf(rows) / 2;
  for (const { y, w } of rows.toSorted((a, b) => a.y - b.y)) {
    remaining -= w;
    if (remaining <= 0) return y;
  }
}

function meanLoss(rows, centre, loss) {
  return sum(rows, ({ y, w }) => w * loss(y, centre)) / weightOf(rows);
}

export const IMPURITY = {
  gini: (rows) => 1 - sum(classShares(rows), (share) => share ** 2),
  entropy: (rows) => -sum(classShares(rows), (share) => share * Math.log2(share)),
  squared_error: (rows) => meanLoss(rows, meanOf(rows), (y, mean) => (y - mean) ** 2),
  absolute_error: (rows) => meanLoss(rows, lowerMedian(rows), (y, median) => Math.abs(y - median)),
  poisson: (rows) => meanLoss(rows, meanOf(rows), (y, mean) => (y > 0 ? y * Math.log(y / mean) : 0)),
};

export function lossOf(rows, criterion) {
  return weightOf(rows) * IMPURITY[criterion](rows);
}

/** Every way to divide `rows` by one column, as tests that say whether a row goes left. */
function* questions(rows, column) {
  const cells = [...new Set(rows.map(({ x }) => x[column]))];
  if (cells.some((cell) => typeof cell === "string")) {
    for (let subset = 1; subset < 2 ** (cells.length - 1); subset++) {
      yield ({ x }) => (subset >> cells.indexOf(x[column])) & 1;
    }
    return;
  }
  for (const threshold of cells.filter((cell) => cell !== null)) {
    for (const missingGoesLeft of cells.includes(null) ? [false, true] : [false]) {
      yield ({ x }) => (x[column] === null ? missingGoesLeft : x[column] <= threshold);
    }
  }
}

/** The legal split of `rows` that removes the most loss, or undefined if there is none. */
export function bestSplit(rows, { criterion, minSamplesLeaf = 1, minLeafWeight = 0 }) {
  const before = lossOf(rows, criterion);
  const isLegal = (side) =>
    side.length >= minSamplesLeaf &&
    weightOf(side) >= minLeafWeight &&
    (criterion !== "poisson" || meanOf(side) > 0);
  let best: { gain: number; left: unknown[]; right: unknown[] } | undefined;
  for (const column of rows[0].x.keys()) {
    for (const goesLeft of questions(rows, column)) {
      const left = rows.filter(goesLeft);
      const right = rows.filter((row) => !goesLeft(row));
      if (!isLegal(left) || !isLegal(right)) continue;
      const gain = before - lossOf(left, criterion) - lossOf(right, criterion);
      if (!best || gain > best.gain) best = { gain, left, right };
    }
  }
  return best;
}

/** The leaves, as lists of rows, of a tree that always makes the best split that is open to it. */
export function growBestFirst(rows, leafCount, options) {
  const leaves = [rows];
  while (leaves.length < leafCount) {
    const splits = leaves.map((leaf) => bestSplit(leaf, options));
    const gains = splits.map((split) => split?.gain ?? -1);
    const chosen = gains.indexOf(Math.max(...gains));
    leaves.splice(chosen, 1, splits[chosen].left, splits[chosen].right);
  }
  return leaves;
}

/** For each node of a fitted tree, the rows that reach it, found from its public arrays alone. */
export function rowsByNode(tree, rows) {
  const reaching = [rows];
  for (let node = 0; node < tree.nodeCount; node++) {
    if (tree.childrenLeft[node] < 0) continue;
    const categories = tree.categoriesLeft(node);
    const goesLeft = ({ x }) => {
      const cell = x[tree.feature[node]];
      if (cell === null) return tree.missingGoToLeft[node] === 1;
      return categories ? categories.includes(cell) : cell <= tree.threshold[node];
    };
    reaching[tree.childrenLeft[node]] = reaching[node].filter(goesLeft);
    reaching[tree.childrenRight[node]] = reaching[node].filter((row) => !goesLeft(row));
  }
  return reaching;
}
