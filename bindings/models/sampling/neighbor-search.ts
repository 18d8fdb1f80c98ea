import { allRows, concatenate } from "../../base/arrays.js";
import { CoppiceError } from "../../base/errors.js";
import type { Random } from "../../base/random.js";
import { counted, show } from "../../base/text.js";
import { takeValues } from "../../data/column.js";
import type { Label } from "../../data/labels.js";
import { takeRows } from "../../data/list.js";
import { kernelArray } from "../../runtime/kernel-array.js";
import type { Axis } from "./axes.js";
import { findNeighbors, type Neighborhoods } from "./neighbors.js";

/** A class that is to gain rows. */
export interface Growth<L extends Label = Label> {
  readonly label: L;
  readonly rows: Int32Array;
  readonly added: number;
}

/** Finds the neighbours of the growing classes' rows. `option` is the name that errors give to `k`. */
export class NeighborSearch {
  constructor(
    private readonly owner: string,
    private readonly axes: readonly Axis[],
    private readonly labels: Int32Array,
    readonly growths: readonly Growth[],
    readonly random: Random,
  ) {}

  /** For each growing class, its rows' neighbours within the class. */
  withinClasses(option: string, k: number): Neighborhoods[] {
    const { label, rows } = this.growths.reduce((a, b) => (b.rows.length < a.rows.length ? b : a));
    this.#checkEnough(option, k, `class ${show(label)}`, rows.length);
    return this.growths.map(({ rows }) => {
      const own = this.axes.map((each) => ({ ...each, values: takeValues(each.values, rows) }));
      return { rows, k, neighbors: takeRows(rows, findNeighbors(own, allRows(rows.length), k, this.random)) };
    });
  }

  /** For each growing class, its rows' neighbours among all rows. One search serves all the classes. */
  acrossClasses(option: string, k: number): Neighborhoods[] {
    const { labels, growths } = this;
    this.#checkEnough(option, k, "X", labels.length);
    const found = findNeighbors(this.axes, concatenate(growths.map(({ rows }) => rows)), k, this.random);
    let end = 0;
    return growths.map(({ rows }) => {
      const start = end;
      end += rows.length * k;
      return { rows, k, neighbors: found.subarray(start, end) };
    });
  }

  /** For each row, how many of its neighbours are of another class. */
  countOtherClasses({ rows, k, neighbors }: Neighborhoods): Int32Array {
    return kernelArray(Int32Array, rows.length, (counts, space, kernels) =>
      kernels.countOtherClasses(
        space.put(this.labels),
        space.put(rows),
        rows.length,
        space.put(neighbors),
        k,
        counts,
      ),
    );
  }

  #checkEnough(option: string, k: number, what: string, rowCount: number): void {
    if (rowCount > k) return;
    const advice =
      rowCount > 1
        ? `Set ${option} to ${rowCount - 1} or less.`
        : "A new row needs two to lie between: drop the class, or leave it out of samplingStrategy.";
    throw new CoppiceError(
      "TOO_FEW_ROWS",
      `${this.owner}: ${what} has ${counted(rowCount, "row")}, too few for ${option}: ${k}. ${advice}`,
    );
  }
}
