// Finds a model's columns in later input.

import { CoppiceError } from "../base/errors.js";
import { counted, foldText, show, showList, suggestion } from "../base/text.js";
import { convertColumn } from "./convert.js";
import type { Field } from "./field.js";
import type { Input } from "./field-reader.js";
import { ColumnIndex, groupByFold } from "./names.js";
import type { Source } from "./source.js";

const ADVICE =
  " The model was fitted on it. If it is the target, drop it from X and fit again; if it is unknown, write null.";

/** Gives the input for one fitted column at a time. `fitted` names all the columns of the training data. */
export function matchColumns(
  fitted: readonly string[],
  hasNames: boolean,
  source: Source,
): (field: Field, j: number) => Input {
  const inputAt = (position: number): Input =>
    source.columns?.[position] ??
    // A declared date may come as a number.
    (source.declaredType?.(position) === "date"
      ? convertColumn("", source.cells(position), "date")
      : source.cells(position));
  const { names, records } = source;
  if (names === null || !(hasNames || needsKeys(fitted, source, names))) {
    if (source.columnCount === fitted.length) return (_, j) => inputAt(j);
    throw new CoppiceError(
      "SHAPE_MISMATCH",
      `X has ${counted(source.columnCount, "column")}, but the model was fitted on ${fitted.length}. ` +
        "Without names on both sides, columns are matched by position.",
    );
  }
  const spellings = new NameSpellings(fitted, names);
  if (records) return (field) => records.map((record, row) => spellings.cellOf(record, field, row));
  const index = new ColumnIndex(names);
  return ({ name }) => {
    const others = index.has(name) ? [] : spellings.of(name);
    return inputAt(index.find(others.length === 1 ? others[0] : name, ADVICE));
  };
}

/** For a model without names: whether the input's columns have no order, so that only the stand-in names can serve. */
function needsKeys(fitted: readonly string[], { isUnordered }: Source, keys: readonly string[]): boolean {
  if (!isUnordered || (keys.length === 1 && fitted.length === 1)) return false;
  if (keys.some((key) => fitted.includes(key))) return true;
  throw new CoppiceError(
    "INVALID_INPUT",
    `X has the keys ${showList(keys)}, but the model was fitted on columns without names, and the order of keys ` +
      "means nothing. Pass rows as arrays in the fitted order, or fit on data that has names.",
  );
}

/** Relates the input's names that are not fitted ones to those that are. */
class NameSpellings {
  readonly #spare: ReadonlySet<string>;
  readonly #slips = new Map<string, string[]>();
  readonly #others = new Map<string, string[]>();

  constructor(fitted: readonly string[], names: readonly string[]) {
    const exact = new Set(fitted);
    const spare = new Set(names.filter((name) => !exact.has(name)));
    // LightGBM writes a name's spaces as underscores.
    const spaced = (name: string): string => name.replaceAll("_", " ");
    const words = groupByFold(spare.size > 0 ? fitted : [], spaced);
    for (const name of spare) {
      const meant = words.get(foldText(spaced(name)));
      if (meant?.length !== 1) continue;
      this.#others.set(meant[0], [...this.of(meant[0]), name]);
      spare.delete(name);
    }
    this.#spare = spare;
  }

  /** The input's names that differ from this fitted one, and from no other, only in case, spacing, underscores or width. */
  of(name: string): string[] {
    return this.#others.get(name) ?? [];
  }

  /** A record is judged by its own keys, so that it fares the same alone and among others. */
  cellOf(record: Record<string, unknown>, { name, optional }: Field, row: number): unknown {
    const has = (key: string): boolean => Object.hasOwn(record, key);
    if (has(name)) return record[name];
    const others = this.of(name).filter(has);
    if (others.length === 1) return record[others[0]];
    const meant = others[0] ?? this.#slipsOf(name).find(has);
    if (optional && meant === undefined && !this.#isUnrelated(record)) return null;
    const hint = meant === undefined ? "" : ` Did you mean ${show(meant)}?`;
    throw new CoppiceError(
      "UNKNOWN_COLUMN",
      `There is no column ${show(name)} in row ${row}.${hint}${ADVICE}`,
    );
  }

  /** The spare names that may be `name` mistyped. Those that number something, as pay1 and pay2 do, are not. */
  #slipsOf(name: string): string[] {
    const digitsOf = (text: string): string => text.replace(/\D/g, "");
    const slips =
      this.#slips.get(name) ??
      [...this.#spare].filter((key) => digitsOf(key) === digitsOf(name) && suggestion(name, [key]));
    this.#slips.set(name, slips);
    return slips;
  }

  /** Whether `record` has keys, but none that the model knows. */
  #isUnrelated(record: object): boolean {
    const keys = this.#spare.size > 0 ? Object.keys(record) : [];
    return keys.length > 0 && keys.every((key) => this.#spare.has(key));
  }
}
