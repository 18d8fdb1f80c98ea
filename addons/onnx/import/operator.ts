import { show } from "../../../bindings/base/text.js";
import { type Attribute, damagedFile, type GraphNode, type Tensor } from "../format.js";
import type { Numbers } from "../protobuf.js";
import { readNumbers } from "../tensors.js";

/** One node of a graph, with its attributes by name. A list that is absent is empty. */
export class Operator {
  readonly type: string;
  readonly #attributes: Map<string | undefined, Attribute>;

  constructor({ operator = "", attributes = [] }: GraphNode) {
    this.type = operator;
    this.#attributes = new Map(attributes.map((attribute) => [attribute.name, attribute]));
  }

  has(name: string): boolean {
    return this.#attributes.has(name);
  }

  /** A writer may leave out a zero, so an attribute without a value is 0. */
  number(name: string, fallback: number): number {
    const attribute = this.#attributes.get(name);
    return attribute ? (attribute.int ?? attribute.float ?? 0) : fallback;
  }

  string(name: string, fallback: string): string {
    return this.#attributes.get(name)?.string ?? fallback;
  }

  strings(name: string): readonly string[] {
    return this.#attributes.get(name)?.strings ?? [];
  }

  ints(name: string): Numbers {
    return this.#attributes.get(name)?.ints ?? [];
  }

  tensor(name: string): Tensor | undefined {
    return this.#attributes.get(name)?.tensor;
  }

  /** A list of float32, or the tensor that stands in for it to hold float64. */
  floats(name: string): Numbers {
    const tensor = this.tensor(`${name}_as_tensor`);
    return tensor ? readNumbers(tensor) : (this.#attributes.get(name)?.floats ?? []);
  }

  /** The list `name`, which must have `length` items. */
  list(kind: "ints" | "floats", name: string, length: number): Numbers {
    const list = this[kind](name);
    if (list.length === length) return list;
    throw damagedFile(`${this.type} has ${list.length} items in ${show(name)}, where ${length} are needed`);
  }
}
