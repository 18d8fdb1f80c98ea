import { allRows } from "../../base/arrays.js";
import { CoppiceError } from "../../base/errors.js";
import { type OptionRules, RANDOM_STATE } from "../../base/options.js";
import { Random } from "../../base/random.js";
import { aBoolean, wholeNumber } from "../../base/rules.js";
import { counted } from "../../base/text.js";
import { toSource } from "../../data/forms.js";
import { classTotals, encodeLabels, readClasses, type Target } from "../../data/labels.js";
import { checkLimit, LIMITS } from "../../data/limits.js";
import { checkLength } from "../../data/list.js";
import { rowsByIndex } from "../../data/rows.js";
import type { TableInput } from "../../data/table.js";
import { type Fold, Folds } from "./folds.js";

export interface FoldOptions {
  /** How many folds. Default 5. */
  nSplits?: number;
  /** Default `true`, since files are often sorted. `false` keeps the order. */
  shuffle?: boolean;
  /** Default 0. */
  randomState?: number;
}

const RULES: OptionRules<FoldOptions> = {
  nSplits: [wholeNumber(2), 5],
  shuffle: [aBoolean, true],
  randomState: RANDOM_STATE,
};

/** Folds in which each row is tested exactly once. */
export abstract class KFolds extends Folds<FoldOptions> {
  /** Whether the rows of a group stay together. */
  protected readonly keepsGroups: boolean = false;

  split(X: TableInput, y?: Target | null, groups?: Target | null, time?: Target | null): Fold[] {
    const { nSplits, shuffle, randomState } = this.options;
    const { rowCount } = toSource(X);
    if (time != null) {
      throw new CoppiceError(
        "INVALID_OPTION",
        `${this.kind} would fit on rows that are later than those it tests. Use TimeSeriesSplit with time.`,
      );
    }
    if ((groups != null) !== this.keepsGroups) {
      const fault = this.keepsGroups
        ? "needs groups: one label per row, such as a patient's id."
        : "would put the rows of one group on both sides. Use GroupKFold or StratifiedGroupKFold with groups.";
      throw new CoppiceError("INVALID_OPTION", `${this.kind} ${fault}`);
    }
    this.requireEnough(rowCount, "row");
    checkLimit("row positions", nSplits * rowCount, LIMITS.cells, "Use fewer folds.");
    const random = shuffle ? new Random(randomState, "folds") : null;
    const foldOf = this.assign(rowCount, random, y, groups);
    const sizes = classTotals(foldOf, nSplits, null);
    return Array.from(sizes, (size, fold) => {
      const [train, test] = [new Array<number>(rowCount - size), new Array<number>(size)];
      for (let row = 0, tested = 0; row < rowCount; row++) {
        if (foldOf[row] === fold) test[tested++] = row;
        else train[row - tested] = row;
      }
      return { train, test };
    });
  }

  /** The fold in which each row is tested. */
  protected abstract assign(rowCount: number, random: Random | null, y: unknown, groups: unknown): Int32Array;

  protected requireEnough(count: number, unit: string): void {
    if (count >= this.options.nSplits) return;
    throw new CoppiceError(
      "TOO_FEW_ROWS",
      `${this.kind} cannot make ${this.options.nSplits} folds of ${counted(count, unit)}. Use fewer folds.`,
    );
  }

  /** Deals each class's rows round the folds, going on where the last class stopped, then joins a fold's into a run. */
  protected dealRows(rowsByClass: number[][], rowCount: number, random: Random | null): Int32Array {
    const foldOf = new Int32Array(rowCount);
    let dealt = 0;
    for (const rows of rowsByClass.sort((a, b) => a[0] - b[0])) {
      const folds = allRows(rows.length).map((i) => (dealt + i) % this.options.nSplits);
      if (random) random.shuffle(folds);
      else folds.sort();
      for (let i = 0; i < rows.length; i++) foldOf[rows[i]] = folds[i];
      dealt += rows.length;
    }
    return foldOf;
  }

  /** Gives each group, largest first, to the fold that so far has least of the group's classes. */
  protected dealGroups(
    groups: unknown,
    classOf: Int32Array,
    classCount: number,
    random: Random | null,
  ): Int32Array {
    const { nSplits } = this.options;
    const { classes: names, indices } = encodeLabels(groups, "groups");
    checkLength("groups", indices.length, classOf.length);
    this.requireEnough(names.length, "group");
    const members = rowsByIndex(indices, names.length).reverse();
    random?.shuffle(members);
    const totals = classTotals(classOf, classCount, null);
    const held = new Int32Array(nSplits * classCount);
    const sizes = new Int32Array(nSplits);
    const foldOf = new Int32Array(classOf.length);
    for (const rows of members.sort((a, b) => b.length - a.length)) {
      let best = 0;
      let least = Number.POSITIVE_INFINITY;
      for (let fold = 0; fold < nSplits; fold++) {
        let crowding = 0;
        for (const row of rows) {
          const k = classOf[row];
          crowding += held[fold * classCount + k] / (totals[k] * totals[k]);
        }
        if (crowding < least || (crowding === least && sizes[fold] < sizes[best]))
          [best, least] = [fold, crowding];
      }
      for (const row of rows) {
        foldOf[row] = best;
        held[best * classCount + classOf[row]]++;
      }
      sizes[best] += rows.length;
    }
    return foldOf;
  }
}

/** Folds of equal size. */
export class KFold extends KFolds {
  /** @internal */
  static readonly kind = "KFold";

  constructor(options?: FoldOptions) {
    super(RULES, options);
  }

  protected assign(rowCount: number, random: Random | null): Int32Array {
    return this.dealRows([Array.from(allRows(rowCount))], rowCount, random);
  }
}

/** Folds that each have the class shares of `y`. */
export class StratifiedKFold extends KFolds {
  /** @internal */
  static readonly kind = "StratifiedKFold";

  constructor(options?: FoldOptions) {
    super(RULES, options);
  }

  protected assign(rowCount: number, random: Random | null, y: unknown): Int32Array {
    const { classes, indices } = readClasses(y, rowCount);
    return this.dealRows(rowsByIndex(indices, classes.length), rowCount, random);
  }
}

/** Folds of about equal size that keep each group, such as one patient's rows, together. */
export class GroupKFold extends KFolds {
  protected override readonly keepsGroups = true;

  /** @internal */
  static readonly kind = "GroupKFold";

  constructor(options?: FoldOptions) {
    super(RULES, options);
  }

  protected assign(rowCount: number, random: Random | null, _y: unknown, groups: unknown): Int32Array {
    return this.dealGroups(groups, new Int32Array(rowCount), 1, random);
  }
}

/** Folds that keep each group together and, as far as that allows, have the class shares of `y`. */
export class StratifiedGroupKFold extends KFolds {
  protected override readonly keepsGroups = true;

  /** @internal */
  static readonly kind = "StratifiedGroupKFold";

  constructor(options?: FoldOptions) {
    super(RULES, options);
  }

  protected assign(rowCount: number, random: Random | null, y: unknown, groups: unknown): Int32Array {
    const { classes, indices } = readClasses(y, rowCount);
    return this.dealGroups(groups, indices, classes.length, random);
  }
}
