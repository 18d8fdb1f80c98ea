// Writes a snapshot as a JSON header and a run of arrays. In the header, every object has one key,
// which names what it stands for, so a user's own keys are never mistaken for ours.

import { CoppiceError } from "../base/errors.js";
import { isPlainObject } from "../base/rules.js";
import { show } from "../base/text.js";
import { seal } from "./container.js";
import { ARRAY_TYPES, type ArrayTypeName, type Saveable, SNAPSHOT } from "./snapshot.js";

/** `JSON.stringify(model)`: the bytes of `saveModel`, as base64. */
export interface ModelJson {
  coppice: string;
}

/**
 * Saves a model with its options, column names, categories and labels.
 *
 * @example await writeFile("forest.coppice", saveModel(forest));
 */
export function saveModel(model: { toJSON(): ModelJson }): Uint8Array<ArrayBuffer> {
  if (!isSaveable(model)) {
    throw new CoppiceError("INVALID_INPUT", `saveModel takes a Coppice model, but got ${show(model)}.`);
  }
  // biome-ignore lint/complexity/noArguments: a declared parameter would invite the mistake.
  if (typeof arguments[1] === "string") {
    throw new CoppiceError(
      "INVALID_INPUT",
      "saveModel writes no file. Use writeFile(path, saveModel(model)).",
    );
  }
  const arrays: Uint8Array[] = [];
  return seal(JSON.stringify(encode(model, "model", arrays)), arrays);
}

export function toModelJson(bytes: Uint8Array): ModelJson {
  // A multiple of three bytes per piece, so that the pieces join without padding.
  const pieceBytes = 3 * 4096;
  let coppice = "";
  try {
    for (let start = 0; start < bytes.length; start += pieceBytes) {
      coppice += btoa(Reflect.apply(String.fromCharCode, null, bytes.subarray(start, start + pieceBytes)));
    }
  } catch (cause) {
    throw new CoppiceError("LIMIT_EXCEEDED", "This model is too large for a string. Use saveModel.", {
      cause,
    });
  }
  return { coppice };
}

function isSaveable(value: unknown): value is Saveable {
  return typeof value === "object" && value !== null && SNAPSHOT in value;
}

function encode(value: unknown, path: string, arrays: Uint8Array[]): unknown {
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "bigint") return { bigint: String(value) };
  if (typeof value === "number") {
    if (Object.is(value, -0)) return { number: "-0" };
    return Number.isFinite(value) ? value : { number: String(value) };
  }
  if (Array.isArray(value)) return value.map((item) => encode(item, path, arrays));
  if (isSaveable(value)) {
    const { kind, options, state } = value[SNAPSHOT]();
    return { model: [kind, encode(options, kind, arrays), encode(state, kind, arrays)] };
  }
  if (isPlainObject(value)) {
    const fields = Object.entries(value).map(([key, item]) => [key, encode(item, `${path}.${key}`, arrays)]);
    return { record: Object.fromEntries(fields) };
  }
  const type = typeNames().find((name) => value instanceof ARRAY_TYPES[name]);
  if (type) return encodeArray(value as ArrayLike<number>, type, arrays);
  throw new CoppiceError(
    "UNSUPPORTED",
    `${path} is ${show(value)}, which cannot be saved. Only Coppice's own models and plain values can.`,
  );
}

function encodeArray(values: ArrayLike<number>, type: ArrayTypeName, arrays: Uint8Array[]): unknown {
  const stored = typeNames().find((name) => name === type || holds(name, values)) ?? type;
  arrays.push(new Uint8Array(new ARRAY_TYPES[stored](values).buffer));
  return { array: [type, stored, values.length] };
}

function typeNames(): ArrayTypeName[] {
  return Object.keys(ARRAY_TYPES) as ArrayTypeName[];
}

function holds(type: ArrayTypeName, values: ArrayLike<number>): boolean {
  const probe = new ARRAY_TYPES[type](1);
  for (let i = 0; i < values.length; i++) {
    probe[0] = values[i];
    if (!Object.is(probe[0], values[i])) return false;
  }
  return true;
}
