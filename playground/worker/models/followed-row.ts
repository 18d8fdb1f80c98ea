import { formatShare } from "../../../addons/plot/draw/numbers.js";
import { counted, grouped } from "../../../bindings/base/text.js";
import { columnsOf } from "../../../bindings/data/table.js";
import { DecisionTreeClassifier } from "../../../bindings/index.js";
import { cellText } from "../data/columns.js";
import type { Study } from "../data/study.js";
import { writePrediction } from "../data/target.js";
import type { Tile } from "./outcome.js";
import type { Tree } from "./tree-picture.js";

export interface FollowedRow {
  readonly heading: string;
  readonly tiles: readonly Tile[];
  /** The columns that the row is asked about come first. */
  readonly cells: readonly {
    readonly name: string;
    readonly text: string | null;
    readonly isAsked: boolean;
  }[];
  readonly moreCount: number;
}

const SHOWN_CELLS = 24;

/** `number` counts the file's rows from 1. */
export function followRow(tree: Tree, { table, target, train, test }: Study, number: number): FollowedRow {
  if (number > table.rowCount)
    throw new Error(`The table has only ${counted(table.rowCount, "row")} to follow.`);
  const position = number - 1;
  const row = table.take([position]).select(train.X.names);
  const [prediction] = tree.predict(row);
  const share = tree instanceof DecisionTreeClassifier && Math.max(...tree.predictProba(row).row(0));
  const role = test.rows.includes(position)
    ? "was held out"
    : train.rows.includes(position)
      ? "is one that the tree learned from"
      : "has no target, and was left out";
  const asked = new Set(tree.decisionPath(row)[0].nodes.map((node) => tree.tree.feature[node]));
  const cells = columnsOf(row)
    .map((column, j) => ({ name: column.name, text: cellText(column, 0), isAsked: asked.has(j) }))
    .sort((a, b) => Number(b.isAsked) - Number(a.isAsked));
  return {
    heading: `Row ${grouped(number)} ${role}`,
    tiles: [
      {
        name: `Predicted ${target.column.name}`,
        value: writePrediction(target, prediction),
        detail: share ? `${formatShare(share)} of its leaf` : undefined,
      },
      { name: `Actual ${target.column.name}`, value: cellText(target.column, position) ?? "missing" },
    ],
    cells: cells.slice(0, SHOWN_CELLS),
    moreCount: Math.max(cells.length - SHOWN_CELLS, 0),
  };
}
