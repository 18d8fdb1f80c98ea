// The reverse of save.ts.

import { decodeBase64 } from "../base/base64.js";
import { CoppiceError } from "../base/errors.js";
import { bytesOf } from "../base/file-kind.js";
import { isPlainObject } from "../base/rules.js";
import { show } from "../base/text.js";
import { damaged, unseal } from "./container.js";
import { migrate, type UncheckedSnapshot } from "./migrate.js";
import { ARRAY_TYPES, type ArrayTypeName, type ModelJson } from "./snapshot.js";
import { readVarying } from "./varying.js";

/** Deeper nesting than any model has, and far less than overflows a stack. */
const MAX_DEPTH = 200;

/** A saved model: the bytes of `saveModel`, or `JSON.parse(JSON.stringify(model))`. */
export type SavedModel = Uint8Array | ArrayBuffer | ModelJson;

export type ModelClass = new (options: never) => object;

/**
 * Reads what `saveModel` or `JSON.stringify` wrote. `rebuild` gets each model, the innermost first, and `finish` gets the
 * whole. If either finds an invalid option or value, the file is reported as damaged. `owner` is the public function.
 */
export function decodeModel<Result>(
  owner: string,
  saved: unknown,
  rebuild: (snapshot: UncheckedSnapshot) => object,
  finish: (decoded: unknown) => Result,
): Result {
  const { version, header, arrays } = unseal(toBytes(owner, saved));
  let arraysRead = 0;

  function decode(value: unknown, depth: number): unknown {
    if (depth > MAX_DEPTH) throw damaged("its header is nested too deeply.");
    if (Array.isArray(value)) return value.map((item) => decode(item, depth + 1));
    if (!isPlainObject(value)) return value;
    const { number, bigint, record, array, model } = value;
    if (typeof number === "string") return Number(number);
    if (typeof bigint === "string" && /^-?\d+$/.test(bigint)) return BigInt(bigint);
    if (isPlainObject(record)) {
      return Object.fromEntries(Object.entries(record).map(([key, item]) => [key, decode(item, depth + 1)]));
    }
    if (Array.isArray(array)) return readArray(array);
    if (Array.isArray(model)) {
      const [options, state] = [model[1], model[2]].map((part) => decode(part, depth + 1));
      return rebuild(migrate({ kind: model[0], options, state }, version));
    }
    throw damaged("its header holds an unknown kind of value.");
  }

  function readArray([type, stored, length, byteCount]: unknown[]): ArrayLike<number> {
    if (isTypeName(type) && isWhole(length)) {
      if (isTypeName(stored)) {
        const bytes = takeBytes(length * ARRAY_TYPES[stored].BYTES_PER_ELEMENT);
        // The copy is aligned, and keeps no hold on the file.
        const values = new ARRAY_TYPES[stored](new Uint8Array(bytes).buffer);
        return stored === type ? values : new ARRAY_TYPES[type](values);
      }
      if (stored === "varying" && isWhole(byteCount) && length >= 0 && length <= byteCount) {
        const bytes = takeBytes(byteCount);
        const values = new ARRAY_TYPES[type](length);
        if (readVarying(bytes, values)) return values;
      }
    }
    throw damaged("its header describes an array wrongly.");
  }

  function takeBytes(count: number): Uint8Array {
    if (count < 0 || arraysRead + count > arrays.length)
      throw damaged("an array reaches past the end of the file.");
    arraysRead += count;
    return arrays.subarray(arraysRead - count, arraysRead);
  }

  try {
    return finish(decode(JSON.parse(header), 0));
  } catch (cause) {
    if (cause instanceof SyntaxError) throw damaged("its header is not JSON.", cause);
    const isAboutContent =
      cause instanceof CoppiceError && /^(INVALID_(?!MODEL)|SHAPE|UNKNOWN|NOT_)/.test(cause.code);
    throw isAboutContent ? damaged(cause.message, cause) : cause;
  }
}

function isWhole(value: unknown): value is number {
  return Number.isInteger(value);
}

function isTypeName(name: unknown): name is ArrayTypeName {
  return typeof name === "string" && Object.hasOwn(ARRAY_TYPES, name);
}

function toBytes(owner: string, saved: unknown): Uint8Array {
  const bytes = bytesOf(saved);
  if (bytes) return bytes;
  if (isPlainObject(saved) && typeof saved.coppice === "string") return fromBase64(saved.coppice);
  throw new CoppiceError(
    "INVALID_MODEL",
    `${owner} takes the bytes of saveModel, or JSON.parse(JSON.stringify(model)), but got ${show(saved)}.`,
  );
}

function fromBase64(text: string): Uint8Array {
  try {
    return decodeBase64(text);
  } catch (cause) {
    throw damaged("its text is not base64.", cause);
  }
}
