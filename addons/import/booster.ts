// A model as both libraries' readers describe it. assemble.ts turns that into one of Coppice's.

import type { Label } from "../../bindings/data/labels.js";
import type { Field } from "../../bindings/data/schema.js";
import type { Task } from "../../bindings/data/task.js";
import type { LinkName } from "../../bindings/engine/ensemble.js";
import type { NodeStatistics, Split } from "../../bindings/models/imported/tree-builder.js";
import type { Format } from "./format.js";

/** A split whose `test` is the highest number that goes left, or the category codes that do. */
export interface BoosterSplit extends Split {
  /** If given, the codes from this one on go left too, and so do negative ones. */
  readonly leftFrom?: number;
}

/** Its nodes have the ids 0 to `size` - 1, and 0 is the root. */
export interface BoosterTree {
  readonly size: number;
  readonly output: number;
  /** `undefined` at a leaf. */
  split(id: number): BoosterSplit | undefined;
  value(id: number): number;
  readonly statistics?: NodeStatistics;
}

export interface Texts {
  /** The text of each of the codes 0, 1, 2… */
  readonly texts: readonly string[];
  /** Set if `texts` may differ from those of training. It completes "The column has …". */
  readonly doubt?: string;
}

export interface BoosterColumn extends Partial<Texts & Pick<Field, "optional" | "missingRange">> {
  /** Whether training took it as categories. */
  readonly isCategorical: boolean;
  /** XGBoost's option `missing`, which may also be one of the column's codes. */
  readonly missingCode?: number;
}

/** Categories that may be numbers or booleans, as the texts that cells of those types have. */
export function textsOf(categories: readonly unknown[]): Texts {
  const texts = categories.map(String);
  const isRounded = categories.some((each) => Number.isInteger(each) && !Number.isSafeInteger(each));
  return isRounded ? { texts, doubt: "categories that are too large for JavaScript's numbers" } : { texts };
}

/** The link for each task that an objective can serve. The first task is the usual one. */
export type Links = Readonly<Partial<Record<Task, LinkName>>>;

export interface Booster {
  readonly format: Format;
  readonly objective: string;
  readonly links: Links;
  /** The task that the file names, if it does. */
  readonly task?: Task;
  /** The labels of the classes 0, 1, 2…, if the file has them. */
  readonly classes?: readonly Label[];
  readonly columnCount: number;
  readonly names?: readonly string[];
  /** `given` has the caller's categories, by position. */
  columns(names: readonly string[], given: ReadonlyMap<number, readonly string[]>): readonly BoosterColumn[];
  readonly trees: readonly BoosterTree[];
  /** One raw score per output. */
  readonly baseline: readonly number[];
  readonly divisor?: number;
  /** What the raw score is multiplied by before the link. */
  readonly slope?: number;
  /** Whether the trees' weights are sums of hessians, and not counts of rows. */
  readonly hasCovers?: boolean;
}

/** How many of a file's `total` rounds the option `iterations` keeps. */
export function roundsToKeep(
  format: Format,
  iterations: number | "best" | "all",
  total: number,
  best = total,
): number {
  if (total === 0) throw format.unsupported("it has no trees");
  if (typeof iterations === "string") return iterations === "best" ? Math.min(best, total) : total;
  if (iterations <= total) return iterations;
  throw format.wrongOption(`iterations is ${iterations}, but the file has only ${total}`);
}
