// How an input column reaches the trees. The steps of a pipeline are not run at prediction: each becomes part of a
// function of one cell, and splits.ts asks that function which cells pass a split.

import { unsupportedFile } from "../format.js";

/** A number or a text. A missing value is `NaN`, and any value that no encoder knows is `UNSEEN`. */
export type Cell = number | string;

export const UNSEEN = Number.POSITIVE_INFINITY;

/** Gives nothing for a cell on which the pipeline would fail. */
export type Conversion = (cell: Cell) => Cell | undefined;

/** Far more than any pipeline has. The search for a threshold runs them all once for each bit of a float64. */
const MAX_STEPS = 64;

export interface Feed {
  readonly column: number;
  /**
   * What the steps have made of the column. `"own"` is its own values, perhaps filled in or cast, and `"scaled"` a
   * function of them that only rises or only falls. `"encoded"` depends only on which of `keys` the cell is, and
   * `"one-hot"` is such a value that is 0 or 1.
   */
  readonly form: "own" | "scaled" | "encoded" | "one-hot";
  /** Whether it passes through float32 before `convert`. */
  readonly isRounded: boolean;
  readonly convert?: Conversion;
  readonly stepCount: number;
  /** The cells that its encoders tell apart. */
  readonly keys: readonly Cell[];
  /** The cell that an imputer takes as missing, if that is not `NaN`. */
  readonly marker?: Cell;
}

export function inputFeed(column: number, isRounded: boolean): Feed {
  return { column, form: "own", isRounded, stepCount: 0, keys: [] };
}

/** What the trees get for `cell`. */
export function feedValue({ isRounded, convert }: Feed, cell: Cell): Cell | undefined {
  const given = isRounded ? Math.fround(cell as number) : cell;
  return convert ? convert(given) : given;
}

export function isEncoded({ form }: Feed): boolean {
  return form === "encoded" || form === "one-hot";
}

/** `feed`, followed by one more step. */
export function withStep(feed: Feed, step: Conversion, changes: Partial<Feed> = {}): Feed {
  const { convert: earlier, stepCount } = feed;
  const convert: Conversion = (cell) => {
    const value = earlier ? earlier(cell) : cell;
    return value === undefined ? value : step(value);
  };
  const next = { ...feed, convert, stepCount: stepCount + 1, ...changes };
  if (next.stepCount <= MAX_STEPS) return next;
  throw unsupportedFile(`a column goes through more than ${MAX_STEPS} steps`);
}

/** `feed`, followed by a step on numbers that only rises or only falls. */
export function withArithmetic(feed: Feed, step: (value: number) => number | undefined): Feed {
  return withStep(feed, step as Conversion, { form: isEncoded(feed) ? "encoded" : "scaled" });
}

/** `feed` as float32. */
export function rounded(feed: Feed): Feed {
  return feed.convert
    ? withStep(feed, (value) => Math.fround(value as number))
    : { ...feed, isRounded: true };
}
