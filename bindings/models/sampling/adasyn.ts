import type { OptionRules } from "../../base/options.js";
import type { Random } from "../../base/random.js";
import { wholeNumber } from "../../base/rules.js";
import { kernelArray } from "../../runtime/kernel-array.js";
import type { NeighborSearch } from "./neighbor-search.js";
import { OVERSAMPLER_RULES, Oversampler, type OversamplerOptions } from "./oversampler.js";
import type { Parents } from "./synthetic-rows.js";

export interface ADASYNOptions extends OversamplerOptions {
  /** How many neighbours are used to rate a row's difficulty, and to choose from for a new row. Default 5. */
  nNeighbors?: number;
}

const RULES: OptionRules<ADASYNOptions> = { ...OVERSAMPLER_RULES, nNeighbors: [wholeNumber(1), 5] };

/**
 * SMOTE that makes more rows where a class is harder to learn: each row gets new ones in proportion to its
 * neighbours of other classes. A class without any such neighbour grows evenly.
 *
 * @example const balanced = new ADASYN().fitResample(XTrain, yTrain);
 */
export class ADASYN extends Oversampler<ADASYNOptions> {
  /** @internal */
  static readonly kind = "ADASYN";

  constructor(options?: ADASYNOptions) {
    super(RULES, options);
  }

  /** @internal */
  protected chooseParents(search: NeighborSearch): Parents[] {
    const { nNeighbors } = this.options;
    const partners = search.withinClasses("nNeighbors", nNeighbors);
    return search.acrossClasses("nNeighbors", nNeighbors).map((surroundings, index) => {
      const others = search.countOtherClasses(surroundings);
      const shares = others.some((count) => count > 0) ? others : others.fill(1);
      return { ...partners[index], parents: apportion(search.growths[index].added, shares, search.random) };
    });
  }
}

/** Exactly `count` positions, each as often as its share is due, rounded up or down. */
function apportion(count: number, shares: Int32Array, random: Random): Int32Array {
  return kernelArray(Int32Array, count, (positions, space, kernels) =>
    kernels.apportionRows(space.put(shares), shares.length, random.fraction(), count, positions),
  );
}
