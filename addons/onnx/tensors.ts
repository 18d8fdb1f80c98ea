// Constant tensors, to and from the lists that they hold.

import { show } from "../../bindings/base/text.js";
import type { Label } from "../../bindings/data/labels.js";
import { DataType, damagedFile, type Tensor, unsupportedFile } from "./format.js";
import type { Numbers } from "./protobuf.js";

/** By data type: the array that its raw bytes are, and the field that holds it when it is not raw. */
const STORAGE = {
  [DataType.float]: [Float32Array, "floats"],
  [DataType.double]: [Float64Array, "doubles"],
  [DataType.uint8]: [Uint8Array, "int32s"],
  [DataType.int32]: [Int32Array, "int32s"],
  [DataType.int64]: [BigInt64Array, "int64s"],
  [DataType.bool]: [Uint8Array, "int32s"],
} as const;

export function doubles(values: Numbers, dims: readonly number[] = [values.length]): Tensor {
  return { dims, dataType: DataType.double, doubles: values };
}

export function texts(strings: readonly string[]): Tensor {
  return { dims: [strings.length], dataType: DataType.string, strings };
}

/** Raw, since that keeps all 64 bits. */
export function int64s(values: readonly (number | bigint)[]): Tensor {
  const raw = new Uint8Array(BigInt64Array.from(values, BigInt).buffer);
  return { dims: [values.length], dataType: DataType.int64, raw };
}

/** The items of a tensor of floats or integers. */
export function readNumbers(tensor: Tensor): Float64Array {
  if (tensor.dataType === DataType.string) throw damagedFile(`the tensor ${nameOf(tensor)} holds no numbers`);
  return Float64Array.from(readItems(tensor), Number);
}

/** The items of a tensor as labels. Integers are numbers, unless they are too large for that. */
export function readLabels(tensor: Tensor): Label[] {
  const items = Array.from(readItems(tensor));
  if (tensor.dataType === DataType.bool) return items.map(Boolean);
  const areSmall = items.every((item) => typeof item === "bigint" && Number.isSafeInteger(Number(item)));
  return areSmall ? items.map(Number) : items;
}

function readItems(tensor: Tensor): ArrayLike<Label> {
  if (tensor.isExternal) throw unsupportedFile(`the tensor ${nameOf(tensor)} is stored in another file`);
  const items = tensor.dataType === DataType.string ? (tensor.strings ?? []) : readStored(tensor);
  const size = Array.from(tensor.dims ?? []).reduce((product, length) => product * length, 1);
  if (items.length !== size) throw damagedFile(`the tensor ${nameOf(tensor)} does not fill its shape`);
  return items;
}

function readStored(tensor: Tensor): ArrayLike<number | bigint> {
  const { dataType = 0, raw } = tensor;
  if (!(dataType in STORAGE)) throw unsupportedFile(`the tensor ${nameOf(tensor)} has data type ${dataType}`);
  const [type, field] = STORAGE[dataType as keyof typeof STORAGE];
  if (!raw) return dataType === DataType.int64 ? exactIntegers(tensor.int64s ?? []) : (tensor[field] ?? []);
  if (raw.length % type.BYTES_PER_ELEMENT > 0) throw damagedFile(`the tensor ${nameOf(tensor)} is cut short`);
  return new type(new Uint8Array(raw).buffer);
}

/** Integers that are not raw are read as numbers, which rounds those past 2^53. */
export function exactIntegers(values: Numbers): Numbers {
  if (values.every(Number.isSafeInteger)) return values;
  throw unsupportedFile("it holds an integer beyond ±2^53");
}

function nameOf({ name = "" }: Tensor): string {
  return show(name);
}
