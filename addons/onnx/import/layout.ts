// A file's trees as the tree builder reads them: every test as `x <= threshold` in float64 or as a set, and every
// chain of tests for equality as one set.

import { beforeRounding, belowInFloat32, justBelow } from "../../../bindings/models/imported/thresholds.js";
import type { LeafWriter, SourceTree, Split } from "../../../bindings/models/imported/tree-builder.js";
import type { ImportedColumns } from "./columns.js";
import type { Encoding } from "./feed.js";
import type { TreeTable } from "./tree-table.js";

/** Tree number `tree` of the table. Its ids are the table's rows. */
export function sourceTree(
  table: TreeTable,
  tree: number,
  { encodings }: ImportedColumns,
  leaves: LeafWriter,
): SourceTree {
  const { roots, modes, feeds, features } = table;
  const root = roots[tree];
  return {
    root,
    size: (roots[tree + 1] ?? modes.length) - root,
    leaves,
    split(row, visit) {
      if (modes[row] === "LEAF") return undefined;
      if (!table.matches(row)) return readComparison(table, row);
      return readEquality(table, row, encodings[feeds[features[row]].column] as Encoding, visit);
    },
  };
}

function readComparison(table: TreeTable, row: number): Split {
  const { modes, features, feeds, values, missingIsTrue, trueRows, falseRows } = table;
  const [mode, value] = [modes[row], values[row]];
  const { column, isRounded } = feeds[features[row]];
  const [yes, no, routesMissing] = [trueRows[row], falseRows[row], missingIsTrue[row] !== 0];
  const trueIsLeft = mode === "BRANCH_LEQ" || mode === "BRANCH_LT";
  const tieIsLeft = mode === "BRANCH_LEQ" || mode === "BRANCH_GT";
  const inFloat32 = tieIsLeft ? beforeRounding : belowInFloat32;
  return {
    column,
    children: trueIsLeft ? [yes, no] : [no, yes],
    test: isRounded ? inFloat32(value) : tieIsLeft ? value : justBelow(value),
    missingGoesLeft: routesMissing === trueIsLeft,
    routesMissing,
  };
}

function readEquality(
  { modes, features, feeds, values, missingIsTrue, trueRows, falseRows }: TreeTable,
  first: number,
  encoding: Encoding,
  visit: (row: number) => void,
): Split {
  const { column } = feeds[features[first]];
  if (modes[first] === "BRANCH_NEQ") {
    // NaN differs from everything.
    return {
      column,
      children: [falseRows[first], trueRows[first]],
      test: indicesOf([values[first]], encoding),
      missingGoesLeft: false,
      routesMissing: missingIsTrue[first] !== 0,
    };
  }
  const codes: number[] = [];
  let missingGoesLeft = false;
  let row = first;
  do {
    if (codes.length > 0) visit(row);
    codes.push(values[row]);
    missingGoesLeft ||= missingIsTrue[row] !== 0;
    row = falseRows[row];
  } while (
    modes[row] === "BRANCH_EQ" &&
    features[row] === features[first] &&
    trueRows[row] === trueRows[first]
  );
  return {
    column,
    children: [trueRows[first], row],
    test: indicesOf(codes, encoding),
    missingGoesLeft,
    routesMissing: missingGoesLeft,
  };
}

function indicesOf(codes: readonly number[], { categories, indices, otherCode }: Encoding): number[] {
  return codes.flatMap((code) => (code === otherCode ? categories.length : (indices.get(code) ?? [])));
}
