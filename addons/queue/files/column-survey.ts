// Settles one column from all its parts, each of which is typed by its own cells. In a sorted file they differ: the
// first may be all missing, have two categories of twenty, or have no date that shows which number is the day.

import { CoppiceError } from "../../../bindings/base/errors.js";
import { show } from "../../../bindings/base/text.js";
import { chooseByCounts } from "../../../bindings/data/categories.js";
import { type Column, type ColumnType, settled } from "../../../bindings/data/column.js";
import { findInfinite } from "../../../bindings/data/features.js";
import { type Field, plainField } from "../../../bindings/data/field.js";
import { type Notation, notationOf } from "../../../bindings/data/notation.js";
import { invalidTexts } from "../../../bindings/data/table-column.js";

/** The most categories that are counted. Past that the rarest are forgotten, as a model would pool them anyway. */
const MAX_COUNTED = 2 ** 17;

/** The parts of a notation that can make cells ambiguous. */
const CHOICES = ["decimal", "dateOrder", "durations"] as const;

export class ColumnSurvey {
  /** The type of the parts that have a value, with the file of the first. */
  #found: { type: ColumnType; path: string } | undefined;
  /** The type to use if no part has a value. */
  #blankType: ColumnType = "number";
  #notation: Notation = {};
  #hasMissing = false;
  #hasForgotten = false;
  readonly #counts = new Map<string, number>();
  /** The error of the first part that could be read in two ways. Another part may show which is meant. */
  #ambiguity: CoppiceError | undefined;

  constructor(readonly name: string) {}

  add(column: Column, path: string): void {
    const { type, values, unsettled } = column;
    this.#hasMissing ||= values.includes(Number.NaN);
    if (unsettled?.code === "AMBIGUOUS_CSV") {
      this.#ambiguity ??= new CoppiceError(unsettled.code, `In ${path}: ${unsettled.message}`);
      return;
    }
    if (findInfinite(settled(column).values) >= 0)
      throw new CoppiceError(
        "INVALID_CELL",
        `Column ${show(this.name)} has an infinite number. Leave that cell empty.`,
      );
    this.#addNotation(column.notation ?? {});
    if (values.every(Number.isNaN)) {
      this.#blankType = type;
      return;
    }
    this.#found ??= { type, path };
    if (type !== this.#found.type) throw this.#mixed(type, this.#found);
    if (type === "text") this.#count(column);
  }

  field(): Field {
    const type = this.#found?.type ?? this.#blankType;
    if (this.#ambiguity && !CHOICES.some((choice) => this.#notation[choice])) throw this.#ambiguity;
    const field = { ...plainField(this.name, type), notation: this.#notation, optional: this.#hasMissing };
    if (type !== "text") return field;
    const texts = [...this.#counts.keys()].sort();
    const { categories, pooled, poolsWords } = chooseByCounts(
      texts,
      Float64Array.from(texts, (text) => this.#counts.get(text) as number),
    );
    return {
      ...field,
      categories,
      pooled: pooled || this.#hasForgotten,
      ...(poolsWords && !this.#hasForgotten && { poolsWords }),
    };
  }

  #count({ values, categories }: Column): void {
    const counts = new Int32Array(categories.length);
    for (const index of values) if (!Number.isNaN(index)) counts[index]++;
    categories.forEach((text, index) => {
      if (counts[index] > 0) addCount(this.#counts, text, counts[index]);
    });
    if (this.#counts.size <= MAX_COUNTED) return;
    const median = Float64Array.from(this.#counts.values()).sort()[this.#counts.size >> 1];
    for (const [text, count] of this.#counts) if (count <= median) this.#counts.delete(text);
    this.#hasForgotten = true;
  }

  #addNotation(part: Notation): void {
    const known = this.#notation;
    for (const key of [...CHOICES, "unit"] as const) {
      const ways = [known[key], part[key]].filter((way) => way && way !== "h:mm:ss");
      if (ways.length < 2 || ways[0] === ways[1]) continue;
      throw new CoppiceError(
        "AMBIGUOUS_CSV",
        `Column ${show(this.name)} has ${key} ${show(ways[1])} here, but ${show(ways[0])} in earlier rows. Write all its cells in one way.`,
      );
    }
    const { decimal, thousands, unit, durations, dateOrder, compactDates, firstYear, missing } = {
      ...known,
      ...part,
    };
    this.#notation = notationOf({
      decimal,
      thousands,
      unit,
      // "h:mm:ss" does not say whether "1:30" is in hours or minutes, so it replaces no earlier choice.
      durations: durations === "h:mm:ss" ? (known.durations ?? durations) : durations,
      dateOrder,
      compactDates,
      firstYear,
      missing,
      invalid: invalidTexts([...(known.invalid ?? []), ...(part.invalid ?? [])]),
    });
  }

  #mixed(type: ColumnType, earlier: { type: ColumnType; path: string }): CoppiceError {
    const name = show(this.name);
    return new CoppiceError(
      "AMBIGUOUS_CSV",
      `Column ${name} has cells of type ${show(type)}, after some of type ${show(earlier.type)} in ${earlier.path}. ` +
        `Say which it is, as in types: { ${name}: "text" }.`,
    );
  }
}

export function addCount<Key>(counts: Map<Key, number>, key: Key, count: number): void {
  const known = counts.get(key);
  // A text is a slice of its part of the file, and as a new key it would keep all of that part in memory.
  const own = known === undefined && typeof key === "string" ? (Buffer.from(key).toString() as Key) : key;
  counts.set(own, (known ?? 0) + count);
}
