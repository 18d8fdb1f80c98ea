// Turns models, tables and problems into messages that another thread can rebuild them from.

import { concatenate } from "../../base/arrays.js";
import { isPlainObject } from "../../base/rules.js";
import type { Column } from "../../data/column.js";
import type { Label } from "../../data/labels.js";
import { Probabilities } from "../../data/matrix.js";
import { columnsOf, hasNames, Table } from "../../data/table.js";
import { EncodedProblem, type ProblemParts } from "../../engine/encoded-problem.js";
import { EncodedTable } from "../../engine/encoded-table.js";
import type { ModelClass } from "../../persistence/decode.js";
import { Joined, SNAPSHOT } from "../../persistence/snapshot.js";
import { isBuiltIn } from "./component.js";
import { restore } from "./restore.js";

/** Every plain object in a message is one of these, so a user's keys are never taken for ours. */
type Tagged =
  | { record: Record<string, unknown> }
  | { table: [columns: readonly Column[], rowCount: number, hasNames: boolean] }
  | { probabilities: [Float64Array, readonly Label[]] }
  | { problem: unknown }
  | { model: unknown };

/** No model nests this deep, but a cell of `y` that contains itself does. */
const MAX_DEPTH = 200;

/** The message for `value`, or `undefined` if it holds a function, a symbol, a cycle or a class of the user's. */
export function pack(value: unknown): unknown {
  let isSendable = true;
  let depth = 0;
  function convert(item: unknown): unknown {
    if (typeof item === "function" || typeof item === "symbol" || depth > MAX_DEPTH) isSendable = false;
    if (!isSendable) return null;
    if (item instanceof Joined) return concatenate(item.parts);
    if (typeof item !== "object" || item === null || ArrayBuffer.isView(item) || item instanceof Date)
      return item;
    depth++;
    const converted = Array.isArray(item) ? item.map(convert) : tag(item);
    depth--;
    return converted;
  }
  function tag(item: object): Tagged | null {
    if (item instanceof Table) return { table: [columnsOf(item), item.rowCount, hasNames(item)] };
    if (item instanceof Probabilities) return { probabilities: [item.data, item.classes] };
    if (item instanceof EncodedProblem) return { problem: convert([item.table.table, item.parts]) };
    if (isBuiltIn(item)) return { model: convert(item[SNAPSHOT]()) };
    if (isPlainObject(item)) return { record: mapValues(item, convert) };
    isSendable = false;
    return null;
  }
  const message = convert(value);
  return isSendable ? message : undefined;
}

/** Only a worker is sent models, so only it passes `classes`. */
export function unpack(message: unknown, classes: Readonly<Record<string, ModelClass>> = {}): unknown {
  const convert = (item: unknown): unknown => unpack(item, classes);
  if (Array.isArray(message)) return message.map(convert);
  if (!isPlainObject(message)) return message;
  const tagged = message as Tagged;
  if ("record" in tagged) return mapValues(tagged.record, convert);
  if ("table" in tagged) return new Table(...tagged.table);
  if ("probabilities" in tagged)
    return new Probabilities(tagged.probabilities[0], Object.freeze(tagged.probabilities[1]));
  if ("problem" in tagged) {
    const [table, parts] = convert(tagged.problem) as [Table, ProblemParts];
    return new EncodedProblem(new EncodedTable(table), parts);
  }
  const { kind, options, state } = convert(tagged.model) as { kind: string; options: never; state: unknown };
  const model = new classes[kind](options);
  restore(model, state);
  return model;
}

function mapValues(record: object, change: (value: unknown) => unknown): Record<string, unknown> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}
