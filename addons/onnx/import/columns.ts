// Builds an imported model's schema from the graph's inputs, the trees' use of them, and the caller's options.

import { positionalNames } from "../../../bindings/data/column.js";
import { aSavedSchema } from "../../../bindings/data/saved-rules.js";
import { type Field, plainField, Schema } from "../../../bindings/data/schema.js";
import {
  categoriesByPosition,
  checkColumnCount,
  type Naming,
} from "../../../bindings/models/imported/options.js";
import { roundingTo } from "../../../bindings/models/imported/thresholds.js";
import { DataType, damagedFile } from "../format.js";
import type { Notes } from "../notes.js";
import { type Domain, domainOf, emptyUse, encodersOf, findUses, markerOf, type Use } from "./domain.js";
import { type Cell, feedValue, UNSEEN } from "./feed.js";
import type { GraphModel } from "./graph.js";
import type { Producer } from "./producers.js";
import type { TreeTable } from "./tree-table.js";

const NO_STEP_FOR_MISSING =
  "The file's steps have no place for a missing value there. Fill it in, or export a pipeline that starts with SimpleImputer.";

export interface ImportedColumns {
  readonly schema: Schema;
  /** The columns of categories, by position. */
  readonly domains: ReadonlyMap<number, Domain>;
  /** The columns whose codes nobody has named. */
  readonly codeColumns: readonly number[];
}

export function readColumns(
  model: GraphModel,
  notes: Notes | undefined,
  naming: Naming,
  producer: Producer,
): ImportedColumns {
  const { columns } = model;
  if (notes && notes.columns.length !== columns.length)
    throw damagedFile("its metadata does not match its inputs");
  const { names, hasNames } = chooseNames(model, notes, naming.columns);
  const tables = model.scores.parts.map(({ table }) => table);
  const uses = findUses(tables, names);
  const lostRoutes = new Map(tables.map((table) => [table, producer.lostRoutes?.(table)]));
  const labelled = categoriesByPosition(names, naming.categories);
  const domains = new Map<number, Domain>();
  const codeColumns: number[] = [];
  const unused = emptyUse();
  const fields = names.map((name, j): Field => {
    const [use, noted, { dataType }] = [uses.get(j) ?? unused, notes?.columns[j], columns[j]];
    const isText = dataType === DataType.string;
    const domain = domainOf(name, use, isText, labelled.get(j));
    const refusesMissing = adviceOnMissing(use, domain?.missing ?? Number.NaN, lostRoutes);
    // A pipeline may take columns that it then drops.
    const optional = noted?.optional ?? (columns[j].name !== undefined && use === unused);
    const shared = {
      notation: noted?.notation ?? { booleans: true },
      optional,
      ...(refusesMissing && { refusesMissing }),
    } as const;
    if (!domain) {
      if (noted?.type === "text") throw damagedFile("its metadata does not match its inputs");
      const type = noted?.type ?? (dataType === DataType.bool ? "boolean" : "number");
      const missingRange = noted?.missingRange ?? missingRangeOf(markerOf(name, use), dataType);
      return { ...plainField(name, type), ...shared, ...(missingRange && { missingRange }) };
    }
    const { categories } = domain;
    // An encoder may turn an unseen category into a missing value.
    const refusesUnseen = domain.refusesUnseen || adviceOnMissing(use, UNSEEN, lostRoutes) !== undefined;
    domains.set(j, domain);
    const areCodes =
      !isText && !labelled.has(j) && categories.every((text) => Number.isInteger(Number(text)));
    if (areCodes && !refusesUnseen) codeColumns.push(j);
    return {
      ...plainField(name, "text"),
      ...shared,
      categories,
      pooled: noted?.pooled ?? true,
      ...((!noted || noted.poolsWords) && { poolsWords: true }),
      ...(refusesUnseen && { refusesUnseen }),
    };
  });
  if (!aSavedSchema.accepts({ hasNames, fields })) throw damagedFile("its columns are not distinct");
  return { schema: new Schema({ hasNames, fields }), domains, codeColumns };
}

/** Why a missing value in a column is an error, if it is. `missing` is what the file's input has for one. */
function adviceOnMissing(
  use: Use,
  missing: Cell,
  lostRoutes: ReadonlyMap<TreeTable, string | undefined>,
): string | undefined {
  if (encodersOf(use).some((feed) => feedValue(feed, missing) === undefined)) return NO_STEP_FOR_MISSING;
  const reasons = Array.from(
    use.tested,
    ([feed, table]) => Number.isNaN(feedValue(feed, missing)) && lostRoutes.get(table),
  );
  return reasons.find(Boolean) || undefined;
}

/** The numbers that an imputer takes for its `marker`. */
function missingRangeOf(marker: Cell | undefined, dataType: number): Field["missingRange"] {
  if (typeof marker !== "number") return undefined;
  return dataType === DataType.float ? roundingTo(marker) : [marker, marker];
}

function chooseNames(
  { columns }: GraphModel,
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
