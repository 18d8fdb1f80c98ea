// A file's trees as the tree builder reads them. Each split becomes a test of the input column itself, whatever steps
// lie between: `x <= threshold` in float64, or a set of categories. A chain of tests for equality is one set.

import { checkLimit, LIMITS } from "../../../bindings/data/limits.js";
import {
  beforeRounding,
  belowInFloat32,
  justBelow,
  largestWhere,
} from "../../../bindings/models/imported/thresholds.js";
import type { LeafWriter, SourceTree, Split } from "../../../bindings/models/imported/tree-builder.js";
import type { Domain } from "./domain.js";
import { type Feed, feedValue } from "./feed.js";
import type { Mode, TreeTable } from "./tree-table.js";

const COMPARISONS: Partial<Record<Mode, (value: number, bound: number) => boolean>> = {
  BRANCH_LEQ: (value, bound) => value <= bound,
  BRANCH_LT: (value, bound) => value < bound,
  BRANCH_GTE: (value, bound) => value >= bound,
  BRANCH_GT: (value, bound) => value > bound,
  BRANCH_NEQ: (value, bound) => value !== bound,
};

/** One of the file's splits, or a chain of them. */
interface Test {
  readonly feed: Feed;
  /** The rows of the children of a value that passes, and of one that does not. */
  readonly children: readonly [number, number];
  readonly routesMissing: boolean;
  passes(value: number): boolean;
}

export class SplitConverter {
  /** By feed, its column's categories grouped by the value that it gives them. A split tests each group once. */
  readonly #groups = new Map<Feed, Map<number, number[]>>();
  #groupedCount = 0;

  /** `domains` has the columns of categories, by position. */
  constructor(private readonly domains: ReadonlyMap<number, Domain>) {}

  /** Tree number `tree` of the table. Its ids are the table's rows. */
  sourceTree(table: TreeTable, tree: number, leaves: LeafWriter): SourceTree {
    const { roots, modes } = table;
    const root = roots[tree];
    const split: SourceTree["split"] = (row, visit) => {
      if (modes[row] === "LEAF") return undefined;
      const test = modes[row] === "BRANCH_EQ" ? readChain(table, row, visit) : readTest(table, row);
      const domain = this.domains.get(test.feed.column);
      if (domain) return this.#setSplit(test, domain);
      return test.feed.convert ? searchedSplit(test) : plainSplit(test, modes[row], table.values[row]);
    };
    return { root, size: (roots[tree + 1] ?? modes.length) - root, leaves, split };
  }

  #setSplit(test: Test, domain: Domain): Split {
    const { feed, children, routesMissing } = test;
    const groups = this.#groupsOf(feed, domain);
    // Listed only once the builder has found room for the set.
    function* passing(): Iterable<number> {
      for (const [value, categories] of groups) if (test.passes(value)) yield* categories;
    }
    const missingGoesLeft = test.passes(feedValue(feed, domain.missing) as number);
    return { column: feed.column, children, test: passing(), missingGoesLeft, routesMissing };
  }

  #groupsOf(feed: Feed, { cells }: Domain): Map<number, number[]> {
    const known = this.#groups.get(feed);
    if (known) return known;
    this.#groupedCount += cells.length;
    checkLimit(
      "pairs of a category and a one-hot column",
      this.#groupedCount,
      LIMITS.cells,
      "Merge the rare categories.",
    );
    const groups = new Map<number, number[]>();
    cells.forEach((cell, index) => {
      const value = feedValue(feed, cell) as number;
      if (!groups.has(value)) groups.set(value, []);
      groups.get(value)?.push(index);
    });
    this.#groups.set(feed, groups);
    return groups;
  }
}

function readTest(table: TreeTable, row: number): Test {
  const [holds, bound] = [COMPARISONS[table.modes[row]], table.values[row]];
  const routesMissing = table.missingIsTrue[row] !== 0;
  return {
    feed: table.feedAt(row),
    children: [table.trueRows[row], table.falseRows[row]],
    routesMissing,
    passes: (value) => holds?.(value, bound) || (routesMissing && Number.isNaN(value)),
  };
}

function readChain(table: TreeTable, first: number, visit: (row: number) => void): Test {
  const { modes, features, values, missingIsTrue, trueRows, falseRows } = table;
  const codes = new Set<number>();
  let row = first;
  do {
    if (codes.size > 0) visit(row);
    codes.add(values[row]);
    if (missingIsTrue[row] !== 0) codes.add(Number.NaN);
    row = falseRows[row];
  } while (
    modes[row] === "BRANCH_EQ" &&
    features[row] === features[first] &&
    trueRows[row] === trueRows[first]
  );
  return {
    feed: table.feedAt(first),
    children: [trueRows[first], row],
    routesMissing: codes.has(Number.NaN),
    passes: (value) => codes.has(value),
  };
}

/** For a column that is at most rounded to float32. */
function plainSplit({ feed, children: [yes, no], routesMissing }: Test, mode: Mode, bound: number): Split {
  const trueIsLeft = mode === "BRANCH_LEQ" || mode === "BRANCH_LT";
  const tieIsLeft = mode === "BRANCH_LEQ" || mode === "BRANCH_GT";
  const inFloat32 = tieIsLeft ? beforeRounding : belowInFloat32;
  return {
    column: feed.column,
    children: trueIsLeft ? [yes, no] : [no, yes],
    test: feed.isRounded ? inFloat32(bound) : tieIsLeft ? bound : justBelow(bound),
    missingGoesLeft: routesMissing === trueIsLeft,
    routesMissing,
  };
}

/** Inverting the steps would not undo their rounding, so the threshold is found by trying them on floats. */
function searchedSplit(test: Test): Split {
  const { feed, children, routesMissing } = test;
  const passes = (cell: number): boolean => test.passes(feedValue(feed, cell) as number);
  const trueIsLeft = passes(-Number.MAX_VALUE);
  const goesLeft = (cell: number): boolean => passes(cell) === trueIsLeft;
  return {
    column: feed.column,
    children: trueIsLeft ? children : [children[1], children[0]],
    // A negative threshold is just below the lowest number that goes right.
    test: goesLeft(0) ? largestWhere(goesLeft) : justBelow(-largestWhere((size) => !goesLeft(-size))),
    missingGoesLeft: goesLeft(Number.NaN),
    routesMissing: routesMissing || !Number.isNaN(feedValue(feed, Number.NaN)),
  };
}
