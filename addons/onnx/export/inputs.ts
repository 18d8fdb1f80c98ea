// The start of every exported graph: the inputs, and the cells in them that the model takes as missing.

import { codeText, missingValues, typeOfCodes } from "../../../bindings/data/field-reader.js";
import type { Field, Schema } from "../../../bindings/data/schema.js";
import { DataType } from "../format.js";
import { MISSING_NODE } from "../notes.js";
import { doubles, texts } from "../tensors.js";
import { checkUnicode, type GraphBuilder } from "./builder.js";

type Range = NonNullable<Field["missingRange"]>;

const EMPTY_RANGE: Range = [1, 0];

/**
 * One matrix for all the columns or, since no tensor holds both numbers and text, an input for each. In the values
 * returned, every missing cell is `NaN` or `""`.
 */
export function addInputs(graph: GraphBuilder, { fields, names }: Schema): string[] {
  if (fields.every(({ type }) => type !== "text"))
    return [withMissingNumbers(graph, graph.input("X", DataType.double, fields.length), fields)];
  checkUnicode(names);
  const inputs = fields.map(({ name, type, categories }) => {
    checkUnicode(categories);
    return graph.input(name, type === "text" ? DataType.string : DataType.double, 1);
  });
  return fields.map((field, j) =>
    field.type === "text"
      ? withMissingTexts(graph, inputs[j], field)
      : withMissingNumbers(graph, inputs[j], [field]),
  );
}

/** `cells` has a column for each of `fields`. Each pass tests one range of every column. */
function withMissingNumbers(graph: GraphBuilder, cells: string, fields: readonly Field[]): string {
  const ranges = fields.map((field) =>
    field.missingRange ? [field.missingRange] : missingValues(field).map((value): Range => [value, value]),
  );
  let result = cells;
  for (let pass = 0; ranges.some((each) => pass < each.length); pass++) {
    const [isAbove, isBelow] = ["GreaterOrEqual", "LessOrEqual"].map((operator, end) => {
      const bounds = doubles(ranges.map((each) => (each[pass] ?? EMPTY_RANGE)[end]));
      return graph.add(operator, [result, bounds], {}, MISSING_NODE);
    });
    const isMissing = graph.add("And", [isAbove, isBelow], {}, MISSING_NODE);
    result = graph.add("Where", [isMissing, Number.NaN, result], {}, MISSING_NODE);
  }
  return result;
}

function withMissingTexts(graph: GraphBuilder, cells: string, field: Field): string {
  const { categories, notation } = field;
  const { missing = [], invalid = [] } = notation;
  const codes = missingValues(field).map((value) => codeText(typeOfCodes(categories), value));
  const listed = [...new Set([...missing, ...invalid, ...codes])].filter(
    (text) => !categories.includes(text),
  );
  if (listed.length === 0) return cells;
  const lookUp = {
    keys_strings: { strings: checkUnicode(listed) },
    values_int64s: { ints: listed.map(() => 1) },
    default_int64: { int: 0 },
  };
  const flags = graph.add("LabelEncoder", [cells], lookUp, MISSING_NODE);
  const isMissing = graph.add("Cast", [flags], { to: { int: DataType.bool } }, MISSING_NODE);
  return graph.add("Where", [isMissing, texts([""]), cells], {}, MISSING_NODE);
}
