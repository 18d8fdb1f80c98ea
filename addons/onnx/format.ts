// The parts of onnx.proto that tree and linear models use. Other fields are skipped.

import { CoppiceError } from "../../bindings/base/errors.js";
import type { Message } from "./protobuf.js";

/** The domain of the operators for classical machine learning. The standard operators have the domain "". */
export const ML_DOMAIN = "ai.onnx.ml";

export const DataType = { float: 1, uint8: 2, int32: 6, int64: 7, string: 8, bool: 9, double: 11 } as const;
export const AttributeType = {
  float: 1,
  int: 2,
  string: 3,
  tensor: 4,
  floats: 6,
  ints: 7,
  strings: 8,
} as const;

const TENSOR = {
  dims: [1, "int", "repeated"],
  dataType: [2, "int"],
  floats: [4, "float", "repeated"],
  int32s: [5, "int", "repeated"],
  strings: [6, "string", "repeated"],
  int64s: [7, "int", "repeated"],
  name: [8, "string"],
  raw: [9, "bytes"],
  doubles: [10, "double", "repeated"],
  isExternal: [14, "int"],
} as const;

const ATTRIBUTE = {
  name: [1, "string"],
  float: [2, "float"],
  int: [3, "int"],
  string: [4, "string"],
  tensor: [5, TENSOR],
  floats: [7, "float", "repeated"],
  ints: [8, "int", "repeated"],
  strings: [9, "string", "repeated"],
  type: [20, "int"],
} as const;

const NODE = {
  inputs: [1, "string", "repeated"],
  outputs: [2, "string", "repeated"],
  name: [3, "string"],
  operator: [4, "string"],
  attributes: [5, ATTRIBUTE, "repeated"],
  domain: [7, "string"],
} as const;

const SHAPE = { dims: [1, { size: [1, "int"], name: [2, "string"] }, "repeated"] } as const;

const PORT = {
  name: [1, "string"],
  type: [2, { tensor: [1, { dataType: [1, "int"], shape: [2, SHAPE] }] }],
} as const;

const GRAPH = {
  nodes: [1, NODE, "repeated"],
  name: [2, "string"],
  constants: [5, TENSOR, "repeated"],
  inputs: [11, PORT, "repeated"],
  outputs: [12, PORT, "repeated"],
} as const;

/** The graph is written last, so that no file that is cut short can pass for a whole one. */
export const MODEL = {
  irVersion: [1, "int"],
  producer: [2, "string"],
  producerVersion: [3, "string"],
  opsets: [8, { domain: [1, "string"], version: [2, "int"] }, "repeated"],
  metadata: [14, { key: [1, "string"], value: [2, "string"] }, "repeated"],
  graph: [7, GRAPH],
} as const;

export type Tensor = Message<typeof TENSOR>;
export type Attribute = Message<typeof ATTRIBUTE>;
export type GraphNode = Message<typeof NODE>;
/** An input or output of the graph. */
export type Port = Message<typeof PORT>;
export type Graph = Message<typeof GRAPH>;
export type ModelFile = Message<typeof MODEL>;

export function damagedFile(reason: string, cause?: unknown): CoppiceError {
  return new CoppiceError("INVALID_MODEL", `This ONNX file is damaged: ${reason}.`, { cause });
}

export function unsupportedFile(reason: string): CoppiceError {
  return new CoppiceError("UNSUPPORTED", `fromOnnx cannot read this file: ${reason}.`);
}
