import { allRows } from "../../base/arrays.js";
import type { OptionRules } from "../../base/options.js";
import { oneOf, wholeNumber } from "../../base/rules.js";
import { takeRows } from "../../data/list.js";
import type { NeighborSearch } from "./neighbor-search.js";
import { Oversampler } from "./oversampler.js";
import { SMOTE_RULES, type SMOTEOptions } from "./smote.js";
import { drawPositions, type Parents } from "./synthetic-rows.js";

export interface BorderlineSMOTEOptions extends SMOTEOptions {
  /** How many neighbours, of any class, decide whether a row is on the border. Default 10. */
  mNeighbors?: number;
  /**
   * `"borderline-2"` also blends with neighbours of other classes, going less than halfway. Default `"borderline-1"`.
   */
  kind?: "borderline-1" | "borderline-2";
}

const RULES: OptionRules<BorderlineSMOTEOptions> = {
  ...SMOTE_RULES,
  mNeighbors: [wholeNumber(1), 10],
  kind: [oneOf("borderline-1", "borderline-2"), "borderline-1"],
};

/**
 * SMOTE from the rows on a class's border: those with at least half, but not all, of their neighbours in
 * other classes. A class without such a row grows from all its rows.
 *
 * @example const balanced = new BorderlineSMOTE({ mNeighbors: 15 }).fitResample(XTrain, yTrain);
 */
export class BorderlineSMOTE extends Oversampler<BorderlineSMOTEOptions> {
  /** @internal */
  static readonly kind = "BorderlineSMOTE";

  constructor(options?: BorderlineSMOTEOptions) {
    super(RULES, options);
  }

  /** @internal */
  protected chooseParents(search: NeighborSearch): Parents[] {
    const { kNeighbors, mNeighbors, kind } = this.options;
    const partners =
      kind === "borderline-1"
        ? search.withinClasses("kNeighbors", kNeighbors)
        : search.acrossClasses("kNeighbors", kNeighbors);
    return search.acrossClasses("mNeighbors", mNeighbors).map((surroundings, index) => {
      const others = search.countOtherClasses(surroundings);
      const all = allRows(others.length);
      const border = all.filter((i) => 2 * others[i] >= mNeighbors && others[i] < mNeighbors);
      const eligible = border.length > 0 ? border : all;
      const drawn = drawPositions(search.growths[index].added, eligible.length, search.random);
      return { ...partners[index], parents: takeRows(eligible, drawn) };
    });
  }
}
