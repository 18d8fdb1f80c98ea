import { CoppiceError } from "../../../bindings/base/errors.js";
import { check, type OptionRules, resolveOptions } from "../../../bindings/base/options.js";
import {
  aFunction,
  anyOf,
  isPlainObject,
  oneOf,
  orNull,
  rule,
  wholeNumber,
} from "../../../bindings/base/rules.js";
import { counted } from "../../../bindings/base/text.js";
import type { Cell } from "../../../bindings/data/column.js";
import { isList } from "../../../bindings/data/list.js";
import type { TableInput } from "../../../bindings/data/table.js";
import { type Member, requireFull } from "../../../bindings/engine/ensemble.js";
import type { Estimator } from "../../../bindings/models/base/estimator.js";
import { AdaBoostClassifier } from "../../../bindings/models/ensembles/adaboost.js";
import { TreeModel, treeStateOf } from "../../../bindings/models/trees/tree-model.js";
import { findLeaves } from "../../../bindings/predictor/predict.js";
import type { TreeModelState } from "../../../bindings/predictor/trees.js";
import { MARGIN, render } from "../draw/figure.js";
import { lineKey } from "../draw/legend.js";
import { formatNumber } from "../draw/numbers.js";
import { shifted } from "../draw/svg.js";
import { sentences } from "../draw/text.js";
import { notDrawable } from "../input.js";
import { nameClasses } from "../names.js";
import { CLASS_NAMES, type ClassNameOptions, PLOT_RULES, type PlotOptions } from "../options.js";
import { card } from "./card.js";
import { nodeFacts } from "./facts.js";
import { layOut } from "./layout.js";
import { layOutList } from "./list.js";
import { outcomesOf } from "./outcomes.js";
import { type Branch, isFolded, outline } from "./outline.js";

export interface PlotTreeOptions extends PlotOptions, ClassNameOptions {
  /** Which tree of an ensemble to draw, counted from 0. Default 0. */
  tree?: number;
  /** The number of the node to start from, such as a folded one. Default 0: the whole tree. */
  root?: number;
  /**
   * How many levels of questions to draw; deeper branches are folded. `null` draws all. Default `"auto"`: as many
   * as end in at most 16 boxes.
   */
  maxDepth?: number | "auto" | null;
  /** One row, as a record, a list of cells or a table. Its path is marked, and drawn to its end. Default `null`. */
  highlight?: TableInput | ArrayLike<Cell> | object | null;
  /** The way in which the tree grows. `"right"` is narrower, and an indented `"list"` suits a phone. Default `"down"`. */
  direction?: "down" | "right" | "list";
  /** The significant digits of a threshold. Default 6. */
  digits?: number;
  /** Writes the number that a regression tree predicts, such as a date or a price. Default `null`. */
  formatValue?: ((value: number) => string) | null;
}

const RULES: OptionRules<PlotTreeOptions> = {
  ...PLOT_RULES,
  classNames: CLASS_NAMES,
  tree: [wholeNumber(0), 0],
  root: [wholeNumber(0), 0],
  maxDepth: [anyOf(wholeNumber(0), oneOf("auto", null)), "auto"],
  highlight: [orNull(rule<object>("a row of X", (value) => typeof value === "object")), null],
  direction: [oneOf("down", "right", "list"), "down"],
  digits: [wholeNumber(1, 17), 6],
  formatValue: [orNull(aFunction()), null],
};

/** Leaves room for the titles above a small tree. */
const MIN_WIDTH = { down: 360, right: 360, list: 300 };

/**
 * A tree, or one tree of an ensemble, with each node's question, prediction, rows and impurity.
 *
 * @returns A standalone SVG.
 * @example plotTree(tree, { classNames: ["Died", "Survived"], highlight: X.take([0]) });
 */
export function plotTree(model: Estimator, options?: PlotTreeOptions): string {
  const settings = resolveOptions("plotTree", RULES, options);
  const { state, member, position, treeCount, criterion, voteWeight } = chooseTree(model, settings.tree);
  const { nodes } = member;
  check("plotTree", "root", wholeNumber(0, nodes.left.length - 1), settings.root);
  const leaf = settings.highlight && leavesOf(state, settings.highlight)[position];
  const { branches, depth } = outline(nodes, settings.root, settings.maxDepth, leaf);
  const classNames = nameClasses("plotTree", state.classes, settings.classNames);
  const outcomes = outcomesOf(state.ensemble, member, classNames, branches, settings.formatValue);
  const factsOf = nodeFacts(state, nodes, outcomes, criterion, settings.digits);

  const { direction } = settings;
  const growsDown = direction === "down";
  const cards = new Map(branches.map((branch) => [branch, card(branch, factsOf(branch), growsDown)]));
  const [root] = branches;
  const shareOf = ({ node }: Branch): number => nodes.rows[node] / nodes.rows[root.node] || 0;
  const body =
    direction === "list" ? layOutList(cards, root, shareOf) : layOut(cards, root, growsDown, shareOf);
  const width = Math.max(Math.ceil(body.width) + 2 * MARGIN, MIN_WIDTH[direction]);

  const size = `${counted(root.leafCount, "leaf", "leaves")}, depth ${depth}`;
  const { question, outcome } = factsOf(root);
  const gist = question
    ? `It first asks whether ${question.join(" ")}.`
    : `${outcome?.name ?? ""} ${outcome?.figure ?? ""}`;
  const subtitle = sentences(
    treeCount > 1 && `One of ${counted(treeCount, "tree")}.`,
    voteWeight !== undefined &&
      `Its vote weighs ${formatNumber(voteWeight)}, and its shares are of reweighted rows.`,
    root.node > 0 ? `The branch from node ${root.node}: ${size}.` : `${size}.`,
    branches.some(isFolded) && "Dashed boxes fold the branches below them.",
  );
  return render(
    { ...settings, width },
    {
      title: treeCount > 1 ? `Tree ${settings.tree} of the ensemble` : "Decision tree",
      subtitle,
      description: `A decision tree with ${size}. ${gist}`,
      keys: [
        ...outcomes.keys,
        root.isOnPath && lineKey("The row’s path", { stroke: "ink", "stroke-width": 3 }),
      ],
      body: { height: body.height + 2, marks: shifted((width - body.width) / 2 - MARGIN, 0, body.marks) },
    },
  );
}

interface ChosenTree {
  readonly state: TreeModelState;
  readonly member: Member;
  /** Of `member` in the state's ensemble. */
  readonly position: number;
  readonly treeCount: number;
  /** Boosted and imported trees have none. */
  readonly criterion?: string;
  /** The weight of an AdaBoost tree's vote. */
  readonly voteWeight?: number;
}

function chooseTree(model: Estimator, position: number): ChosenTree {
  const state = treeStateOf(model);
  if (!state) throw notDrawable("plotTree", "a tree, a forest or another model made of trees", model);
  const { members } = model instanceof TreeModel ? requireFull(state.ensemble, "plotTree") : state.ensemble;
  const treeCount = members.length;
  check("plotTree", "tree", wholeNumber(0, treeCount - 1), position);
  // AdaBoost's ensemble holds only votes. Its `estimators` still have their class shares.
  if (model instanceof AdaBoostClassifier)
    return {
      ...chooseTree(model.estimators[position], 0),
      treeCount,
      voteWeight: model.estimatorWeights[position],
    };
  const { criterion } = model.options as { criterion?: string };
  return { state, member: members[position], position, treeCount, criterion };
}

/** The leaf at which one row ends in each tree. */
function leavesOf({ schema, ensemble }: TreeModelState, row: object): Float64Array {
  const cells = isList(row) ? Array.from(row) : isPlainObject(row) ? Object.values(row) : undefined;
  const isOneRow = cells?.every((cell) => typeof cell !== "object" || cell === null || cell instanceof Date);
  const features = schema.read(isOneRow ? [row] : row);
  if (features.rowCount === 1) return findLeaves(ensemble, features);
  throw new CoppiceError(
    "SHAPE_MISMATCH",
    `plotTree: highlight must be one row, but has ${counted(features.rowCount, "row")}. Pass, say, X.take([0]).`,
  );
}
