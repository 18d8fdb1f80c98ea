// Turns a message into values that Redis can hold, and back.

import { createHash } from "node:crypto";
import { Deserializer, Serializer } from "node:v8";
import { CoppiceError } from "../../bindings/base/errors.js";
import { discard } from "../../bindings/runtime/memory.js";

/** Below the least that Redis's limit on a value, `proto-max-bulk-len`, can be set to. */
const PIECE_BYTES = 1_000_000;
/** Node 20's largest buffer. */
export const MAX_PIECES = Math.floor(2 ** 32 / PIECE_BYTES);

const ARRAY_TYPES = [
  Uint8Array,
  Uint8ClampedArray,
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  BigUint64Array,
  BigInt64Array,
  Float32Array,
  Float64Array,
];

/**
 * `message` comes from the codec, so it holds only what `postMessage` could send. With `isSpent` its arrays are freed,
 * which spares a worker many full garbage collections.
 */
export function toPieces(message: unknown, isSpent = false): Buffer[] {
  const writer = new Writer();
  writer.writeHeader();
  writer.writeValue(message);
  if (isSpent) discard(writer.arrays as Uint8Array[]);
  const bytes = writer.releaseBuffer();
  return Array.from({ length: Math.ceil(bytes.length / PIECE_BYTES) }, (_, i) =>
    bytes.subarray(i * PIECE_BYTES, (i + 1) * PIECE_BYTES),
  );
}

export function fromPieces(pieces: readonly Buffer[]): unknown {
  const bytes = pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
  const reader = new Reader(bytes);
  reader.readHeader();
  const message: unknown = reader.readValue();
  if (pieces.length > 1) discard([bytes]);
  return message;
}

export function hashOf(pieces: readonly Buffer[]): string {
  const hash = createHash("sha256");
  for (const piece of pieces) hash.update(piece);
  return hash.digest("hex");
}

/** Writes only the bytes that a typed array shows, and not all of its buffer. */
class Writer extends Serializer {
  readonly arrays: NodeJS.TypedArray[] = [];
  declare _setTreatArrayBufferViewsAsHostObjects: (flag: boolean) => void;

  constructor() {
    super();
    this._setTreatArrayBufferViewsAsHostObjects(true);
  }

  _writeHostObject(array: NodeJS.TypedArray): void {
    const type = ARRAY_TYPES.findIndex(({ name }) => name === array[Symbol.toStringTag]);
    if (type < 0)
      throw new CoppiceError("UNSUPPORTED", `A ${array[Symbol.toStringTag]} cannot go to a queue.`);
    this.writeUint32(type);
    this.writeUint32(array.length);
    this.writeRawBytes(array);
    this.arrays.push(array);
  }
}

/** Gives each typed array a buffer of its own. Node's reader gives views of the message, or of a pool that others share. */
class Reader extends Deserializer {
  _readHostObject(): NodeJS.TypedArray {
    const type = ARRAY_TYPES[this.readUint32()];
    const bytes = this.readRawBytes(this.readUint32() * type.BYTES_PER_ELEMENT);
    return new type(new Uint8Array(bytes).buffer);
  }
}
