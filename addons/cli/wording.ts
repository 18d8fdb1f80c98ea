// The command's words for the library's: flags for options, and "the target" for `y`.

import type { Command } from "commander";
import { CoppiceError } from "../../bindings/base/errors.js";
import { reword } from "../../bindings/base/reword.js";
import { withoutPassword } from "../../bindings/base/text.js";

const TERMS = {
  "y is continuous, use a regressor": "the target is an amount, pass --task regression",
  "Use a regressor": "Pass --task regression",
  "write null": "add it with empty cells",
  y: "the target",
  X: "the data",
  shapValues: "--reasons",
  readCsv: "",
  readParquet: "",
  "Table.from": "",
  toSql: "",
  toOnnx: "",
  loadModel: "",
  fromOnnx: "",
  fromXgboost: "",
  fromLightgbm: "",
};

/** The flags that are not named after their options. */
const RENAMED: Readonly<Record<string, string>> = {
  randomState: "seed",
  nBins: "bins",
  nFeatures: "count",
  posLabel: "positive",
  url: "redis",
};

/** A message of the library, as `command` would put it. An option that has no flag is given through `--set`. */
export function inFlags(message: string, command: Command): string {
  const option = (name: string, values: readonly unknown[]): string | undefined => {
    const key = Object.hasOwn(RENAMED, name) ? RENAMED[name] : name;
    const flags = command.options.filter((each) => each.attributeName() === key);
    const [flag] = flags;
    if (flag && values.length === 0) return flag.long;
    // The reader's list `missing` is not the linear models' option of that name.
    if (key === "missing" && flag && !Array.isArray(values[0])) return undefined;
    if (flag) {
      const spell = (value: unknown): string =>
        typeof value === "boolean"
          ? (flags.find(({ negate }) => negate !== value) ?? flag).flags
          : `${flag.long} ${quoted(valueText(value))}`;
      return values.map(spell).join(" or ");
    }
    const hasSet = command.options.some(({ long }) => long === "--set");
    // A bare word, or the name of a function, is no sure sign of an option.
    if (!hasSet || values.length === 0) return undefined;
    return values.map((value) => `--set ${quoted(`${name}=${valueText(value)}`)}`).join(" or ");
  };
  return reword(message, { option, terms: TERMS });
}

function valueText(value: unknown): string {
  if (typeof value === "string") return value === "\t" ? "tab" : value;
  if (typeof value !== "object" || value === null || Array.isArray(value)) return JSON.stringify(value);
  return Object.entries(value)
    .map((entry) => entry.join("="))
    .join();
}

/** `word` as it must be typed in a shell. */
export function quoted(word: string): string {
  return /^[\w.,:=/@%+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Names as the value of a flag that takes a list. */
export function listed(...names: string[]): string {
  return quoted(names.some((name) => /^\[|,/.test(name)) ? JSON.stringify(names) : names.join());
}

/** A path as it stands in a message. Unlike `show`, it is never shortened. */
export function showPath(path: string): string {
  return JSON.stringify(withoutPassword(path));
}

/** An error in how the command was called. */
export function misuse(message: string): CoppiceError {
  return new CoppiceError("INVALID_OPTION", message);
}
