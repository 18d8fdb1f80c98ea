// Settles an imported model's columns. One that the trees test for equality holds codes of categories, as in
// LightGBM and XGBoost, and becomes a text column so that the engine's sets can serve it.

import { CoppiceError } from "../../../bindings/base/errors.js";
import { counted, show } from "../../../bindings/base/text.js";
import { positionalNames } from "../../../bindings/data/column.js";
import { checkLimit, LIMITS } from "../../../bindings/data/limits.js";
import { aSavedSchema } from "../../../bindings/data/saved-rules.js";
import { type Field, plainField, Schema } from "../../../bindings/data/schema.js";
import {
  categoriesByPosition,
  checkColumnCount,
  type Naming,
} from "../../../bindings/models/imported/options.js";
import { DataType, damagedFile, unsupportedFile } from "../format.js";
import type { Notes } from "../notes.js";
import type { Encoding } from "./feed.js";
import type { Reading } from "./graph.js";

export interface ImportedColumns {
  readonly schema: Schema;
  /** By column: the codes of its categories, if it has any. */
  readonly encodings: readonly (Encoding | undefined)[];
  /** The columns whose codes nobody has named. */
  readonly codeColumns: readonly number[];
}

/** What the trees ask of one column. */
interface Use {
  isOrdered: boolean;
  readonly codes: Set<number>;
  readonly encoding: Encoding | undefined;
}

export function readColumns(reading: Reading, notes: Notes | undefined, naming: Naming): ImportedColumns {
  const { columns } = reading;
  if (notes && notes.columns.length !== columns.length)
    throw damagedFile("its metadata does not match its inputs");
  const { names, hasNames } = chooseNames(reading, notes, naming.columns);
  const uses = findUses(reading, names);
  const labelled = categoriesByPosition(names, naming.categories);
  const encodings = names.map((name, j) => encodingOf(name, uses.get(j), labelled.get(j)));
  const fields = names.map((name, j): Field => {
    const [encoding, noted, { dataType }] = [encodings[j], notes?.columns[j], columns[j]];
    const { notation, optional } = noted ?? { notation: { booleans: true }, optional: false };
    if (encoding || dataType === DataType.string) {
      return {
        ...plainField(name, "text"),
        notation,
        optional,
        categories: encoding?.categories ?? [],
        pooled: noted?.pooled ?? true,
      };
    }
    if (noted?.type === "text") throw damagedFile("its metadata does not match its inputs");
    const type = noted?.type ?? (dataType === DataType.bool ? "boolean" : "number");
    return { ...plainField(name, type), notation, optional };
  });
  if (!aSavedSchema.accepts({ hasNames, fields })) throw damagedFile("its columns are not distinct");
  const codeColumns = [...uses]
    .filter(([j, { codes }]) => codes.size > 0 && !labelled.has(j))
    .map(([j]) => j);
  return { schema: new Schema({ hasNames, fields }), encodings, codeColumns };
}

function chooseNames(
  { columns }: Reading,
  notes: Notes | undefined,
  given: readonly string[] | null,
): { names: readonly string[]; hasNames: boolean } {
  checkColumnCount("fromOnnx", given, columns.length);
  if (given) return { names: given, hasNames: true };
  if (notes) return { names: notes.columns.map(({ name }) => name), hasNames: notes.hasNames };
  const hasNames = columns.every(({ name }) => name);
  return {
    names: hasNames ? columns.map(({ name = "" }) => name) : positionalNames(columns.length),
    hasNames,
  };
}

function findUses({ scores }: Reading, names: readonly string[]): Map<number, Use> {
  const uses = new Map<number, Use>();
  for (const { table } of scores.parts) {
    const useOf = ({ column, encoding }: (typeof table.feeds)[number]): Use => {
      const use = uses.get(column) ?? { isOrdered: false, codes: new Set(), encoding };
      if (use.encoding !== encoding)
        throw unsupportedFile(`it encodes the column ${show(names[column])} twice`);
      uses.set(column, use);
      return use;
    };
    for (const feed of table.feeds) if (feed.encoding) useOf(feed);
    table.modes.forEach((mode, row) => {
      if (mode === "LEAF") return;
      const use = useOf(table.feeds[table.features[row]]);
      if (!table.matches(row)) use.isOrdered = true;
      else if (!use.encoding) use.codes.add(table.values[row]);
      checkLimit("categories in a column", use.codes.size, LIMITS.categories, "Merge the rare ones.");
    });
  }
  return uses;
}

/** `texts` are the caller's names for the codes 0, 1, 2 and so on. */
function encodingOf(
  name: string,
  use: Use | undefined,
  texts: readonly string[] | undefined,
): Encoding | undefined {
  const refuse = (reason: string): CoppiceError =>
    new CoppiceError(
      "INVALID_OPTION",
      `fromOnnx: categories does not suit the column ${show(name)}, ${reason}.`,
    );
  if (use?.isOrdered && (use.encoding || use.codes.size > 0)) {
    throw unsupportedFile(
      `its trees treat the column ${show(name)} both as categories and as ordered numbers`,
    );
  }
  if (texts && (use?.isOrdered || use?.encoding)) throw refuse("which the trees do not read as codes");
  if (use?.encoding || (!texts && !use?.codes.size)) return use?.encoding;
  const named = Array.from(use?.codes ?? [], (code): [number, string] => {
    if (!Number.isInteger(code))
      throw unsupportedFile(`it tests whether ${show(name)} equals ${code}, which is no code`);
    if (texts && !(code in texts))
      throw refuse(`which has the code ${code} but only ${counted(texts.length, "name")}`);
    return [code, texts?.[code] ?? String(code)];
  }).sort(([, a], [, b]) => (a < b ? -1 : 1));
  return {
    categories: named.map(([, text]) => text),
    indices: new Map(named.map(([code], index) => [code, index])),
    otherCode: Number.NaN,
  };
}
