// Opens a model's file of any kind that the package reads.

import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { CoppiceError } from "../../../bindings/base/errors.js";
import { identifyFile } from "../../../bindings/base/file-kind.js";
import { type Component, loadModel } from "../../../bindings/index.js";
import { fromLightgbm, fromXgboost } from "../../import/index.js";
import { fromOnnx } from "../../onnx/index.js";
import type { ImportFlags, Settings } from "../flags.js";
import type { Terminal } from "../terminal.js";
import { misuse, showPath } from "../wording.js";

const IMPORTERS: Readonly<Record<string, (bytes: Uint8Array, options: Settings) => Component>> = {
  onnx: fromOnnx,
  xgboost: fromXgboost,
  lightgbm: fromLightgbm,
};

export async function openModel(
  path: string,
  { columns, set }: ImportFlags,
  terminal: Terminal,
): Promise<Component> {
  const source = terminal.source(path);
  const bytes = await (typeof source === "string" ? readFile(source) : buffer(source));
  const identity = identifyFile(bytes);
  const kind = identity?.kind;
  if (kind === "coppice") {
    if (columns || set)
      throw misuse(`--${set ? "set" : "columns"} is for another library's model, and this is Coppice's own.`);
    return loadModel(bytes);
  }
  if (kind) return IMPORTERS[kind](bytes, { columns, ...set });
  throw new CoppiceError(
    "INVALID_MODEL",
    identity
      ? `${showPath(path)} is ${identity.name}. ${identity.remedy}.`
      : `${showPath(path)} is not a model of Coppice, XGBoost, LightGBM or ONNX. The model comes first, and then the data.`,
  );
}
