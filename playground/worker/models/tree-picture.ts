// Draws as much of a tree as fits the page, from the branch that the user has opened.

import { type PlotTreeOptions, plotTree } from "../../../addons/plot/index.js";
import { LEAF } from "../../../bindings/engine/nodes.js";
import type { DecisionTreeClassifier, DecisionTreeRegressor, Table } from "../../../bindings/index.js";
import { stateOf } from "../../../bindings/models/base/model.js";
import { Conditions } from "../../../bindings/models/trees/conditions.js";
import type { TreeModelState } from "../../../bindings/predictor/trees.js";
import type { Frame } from "../../shared/requests.js";
import type { Target } from "../data/target.js";

export type Tree = DecisionTreeClassifier | DecisionTreeRegressor;

export interface TreePicture {
  readonly figures: readonly string[];
  /** Set where even the narrowest picture must be scrolled. */
  readonly isTooWide: boolean;
  /** The conditions that lead to the branch on show. */
  readonly trail: readonly string[];
  /** For each box that is drawn, by its node: the answers that lead to it, and the last one's condition. */
  readonly boxes: ReadonlyMap<number, { readonly branch: readonly boolean[]; readonly condition: string }>;
}

type Shape = readonly [PlotTreeOptions["direction"], PlotTreeOptions["maxDepth"]];

/** From the best to the narrowest. */
const SHAPES: readonly Shape[] = [
  ["down", "auto"],
  ["right", "auto"],
  ["down", 3],
  ["right", 3],
  ["list", "auto"],
  ["list", 3],
  ["list", 2],
];
/** Beside a long path, more of the tree is folded, so that the path stays in sight. */
const PATH_SHAPES: readonly Shape[] = [
  ["down", "auto"],
  ["down", 3],
  ["down", 2],
  ["down", 1],
  ["list", 1],
];
const DIGITS = 6;
/** A picture may be shown this much smaller, and still be read. */
const LEAST_SCALE = 0.88;

export function drawTree(
  tree: Tree,
  { column, scale }: Target,
  { branch, highlight }: { branch: readonly boolean[]; highlight: Table | null },
  { width, theme }: Frame,
): TreePicture {
  const { schema, ensemble } = stateOf<TreeModelState>(tree);
  const [{ nodes }] = ensemble.members;
  const conditions = new Conditions(nodes, schema.fields, DIGITS);
  const follow = (node: number, isYes: boolean): [child: number, condition: string] => [
    nodes.left[node] + Number(!isYes),
    conditions.of(node)[Number(!isYes)].replace(" <= ", " ≤ "),
  ];
  let root = 0;
  const trail: string[] = [];
  for (const isYes of branch) {
    if (nodes.left[root] === LEAF) break;
    const [child, condition] = follow(root, isYes);
    if (nodes.left[child] === LEAF) break;
    root = child;
    trail.push(condition);
  }

  const options = {
    title: `A tree for ${column.name}`,
    theme,
    root,
    highlight,
    digits: DIGITS,
    formatValue: scale.write,
  };
  let [svg, isTooWide] = ["", true];
  for (const [direction, maxDepth] of highlight ? PATH_SHAPES : SHAPES) {
    svg = plotTree(tree, { ...options, direction, maxDepth });
    isTooWide = LEAST_SCALE * Number(/ width="(\d+)"/.exec(svg)?.[1]) > width;
    if (!isTooWide) break;
  }

  const drawn = new Set(Array.from(svg.matchAll(/<g data-node="(\d+)"/g), ([, node]) => Number(node)));
  const boxes = new Map([[root, { branch: branch.slice(0, trail.length), condition: "" }]]);
  for (const [node, above] of boxes) {
    if (!drawn.has(nodes.left[node])) continue;
    for (const isYes of [true, false]) {
      const [child, condition] = follow(node, isYes);
      boxes.set(child, { branch: [...above.branch, isYes], condition });
    }
  }
  return { figures: [svg], isTooWide, trail, boxes };
}
