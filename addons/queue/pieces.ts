// Turns a message into pieces, the values that Redis holds, and back.
//
// The head is V8's serialisation of the message. It fills the first pieces, up to and including one that is not full.
// Long typed arrays are left out of the head and follow in pieces of their own, so a table is never copied into one
// buffer. Such a piece holds the varying numbers of saved models if that is shorter, as it is by half for a tree.

import { createHash } from "node:crypto";
import { Deserializer, Serializer } from "node:v8";
import { CoppiceError } from "../../bindings/base/errors.js";
import { readVarying } from "../../bindings/persistence/varying.js";
import { writeVarying } from "../../bindings/persistence/write-varying.js";
import { discard } from "../../bindings/runtime/memory.js";

type TypedArray = NodeJS.TypedArray;

/** Below the least that Redis's limit on a value, `proto-max-bulk-len`, can be set to. */
const PIECE_BYTES = 2 ** 18;
/** A shorter array is not worth a piece of its own. */
const LONG_ARRAY_BYTES = 2 ** 14;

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
const TYPE_NAMES = ARRAY_TYPES.map(({ name }) => name);

/**
 * `message` comes from the codec, so it holds only what `postMessage` could send. Pieces may be views of its arrays.
 * With `isSpent` they are copies, and the arrays are freed, which spares a worker many full garbage collections.
 */
export function toPieces(message: unknown, isSpent = false): Buffer[] {
  const writer = new Writer();
  writer.writeHeader();
  writer.writeValue(message);
  const head = slicesOf(writer.releaseBuffer());
  if (head.every(isFull)) head.push(Buffer.alloc(0));
  const rest = writer.arrays
    .filter(isLong)
    .flatMap(slicesOf)
    .map((slice) => shortened(slice) ?? (isSpent ? Buffer.from(bytesOf(slice)) : bytesOf(slice)));
  if (isSpent) discard(writer.arrays as Uint8Array[]);
  return [...head, ...rest];
}

export function fromPieces(pieces: readonly Buffer[]): unknown {
  const headCount = pieces.findIndex((piece) => !isFull(piece)) + 1;
  const reader = new Reader(Buffer.concat(pieces.slice(0, headCount)));
  reader.readHeader();
  const message: unknown = reader.readValue();
  const [slices, rest] = [reader.longArrays.flatMap(slicesOf), pieces.slice(headCount)];
  if (slices.length === rest.length && slices.every((slice, i) => fill(slice, rest[i]))) return message;
  throw new CoppiceError(
    "INVALID_INPUT",
    "A value in Redis is damaged: its arrays do not match their lengths.",
  );
}

/** Frees pieces at once. Those that share their buffer, as with other replies from Redis, are left alone. */
export function discardPieces(pieces: readonly Buffer[]): void {
  discard(pieces.filter(({ length, buffer }) => length === buffer.byteLength));
}

export function hashOf(pieces: readonly Buffer[]): string {
  const hash = createHash("sha256");
  for (const piece of pieces) hash.update(piece);
  return hash.digest("hex");
}

function isFull(piece: Buffer): boolean {
  return piece.length === PIECE_BYTES;
}

function isLong(array: TypedArray): boolean {
  return array.byteLength >= LONG_ARRAY_BYTES;
}

/** Views of `array` that each fill a piece, but for the last. */
function slicesOf<T extends TypedArray>(array: T): T[] {
  const step = PIECE_BYTES / array.BYTES_PER_ELEMENT;
  const sliceAt = (i: number): T => array.subarray(i * step, (i + 1) * step) as T;
  return Array.from({ length: Math.ceil(array.length / step) }, (_, i) => sliceAt(i));
}

function bytesOf({ buffer, byteOffset, byteLength }: TypedArray): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

/** These types hold nearly all the bytes of a tree. */
function mayShorten(slice: TypedArray): slice is Float64Array | Int32Array {
  return slice instanceof Float64Array || slice instanceof Int32Array;
}

/** `slice` as varying numbers, or `undefined` if that is no shorter. So a piece's length tells which form it has. */
function shortened(slice: TypedArray): Buffer | undefined {
  if (!mayShorten(slice)) return undefined;
  const length = writeVarying([slice]);
  if (length >= slice.byteLength) return undefined;
  const piece = Buffer.allocUnsafeSlow(length);
  writeVarying([slice], piece);
  return piece;
}

/** Fills `slice` from `piece`, and says whether that held the right count of numbers. */
function fill(slice: TypedArray, piece: Buffer): boolean {
  if (piece.length !== slice.byteLength) return mayShorten(slice) && readVarying(piece, slice);
  bytesOf(slice).set(piece);
  return true;
}

/** Writes only the bytes that a typed array shows, and not all of its buffer. */
class Writer extends Serializer {
  readonly arrays: TypedArray[] = [];
  declare _setTreatArrayBufferViewsAsHostObjects: (flag: boolean) => void;

  constructor() {
    super();
    this._setTreatArrayBufferViewsAsHostObjects(true);
  }

  _writeHostObject(array: TypedArray): void {
    const type = TYPE_NAMES.indexOf(array[Symbol.toStringTag]);
    if (type < 0)
      throw new CoppiceError("UNSUPPORTED", `A ${array[Symbol.toStringTag]} cannot go to a queue.`);
    this.writeUint32(type);
    this.writeUint32(array.length);
    if (!isLong(array)) this.writeRawBytes(array);
    this.arrays.push(array);
  }
}

/** Gives each typed array a buffer of its own. Node's reader gives views of the message, or of a pool that others share. */
class Reader extends Deserializer {
  /** They are still to be filled. */
  readonly longArrays: TypedArray[] = [];

  _readHostObject(): TypedArray {
    const type = ARRAY_TYPES[this.readUint32()];
    const array = new type(this.readUint32());
    if (isLong(array)) this.longArrays.push(array);
    else if (array.length > 0) new Uint8Array(array.buffer).set(this.readRawBytes(array.byteLength));
    return array;
  }
}
