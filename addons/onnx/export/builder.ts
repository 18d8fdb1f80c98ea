import { CoppiceError } from "../../../bindings/base/errors.js";
import { show } from "../../../bindings/base/text.js";
import {
  type Attribute,
  AttributeType,
  type Graph,
  type GraphNode,
  ML_DOMAIN,
  type Port,
  type Tensor,
} from "../format.js";
import { doubles } from "../tensors.js";

const ML_OPERATORS = ["LabelEncoder", "TreeEnsembleClassifier", "TreeEnsembleRegressor"];

/** The name of a value in the graph, or a constant: a tensor or one float64. */
export type Operand = string | Tensor | number;

/** Each has one field, such as `{ ints: [1, 2] }`. */
export type Attributes = Readonly<Record<string, Pick<Attribute, keyof typeof AttributeType>>>;

/** Collects a graph. Every value has a row per input row, and no two share a name. */
export class GraphBuilder {
  readonly #nodes: GraphNode[] = [];
  readonly #constants: Tensor[] = [];
  readonly #inputs: Port[] = [];
  readonly #outputs: Port[] = [];
  readonly #names = new Set([""]);

  /** Inputs come first, so that they keep their names. */
  input(name: string, dataType: number, width: number): string {
    const free = this.#claim(name);
    this.#inputs.push(port(free, dataType, width));
    return free;
  }

  /** Without a `width`, the output is a vector. */
  output(name: string, value: string, dataType: number, width?: number): void {
    const free = this.#claim(name);
    this.#nodes.push({ operator: "Identity", inputs: [value], outputs: [free] });
    this.#outputs.push(port(free, dataType, width));
  }

  /** Adds an operator and gives its result. A runtime quotes `name` when the operator fails. */
  add(operator: string, operands: readonly Operand[], attributes: Attributes = {}, name?: string): string {
    return this.addMany(1, operator, operands, attributes, name)[0];
  }

  /** `add` for an operator with `count` results. */
  addMany(
    count: number,
    operator: string,
    operands: readonly Operand[],
    attributes: Attributes,
    name?: string,
  ): string[] {
    const inputs = operands.map((operand) =>
      typeof operand === "string" ? operand : this.#constant(operand),
    );
    const outputs = Array.from({ length: count }, () => this.#claim(`${operator}_${this.#names.size}`));
    this.#nodes.push({
      operator,
      domain: ML_OPERATORS.includes(operator) ? ML_DOMAIN : undefined,
      // No two nodes may share a name.
      name: name && `${name} (${this.#nodes.length})`,
      inputs,
      outputs,
      attributes: Object.entries(attributes).map(([key, value]) => ({
        name: key,
        type: AttributeType[Object.keys(value)[0] as keyof typeof AttributeType],
        ...value,
      })),
    });
    return outputs;
  }

  cast(value: string, dataType: number): string {
    return this.add("Cast", [value], { to: { int: dataType } });
  }

  /** Matrices side by side. */
  join(values: readonly string[]): string {
    return values.length === 1 ? values[0] : this.add("Concat", values, { axis: { int: 1 } });
  }

  finish(name: string): Graph {
    return {
      name,
      nodes: this.#nodes,
      constants: this.#constants,
      inputs: this.#inputs,
      outputs: this.#outputs,
    };
  }

  #constant(value: Tensor | number): string {
    const name = this.#claim(`constant_${this.#names.size}`);
    this.#constants.push({ ...(typeof value === "number" ? doubles([value], []) : value), name });
    return name;
  }

  #claim(wanted: string): string {
    let name = wanted;
    while (this.#names.has(name)) name += "_";
    this.#names.add(name);
    return name;
  }
}

function port(name: string, dataType: number, width: number | undefined): Port {
  const dims = width === undefined ? [{ name: "rows" }] : [{ name: "rows" }, { size: width }];
  return { name, type: { tensor: { dataType, shape: { dims } } } };
}

/** ONNX holds text as UTF-8, in which all lone surrogates would become the same character. */
export function checkUnicode(texts: readonly string[]): readonly string[] {
  const broken = texts.find((text) => /\p{Surrogate}/u.test(text));
  if (broken === undefined) return texts;
  throw new CoppiceError(
    "UNSUPPORTED",
    `toOnnx: the text ${show(broken)} holds half of a character, which ONNX cannot store. Mend it and fit again.`,
  );
}
