// Builds an imported model's schema. A categorical column becomes a text column, which the engine splits by sets.
//
// If the texts behind the codes are known, the column takes those. Any other text then goes where a missing value
// does, because pandas would make it one. Otherwise the column takes the codes, and any other code is in no set.

import { counted, show } from "../../bindings/base/text.js";
import { isWord } from "../../bindings/data/categories.js";
import { positionalNames } from "../../bindings/data/column.js";
import { checkLimit, LIMITS } from "../../bindings/data/limits.js";
import { type Field, plainField, Schema } from "../../bindings/data/schema.js";
import {
  categoriesByPosition,
  checkCategoryCount,
  checkColumnCount,
  distinctNames,
  type Naming,
} from "../../bindings/models/imported/options.js";
import type { Split } from "../../bindings/models/imported/tree-builder.js";
import type { Booster, BoosterColumn, BoosterSplit, Texts } from "./booster.js";
import type { Format } from "./format.js";

export interface Columns {
  readonly schema: Schema;
  /** The columns whose codes nobody has named. */
  readonly codeColumns: readonly number[];
  /** A split on codes as one on the schema's categories. */
  translate(split: BoosterSplit): Split;
}

/** What the trees ask of one column. */
interface Use {
  /** Whether a split compares it with a threshold. */
  isOrdered: boolean;
  /** Whether a set sends missing values another way than the codes that it does not list. */
  partsMissing: boolean;
  /** The codes that any set lists, and the highest of them. */
  readonly codes: Set<number>;
  highest: number;
  /** The highest `leftFrom`. Each code below it needs an index, to tell it from those above. */
  indexedBelow: number;
}

/** How a text column's categories stand for the file's codes. */
interface Encoding {
  /** Sorted. */
  readonly categories: readonly string[];
  /** Each code's index in `categories`, except for the codes that count as missing. */
  readonly indices: ReadonlyMap<number, number>;
  /** The indices that go where a missing value does. */
  readonly likeMissing: readonly number[];
}

export function settleColumns(booster: Booster, naming: Naming): Columns {
  const { format, columnCount } = booster;
  checkLimit("columns", columnCount, LIMITS.columns, "Train on fewer columns.");
  checkColumnCount(format.reader, naming.columns, columnCount);
  const ownNames = naming.columns ?? booster.names;
  const names = ownNames ?? positionalNames(columnCount);
  if (names.length !== columnCount)
    throw format.damaged(`it has ${counted(names.length, "name")} for ${counted(columnCount, "column")}`);
  if (!distinctNames.accepts(names))
    throw format.wrongOption("the file's column names are not distinct. Give others in the option columns");
  const given = categoriesByPosition(names, naming.categories);
  const columns = booster
    .columns(names, given)
    .map((column, j) => (given.has(j) ? { ...column, texts: given.get(j), doubt: undefined } : column));
  const uses = findUses(booster);
  const encodings = columns.map((column, j) => {
    const use = uses.get(j);
    if (column.texts) checkTexts(format, names[j], column as Texts, use);
    else if (use?.isOrdered && use.codes.size > 0) {
      throw format.wrongOption(
        `the trees treat the column ${show(names[j])} both as categories and as numbers. Name its codes in the option categories`,
      );
    }
    const isText = column.texts || (use ? !use.isOrdered : column.isCategorical);
    return isText ? encode(column, use) : undefined;
  });
  const fields = columns.map(({ optional = false, missingRange, texts }, j): Field => {
    const categories = encodings[j]?.categories;
    if (!categories)
      return {
        ...plainField(names[j], "number"),
        notation: { booleans: true },
        optional,
        ...(missingRange && { missingRange }),
      };
    // The library took texts letter for letter, so no other spelling may pass for a category.
    return {
      ...plainField(names[j], "text"),
      notation: texts ? { unknown: true } : { booleans: true },
      optional,
      categories,
      pooled: true,
      ...(uses.has(j) && texts?.every(isWord) && { poolsWords: true }),
    };
  });
  return {
    schema: new Schema({ hasNames: ownNames !== undefined, fields }),
    codeColumns: [...uses.keys()].filter((j) => encodings[j] && !columns[j].texts),
    translate(split) {
      const encoding = encodings[split.column];
      return encoding ? { ...split, test: leftIndices(split, encoding) } : split;
    },
  };
}

function findUses({ format, trees, columnCount }: Booster): Map<number, Use> {
  const uses = new Map<number, Use>();
  trees.forEach((tree, number) => {
    for (let id = 0; id < tree.size; id++) {
      const split = tree.split(id);
      if (!split) continue;
      const { column, test, missingGoesLeft, leftFrom = 0 } = split;
      if (!(Number.isInteger(column) && column >= 0 && column < columnCount))
        throw format.damaged(
          `tree ${number} tests column ${column}, but there are ${counted(columnCount, "column")}`,
        );
      if (Number.isNaN(test)) throw format.damaged(`tree ${number} compares a column with NaN`);
      const use = uses.get(column) ?? {
        isOrdered: false,
        partsMissing: false,
        codes: new Set(),
        highest: -1,
        indexedBelow: 0,
      };
      uses.set(column, use);
      if (typeof test === "number") use.isOrdered = true;
      else {
        use.partsMissing ||= missingGoesLeft;
        use.indexedBelow = Math.max(use.indexedBelow, leftFrom);
        for (const code of test) {
          use.highest = Math.max(use.highest, code);
          checkCategoryCount(use.codes.add(code).size);
        }
      }
    }
  });
  return uses;
}

function checkTexts(format: Format, name: string, { texts, doubt }: Texts, use: Use | undefined): void {
  const highest = use?.highest ?? -1;
  const fault =
    doubt ??
    (highest >= texts.length
      ? `the code ${highest}, but only ${counted(texts.length, "category", "categories")}`
      : texts.includes("")
        ? "the empty text as a category, which Coppice reads as missing, so it needs another text"
        : new Set(texts).size < texts.length && "two categories with one text");
  if (!fault) return;
  throw format.wrongOption(
    `the column ${show(name)} has ${fault}. List its categories in the option categories, in the order of their codes`,
  );
}

/** The default `missingRange` is empty. */
function encode(
  { texts, missingCode, missingRange: [low, high] = [1, 0] }: BoosterColumn,
  use: Use | undefined,
): Encoding {
  const isMissing = (code: number): boolean => code >= low && code <= high;
  const codes = new Set(use?.codes);
  // In a long list, such as of ids, the sets name few categories. The others need no index if every split sends them
  // the way of unseen text.
  const isPruned = !use?.isOrdered && !use?.partsMissing && (texts?.length ?? 0) > LIMITS.categories;
  const firstCodes = texts ? (isPruned ? 0 : texts.length) : (use?.indexedBelow ?? 0);
  checkCategoryCount(firstCodes);
  for (let code = 0; code < firstCodes; code++) codes.add(code);
  if (!texts && missingCode !== undefined) codes.add(missingCode);
  checkCategoryCount(codes.size);
  const sorted = Array.from(codes, (code) => ({ code, text: texts?.[code] ?? String(code) })).sort((a, b) =>
    a.text < b.text ? -1 : 1,
  );
  const indices = new Map<number, number>();
  const likeMissing = texts ? [sorted.length] : [];
  sorted.forEach(({ code }, index) => {
    if (isMissing(code)) likeMissing.push(index);
    else indices.set(code, index);
  });
  return { categories: sorted.map(({ text }) => text), indices, likeMissing };
}

/** Lazy, so that the builder can check a tree's size first. */
function* leftIndices(
  { test, missingGoesLeft, leftFrom }: BoosterSplit,
  { categories, indices, likeMissing }: Encoding,
): Iterable<number> {
  if (missingGoesLeft) yield* likeMissing;
  if (typeof test === "number") {
    for (const [code, index] of indices) if (code <= test) yield index;
    return;
  }
  for (const code of test) if (indices.has(code)) yield indices.get(code) as number;
  if (leftFrom === undefined) return;
  for (const [code, index] of indices) if (code >= leftFrom) yield index;
  // The index of every code that has none of its own.
  yield categories.length;
}
