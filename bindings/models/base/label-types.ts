// How `fit` ties the type of a classifier's labels to that of `y`.

import type { AsyncOptions } from "../../base/progress.js";
import type { ColumnValues } from "../../data/column.js";
import type { Label } from "../../data/labels.js";
import type { List } from "../../data/list.js";
import type { Probabilities } from "../../data/matrix.js";
import type { TableInput } from "../../data/table.js";

/** The members of a classifier that give labels, which are of the type `L`. */
export interface LabelMembers<L extends Label> {
  /** The labels seen in `fit`, sorted. */
  readonly classes: readonly L[];
  /** Each row's likeliest class; on a tie, the first in `classes`. */
  predict(X: TableInput): L[];
  /** Each row's probability of each class, in the order of `classes`. */
  predictProba(X: TableInput): Probabilities<L>;
  /** `predict` on workers. It copies `X` before it returns. */
  predictAsync(X: TableInput, options?: AsyncOptions): Promise<L[]>;
  /** `predictProba` on workers. It copies `X` before it returns. */
  predictProbaAsync(X: TableInput, options?: AsyncOptions): Promise<Probabilities<L>>;
}

/** Any model. `L` is the type of its labels if it has some, and otherwise `Label`. */
export interface WithLabels<L extends Label> {
  readonly kind: string;
  readonly classes?: readonly L[];
}

/** `Y`, if it holds labels of the type `L`, or may hold any, as the result of `table.column()` does. */
export type TargetOf<L extends Label, Y> = Y &
  (List<NoInfer<L> | Date | null | undefined> | (ColumnValues extends Y ? unknown : never));

/** The type of the labels in `Y`. */
export type LabelIn<Y> = Y extends List<infer Item> ? Extract<Item, Label> : never;

/** The model `M` after a fit on `Y`. A classifier whose labels had no type takes that of `Y`, where `Y` has one. */
export type Fitted<M, Y> = (M extends { predict(X: TableInput): (infer Own)[] }
  ? [Label, false] extends [Own, IsUntyped<LabelIn<Y>>]
    ? LabelMembers<LabelIn<Y>>
    : unknown
  : unknown) &
  M;

type IsUntyped<L> = [L] extends [never] ? true : string | number extends L ? true : false;
