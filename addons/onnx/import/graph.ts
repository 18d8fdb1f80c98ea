// Follows a graph from its inputs to its outputs.

import { CoppiceError } from "../../../bindings/base/errors.js";
import { counted, show } from "../../../bindings/base/text.js";
import type { Label } from "../../../bindings/data/labels.js";
import { checkLimit, LIMITS } from "../../../bindings/data/limits.js";
import {
  DataType,
  damagedFile,
  type Graph,
  type GraphNode,
  ML_DOMAIN,
  type Port,
  unsupportedFile,
} from "../format.js";
import { ML_COLUMN_STEPS, STANDARD_COLUMN_STEPS } from "./column-steps.js";
import { ML_ENCODERS, STANDARD_ENCODERS } from "./encoders.js";
import { inputFeed } from "./feed.js";
import { Operator } from "./operator.js";
import { ML_STEPS, STANDARD_STEPS } from "./operators.js";
import type { Scores, Value } from "./values.js";

/** How often a graph may pass over all its data. Without a limit, a small file could double a value again and again. */
const MAX_PASSES = 16;

const STANDARD = [STANDARD_STEPS, STANDARD_COLUMN_STEPS, STANDARD_ENCODERS];
/** By domain. An operator may be in several tables, each for the kind of value that it takes. */
const STEPS = new Map([
  ["", STANDARD],
  ["ai.onnx", STANDARD],
  [ML_DOMAIN, [ML_STEPS, ML_COLUMN_STEPS, ML_ENCODERS]],
]);

const INPUT_TYPES: readonly number[] = [
  DataType.string,
  DataType.float,
  DataType.double,
  DataType.int32,
  DataType.int64,
  DataType.bool,
];

export interface InputColumn {
  /** The name of its input, if that is one of several with one column each. */
  readonly name?: string;
  readonly dataType: number;
}

/** What a graph computes. */
export interface GraphModel {
  readonly columns: readonly InputColumn[];
  readonly scores: Scores;
  /** In the order of the scores. Empty for regression. */
  readonly classes: readonly Label[];
}

/** `namedCount` is how many columns the caller named, for a file that does not say how many it has. */
export function readGraph(graph: Graph, fileBytes: number, namedCount: number | undefined): GraphModel {
  const values = new Map<string | undefined, Value>();
  for (const tensor of graph.constants ?? []) values.set(tensor.name, { kind: "constant", tensor });
  // Older files list their constants among the inputs.
  const inputs = (graph.inputs ?? []).filter(({ name }) => !values.has(name));
  const columns: InputColumn[] = [];
  for (const input of inputs) {
    const { dataType = 0 } = input.type?.tensor ?? {};
    const width = inputWidth(input, inputs.length === 1 ? namedCount : undefined);
    checkLimit("columns", columns.length + width, LIMITS.columns, "Export a model of fewer columns.");
    values.set(input.name, inputValue(input, dataType, columns.length, width));
    const isNamed = width === 1 && (inputs.length > 1 || dataType === DataType.string);
    const column = { name: isNamed ? input.name : undefined, dataType };
    for (let j = 0; j < width; j++) columns.push(column);
  }

  const find = (name: string | undefined): Value => {
    const value = values.get(name);
    if (value) return value;
    throw damagedFile(`nothing gives the value ${show(name ?? "")}`);
  };
  let budget = MAX_PASSES * (fileBytes + columns.length);
  const spend = (each: Value): Value => {
    budget -= sizeOf(each);
    if (budget < 0) throw unsupportedFile("its graph is far more involved than that of a tree ensemble");
    return each;
  };
  for (const node of graph.nodes ?? []) {
    // An optional input that is left out has no name.
    const results = apply(node, () =>
      (node.inputs ?? []).map((name) => (name ? spend(find(name)) : undefined)),
    );
    results.forEach((result, k) => {
      if (node.outputs?.[k]) values.set(node.outputs[k], spend(result));
    });
  }
  return { columns, ...readOutputs((graph.outputs ?? []).map(({ name }) => find(name))) };
}

function inputWidth({ name, type }: Port, namedCount: number | undefined): number {
  const dims = type?.tensor?.shape?.dims;
  if (dims && dims.length !== 2) {
    throw unsupportedFile(
      `its input ${show(name)} has ${counted(dims.length, "dimension")}, not rows and columns`,
    );
  }
  const { size = 0 } = dims?.[1] ?? {};
  if (size > 0) return size;
  if (namedCount) return namedCount;
  throw new CoppiceError(
    "INVALID_OPTION",
    `fromOnnx: the file does not say how many columns its input ${show(name)} has. Name them in the option columns.`,
  );
}

function inputValue({ name }: Port, dataType: number, first: number, width: number): Value {
  if (!INPUT_TYPES.includes(dataType))
    throw unsupportedFile(`its input ${show(name)} holds neither numbers nor text`);
  const feeds = Array.from({ length: width }, (_, j) => inputFeed(first + j, dataType === DataType.float));
  return { kind: "columns", feeds, dataType, rank: 2 };
}

const ONLY_TREES =
  "Only tree ensembles are read, after steps that select, fill in, scale or encode each column by itself. Export the trees " +
  "without other steps, and keep a linear model with saveModel";

function apply(node: GraphNode, readInputs: () => (Value | undefined)[]): Value[] {
  const { operator: name = "", domain = "" } = node;
  const steps = (STEPS.get(domain) ?? []).flatMap((table) => (Object.hasOwn(table, name) ? table[name] : []));
  if (steps.length === 0) {
    throw unsupportedFile(
      `it has the operator ${show(name)}${domain && ` of ${show(domain)}`}. ${ONLY_TREES}`,
    );
  }
  const [inputs, operator] = [readInputs(), new Operator(node)];
  for (const step of steps) {
    const results = step(inputs, operator);
    if (results) return [results].flat();
  }
  const kinds = [...new Set(inputs.flatMap((input) => input?.kind ?? []))].join(" and ") || "nothing";
  throw unsupportedFile(
    `it uses the operator ${show(name)} on ${kinds}, in a way that no tree ensemble needs. ${ONLY_TREES}`,
  );
}

/** About how many items a step reads or copies to handle `value`. */
function sizeOf(value: Value): number {
  if (value.kind === "columns") return value.feeds.length + (value.feeds[0]?.keys.length ?? 0);
  if (value.kind === "scores") return value.parts.length + value.baseline.length;
  if (value.kind === "labels") return value.classes.length;
  if (value.kind !== "constant") return 1;
  const { raw, floats, doubles, int32s, int64s, strings, dims } = value.tensor;
  return [raw, floats, doubles, int32s, int64s, strings, dims].reduce(
    (sum, list) => sum + (list?.length ?? 0),
    0,
  );
}

function readOutputs(outputs: readonly Value[]): Omit<GraphModel, "columns"> {
  const [labels, otherLabels] = outputs.filter((value) => value.kind === "labels");
  const [scores = labels?.scores, otherScores] = outputs.filter((value) => value.kind === "scores");
  if (!scores) throw unsupportedFile("none of its outputs comes from trees");
  const isOneModel =
    !labels ||
    (labels.scores.parts.length === scores.parts.length &&
      labels.scores.parts.every(({ table }, i) => table === scores.parts[i].table));
  if (otherLabels || otherScores || !isOneModel)
    throw unsupportedFile("its outputs come from several models");
  return { scores, classes: labels?.classes ?? scores.classes ?? [] };
}
