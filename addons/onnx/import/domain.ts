// What the trees and their steps ask of each input column. One that is encoded, or tested for equality as LightGBM and
// XGBoost do with codes, becomes a text column, which the engine splits by sets.

import { CoppiceError } from "../../../bindings/base/errors.js";
import { counted, show } from "../../../bindings/base/text.js";
import { checkCategoryCount } from "../../../bindings/models/imported/options.js";
import { unsupportedFile } from "../format.js";
import { type Cell, type Feed, feedValue, isEncoded, UNSEEN } from "./feed.js";
import type { TreeTable } from "./tree-table.js";

/** A missing value as text: that of `toOnnx`, and then those of pandas. The first that an encoder knows is used. */
const MISSING_TEXTS = ["", "nan", "None"];

export interface Use {
  /** All the ways in which the column reaches the trees. */
  readonly feeds: Set<Feed>;
  /** Those that some split tests, each with its table. */
  readonly tested: Map<Feed, TreeTable>;
  /** Whether a split compares the column's numbers by size. */
  isOrdered: boolean;
  /** The numbers that splits test it for. */
  readonly codes: Set<number>;
}

/** The cells of a column of categories. */
export interface Domain {
  /** Sorted. */
  readonly categories: readonly string[];
  /** What the file's input has for each category, and then for any other text. */
  readonly cells: readonly Cell[];
  /** What it has for a missing value. */
  readonly missing: Cell;
  readonly refusesUnseen: boolean;
}

export function emptyUse(): Use {
  return { feeds: new Set(), tested: new Map(), isOrdered: false, codes: new Set() };
}

/** By position, for the columns that reach the trees. */
export function findUses(tables: readonly TreeTable[], names: readonly string[]): Map<number, Use> {
  const uses = new Map<number, Use>();
  const useOf = (feed: Feed): Use => {
    const use = uses.get(feed.column) ?? emptyUse();
    uses.set(feed.column, use);
    use.feeds.add(feed);
    return use;
  };
  for (const table of tables) {
    for (const feed of table.feeds) if (feed.convert) useOf(feed);
    table.modes.forEach((mode, row) => {
      if (mode === "LEAF") return;
      const feed = table.feedAt(row);
      const use = useOf(feed);
      use.tested.set(feed, table);
      if (isEncoded(feed)) return;
      const value = table.values[row];
      if (!table.testsEquality(row)) use.isOrdered = true;
      else if (feed.form === "own" && Number.isInteger(value)) use.codes.add(value);
      else
        throw unsupportedFile(
          `it tests whether ${show(names[feed.column])} equals ${value}, which is no code`,
        );
    });
  }
  return uses;
}

/** The cell that the column's imputers take as missing, if that is not `NaN`. */
export function markerOf(name: string, { feeds }: Use): Cell | undefined {
  const markers = new Set(Array.from(feeds, ({ marker }) => marker));
  if (markers.size <= 1) return [...markers][0];
  throw unsupportedFile(`its steps do not agree on what is missing in the column ${show(name)}`);
}

/** `undefined` for a column of numbers. `texts` are the caller's names for the codes 0, 1, 2 and so on. */
export function domainOf(
  name: string,
  use: Use,
  isText: boolean,
  texts: readonly string[] | undefined,
): Domain | undefined {
  const hasCategories = use.codes.size > 0 || [...use.tested.keys()].some(isEncoded);
  if (texts && (isText || (use.isOrdered && !hasCategories)))
    throw unsuitableNames(name, "which the trees do not read as codes");
  const keys = keysOf(name, use);
  if (!isText && !texts && !hasCategories && (use.isOrdered || keys.size === 0)) return undefined;
  const encoders = encodersOf(use);
  const isRefused = (cell: Cell): boolean => encoders.some((feed) => feedValue(feed, cell) === undefined);
  const refusesUnseen = isRefused(UNSEEN);
  if (use.isOrdered && !refusesUnseen) {
    throw unsupportedFile(
      `its trees treat the column ${show(name)} both as categories and as ordered numbers`,
    );
  }
  const marker = markerOf(name, use);
  const missing = isText ? (MISSING_TEXTS.find((text) => keys.has(text)) ?? marker ?? UNSEEN) : Number.NaN;
  const named = [...keys]
    .filter((key) => (isText ? key !== "" : Number.isFinite(key)))
    .map((key) => ({ text: textOf(name, key, texts), cell: !isText && key === marker ? missing : key }))
    .filter(({ cell }) => !isRefused(cell))
    .sort((a, b) => (a.text < b.text ? -1 : 1));
  return {
    categories: named.map(({ text }) => text),
    cells: [...named.map(({ cell }) => cell), UNSEEN],
    missing,
    refusesUnseen,
  };
}

/** One feed for each encoder. The columns of a one-hot encoder share their keys, and refuse the same cells. */
export function encodersOf({ feeds }: Use): Feed[] {
  return [...new Map(Array.from(feeds, (feed) => [feed.keys.length > 0 ? feed.keys : feed, feed])).values()];
}

function keysOf(name: string, use: Use): Set<Cell> {
  const keys = new Set<Cell>(use.codes);
  const encoders = encodersOf(use);
  for (const feed of encoders) for (const key of feed.keys) keys.add(key);
  const marker = markerOf(name, use);
  if (keys.size > 0 && marker !== undefined) keys.add(marker);
  checkCategoryCount(keys.size);
  return keys;
}

function textOf(name: string, key: Cell, texts: readonly string[] | undefined): string {
  const text = texts ? texts[key as number] : String(key);
  if (text !== undefined) return text;
  throw unsuitableNames(name, `which has the code ${key} but only ${counted(texts?.length ?? 0, "name")}`);
}

function unsuitableNames(name: string, reason: string): CoppiceError {
  return new CoppiceError(
    "INVALID_OPTION",
    `fromOnnx: categories does not suit the column ${show(name)}, ${reason}.`,
  );
}
