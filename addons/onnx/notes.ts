// What a graph cannot say about a model. `toOnnx` writes it as JSON in the file's metadata, which runtimes ignore.

import { aBoolean, anyOf, arrayOf, aString, isPlainObject, oneOf, shape } from "../../bindings/base/rules.js";
import { aColumnType } from "../../bindings/data/column.js";
import type { Label } from "../../bindings/data/labels.js";
import { aNotation, aRange } from "../../bindings/data/saved-rules.js";
import type { Field, Schema } from "../../bindings/data/schema.js";
import { damagedFile, type Graph, type ModelFile } from "./format.js";

const KEY = "coppice";

/** Starts the name of each node that `toOnnx` adds to turn a cell such as -999 into a missing value. */
export const MISSING_NODE = "missing values";

export interface Notes {
  readonly hasNames: boolean;
  readonly columns: readonly Omit<Field, "categories" | "refusesMissing" | "refusesUnseen">[];
  /** Whole numbers and bigints are both written as int64. */
  readonly hasBigintLabels: boolean;
}

const someNotes = shape<Notes>({
  hasNames: aBoolean,
  columns: arrayOf(
    shape<Notes["columns"][number]>({
      name: aString,
      type: aColumnType,
      notation: aNotation,
      optional: aBoolean,
      pooled: aBoolean,
      poolsWords: oneOf(true, undefined),
      missingRange: anyOf(aRange, oneOf(undefined)),
    }),
  ),
  hasBigintLabels: aBoolean,
});

export function writeNotes({ hasNames, fields }: Schema, classes: readonly Label[]): ModelFile["metadata"] {
  const columns = fields.map(({ name, type, notation, optional, pooled, poolsWords, missingRange }) => ({
    name,
    type,
    notation,
    optional,
    pooled,
    poolsWords,
    missingRange,
  }));
  const notes: Notes = { hasNames, columns, hasBigintLabels: typeof classes[0] === "bigint" };
  return [{ key: KEY, value: JSON.stringify(notes) }];
}

export function readNotes({ metadata = [] }: ModelFile): Notes | undefined {
  const entry = metadata.find(({ key }) => key === KEY);
  if (!entry) return undefined;
  let notes: unknown;
  try {
    notes = JSON.parse(entry.value ?? "");
  } catch (cause) {
    throw damagedFile(`its metadata "${KEY}" is not JSON`, cause);
  }
  if (isPlainObject(notes) && Array.isArray(notes.columns)) {
    // Release 0.1.0 wrote neither field. These values are those that a model of format 1 gets.
    notes.columns = notes.columns.map((column) => ({
      notation: { unknown: true },
      optional: true,
      ...column,
    }));
  }
  if (someNotes.accepts(notes)) return notes;
  throw damagedFile(`its metadata "${KEY}" does not describe columns`);
}

/** The notes already say which cells are missing, so the nodes that find them are dropped, and the cells pass through. */
export function withoutMissingNodes(graph: Graph): Graph {
  const nodes = graph.nodes?.flatMap((node) => {
    if (!node.name?.startsWith(MISSING_NODE)) return node;
    return node.operator === "Where" ? { ...node, operator: "Identity", inputs: node.inputs?.slice(2) } : [];
  });
  return { ...graph, nodes };
}
