// The end of every exported graph: the link, and the outputs.

import { CoppiceError } from "../../../bindings/base/errors.js";
import { show } from "../../../bindings/base/text.js";
import type { Label } from "../../../bindings/data/labels.js";
import { isBinaryLink, type LinkName } from "../../../bindings/engine/ensemble.js";
import { DataType, type Tensor } from "../format.js";
import { doubles, int64s, texts } from "../tensors.js";
import { checkUnicode, type GraphBuilder } from "./builder.js";

const LINKS: Record<LinkName, (graph: GraphBuilder, x: string) => string> = {
  Identity: (_, x) => x,
  Exp: (graph, x) => graph.add("Exp", [x]),
  Softmax: (graph, x) => graph.add("Softmax", [x]),
  Logistic: (graph, x) => graph.add("Sigmoid", [x]),
  // onnxruntime has no Softplus for float64. This is max(x, 0) + log(1 + exp(-|x|)), which cannot overflow.
  Softplus(graph, x) {
    const small = graph.add("Exp", [graph.add("Neg", [graph.add("Abs", [x])])]);
    return graph.add("Add", [graph.add("Max", [x, 0]), graph.add("Log", [graph.add("Add", [small, 1])])]);
  },
  SignedSquare: (graph, x) => graph.add("Mul", [x, graph.add("Abs", [x])]),
  Share: (_, x) => x,
  Sigmoid: (graph, x) => graph.add("Sigmoid", [x]),
  Step: (graph, x) => graph.cast(graph.add("Greater", [x, 0]), DataType.double),
};

/** A model's outputs before their link, as a float64 matrix, and its likeliest classes if those are known. */
export interface RawOutputs {
  readonly values: string;
  readonly link: LinkName;
  readonly classIndex?: string;
}

export function addOutputs(graph: GraphBuilder, raw: RawOutputs, classes: readonly Label[]): void {
  const predictions = addLink(graph, raw);
  if (classes.length === 0) {
    graph.output("prediction", predictions, DataType.double, 1);
    return;
  }
  // ArgMax gives a tie to the first class, as predict does.
  const index =
    raw.classIndex ?? graph.add("ArgMax", [predictions], { axis: { int: 1 }, keepdims: { int: 0 } });
  const labels = labelTensor(classes);
  graph.output("label", graph.add("Gather", [labels, index]), labels.dataType as number);
  graph.output("probabilities", predictions, DataType.double, classes.length);
}

function addLink(graph: GraphBuilder, { values, link }: RawOutputs): string {
  const linked = LINKS[link](graph, values);
  return isBinaryLink(link) ? graph.join([graph.add("Sub", [1, linked]), linked]) : linked;
}

function labelTensor(classes: readonly Label[]): Tensor {
  const dims = [classes.length];
  if (classes.every((label) => typeof label === "string")) return texts(checkUnicode(classes));
  if (typeof classes[0] === "boolean") return { dims, dataType: DataType.bool, int32s: classes.map(Number) };
  if (classes.every((label) => typeof label === "bigint")) {
    const huge = classes.find((label) => BigInt.asIntN(64, label) !== label);
    if (huge === undefined) return int64s(classes);
    throw new CoppiceError(
      "UNSUPPORTED",
      `toOnnx: the class ${show(huge)} does not fit the 64 bits of an ONNX integer. Fit on labels that are strings.`,
    );
  }
  const numbers = classes.map(Number);
  return numbers.every(Number.isSafeInteger) ? int64s(numbers) : doubles(numbers);
}
