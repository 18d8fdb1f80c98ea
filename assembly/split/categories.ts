// Puts a text column's categories in an order, so that the best subset is a cut like any other.
//
// For regression and two classes, the best subset is always a cut through the categories ordered by their
// mean target (Fisher 1958; Breiman et al. 1984). With more classes no such order exists, so they are ordered
// along the direction in which their class shares differ most (Coppersmith, Hong and Hosking 1999).

import { Dataset } from "../encode/dataset";
import { create, reserve } from "../memory/reserve";
import { View } from "../memory/view";
import { Random } from "../random/random";
import { payloadAt } from "../sort/sort";
import { noRows, pair, residualOf, weightOf } from "./pair";
import { labelAt, weightAt } from "./sample";
import { Search } from "./search";

/** Steps of power iteration towards the first principal component. */
const DIRECTION_STEPS = 3;


@final
@unmanaged
export class Categories {
  /** The codes that occur in the node. A missing value is one more category. */
  present: View<i32>;
  count: i32;
  /** Each present code's place in the order. */
  places: View<i32>;
  /** By code. All zero between calls. */
  private sums: View<v128>;
  /** In the order of `present`. */
  private means: View<f64>;
  private meanByCode: View<f64>;
  private direction: View<f64>;

  static create(dataset: Dataset): Categories {
    const categories = create<Categories>();
    const codeCount = dataset.highestCategoryCount + 1;
    categories.present = reserve<i32>(codeCount);
    categories.places = reserve<i32>(codeCount);
    categories.sums = reserve<v128>(codeCount);
    categories.sums.clear(codeCount);
    categories.means = reserve<f64>(codeCount);
    categories.meanByCode = reserve<f64>(codeCount);
    categories.direction = reserve<f64>(dataset.classCount);
    return categories;
  }

  orderByTarget(search: Search): void {
    if (search.node.usesPairs) this.averagePairs(search);
    else this.averageAlongDirection(search);
    search.sorter.sortValues(this.means, this.count);
    for (let place = 0; place < this.count; place++) {
      this.places[this.present[payloadAt(search.sorter.items, place)]] = place;
    }
  }

  /** Puts a random subset, neither empty nor whole, in place 1 and the rest in place 0. */
  divideAtRandom(search: Search, random: Random): void {
    this.listPresent(search);
    let right: i32;
    do {
      right = 0;
      for (let i = 0; i < this.count; i++) right += this.places[this.present[i]] = random.below(2);
    } while (right == 0 || right == this.count);
  }

  private listPresent(search: Search): void {
    const isListed = this.places;
    for (let i = 0; i < search.count; i++) isListed[search.codes[i]] = 0;
    let count = 0;
    for (let i = 0; i < search.count; i++) {
      const code = search.codes[i];
      this.present[count] = code;
      count += 1 - isListed[code];
      isListed[code] = 1;
    }
    this.count = count;
  }

  private averagePairs(search: Search): void {
    const codes = search.codes;
    const terms = search.node.terms;
    const sums = this.sums;
    const present = this.present;
    let count = 0;
    for (let i = 0, rows = search.count; i < rows; i++) {
      const code = codes[i];
      present[count] = code;
      count += i32(load<u64>(sums.addressOf(code)) == 0);
      sums[code] = f64x2.add(sums[code], terms[i]);
    }
    this.count = count;
    this.takeMeans();
  }

  private averageAlongDirection(search: Search): void {
    const node = search.node;
    const direction = this.direction;
    this.listPresent(search);
    // Any start that weighs the classes unequally will do.
    for (let k = 0; k < node.classCount; k++) direction[k] = <f64>((node.classes[k] * 40503 + 1) & 0xffff);
    for (let step = 0; step <= DIRECTION_STEPS; step++) {
      if (step > 0) {
        direction.clear(node.classCount);
        for (let i = 0; i < node.count; i++) {
          direction[labelAt(node.terms, i)] += weightAt(node.terms, i) * this.meanByCode[search.codes[i]];
        }
      }
      let centre = 0.0;
      for (let k = 0; k < node.classCount; k++) centre += (node.classWeights[k] * direction[k]) / node.weight;
      for (let i = 0; i < node.count; i++) {
        const weight = weightAt(node.terms, i);
        const term = pair(weight, (weight * (direction[labelAt(node.terms, i)] - centre)) / node.weight);
        this.sums[search.codes[i]] = f64x2.add(this.sums[search.codes[i]], term);
      }
      this.takeMeans();
    }
  }

  private takeMeans(): void {
    for (let i = 0; i < this.count; i++) {
      const code = this.present[i];
      const sums = this.sums[code];
      this.meanByCode[code] = this.means[i] = residualOf(sums) / weightOf(sums);
      this.sums[code] = noRows();
    }
  }
}
