// Says in the user's names and categories which rows a split sends each way.

import type { Field } from "../../data/schema.js";
import { timeScaleOf } from "../../data/times.js";
import { isInSet, spanStarts, type TreeNodes } from "../../engine/nodes.js";
import { Route } from "../../generated/kernels.js";

/** The name of the pool of rare and unseen categories. */
export const OTHER = "(other)";

const SHOWN_CATEGORIES = 12;
const DEFAULT_DIGITS = 10;
/** How far float64 may leave a midpoint from the decimal that it stands for, as a share of it. */
const MIDPOINT_NOISE = 1e-15;

export class Conditions {
  readonly #nodes: TreeNodes;
  readonly #fields: readonly Field[];
  readonly #starts: Int32Array;
  readonly #digits: number;

  /** Thresholds are shown to `digits` significant digits, and those of dates and durations as times. */
  constructor(nodes: TreeNodes, fields: readonly Field[], digits = DEFAULT_DIGITS) {
    this.#nodes = nodes;
    this.#fields = fields;
    this.#starts = spanStarts(nodes);
    this.#digits = digits;
  }

  /** The conditions of split `node`'s left and right child. */
  of(node: number): [left: string, right: string] {
    const { feature, missing } = this.#nodes;
    const field = this.#fields[feature[node]];
    const missingSide = missing[node] & Route.Left ? 0 : 1;
    const sides = field.type === "text" ? this.#ofSet(node, field) : this.#ofThreshold(node, field);
    return [0, 1].map((side) => {
      if (sides[side] === null) return `${field.name} is missing`;
      if (sides[1 - side] === null) return `${field.name} is present`;
      const takesMissing = missing[node] & Route.Learned && side === missingSide;
      return `${field.name} ${sides[side]}${takesMissing ? " or is missing" : ""}`;
    }) as [string, string];
  }

  /** The categories that text split `node` sends to the left (0) or right (1), the pool included. */
  categories(node: number, side: number): string[] {
    const { categories, pooled } = this.#fields[this.#nodes.feature[node]];
    return (pooled ? [...categories, OTHER] : categories).filter(
      (_, index) => Number(isInSet(this.#nodes, this.#starts[node], index)) === side,
    );
  }

  /** `null` stands for a side that takes missing values alone. */
  #ofThreshold(node: number, field: Field): (string | null)[] {
    const threshold = this.#nodes.threshold[node];
    if (!Number.isFinite(threshold)) return threshold > 0 ? ["", null] : [null, ""];
    if (field.type === "boolean") return ["is false", "is true"];
    const time = timeScaleOf(field)?.write(threshold);
    if (time) return [`<= ${time}`, `> ${time}`];
    const keepsAllDigits = Math.abs(threshold) >= 10 ** (this.#digits - 1);
    const number = keepsAllDigits ? threshold : Number(threshold.toPrecision(this.#digits));
    return (this.#isShownAbove(threshold, number) ? ["<", ">="] : ["<=", ">"]).map(
      (sign) => `${sign} ${number}`,
    );
  }

  /**
   * A threshold that was rounded up, such as 0.99999997 to 1, sends the number shown to the right. That matters where
   * rows may hold that number: where it is a round one, or where another library tested "less than" a value that it saw.
   */
  #isShownAbove(threshold: number, shown: number): boolean {
    if (this.#nodes.rows[0] === 0) return shown > threshold;
    const isRound = Number(shown.toPrecision(Math.max(this.#digits - 2, 1))) === shown;
    return isRound && shown - threshold > MIDPOINT_NOISE * Math.abs(shown);
  }

  /** Lists the lighter child's categories, since the heavier one also takes all that the node did not see. */
  #ofSet(node: number, { pooled }: Field): (string | null)[] {
    const { left, weight } = this.#nodes;
    const sides = [this.categories(node, 0), this.categories(node, 1)];
    const [leftWeight, rightWeight] = weight.subarray(left[node], left[node] + 2);
    const listed = sides[0].length === 0 || (sides[1].length > 0 && leftWeight <= rightWeight) ? 0 : 1;
    const names = sides[listed];
    const rest = sides[1 - listed];
    let texts: (string | null)[] = [`in ${listOf(names)}`, `not in ${listOf(names)}`];
    if (names.length === 0) texts = [null, ""];
    else if (names.length === 1) texts = [`is ${names[0]}`, `is not ${names[0]}`];
    if (names.length > 0 && rest.length === 1 && !pooled) texts[1] = `is ${rest[0]}`;
    return listed === 0 ? texts : texts.reverse();
  }
}

function listOf(names: readonly string[]): string {
  const shown = names
    .slice(0, SHOWN_CATEGORIES)
    .map((name) => (/[,{}]/.test(name) ? JSON.stringify(name) : name));
  return `{${shown.join(", ")}${names.length > shown.length ? ` and ${names.length - shown.length} more` : ""}}`;
}
