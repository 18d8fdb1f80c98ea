// A graph is evaluated symbolically: each of its values is a description of how it follows from the input columns.

import type { Label } from "../../../bindings/data/labels.js";
import type { LinkName } from "../../../bindings/engine/ensemble.js";
import { DataType, type Tensor } from "../format.js";
import { readNumbers } from "../tensors.js";
import type { Feed } from "./feed.js";
import type { Operator } from "./operator.js";
import type { TreeTable } from "./tree-table.js";

export interface Constant {
  readonly kind: "constant";
  readonly tensor: Tensor;
}

export interface Columns {
  readonly kind: "columns";
  readonly feeds: readonly Feed[];
  readonly dataType: number;
  /** The tensor's dimensions. Those between the rows and the columns have the length 1. */
  readonly rank: number;
}

/** What one tree operator adds to some scores. */
export interface Part {
  readonly table: TreeTable;
  readonly factor: number;
  /** If given, all its targets add to one output, and target `k` is multiplied by `mix[k]`. */
  readonly mix?: readonly number[];
}

/** `link(baseline + Σ parts / divisor)`. */
export interface Scores {
  readonly kind: "scores";
  readonly parts: readonly Part[];
  readonly baseline: readonly number[];
  readonly divisor: number;
  readonly link: LinkName;
  /** Whether its one output is given as two columns, the first of which follows from the second. */
  readonly isPair: boolean;
  /** The classes of its columns, where a classifier named them. */
  readonly classes?: readonly Label[];
}

/** One minus some scores. */
export interface Complement {
  readonly kind: "complement";
  readonly scores: Scores;
}

/** For each row, the item of `classes` whose score is highest. */
export interface Labels {
  readonly kind: "labels";
  readonly scores: Scores;
  readonly classes: readonly Label[];
}

export type Value = Constant | Columns | Scores | Complement | Labels;

/** An operator. It gives nothing if it is used in a way that has no counterpart in an ensemble. */
export type Step = (
  inputs: readonly (Value | undefined)[],
  operator: Operator,
) => Value | Value[] | false | undefined;

export function isNumeric(value: Value | undefined): value is Columns {
  return value?.kind === "columns" && value.dataType !== DataType.string;
}

/** The numbers of a constant that varies along its last dimension alone. None for any other value. */
export function numbersIn(value: Value | undefined): Float64Array {
  const isRow =
    value?.kind === "constant" && (value.tensor.dims ?? []).slice(0, -1).every((length) => length === 1);
  return isRow ? readNumbers(value.tensor) : new Float64Array();
}

export function widthOf({ isPair, baseline }: Scores): number {
  return isPair ? 2 : baseline.length;
}

/** Scores of one output, the sum of those of `scores` times `mix`. */
export function mixed(scores: Scores, mix: readonly number[]): Scores {
  return {
    ...scores,
    parts: scores.parts.map((part) => ({ ...part, mix })),
    baseline: [scores.baseline.reduce((sum, value, k) => sum + value * mix[k], 0)],
  };
}

export function scaled(scores: Scores, factor: number): Scores {
  return {
    ...scores,
    parts: scores.parts.map((part) => ({ ...part, factor: part.factor * factor })),
    baseline: scores.baseline.map((value) => value * factor),
  };
}

/** With one offset for each output, or one for all. */
export function shifted(scores: Scores, ...offsets: number[]): Scores {
  return { ...scores, baseline: scores.baseline.map((value, k) => value + (offsets[k] ?? offsets[0])) };
}
