// Tells a model file's kind from its first bytes, so that every reader can name the right one.

import { CoppiceError } from "./errors.js";
import { hasTag } from "./rules.js";

const HEAD_BYTES = 256;
const SAVE_XGBOOST = 'In Python, call model.save_model("model.json"), and open that with fromXgboost';
const SAVE_LIGHTGBM = 'In Python, call booster.save_model("model.txt"), and open that with fromLightgbm';

/** The kinds of file that Coppice has a reader for. */
export type FileKind = "coppice" | "onnx" | "xgboost" | "lightgbm";

export interface Identity {
  /** `undefined` for a file that is known, but that nothing here reads. */
  readonly kind?: FileKind;
  /** Completes "This is …". */
  readonly name: string;
  readonly remedy: string;
}

/** Each pattern is tried on the first bytes, as characters, without a byte order mark and leading spaces. */
const SIGNATURES: readonly (readonly [start: RegExp, name: string, remedy: string, kind?: FileKind])[] = [
  [/^COPPICE\0/, "a saved Coppice model", "Open it with loadModel", "coppice"],
  [/^\{\s*"coppice"/, "a Coppice model as JSON", "Open it with loadModel(JSON.parse(text))"],
  [
    /^\{(\s*"|[LlIiU].{1,8})learner/s,
    "an XGBoost model",
    'Open it with fromXgboost, from "coppice/import"',
    "xgboost",
  ],
  [
    /^tree\s+(version|num_class)=/,
    "a LightGBM model",
    'Open it with fromLightgbm, from "coppice/import"',
    "lightgbm",
  ],
  [/^(binf|.{137}\0{7}[a-z]+:)/s, "an XGBoost model in the old binary format", SAVE_XGBOOST],
  [
    /^(\[?\s*"?\s*\{\s*\\?"nodeid|booster\[0\]|0:(\[|leaf=))/,
    "a dump of XGBoost's trees, which lacks the base score and the objective",
    SAVE_XGBOOST,
  ],
  [/^\{\s*"name":\s*"tree"/, "a JSON dump of a LightGBM model", SAVE_LIGHTGBM],
  // biome-ignore-start lint/suspicious/noControlCharactersInRegex: these are binary formats
  [/^\x08[\x01-\x1f][\x12\x1a"(2:B]/, "an ONNX file", 'Open it with fromOnnx, from "coppice/onnx"', "onnx"],
  [
    /^\x80[\x02-\x05]/,
    "a Python pickle",
    "Load it in Python. Then call save_model on XGBoost's model or LightGBM's booster_, for fromXgboost or " +
      "fromLightgbm, or convert any other model to ONNX, for fromOnnx",
  ],
  [
    /^(\x1f\x8b|PK\x03\x04|x[\x01^\x9c\xda]|BZh|\xfd7zXZ|\(\xb5\/\xfd)/,
    "a compressed file",
    "Unpack it. If joblib wrote it, load it in Python and save the model in its library's own format",
  ],
  // biome-ignore-end lint/suspicious/noControlCharactersInRegex: these are binary formats
  [/^CBM1/, "a CatBoost model", 'In Python, call save_model with format="onnx", and open that with fromOnnx'],
  [/^(\xff\xfe|\xfe\xff)/, "text in UTF-16", "Save it as UTF-8"],
  [/^version https:\/\/git-lfs/, "a Git LFS pointer", "Fetch the file itself with git lfs pull"],
  [/^<(!doctype |html)/i, "a web page", "Check the address that it came from"],
];

/** The bytes of any buffer or view, without a copy. `undefined` for anything else. */
export function bytesOf(input: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(input)) return new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  return hasTag(input, "ArrayBuffer") ? new Uint8Array(input as ArrayBuffer) : undefined;
}

/** What `input`, a file's bytes or text, is. `undefined` if it starts like nothing known. */
export function identifyFile(input: unknown): Identity | undefined {
  const head =
    typeof input === "string"
      ? input.slice(0, HEAD_BYTES)
      : String.fromCharCode(...(bytesOf(input)?.subarray(0, HEAD_BYTES) ?? []));
  const trimmed = head.replace(/^(\xef\xbb\xbf)?\s*/, "");
  const [, name, remedy, kind] = SIGNATURES.find(([start]) => start.test(head) || start.test(trimmed)) ?? [];
  return name && remedy ? { kind, name, remedy } : undefined;
}

/** Refuses a file that is known to be of another kind than `reader` takes. */
export function checkFileKind(reader: string, expected: FileKind, input: unknown): void {
  const found = identifyFile(input);
  if (!found || found.kind === expected) return;
  const wanted = SIGNATURES.find(([, , , kind]) => kind === expected)?.[1];
  throw new CoppiceError(
    "INVALID_MODEL",
    `${reader}: this is not ${wanted}, but ${found.name}. ${found.remedy}.`,
  );
}
