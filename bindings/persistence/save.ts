// Writes a snapshot as a JSON header and a run of arrays. In the header, every object has one key,
// which names what it stands for, so a user's own keys are never mistaken for ours.

import { CoppiceError } from "../base/errors.js";
import { isPlainObject } from "../base/rules.js";
import { show } from "../base/text.js";
import type { NumberArray } from "../runtime/memory.js";
import { type Section, seal } from "./container.js";
import { ARRAY_TYPES, Joined, type ModelJson, type Saveable, SNAPSHOT } from "./snapshot.js";
import { writeVarying } from "./write-varying.js";

/** The bytes of a file. `rewrite` may change the state of `model`, and of each model inside it. */
export function encodeModel(
  model: Saveable,
  rewrite = (state: object | null): object | null => state,
): Uint8Array<ArrayBuffer> {
  const sections: Section[] = [];

  function encode(value: unknown, path: string): unknown {
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    if (typeof value === "bigint") return { bigint: String(value) };
    if (typeof value === "number") {
      if (Object.is(value, -0)) return { number: "-0" };
      return Number.isFinite(value) ? value : { number: String(value) };
    }
    if (Array.isArray(value)) return value.map((item) => encode(item, path));
    if (isSaveable(value)) {
      const { kind, options, state } = value[SNAPSHOT]();
      return { model: [kind, encode(options, kind), encode(rewrite(state), kind)] };
    }
    if (isPlainObject(value)) {
      const fields = Object.entries(value).map(([key, item]) => [key, encode(item, `${path}.${key}`)]);
      return { record: Object.fromEntries(fields) };
    }
    const parts = value instanceof Joined ? value.parts : [value as NumberArray];
    const type = Object.entries(ARRAY_TYPES).find(([, type]) => parts[0] instanceof type);
    if (type) return encodeArray(parts, type[0], sections);
    throw new CoppiceError(
      "UNSUPPORTED",
      `${path} is ${show(value)}, which cannot be saved. Only Coppice's own models and plain values can.`,
    );
  }

  return seal(JSON.stringify(encode(model, "model")), sections);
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

export function isSaveable(value: unknown): value is Saveable {
  return typeof value === "object" && value !== null && SNAPSHOT in value;
}

/** An array is stored as variable-length numbers where that is shorter, and otherwise as it is. */
function encodeArray(parts: readonly NumberArray[], type: string, sections: Section[]): unknown {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const plainBytes = length * parts[0].BYTES_PER_ELEMENT;
  const bytes = type === "u8" ? plainBytes : writeVarying(parts);
  if (bytes < plainBytes) {
    sections.push({ bytes, write: (target) => writeVarying(parts, target) });
    return { array: [type, "varying", length, bytes] };
  }
  sections.push({
    bytes: plainBytes,
    write(target) {
      let end = 0;
      for (const { buffer, byteOffset, byteLength } of parts) {
        target.set(new Uint8Array(buffer, byteOffset, byteLength), end);
        end += byteLength;
      }
    },
  });
  return { array: [type, type, length] };
}
