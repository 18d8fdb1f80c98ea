// Interventional TreeSHAP: a feature that is left out takes its value from a background row.
//
// The explained row and the background row walk together until a feature parts them. That feature is then taken
// from each in turn. A leaf reached with a features from the row and b from the background has the weight
// a!·b! / (a + b)!, of which each of the a gains a part in a, and each of the b loses a part in b.

import { View } from "../memory/view";
import { PackedNode } from "../predict/packed";
import { Explainer } from "./explainer";

const FREE = 0;
const FROM_ROW = 1;
const FROM_BACKGROUND = 2;

/** Adds tree number `tree`'s SHAP values for each row, averaged over the background rows, to `values`. */
export function addShapByBackground(
  explainer: Explainer,
  tree: i32,
  background: View<f64>,
  backgroundCount: i32,
  cells: View<f64>,
  rowCount: i32,
  values: View<f64>,
): void {
  const width = explainer.ensemble.featureCount;
  explainer.choose(tree);
  explainer.scale /= <f64>backgroundCount;
  for (let row = 0; row < rowCount; row++) {
    for (let other = 0; other < backgroundCount; other++) {
      explainPair(
        explainer,
        cells.addressOf(row * width),
        background.addressOf(other * width),
        values.from(row * width),
      );
    }
  }
}

function explainPair(explainer: Explainer, row: usize, other: usize, values: View<f64>): void {
  const marks = explainer.marks;
  enter(explainer, 0, explainer.root, 0, 1.0, row, other);
  for (let level = 0; ;) {
    const frame = explainer.frame(level);
    const node = frame.node;
    if (node.isSplit && frame.visited < 2) {
      const fromRow = frame.visited++ == 0;
      const taken = frame.taken + i32(fromRow);
      const share = (frame.share * <f64>(fromRow ? taken : level + 1 - taken)) / <f64>(level + 1);
      marks[node.feature] = fromRow ? FROM_ROW : FROM_BACKGROUND;
      enter(explainer, ++level, node.next(node.cellIn(fromRow ? row : other)), taken, share, row, other);
      continue;
    }
    if (node.isSplit) marks[node.feature] = FREE;
    if (level == 0) return;
    const parent = explainer.frame(--level);
    values[parent.node.feature] += parent.visited == 1 ? frame.gains : -frame.losses;
    parent.gains += frame.gains;
    parent.losses += frame.losses;
  }
}

/** Walks from `node` to where the rows part or to a leaf, and makes that the frame at `level`. */
function enter(
  explainer: Explainer,
  level: i32,
  node: PackedNode,
  taken: i32,
  share: f64,
  row: usize,
  other: usize,
): void {
  while (node.isSplit) {
    const mark = explainer.marks[node.feature];
    const rowChild = node.next(node.cellIn(row));
    const otherChild = node.next(node.cellIn(other));
    if (mark == FREE && rowChild != otherChild) break;
    node = mark == FROM_BACKGROUND ? otherChild : rowChild;
  }
  const frame = explainer.frame(level);
  const value = node.isSplit ? 0.0 : share * explainer.valueOf(node);
  frame.node = node;
  frame.visited = 0;
  frame.taken = taken;
  frame.share = share;
  frame.gains = value / <f64>max(taken, 1);
  frame.losses = value / <f64>max(level - taken, 1);
}
