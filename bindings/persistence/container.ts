// The envelope of a saved model; docs/model-format.md describes it. All numbers are little-endian.
//
//   magic (8 bytes) | version (u32) | file length (u32) | header length (u32) | header | arrays | CRC-32 (u32)

import { CoppiceError } from "../base/errors.js";
import { counted } from "../base/text.js";
import { checkLimit, LIMITS } from "../data/limits.js";
import { withWorkspace } from "../runtime/workspace.js";

const FORMAT_VERSION = 2;

const MAGIC = [..."COPPICE\0"].map((character) => character.charCodeAt(0));
const VERSION_AT = 8;
const FILE_LENGTH_AT = 12;
const HEADER_LENGTH_AT = 16;
const HEADER_AT = 20;
const CHECKSUM_BYTES = 4;
const CHECKSUM_BLOCK_BYTES = 1 << 18;

export function damaged(reason: string, cause?: unknown): CoppiceError {
  return new CoppiceError("INVALID_MODEL", `This saved model is damaged: ${reason}`, { cause });
}

/** An array that writes itself straight into the file, which is then the only copy that saving makes. */
export interface Section {
  readonly bytes: number;
  write(target: Uint8Array): void;
}

export function seal(header: string, sections: readonly Section[]): Uint8Array<ArrayBuffer> {
  const text = new TextEncoder().encode(header);
  let end = HEADER_AT + text.length;
  const length = sections.reduce((sum, { bytes }) => sum + bytes, end + CHECKSUM_BYTES);
  checkLimit("bytes to save", length, LIMITS.modelBytes, "Fit fewer or smaller trees.");
  const file = new Uint8Array(length);
  const words = new DataView(file.buffer);
  file.set(MAGIC);
  words.setUint32(VERSION_AT, FORMAT_VERSION, true);
  words.setUint32(FILE_LENGTH_AT, length, true);
  words.setUint32(HEADER_LENGTH_AT, text.length, true);
  file.set(text, HEADER_AT);
  for (const { bytes, write } of sections) {
    write(file.subarray(end, end + bytes));
    end += bytes;
  }
  words.setUint32(end, checksum(file.subarray(0, end)), true);
  return file;
}

export function unseal(file: Uint8Array): { version: number; header: string; arrays: Uint8Array } {
  if (file.length === 0 || MAGIC.some((byte, i) => i < file.length && file[i] !== byte)) {
    throw new CoppiceError(
      "INVALID_MODEL",
      "This is not a saved Coppice model. Pass the bytes that saveModel returned.",
    );
  }
  if (file.length < HEADER_AT + CHECKSUM_BYTES)
    throw damaged(`it is truncated to ${counted(file.length, "byte")}.`);
  const words = new DataView(file.buffer, file.byteOffset, file.length);
  const version = words.getUint32(VERSION_AT, true);
  if (version > FORMAT_VERSION) {
    throw new CoppiceError(
      "INVALID_MODEL",
      `This model was saved in format ${version}, which is newer than the format ${FORMAT_VERSION} that this ` +
        "version of Coppice reads. Upgrade Coppice.",
    );
  }
  const length = words.getUint32(FILE_LENGTH_AT, true);
  if (length !== file.length) {
    const fault = file.length < length ? "it is truncated" : "something was added to it";
    throw damaged(`${fault}. It has ${counted(file.length, "byte")} and should have ${length}.`);
  }
  const end = length - CHECKSUM_BYTES;
  if (version === 0 || words.getUint32(end, true) !== checksum(file.subarray(0, end))) {
    throw damaged("its checksum does not match its content.");
  }
  const headerEnd = Math.min(HEADER_AT + words.getUint32(HEADER_LENGTH_AT, true), end);
  return {
    version,
    header: new TextDecoder().decode(file.slice(HEADER_AT, headerEnd)),
    arrays: file.subarray(headerEnd, end),
  };
}

function checksum(bytes: Uint8Array): number {
  let crc = 0;
  for (let start = 0; start < bytes.length; start += CHECKSUM_BLOCK_BYTES) {
    const block = bytes.subarray(start, start + CHECKSUM_BLOCK_BYTES);
    crc = withWorkspace((space, kernels) => kernels.crc32(crc, space.put(block), block.length));
  }
  // The kernel's i32 is signed, and the file's field is not.
  return crc >>> 0;
}
