// What the readers of both libraries share: taking a file in, and the errors that refuse one.

import { CoppiceError } from "../../bindings/base/errors.js";
import { bytesOf, checkFileKind, type FileKind } from "../../bindings/base/file-kind.js";
import { show } from "../../bindings/base/text.js";
import { checkLimit } from "../../bindings/data/limits.js";

/** A little less than the longest string that V8 can hold. */
const MAX_FILE_BYTES = 500_000_000;
const LOOKS_LIKE_PATH = /^[^\n{}]{0,250}\.\w{1,8}$/;

export const SMALLER_MODEL = "Train fewer or smaller trees.";

export class Format {
  constructor(
    readonly library: string,
    /** The public function that reads it. */
    readonly reader: string,
    private readonly kind: FileKind,
  ) {}

  /** The file's text or bytes, unless it is of another kind or too large. */
  open(input: unknown): string | Uint8Array {
    checkFileKind(this.reader, this.kind, input);
    const content = typeof input === "string" ? input : bytesOf(input);
    if (content === undefined || (typeof content === "string" && LOOKS_LIKE_PATH.test(content))) {
      throw new CoppiceError(
        "INVALID_MODEL",
        `${this.reader} takes a file's bytes or text, but got ${show(input)}. Pass what readFile or arrayBuffer gives.`,
      );
    }
    checkLimit("bytes in a model's file", content.length, MAX_FILE_BYTES, SMALLER_MODEL);
    return content;
  }

  /** For a file that does not even start as one of this format. */
  foreign(): CoppiceError {
    return new CoppiceError(
      "INVALID_MODEL",
      `This is not a model of ${this.library}. Pass the file that its save_model wrote.`,
    );
  }

  readonly damaged = (reason: string, cause?: unknown): CoppiceError =>
    new CoppiceError("INVALID_MODEL", `This ${this.library} file is damaged: ${reason}.`, { cause });

  unsupported(reason: string): CoppiceError {
    return new CoppiceError("UNSUPPORTED", `${this.reader} cannot read this file: ${reason}.`);
  }

  wrongOption(reason: string): CoppiceError {
    return new CoppiceError("INVALID_OPTION", `${this.reader}: ${reason}.`);
  }
}

export const XGBOOST = /* @__PURE__ */ new Format("XGBoost", "fromXgboost", "xgboost");
export const LIGHTGBM = /* @__PURE__ */ new Format("LightGBM", "fromLightgbm", "lightgbm");

/** Without a byte order mark. */
export function textOf(content: string | Uint8Array): string {
  return typeof content === "string" ? content.replace(/^\ufeff/, "") : new TextDecoder().decode(content);
}
